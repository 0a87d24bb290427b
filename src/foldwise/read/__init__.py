"""Stage 1: from a file as it was saved to a typed table."""
