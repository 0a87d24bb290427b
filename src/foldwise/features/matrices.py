"""From the values of feature columns to a numeric matrix: gaps filled, and a 0/1 feature for each level."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldwise.arrays import Array
from foldwise.columns.base import Column

MOST_LEVELS = 30


@dataclass(frozen=True)
class Encoding:
    """What was learned from the training rows. Positions refer to the dataset's columns."""

    numeric: Array
    fills: Array
    indicators: Array
    level_columns: Array
    level_codes: Array

    def apply(self, values: Array) -> Array:
        """From shape (rows, columns) to (rows, features). The result may be `values` itself."""
        numbers = values if len(self.numeric) == values.shape[1] else values.take(self.numeric, axis=1)
        gaps = np.isnan(numbers)
        matrix = np.where(gaps, self.fills, numbers) if gaps.any() else numbers
        if len(self.indicators) or len(self.level_columns):
            flags = np.isnan(values.take(self.indicators, axis=1))
            levels = values.take(self.level_columns, axis=1) == self.level_codes
            matrix = np.concatenate([matrix, flags, levels], axis=1)
        return matrix

    @property
    def sources(self) -> Array:
        """For each feature, the column that it comes from."""
        return np.concatenate([self.numeric, self.indicators, self.level_columns])

    def names(self, columns: Sequence[Column]) -> list[str]:
        """A name for each feature."""
        levels = zip(self.level_columns.tolist(), self.level_codes.tolist())
        return [
            *(columns[i].name for i in self.numeric.tolist()),
            *(f"{columns[i].name} is missing" for i in self.indicators.tolist()),
            *(f"{columns[i].name} = {columns[i].level_names[code]}" for i, code in levels),
        ]


class Encoder:
    """Learns an Encoding of the same columns from one training set after another.

    Medians are learned only where `may_have_gaps`. With `indicator`, each column with gaps also gets a 0/1 feature.
    """

    def __init__(self, columns: Sequence[Column], may_have_gaps: Array, *, indicator: bool) -> None:
        has_levels = np.array([column.has_levels for column in columns])
        by_median = np.array([column.gap_fill == "median" for column in columns])
        self.numeric, self.categories = np.flatnonzero(~has_levels), np.flatnonzero(has_levels)
        self.by_median = np.flatnonzero(by_median & may_have_gaps)
        self.indicated = np.flatnonzero(~has_levels & may_have_gaps & indicator)

    def fit(self, training: Array) -> Encoding:
        """`training` holds the training rows' values, of shape (rows, columns)."""
        fills = np.zeros(training.shape[1])
        if len(self.by_median):
            fills[self.by_median] = medians(training[:, self.by_median])
        indicators = self.indicated[np.isnan(training[:, self.indicated]).any(axis=0)]
        levels = [(column, code) for column in self.categories for code in _commonest_levels(training[:, column])]
        level_columns, level_codes = np.array(levels, int).reshape(-1, 2).T
        return Encoding(self.numeric, fills[self.numeric], indicators, level_columns, level_codes)


def most_features(columns: Sequence[Column]) -> int:
    """About how wide the matrix of these columns is."""
    return sum(min(len(column.level_names), MOST_LEVELS) or 1 for column in columns)


def medians(values: Array) -> Array:
    """By column, ignoring gaps; 0 for an empty one. Far quicker than nanmedian on small tables."""
    ordered = np.sort(values, axis=0)
    count = len(values) - np.isnan(values).sum(axis=0)
    columns = np.arange(values.shape[1])
    middle = (ordered[np.maximum(count - 1, 0) // 2, columns] + ordered[count // 2, columns]) / 2
    return np.where(count > 0, middle, 0.0)


def _commonest_levels(codes: Array) -> Array:
    """Any other level is all zeros; of two, one says it all."""
    counts = np.bincount(codes.astype(int))
    seen = np.flatnonzero(counts)
    if len(seen) == 2:
        return seen[1:]
    return np.sort(seen[np.argsort(-counts[seen], kind="stable")[:MOST_LEVELS]])
