"""Metrics from held-out predictions. An undefined one is NaN, never 0."""

import numpy as np

from foldwise.arrays import Array

METRICS = ["accuracy", "precision", "recall", "f1", "f2", "roc_auc", "average_precision"]
FROM_SCORES = ("roc_auc", "average_precision")
COUNTS = ["tp", "fp", "fn", "tn"]
AUC_TERMS = ["positives", "negatives", "positive_rank", "negative_rank"]
PRECISION_TERMS = ["positive_precision", "negative_precision"]
# Every metric follows from sums of these, so resampling rows only reweights them.
TERMS = [*COUNTS, *AUC_TERMS, *PRECISION_TERMS]


def all_terms(split: Array, label: Array, prediction: Array, score: Array, row: Array | None = None) -> Array:
    """The TERMS of each held-out prediction, as (predictions, TERMS).

    Every argument has an entry per prediction. `row` is needed only where splits hold a row out more than once.
    """
    row = np.arange(len(label)) if row is None else row
    return np.hstack(
        [count_terms(label, prediction), auc_terms(split, label, score), precision_terms(row, label, score)]
    )


def count_terms(label: Array, prediction: Array) -> Array:
    """Which of the COUNTS each prediction is, as (predictions, COUNTS)."""
    positive, flagged = label == 1, prediction == 1
    return np.stack([positive & flagged, ~positive & flagged, positive & ~flagged, ~positive & ~flagged], axis=1)


def auc_terms(split: Array, label: Array, score: Array) -> Array:
    """Each prediction's weight and rank, as (predictions, AUC_TERMS).

    Scores are compared within a split only, and the splits that hold both classes weigh the same.
    """
    terms = np.zeros((len(label), len(AUC_TERMS)))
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
    ranks = [of_positive * negatives_below / negatives, of_negative * positives_above / positives]
    terms[order] = np.stack([of_positive, of_negative, *ranks], axis=1)
    return terms


def auc_by_split(split: Array, label: Array, score: Array) -> Array:
    """Each split's own ROC AUC, by its number; NaN where it holds one class."""
    positives, _, positive_rank, _ = auc_terms(split, label, score).T
    with np.errstate(invalid="ignore"):
        return np.bincount(split, positive_rank) / np.bincount(split, positives)


def precision_terms(row: Array, label: Array, score: Array) -> Array:
    """Each prediction's part in the average precision of a large sample, as (predictions, PRECISION_TERMS).

    The splits are pooled, because the average precision of a few rows is far above that of many. Over either class,
    the terms average to the estimate, and a term's distance from it is that prediction's first-order influence.
    """
    positive = label == 1
    if np.isnan(score).any() or positive.all() or not positive.any():
        return np.full((len(label), len(PRECISION_TERMS)), np.nan)
    level = np.unique(-score, return_inverse=True)[1]  # 0 for the highest score.
    # A cut at a row's own score always finds that row. As in the trapezoid rule, it counts as half a row.
    half_a_row = np.bincount(row)[row] / 2
    own = _own_at_or_above(row, level)
    flagged = np.bincount(level).cumsum()[level] - own + half_a_row
    precision = (np.bincount(level, positive).cumsum()[level] - own + half_a_row) / flagged

    # What that half still adds is known exactly for shuffled labels. Rescale, so that they score their share.
    share, rows = positive.mean(), np.count_nonzero(np.bincount(row))
    share_of_others = (share * rows - 1) / (rows - 1)
    by_chance = share_of_others + (1 - share_of_others) * np.mean(half_a_row / flagged)
    estimate = 1 - (1 - precision[positive].mean()) * (1 - share) / (1 - by_chance)

    def over_positives_below(values: Array) -> Array:
        return np.bincount(level, positive * values)[::-1].cumsum()[::-1][level]

    of_positive = precision + over_positives_below((1 - precision) / flagged)
    of_negative = -over_positives_below(precision / flagged) * (1 - share) / share
    sides = ((positive, of_positive), (~positive, of_negative))
    return np.stack([side * (estimate + influence - influence[side].mean()) for side, influence in sides], axis=1)


def _own_at_or_above(row: Array, level: Array) -> Array:
    """For each prediction, how many of its own row's score at least as high, itself included."""
    order = np.argsort(row.astype(np.int64) * len(level) + level)
    new_row = np.diff(row[order], prepend=-1) != 0
    new_level = new_row | (np.diff(level[order], prepend=-1) != 0)
    counts = np.empty(len(row), int)
    counts[order] = _runs(new_level)[1] - _runs(new_row)[0]
    return counts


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
    """The METRICS and specificity, from TERMS summed along the last axis.

    For reweighted rows, `all_rows` are the unweighted sums. Reweighting moves the two metrics of scores to first order,
    as in DeLong's variance: each class by its own terms. That can take them past 0 or 1.
    """
    tp, fp, fn, tn = np.moveaxis(sums[..., : len(COUNTS)], -1, 0)
    with np.errstate(invalid="ignore"):
        counts = count_metrics(tp, fp, fn, tn) | {"specificity": tn / (fp + tn)}
    means = _class_means(sums)
    if all_rows is None:
        return counts | {name: means[name][0].clip(0, 1) for name in FROM_SCORES}
    unweighted = _class_means(all_rows)
    return counts | {name: means[name][0] + means[name][1] - unweighted[name][0] for name in FROM_SCORES}


def _class_means(sums: Array) -> dict[str, tuple[Array, Array]]:
    """Each metric of scores as the positives' terms have it, and as the negatives' do. Unweighted, the two agree."""
    terms = dict(zip(TERMS, np.moveaxis(sums, -1, 0)))
    with np.errstate(invalid="ignore", divide="ignore"):
        return {
            "roc_auc": (terms["positive_rank"] / terms["positives"], terms["negative_rank"] / terms["negatives"]),
            "average_precision": (
                terms["positive_precision"] / (terms["tp"] + terms["fn"]),
                terms["negative_precision"] / (terms["fp"] + terms["tn"]),
            ),
        }


def counts_by_threshold(label: Array, score: Array) -> tuple[Array, Array, Array]:
    """Distinct scores from high to low, and the true and false positives at or above each."""
    distinct, codes = np.unique(-score, return_inverse=True)
    return -distinct, np.bincount(codes, label == 1).cumsum(), np.bincount(codes, label == 0).cumsum()
