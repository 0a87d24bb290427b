"""What a row is measured against when its probability is explained: all rows of the table, reviewed or not.

A value's effect is the row's log-odds less their mean if that column took the values of all rows in turn. Two
well-chosen values give that mean exactly wherever the column acts by one curve, which the other columns only shift
or scale: in any additive model, and under "and", "or" and "either but not both".
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from foldwise.arrays import Array
from foldwise.columns.base import Column
from foldwise.model.variants import Variants
from foldwise.records import Record

QUANTILES = (0, 0.02, 0.06, 0.15, 0.3, 0.5, 0.7, 0.85, 0.94, 0.98, 1)
MOST_LEVELS = 32
OTHER_LEVEL = -1
# Each column's curve is traced in so many rows, of which a third are the likeliest; in fewer if the table is wide.
MOST_TRACED_ROWS, LEAST_TRACED_ROWS, MOST_TRACED_CELLS = 30, 3, 10_000_000


class Curve(Record):
    """How one column moves the log-odds."""

    column: int
    has_levels: bool
    values: tuple[float, ...]  # Rising, and then NaN for a gap.
    usual: tuple[float, ...]  # Each value's effect, averaged over rows.
    most: tuple[float, ...]  # Its effect in the row where that is highest.
    # The two values that stand in for all rows', and the weight of the first.
    low: float
    high: float
    low_weight: float

    def at(self, numbers: Array, effects: Sequence[float]) -> Array:
        """`usual` or `most`, for any of the column's `numbers`."""
        if self.has_levels:
            numbers = np.where(np.isin(numbers, self.values), numbers, OTHER_LEVEL)
        return np.where(np.isnan(numbers), effects[-1], np.interp(numbers, self.values[:-1], effects[:-1]))


class Background(Record):
    curves: tuple[Curve, ...]  # One for each column that the model uses.
    probability: float  # The mean.


def fit_background(variants: Variants, values: Array, log_odds: Array, columns: Sequence[Column]) -> Background:
    """From a random sample of all rows: their `values`, of shape (rows, columns), and their calibrated `log_odds`."""
    used = variants.fitted.preparation.columns_used
    grids = [_grid(values[:, position], has_levels=columns[position].has_levels) for position in used]
    sizes = [len(grid) for grid, _ in grids]
    count = np.clip(MOST_TRACED_CELLS // (sum(sizes) * values.shape[1]), LEAST_TRACED_ROWS, MOST_TRACED_ROWS)
    at_random = np.arange(min(len(values), count - count // 3))
    rows = np.concatenate([at_random, np.argsort(-log_odds, kind="stable")[: count // 3]])
    traced = variants.log_odds(
        values,
        np.repeat(rows, sum(sizes)),
        np.tile(np.repeat(used, sizes), len(rows)),
        np.tile(np.concatenate([grid for grid, _ in grids]), len(rows)),
    )
    by_column = np.split(traced.reshape(len(rows), -1), np.cumsum(sizes)[:-1], axis=1)
    curves = []
    for position, (grid, shares), own in zip(used, grids, by_column):
        effects = own - (own @ shares)[:, None]
        low, high, low_weight = _stand_ins(effects, shares)
        curve = Curve(
            column=position,
            has_levels=columns[position].has_levels,
            values=tuple(grid),
            usual=effects[at_random].mean(axis=0),
            most=effects.max(axis=0),
            low=grid[low],
            high=grid[high],
            low_weight=low_weight,
        )
        curves.append(curve)
    return Background(curves=tuple(curves), probability=expit(log_odds).mean())


def _grid(numbers: Array, *, has_levels: bool) -> tuple[Array, Array]:
    """A few of a column's values, ending in NaN, and the share of the rows that each stands for."""
    present = numbers[~np.isnan(numbers)]
    grid, counts = np.unique(present if len(present) else [0.0], return_counts=True)
    if has_levels:
        grid = np.union1d(grid[np.argsort(-counts, kind="stable")[:MOST_LEVELS]], [OTHER_LEVEL])
        present = np.where(np.isin(present, grid), present, OTHER_LEVEL)
    elif len(grid) > len(QUANTILES):
        grid = np.unique(np.quantile(present, QUANTILES, method="nearest"))
    # A number between two of the grid is shared out by its distance from each.
    beyond, below = np.modf(np.interp(present, grid, np.arange(len(grid))))
    rows = np.bincount(below.astype(int), 1 - beyond, len(grid) + 1).astype(float)
    rows += np.bincount(below.astype(int) + 1, beyond, len(grid) + 1)
    rows[-1] = len(numbers) - len(present)
    return np.append(grid, np.nan), rows / len(numbers)


def _stand_ins(effects: Array, shares: Array) -> tuple[int, int, float]:
    """From `effects` of shape (rows, grid): two positions in the grid, and the weight at which they average 0."""
    leading_row = np.linalg.svd(effects * np.sqrt(shares), full_matrices=False)[0][:, 0]
    curve = leading_row @ effects
    sides = [np.flatnonzero((shares > 0) & (sign * curve > 1e-9)) for sign in (-1, 1)]
    if not all(map(len, sides)):
        return int(shares.argmax()), int(shares.argmax()), 1.0
    low, high = (side[np.abs(curve[side] - np.average(curve[side], weights=shares[side])).argmin()] for side in sides)
    return low, high, curve[high] / (curve[high] - curve[low])
