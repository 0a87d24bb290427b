"""Find the classifier that works on a small table, and say truthfully how well it will do."""

import importlib


def __getattr__(name: str) -> type:
    """`foldwise.Scorecard` is imported on use: it needs scikit-learn, which takes a second to load."""
    if name == "Scorecard":
        return importlib.import_module("foldwise.scorecard.estimator").Scorecard
    raise AttributeError(f"module 'foldwise' has no attribute '{name}'")
