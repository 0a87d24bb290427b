"""Do rows that share something (a vendor, a month) share their labels too?"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaln

from foldwise.arrays import Array

CORRELATIONS = np.array([0.01, 0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.55, 0.7, 0.85, 0.97])


@dataclass(frozen=True)
class Agreement:
    """How far labels agree within levels."""

    correlation: float  # Between the labels of two rows of one level: 0 by chance, 1 if they always agree.
    evidence: float  # A log likelihood ratio. Chance exceeds x about once in exp(x) tables, or less.


def agreement(sizes: Array, positives: Array, expected: Array | float) -> Agreement:
    """Compare a beta-binomial model, where each level has its own rate, with one where none has.

    `sizes` and `positives` count the rows of each level, and `expected` is the share of positives that a level would
    have if it were nothing special. All have the shape (levels,).
    """
    expected = np.clip(expected, 1e-4, 1 - 1e-4)
    negatives = sizes - positives
    strength = (1 / CORRELATIONS - 1)[:, None]
    alpha, beta = strength * expected, strength * (1 - expected)
    own_rates = (betaln(alpha + positives, beta + negatives) - betaln(alpha, beta)).sum(axis=1)
    by_chance = (positives * np.log(expected) + negatives * np.log1p(-expected)).sum()
    ratios = own_rates - by_chance
    evidence = np.logaddexp.reduce(ratios) - np.log(len(ratios))
    return Agreement(float(CORRELATIONS[ratios.argmax()]), float(evidence))
