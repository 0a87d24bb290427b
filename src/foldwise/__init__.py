"""Find the classifier that works on a small table, and say truthfully how well it will do."""
