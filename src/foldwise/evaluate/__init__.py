"""Stage 6: cross-validate one configuration."""
