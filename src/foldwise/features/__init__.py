"""Stage 4: choose and check the feature columns, and turn rows into numeric matrices."""
