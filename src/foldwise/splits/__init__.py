"""Stage 5: divide the rows into training and held-out sets, once for all configurations."""
