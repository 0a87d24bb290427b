"""Stage 9: the HTML report and its charts."""
