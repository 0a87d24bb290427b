"""The one way from (training rows, held-out rows) to numeric matrices.

Outer splits, tuning folds, permutations and the final model all come through here.
"""

from dataclasses import dataclass

import numpy as np

from foldwise.arrays import Array
from foldwise.features.dataset import Dataset
from foldwise.messages import Json

MOST_LEVELS = 30


@dataclass
class Encoding:
    """What was learned from the training rows. Positions refer to the dataset's columns."""

    numeric: Array
    fills: Array
    indicators: Array
    level_columns: Array
    level_codes: Array

    def apply(self, values: Array) -> Array:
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

    def names(self, columns: list[Json]) -> list[str]:
        levels = zip(self.level_columns, self.level_codes.astype(int))
        return [
            *(columns[i]["name"] for i in self.numeric),
            *(f"{columns[i]['name']} is missing" for i in self.indicators),
            *(f"{columns[i]['name']} = {columns[i]['levels'][code]}" for i, code in levels),
        ]


def to_matrices(
    data: Dataset, train: Array, held_out: Array, *, indicator: bool = False
) -> tuple[Array, Array, Encoding]:
    values = data.values_knowing(train)
    training = values[train]
    # With nothing held out this is the final model, whose new rows can have a gap anywhere.
    may_have_gaps = data.may_have_gaps | (len(held_out) == 0)
    encoding = _learn(data.columns, training, may_have_gaps, indicator)
    return encoding.apply(training), encoding.apply(values[held_out]), encoding


def _learn(columns: list[Json], training: Array, may_have_gaps: Array, indicator: bool) -> Encoding:
    numeric = np.array([i for i, column in enumerate(columns) if column["kind"] != "category"], int)
    fills = np.zeros(len(columns))
    by_median = [i for i in numeric if may_have_gaps[i] and columns[i]["fill"] == "median"]
    if by_median:
        fills[by_median] = medians(training[:, by_median])
    indicators = numeric[np.isnan(training).any(axis=0)[numeric]] if indicator else numeric[:0]
    levels = [
        (i, code)
        for i, column in enumerate(columns)
        if column["kind"] == "category"
        for code in _levels(training[:, i])
    ]
    level_columns, level_codes = np.array(levels, int).reshape(-1, 2).T
    return Encoding(numeric, fills[numeric], indicators, level_columns, level_codes)


def medians(values: Array) -> Array:
    """By column, ignoring gaps; 0 for an empty one. Far quicker than nanmedian on small tables."""
    ordered = np.sort(values, axis=0)
    count = len(values) - np.isnan(values).sum(axis=0)
    columns = np.arange(values.shape[1])
    middle = (ordered[np.maximum(count - 1, 0) // 2, columns] + ordered[count // 2, columns]) / 2
    return np.where(count > 0, middle, 0.0)


def _levels(codes: Array) -> Array:
    """The commonest levels in the training rows. Any other is all zeros; of two, one says it all."""
    counts = np.bincount(codes.astype(int))
    seen = np.flatnonzero(counts)
    if len(seen) == 2:
        return seen[1:]
    return np.sort(seen[np.argsort(-counts[seen], kind="stable")[:MOST_LEVELS]])
