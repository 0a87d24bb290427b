"""Measurements of speed and honesty. They are not tests: docs/benchmarks.md has their results."""
