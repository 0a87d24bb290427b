"""Divide each column into cells: one for a gap, and one for each range of numbers or each level."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtr

from foldwise.arrays import Array

# Evenly spaced in normal scores, so that ranges are narrow in the tails, where rare positives tend to be.
QUANTILES = ndtr(np.linspace(-2.45, 2.45, 15))
# Every column's first two cells.
UNSEEN, GAP, FIRST_VALUE = 0, 1, 2


@dataclass(frozen=True)
class Cells:
    """The cells of all columns, numbered in one sequence."""

    edges: Array  # Of shape (columns, most edges): where each range but the first begins, and then infinity.
    has_levels: Array
    counts: Array  # Of each column's cells.

    @classmethod
    def fit(cls, values: Array, has_levels: Array) -> Self:
        """For training `values` of shape (rows, columns)."""
        edges = np.where(has_levels[:, None], np.inf, _edges(values))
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
        for edge in self.edges.T:
            ranges += values >= edge
        places = ranges.astype(np.int32)
        if self.has_levels.any():
            levels = FIRST_VALUE + values[:, self.has_levels]
            is_known = (levels >= FIRST_VALUE) & (levels < self.counts[self.has_levels])
            places[:, self.has_levels] = np.where(is_known, levels, UNSEEN)
        places[np.isnan(values)] = GAP
        places += self.starts
        return places


def _edges(values: Array) -> Array:
    """Each lies between two neighbouring values, so no range is empty."""
    ordered = np.sort(values.T, axis=1)
    present = len(values) - np.isnan(ordered).sum(axis=1)
    at_quantiles = np.take_along_axis(ordered, (QUANTILES * present[:, None]).astype(int), axis=1)
    below, above = np.empty_like(at_quantiles), np.empty_like(at_quantiles)
    for column, (numbers, count) in enumerate(zip(ordered, present)):
        # A quantile that falls among equal values moves to the nearer end of their run.
        first, end = (numbers.searchsorted(at_quantiles[column], side) for side in ("left", "right"))
        wanted = QUANTILES * count
        is_first_nearer = (wanted - first <= end - wanted) & (first > 0) | (end >= count)
        position = np.minimum(np.where(is_first_nearer, first, end), count - 1)
        below[column], above[column] = numbers[np.maximum(position - 1, 0)], numbers[position]
    edges = np.sort(np.where(below < above, _roundest(below, above), np.inf), axis=1)
    edges[:, 1:][edges[:, 1:] == edges[:, :-1]] = np.inf
    return np.sort(edges, axis=1)


def _roundest(below: Array, above: Array) -> Array:
    """A number of few digits that is over `below` and at most `above`, so that a printed edge is the exact one."""
    with np.errstate(all="ignore"):
        digits = -np.floor(np.log10(above - below) + 1e-9)
        scale, middle = 10.0 ** np.abs(digits), below / 2 + above / 2
        rounded = np.where(digits > 0, np.floor(middle * scale + 0.5) / scale, np.floor(middle / scale + 0.5) * scale)
    return np.where((rounded > below) & (rounded <= above), rounded, above)
