"""Labelled rows as the scorecard and the blend take them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from foldwise.arrays import Array

FOLDS = 3
ENOUGH_HELD_OUT = 500  # Of each class.


@dataclass(frozen=True)
class Sample:
    values: Array  # Of shape (rows, columns). NaN is a gap, and a level is a whole number from 0.
    labels: Array  # 0 or 1.
    has_levels: Array  # For each column, whether it is a category.

    @property
    def share(self) -> float:
        """Of positives. Half a row of each class keeps it from 0 and 1."""
        return float((self.labels.sum() + 0.5) / (len(self.labels) + 1))

    def take(self, rows: Array) -> "Sample":
        return Sample(self.values[rows], self.labels[rows], self.has_levels)


Fold = tuple[Sample, Sample]  # The rows to train on, and those held out.


def stratified_folds(sample: Sample, seed: int | None) -> Iterator[Fold]:
    """For rows that are independent of each other. A fold that would leave one class to train on is left out."""
    lots = np.random.default_rng(seed).random(len(sample.labels))
    fold_of = np.empty(len(lots), int)
    fold_of[np.lexsort((lots, sample.labels))] = np.arange(len(lots)) % FOLDS
    for fold in np.unique(fold_of):
        training = sample.take(fold_of != fold)
        if len(np.unique(training.labels)) == 2:
            yield training, sample.take(fold_of == fold)


def until_enough(folds: Iterable[Fold]) -> Iterator[Fold]:
    """The first folds. On a large table, more would cost time and hardly change what is learned from them."""
    counts = np.zeros(2, int)
    for training, held_out in folds:
        yield training, held_out
        counts += np.bincount(held_out.labels, minlength=2)
        if counts.min() >= ENOUGH_HELD_OUT:
            return
