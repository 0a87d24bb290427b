"""Metrics from held-out predictions. An undefined one is NaN, never 0."""

import numpy as np

from foldwise.arrays import Array

METRICS = ["accuracy", "precision", "recall", "f1", "f2", "roc_auc", "average_precision"]
FROM_SCORES = ("roc_auc", "average_precision")
COUNTS = ["tp", "fp", "fn", "tn"]
# Every metric follows from sums of these, so resampling rows only reweights them.
TERMS = [*COUNTS, "positives", "negatives", "positive_rank", "negative_rank", "positive_precision"]


def count_terms(label: Array, prediction: Array) -> Array:
    positive, flagged = label == 1, prediction == 1
    return np.stack([positive & flagged, ~positive & flagged, positive & ~flagged, ~positive & ~flagged], axis=1)


def all_terms(split: Array, label: Array, prediction: Array, score: Array) -> Array:
    """One row of TERMS per prediction. Scores are compared within a split only, and splits weigh the same."""
    terms = np.zeros((len(label), len(TERMS)))
    terms[:, :4] = count_terms(label, prediction)
    if not len(label) or np.isnan(score).any():
        return terms
    order = np.lexsort((-score, split))
    split, score, positive = split[order], score[order], label[order] == 1
    new_split = np.r_[True, split[1:] != split[:-1]]
    new_score = new_split | np.r_[True, score[1:] != score[:-1]]
    (split_start, split_end), (tie_start, tie_end) = _runs(new_split), _runs(new_score)
    seen_positive, seen_negative = (np.r_[0, np.cumsum(side)] for side in (positive, ~positive))

    def between(seen: Array, start: Array, end: Array) -> Array:
        return seen[end] - seen[start]

    positives, negatives = (between(seen, split_start, split_end) for seen in (seen_positive, seen_negative))
    both = (positives > 0) & (negatives > 0)
    positives, negatives = np.maximum(positives, 1), np.maximum(negatives, 1)
    of_positive, of_negative = both * positive / positives, both * ~positive / negatives
    negatives_below = between(seen_negative, tie_end, split_end) + between(seen_negative, tie_start, tie_end) / 2
    positives_above = between(seen_positive, split_start, tie_start) + between(seen_positive, tie_start, tie_end) / 2
    precision = between(seen_positive, split_start, tie_end) / (tie_end - split_start)
    ranks = [of_positive * negatives_below / negatives, of_negative * positives_above / positives]
    terms[order, 4:] = np.stack([of_positive, of_negative, *ranks, of_positive * precision], axis=1)
    return terms


def _runs(starts_here: Array) -> tuple[Array, Array]:
    bounds = np.r_[np.flatnonzero(starts_here), len(starts_here)]
    run = np.cumsum(starts_here) - 1
    return bounds[run], bounds[run + 1]


def count_metrics(tp: Array, fp: Array, fn: Array, tn: Array) -> dict[str, Array]:
    with np.errstate(invalid="ignore", divide="ignore"):
        return {
            "accuracy": (tp + tn) / (tp + fp + fn + tn),
            "precision": tp / (tp + fp),
            "recall": tp / (tp + fn),
            "f1": 2 * tp / (2 * tp + fp + fn),
            "f2": 5 * tp / (5 * tp + 4 * fn + fp),
        }


def metrics_of(sums: Array, all_rows: Array | None = None) -> dict[str, Array]:
    """From TERMS summed along the last axis. For reweighted rows, `all_rows` are the unweighted sums.

    The ROC AUC of reweighted rows is DeLong's first-order one: each class moves it by its own ranks.
    """
    terms = dict(zip(TERMS, np.moveaxis(sums, -1, 0)))
    with np.errstate(invalid="ignore", divide="ignore"):
        auc = terms["positive_rank"] / terms["positives"]
        if all_rows is not None:
            shift = terms["negative_rank"] / terms["negatives"] - metrics_of(all_rows)["roc_auc"]
            auc = np.clip(auc + shift, 0, 1)
        precision = terms["positive_precision"] / terms["positives"]
    return count_metrics(*(terms[name] for name in COUNTS)) | {"roc_auc": auc, "average_precision": precision}


def counts_by_threshold(label: Array, score: Array) -> tuple[Array, Array, Array]:
    """Distinct scores from high to low, and the true and false positives at or above each."""
    distinct, codes = np.unique(-score, return_inverse=True)
    return -distinct, np.bincount(codes, label == 1).cumsum(), np.bincount(codes, label == 0).cumsum()
