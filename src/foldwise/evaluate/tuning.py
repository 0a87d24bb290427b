"""Choose parameters and a threshold from predictions on folds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate.metrics import (
    FROM_SCORES,
    all_terms,
    count_metrics,
    count_terms,
    counts_by_threshold,
    metrics_of,
)
from foldwise.evaluate.outcome import Outcome
from foldwise.study.search_keys import LeastPrecision, Threshold
from foldwise.study.values import Metric


@dataclass(frozen=True)
class Choice:
    candidate: int = 0
    threshold: float | None = None  # None is the classifier's own.
    scores: tuple[float, ...] = ()  # Of every candidate that was tried.


def best_choice(
    tried: Sequence[int], labels: list[Array], outcomes: list[list[Outcome]], rule: Threshold, metric: Metric
) -> Choice:
    """`labels` and `outcomes` have an entry a fold, the latter with one for each of the `tried` candidates.

    A candidate's predictions are pooled over the folds. A tie goes to the first, as does a choice without folds.
    """
    if not labels:
        return Choice(tried[0], rule if isinstance(rule, int | float) else None)
    label = np.concatenate(labels)
    fold = np.repeat(np.arange(len(labels)), list(map(len, labels)))
    thresholds, results = [], []
    for by_fold in zip(*outcomes):
        prediction = np.concatenate([outcome.prediction for outcome in by_fold])
        score = np.concatenate([outcome.score for outcome in by_fold])
        threshold = None if rule == "default" else best_threshold(label, score, rule)
        thresholds.append(threshold)
        if metric in FROM_SCORES:
            results.append(float(metrics_of(all_terms(fold, label, prediction, score).sum(axis=0))[metric]))
        else:
            counts = count_terms(label, flags(prediction, score, threshold)).sum(axis=0)
            results.append(float(count_metrics(*counts)[metric]))
    best = int(np.argmax(np.nan_to_num(results, nan=-1)))
    return Choice(tried[best], thresholds[best], tuple(results))


def flags(prediction: Array, score: Array, threshold: float | None) -> Array:
    """Which rows are flagged: by their score, or without a threshold by the classifier's own prediction."""
    return prediction if threshold is None else score >= threshold


def best_threshold(label: Array, score: Array, rule: Threshold) -> float:
    """The cut that serves the rule best on these rows, halfway between two of their scores."""
    if np.isnan(score).any():
        raise ValueError("it gives no scores, so its threshold cannot be tuned")
    if isinstance(rule, int | float):
        return rule
    cuts, tp, fp = counts_by_threshold(label, score)
    metrics = count_metrics(tp, fp, tp[-1] - tp, fp[-1] - fp)
    if isinstance(rule, LeastPrecision):
        # The most positives at that precision; where it is out of reach, the most precise cut.
        enough = metrics["precision"] >= rule.precision
        best = int(np.argmax(np.where(enough, tp, 0) if enough.any() else metrics["precision"]))
    else:
        best = int(np.argmax(metrics[rule]))
    return float((cuts[best] + cuts[min(best + 1, len(cuts) - 1)]) / 2)
