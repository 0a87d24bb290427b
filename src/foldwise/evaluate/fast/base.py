"""What every stand-in shares.

A stand-in takes the estimator's parameters as keywords. A classifier is a StandIn, and a transformer
has `fit_transform` and `transform`. Any of these may raise Unsure, and scikit-learn takes over.
"""

from typing import Any, Protocol

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate.outcome import Predict, Training

# A decision this close to a tie, relative to its terms, could be flipped by rounding.
CLOSE = 1e-9


class Unsure(Exception):
    """These settings, or this split, are for scikit-learn itself."""


class StandIn(Protocol):
    exact_scores: bool  # Whether its scores equal scikit-learn's to the last bit, and not only its predictions.

    def fit(self, training: Training) -> Predict:
        """The function that predicts a matrix of new rows."""


def require(condition: Any) -> None:
    """Hand over to scikit-learn unless the condition holds."""
    if not condition:
        raise Unsure


def is_count(value: Any, least: int = 1) -> bool:
    """Whether it is a whole number, and not a bool or a float that equals one."""
    return type(value) is int and value >= least


def is_seed(value: Any) -> bool:
    """Whether NumPy takes it as a seed."""
    return is_count(value, 0) and value < 2**32


def is_positive(value: Any) -> bool:
    """Whether it is a finite number over 0."""
    return type(value) in (int, float) and 0 < value < np.inf


def check_class_weight(class_weight: Any) -> None:
    """Hand over unless it is None, balanced, or a weight for each of 0 and 1."""
    is_pair = isinstance(class_weight, dict) and sorted(map(str, class_weight)) == ["0", "1"]
    require(class_weight in (None, "balanced") or (is_pair and all(map(is_positive, class_weight.values()))))


def weight_of_classes(class_weight: Any, labels: Array) -> Array:
    """The weights of classes 0 and 1."""
    if class_weight is None:
        return np.ones(2)
    if class_weight == "balanced":
        return len(labels) / (2 * np.bincount(labels).astype(float))
    return np.array([weight for _, weight in sorted(class_weight.items())], float)


def sigmoid(decision: Array) -> Array:
    """From log-odds to a share."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-decision))


def clear_of_zero(decision: Array, size: Array | float) -> Array:
    """The decisions, if none is so small beside `size`, the size of its terms, that rounding could flip it."""
    require((np.abs(decision) > CLOSE * size).all())
    return decision
