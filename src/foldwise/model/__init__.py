"""Stage 8: fit the winner on all labelled rows, explain it, save it and score new rows."""
