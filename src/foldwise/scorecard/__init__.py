"""Models for few positives: a scorecard that shrinks each term by its evidence, and its blend with trees."""
