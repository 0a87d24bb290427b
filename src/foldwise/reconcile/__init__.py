"""Stage 3: check totals against their parts, and repair what the study allows."""
