"""How much of a model is fitted to luck, which resampling its predictions cannot see.

Row i helps to predict row j as j helps to predict i. So a chance pattern in the table makes both predictions right,
in every split, and held-out errors vary together. A model that rests on such patterns shows itself another way:
a row's score moves when a few other rows leave the training set.

Instability is about 0.1 for a linear model with a strong signal, 1 for one fitted to noise, and 5 for one that picks
its columns from 1,500 of noise.
"""

import numpy as np

from foldwise.arrays import Array

# The luckiest of c columns stands out by about log c. Scores that move more than that allows, such as a single tree's,
# move independently of each other, and resampling sees that already.
MOST_PER_LOG_COLUMN = 0.75
# A ROC AUC this many standard errors above chance halves the instability that is assumed.
CLEAR_SIGNAL = 4


def measure_instability(split: Array, row: Array, label: Array, score: Array) -> float:
    """The variance of a row's rank between its splits, as a share of the variance within its class.

    It is scaled up from the rows that one split holds out to all rows. Every argument has an entry per held-out
    prediction. NaN if no row is held out twice, or if the scores are missing or never vary within a class.
    """
    times_held_out = np.bincount(row)
    rows = np.count_nonzero(times_held_out)
    if rows == len(row) or np.isnan(score).any():
        return np.nan
    _, level, tied = np.unique(score, return_inverse=True, return_counts=True)
    rank = (tied.cumsum() - tied / 2)[level]
    within_class = _variance_within(label, rank)
    if not within_class:
        return np.nan
    held_out_share = len(row) / len(np.unique(split)) / rows
    return _variance_within(row, rank) / within_class / held_out_share


def settle_instability(measured: Array, auc: Array, auc_trials: Array, columns: int) -> Array:
    """Each configuration's instability, given the number of columns that the models could choose from.

    Where none was measured, the most is assumed for a model no better than chance, and less the clearer its signal.
    """
    most = max(1, MOST_PER_LOG_COLUMN * np.log(columns))
    standard_errors = np.fmax(2 * auc - 1, 0) * np.sqrt(auc_trials)
    assumed = most / (1 + (standard_errors / CLEAR_SIGNAL) ** 2)
    return np.where(np.isnan(measured), assumed, np.minimum(measured, most))


def _variance_within(sets: Array, values: Array) -> float:
    sizes = np.bincount(sets)
    means = np.bincount(sets, values)[sets] / sizes[sets]
    return float(((values - means) ** 2).sum() / (len(values) - np.count_nonzero(sizes)))
