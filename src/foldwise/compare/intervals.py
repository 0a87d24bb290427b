"""From an estimate and its resampled variance to a 95% interval.

Each metric is treated as a proportion of some effective number of trials, and gets a Wilson interval. That
stays inside [0, 1], and leans away from the ends, where a few rows vary least just when they mislead most.
"""

import numpy as np

from foldwise.arrays import Array

TAIL = 0.025
Z = 1.959964
# The variance that one unit of instability adds, in units of the metric's binomial variance. Set by simulation:
# the table in docs/benchmarks.md checks them on other samples and other tables.
ADDED_BY_INSTABILITY = {
    "accuracy": 0.4,
    "precision": 0.15,
    "recall": 0.4,
    "specificity": 0.4,
    "f1": 0.15,
    "f2": 0.2,
    "roc_auc": 0.6,
    "average_precision": 0.2,
}


def independent_rows(group_sizes: Array) -> float:
    """How many independent rows these groups are worth if the rows of each are alike (Kish's effective size)."""
    return float(group_sizes.sum() ** 2 / max((group_sizes**2).sum(), 1))


def trials_by_metric(counts: Array, positives: Array, negatives: Array) -> dict[str, Array]:
    """How many independent rows each metric is a proportion of.

    `counts` has tp, fp, fn and tn along its last axis, in any unit. `positives` and `negatives` are independent rows.
    """
    tp, fp, fn, tn = np.moveaxis(counts, -1, 0)
    with np.errstate(invalid="ignore"):
        flagged = np.nan_to_num(positives * tp / (tp + fn)) + np.nan_to_num(negatives * fp / (fp + tn))
    return {
        "accuracy": positives + negatives,
        "precision": flagged,
        "recall": positives,
        "specificity": negatives,
        "f1": (positives + flagged) / 2,
        "f2": (4 * positives + flagged) / 5,
        # A proportion of this many trials varies as the ROC AUC of random scores does.
        "roc_auc": 3 * positives * negatives / (positives + negatives),
        "average_precision": positives,
    }


def interval(metric: str, estimate: Array, variance: Array, trials: Array, instability: Array) -> Array:
    """The low and high bounds, stacked on a new first axis; NaN where the estimate is. The arrays have one shape."""
    with np.errstate(invalid="ignore", divide="ignore"):
        # Half a trial more on each side of the ratio keeps it defined at 0 and 1, where it gives `trials`.
        resampled = (variance + 0.5 / trials**2) / (estimate * (1 - estimate) + 0.5 / trials)
        effective_trials = 1 / (resampled + ADDED_BY_INSTABILITY[metric] * instability / trials)
        low, high = _wilson(estimate, effective_trials)
        # No result proves more than a perfect one, whose exact (Clopper-Pearson) bound this is.
        best_low = TAIL ** (1 / trials)
    return np.stack([np.minimum(low, best_low).clip(0, estimate), np.maximum(high, 1 - best_low).clip(estimate, 1)])


def _wilson(share: Array, trials: Array) -> tuple[Array, Array]:
    pull = Z**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return centre - reach, centre + reach
