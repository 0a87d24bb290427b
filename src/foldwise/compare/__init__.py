"""Stage 7: derive every metric, interval and table from the stored predictions."""
