"""Scores where positives are more or less common than among the held-out rows.

Recall, specificity and ROC AUC belong to the model, and stay as they are. The other metrics follow from those and from
the share of positives.
"""

import numpy as np
from scipy.special import ndtr, ndtri

from foldwise.arrays import Array

# Steps along an ROC curve, and the distances between the classes that such curves are drawn for.
RECALLS = np.linspace(0.001, 0.999, 500)
DISTANCES = np.linspace(-6, 12, 361)
# Positives whose scores spread this much more than the negatives' keep a precise top of the list at any share.
WIDE_SPREAD = 1.5


def restate(scores: dict[str, Array], held_out_share: float, share: float) -> dict[str, Array]:
    """The `scores`, which are METRICS and specificity, at another `share` of positives.

    Each rises with those that it is made from, so low bounds give low bounds, and high ones high.
    """
    recall = scores["recall"]
    precision = _by_bayes_rule(scores["precision"], held_out_share, share)
    # A model that flags nothing has no precision. Its F1 is 0, and at best what its recall could be allows.
    known = np.where(np.isnan(precision), recall > 0, precision)
    with np.errstate(divide="ignore"):
        f1, f2 = 2 / (1 / known + 1 / recall), 5 / (1 / known + 4 / recall)
    return scores | {
        "accuracy": share * recall + (1 - share) * scores["specificity"],
        "precision": precision,
        "f1": f1,
        "f2": f2,
        "average_precision": _along_binormal_curve(scores["average_precision"], held_out_share, share),
    }


def restate_interval(bounds: dict[str, Array], held_out_share: float, share: float) -> dict[str, Array]:
    """Like `restate`, for a low and a high bound of each metric.

    Average precision also depends on the ROC curve's shape. Its interval takes in a curve with a precise top, which
    moves little, and one whose precision is the same at every recall, which moves furthest.
    """
    precise_top = _along_binormal_curve(bounds["average_precision"], held_out_share, share, WIDE_SPREAD)
    flat = _by_bayes_rule(bounds["average_precision"], held_out_share, share)
    restated = restate(bounds, held_out_share, share)
    by_shape = np.stack([restated["average_precision"], precise_top, flat])
    return restated | {"average_precision": np.array([by_shape.min(), by_shape.max()])}


def _by_bayes_rule(precision: Array, held_out_share: float, share: float) -> Array:
    false_alarm_weight = held_out_share / (1 - held_out_share) * (1 - share) / share
    return precision / (precision + false_alarm_weight * (1 - precision))


def _along_binormal_curve(average_precision: Array, held_out_share: float, share: float, spread: float = 1) -> Array:
    """Of two normal classes, just so far apart that they give this `average_precision` at the held-out share."""
    false_alarms = ndtr(spread * ndtri(RECALLS) - DISTANCES[:, None])

    def by_distance(share: float) -> Array:
        precision = share * RECALLS / (share * RECALLS + (1 - share) * false_alarms)
        return np.r_[0, precision.mean(axis=1), 1]

    return np.interp(average_precision, by_distance(held_out_share), by_distance(share))
