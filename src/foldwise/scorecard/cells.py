"""Divide each column into cells: one for a gap, and one for each range of numbers or each level."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from foldwise.arrays import Array

# Every column's first two cells.
UNSEEN, GAP, FIRST_VALUE = 0, 1, 2
VALUES_PER_BLOCK = 30_000  # Few enough to stay in the processor's cache.


@dataclass(frozen=True)
class Cells:
    """The cells of all columns, numbered in one sequence."""

    edges: Array  # Of shape (columns, most edges): where each range but the first begins, and then NaN.
    has_levels: Array
    counts: Array  # Of each column's cells.

    @classmethod
    def fit(cls, values: Array, has_levels: Array, quantiles: Array) -> Self:
        """For training `values` of shape (rows, columns). Ranges begin near the `quantiles`, at most 125."""
        edges = np.where(has_levels[:, None], np.nan, _edges(values, quantiles))
        levels = np.nan_to_num(values[:, has_levels]).max(axis=0, initial=0).astype(int) + 1
        counts = np.isfinite(edges).sum(axis=1) + 1
        counts[has_levels] = levels
        return cls(edges, has_levels, FIRST_VALUE + counts)

    @property
    def starts(self) -> Array:
        """The number of each column's first cell."""
        return np.cumsum(self.counts) - self.counts

    @property
    def columns(self) -> Array:
        """For each cell, its column."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    @property
    def places(self) -> Array:
        """For each cell, its place within its column: UNSEEN, GAP, or FIRST_VALUE and up."""
        return np.arange(self.counts.sum()) - np.repeat(self.starts, self.counts)

    def of(self, values: Array) -> Array:
        """The cell that each value falls in. Both are of shape (rows, columns)."""
        ranges = np.full(values.shape, FIRST_VALUE, np.int8)
        edges, step = self.edges.T.copy(), VALUES_PER_BLOCK // values.shape[1] + 1
        for first in range(0, len(values), step):
            block = np.ascontiguousarray(values[first : first + step])
            for edge in edges:
                ranges[first : first + step] += (block >= edge).view(np.int8)
        places = ranges.astype(np.int32)
        if self.has_levels.any():
            levels = FIRST_VALUE + values[:, self.has_levels]
            is_known = (levels >= FIRST_VALUE) & (levels < self.counts[self.has_levels])
            places[:, self.has_levels] = np.where(is_known, levels, UNSEEN)
        places[np.isnan(values)] = GAP
        places += self.starts
        return places


def _edges(values: Array, quantiles: Array) -> Array:
    """Each lies between two neighbouring values, so no range is empty."""
    below, above = np.zeros((2, values.shape[1], len(quantiles)))
    for column, numbers in enumerate(values.T):
        distinct, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
        if len(distinct) > 1:
            # By the root of the counts, or a column that is mostly 0 would have no ranges for its other values.
            reached = np.sqrt(counts).cumsum()
            halfway = (reached[:-2] + reached[1:-1]) / 2
            nearest = halfway.searchsorted(quantiles * reached[-1])
            below[column], above[column] = distinct[nearest], distinct[nearest + 1]
    edges = np.where(below < above, _roundest(below, above), np.nan)
    edges[:, 1:][edges[:, 1:] == edges[:, :-1]] = np.nan
    return np.sort(edges, axis=1)


def _roundest(below: Array, above: Array) -> Array:
    """A number of few digits that is over `below` and at most `above`, so that a printed edge is the exact one."""
    with np.errstate(all="ignore"):
        digits = -np.floor(np.log10(above - below) + 1e-9)
        scale, middle = 10.0 ** np.abs(digits), below / 2 + above / 2
        rounded = np.where(digits > 0, np.floor(middle * scale + 0.5) / scale, np.floor(middle / scale + 0.5) * scale)
    return np.where((rounded > below) & (rounded <= above), rounded, above)
