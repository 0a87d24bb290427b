"""Stage 2: profile the table, drop rows that are not records, and settle the label."""
