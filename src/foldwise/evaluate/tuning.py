"""Choose parameters and a threshold from predictions on folds."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate.learner import Learner
from foldwise.evaluate.metrics import (
    FROM_SCORES,
    all_terms,
    count_metrics,
    count_terms,
    counts_by_threshold,
    metrics_of,
)
from foldwise.messages import Json
from foldwise.splits.rows import Layout, Split


@dataclass
class Choice:
    candidate: int = 0
    threshold: float | None = None
    scores: list[float] = field(default_factory=list)  # Of every candidate that was tried.


def tune(learner: Learner, train: Array, layout: Layout, settled: int | None = None) -> Choice:
    """Using these training rows alone. With `settled`, only that candidate's threshold is open."""
    tried = list(range(len(learner.candidates))) if settled is None else [settled]
    rule = learner.configuration["threshold"]
    fixed = rule if isinstance(rule, int | float) else None
    if len(tried) == 1 and (rule == "default" or fixed is not None):
        return Choice(tried[0], fixed)
    return search(learner, layout.folds(train, learner.data.labels), tried, rule)


def search(learner: Learner, folds: Iterable[Split], tried: list[int], rule: str | float | Json = "default") -> Choice:
    """Each fold is prepared once for all candidates. Their predictions are pooled; a tie goes to the first."""
    labels, outcomes = [], []
    for train, held_out in folds:
        split, _ = learner.prepare(train, held_out)
        labels.append(learner.data.labels[held_out])
        outcomes.append([learner.predict(split, candidate) for candidate in tried])
    if not labels:  # A single positive cannot be divided.
        return Choice(tried[0], rule if isinstance(rule, int | float) else None)
    label = np.concatenate(labels)
    fold = np.repeat(np.arange(len(labels)), list(map(len, labels)))
    metric = learner.configuration.get("tuning_metric", "f1")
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
    return Choice(tried[best], thresholds[best], results)


def flags(prediction: Array, score: Array, threshold: float | None) -> Array:
    return prediction if threshold is None else score >= threshold


def best_threshold(label: Array, score: Array, rule: str | float | Json) -> float:
    if np.isnan(score).any():
        raise ValueError("it gives no scores, so its threshold cannot be tuned")
    if isinstance(rule, int | float):
        return rule
    cuts, tp, fp = counts_by_threshold(label, score)
    metrics = count_metrics(tp, fp, tp[-1] - tp, fp[-1] - fp)
    if isinstance(rule, str):
        best = int(np.argmax(metrics[rule]))
    else:
        # The most positives at that precision; where it is out of reach, the most precise cut.
        enough = metrics["precision"] >= rule["precision"]
        best = int(np.argmax(tp * enough if enough.any() else metrics["precision"]))
    return float((cuts[best] + cuts[min(best + 1, len(cuts) - 1)]) / 2)
