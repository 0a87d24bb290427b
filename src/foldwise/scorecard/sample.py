"""Labelled rows as the scorecard and the blend take them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from foldwise.arrays import Array

FOLDS = 3


@dataclass(frozen=True)
class Sample:
    values: Array  # Of shape (rows, columns). NaN is a gap, and a level is a whole number from 0.
    labels: Array  # 0 or 1.
    has_levels: Array  # For each column, whether it is a category.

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
