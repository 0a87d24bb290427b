"""What every stand-in shares.

A stand-in takes the estimator's parameters as keywords. A classifier has `fit_predict(split)`, and a
transformer `fit_transform` and `transform`. Any of these may raise Unsure, and scikit-learn takes over.
"""

from typing import Any

import numpy as np

from foldwise.arrays import Array

# A decision this close to a tie, relative to its terms, could be flipped by rounding.
CLOSE = 1e-9


class Unsure(Exception):
    """These settings, or this split, are for scikit-learn itself."""


def require(condition: Any) -> None:
    if not condition:
        raise Unsure


def is_count(value: Any, least: int = 1) -> bool:
    return type(value) is int and value >= least


def is_seed(value: Any) -> bool:
    return is_count(value, 0) and value < 2**32


def is_positive(value: Any) -> bool:
    return type(value) in (int, float) and 0 < value < np.inf


def check_class_weight(class_weight: Any) -> None:
    is_pair = isinstance(class_weight, dict) and sorted(map(str, class_weight)) == ["0", "1"]
    require(class_weight in (None, "balanced") or (is_pair and all(map(is_positive, class_weight.values()))))


def weight_of_classes(class_weight: Any, labels: Array) -> Array:
    if class_weight is None:
        return np.ones(2)
    if class_weight == "balanced":
        return len(labels) / (2 * np.bincount(labels).astype(float))
    return np.array([weight for _, weight in sorted(class_weight.items())], float)


def sigmoid(decision: Array) -> Array:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-decision))


def clear_of_zero(decision: Array, size: Array | float) -> Array:
    require((np.abs(decision) > CLOSE * size).all())
    return decision
