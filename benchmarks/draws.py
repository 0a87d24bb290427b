"""Small samples from large tables, and the real scores of a model on rows that were not drawn."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import metrics

from foldwise.arrays import Array

MOST_UNSEEN_POSITIVES, MOST_UNSEEN_NEGATIVES = 1000, 4000


def corpus_tables(data: Path) -> list[Path]:
    """The Parquet files of `data`/corpus, in the order of its index.csv. Each has a 0/1 column `label`."""
    return [data / "corpus" / f"{name}.parquet" for name in pd.read_csv(data / "corpus/index.csv")["name"]]


def draw(labels: Array, seed: int, rows: int = 144, positives: int = 18) -> tuple[Array, Array]:
    """The positions of a sample of this size, and of unseen rows."""
    random = np.random.default_rng(seed)
    ones, zeros = (random.permutation(np.flatnonzero(labels == label)) for label in (1, 0))
    sample = np.r_[ones[:positives], zeros[: rows - positives]]
    unseen = np.r_[ones[positives:][:MOST_UNSEEN_POSITIVES], zeros[rows - positives :][:MOST_UNSEEN_NEGATIVES]]
    return random.permutation(sample), unseen


def class_weights(labels: Array, share: float) -> Array:
    """For each row, a weight that gives the positives this `share`."""
    return np.where(labels == 1, share / labels.mean(), (1 - share) / (1 - labels.mean()))


def real_scores(labels: Array, prediction: Array, score: Array, share: float) -> dict[str, float]:
    """scikit-learn's value of each metric, with the classes weighted to this `share` of positives."""
    weights = class_weights(labels, share)
    return {
        "accuracy": metrics.accuracy_score(labels, prediction, sample_weight=weights),
        "precision": metrics.precision_score(labels, prediction, sample_weight=weights, zero_division=np.nan),
        "recall": metrics.recall_score(labels, prediction),
        "f1": metrics.f1_score(labels, prediction, sample_weight=weights),
        "f2": metrics.fbeta_score(labels, prediction, beta=2, sample_weight=weights),
        "roc_auc": metrics.roc_auc_score(labels, score),
        "average_precision": metrics.average_precision_score(labels, score, sample_weight=weights),
    }
