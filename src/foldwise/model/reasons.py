"""Which values moved each row's odds most, in words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from foldwise.arrays import Array
from foldwise.columns.base import Column
from foldwise.model.background import Background
from foldwise.model.variants import Variants

REASONS = 3
MEASURED_COLUMNS = 6  # Of a likely row: those whose values can raise it most.
MOST_PREDICTIONS = 3_000_000  # Past this many, only the highest scores are measured.
CELLS_PER_BLOCK = 4_000_000
LEAST_SHARE = 0.05  # Of the row's largest effect, for another to be worth naming.
LEAST_EFFECT = 0.001


@dataclass(frozen=True)
class Effects:
    """For each row, the columns that explain it and what each adds to its log-odds, as (rows, at most REASONS)."""

    columns: Array
    sizes: Array  # Highest first. 0 where a row has fewer reasons.

    def in_words(self, values: Array, columns: Sequence[Column]) -> list[str]:
        """For each row of `values`, such as "severity is Major Damage: 4 times the odds; age is 31: ..."."""
        phrases = np.full(self.sizes.shape, "", object)
        for position in np.unique(self.columns):
            column, (rows, places) = columns[position], np.nonzero((self.columns == position) & (self.sizes != 0))
            phrases[rows, places] = [
                f"{column.name} is {column.in_words(number)}: {_times(factor)} times the odds"
                for number, factor in zip(values[rows, position].tolist(), np.exp(self.sizes[rows, places]).tolist())
            ]
        return ["; ".join(filter(None, row)) for row in phrases.tolist()]


def find_effects(variants: Variants, background: Background, values: Array, log_odds: Array, flags: Array) -> Effects:
    """For rows with these `values`, of shape (rows, columns), calibrated `log_odds` and `flags`.

    A row that is flagged, or likelier than the table's mean, is explained by what raised it, measured in that very
    row. Any other gets its values' largest effects as they are on average, which needs no prediction.
    """
    is_likely = flags | (expit(log_odds) > background.probability)
    is_likely[np.argsort(-log_odds, kind="stable")[MOST_PREDICTIONS // (2 * MEASURED_COLUMNS) :]] = False
    used = np.array([curve.column for curve in background.curves])
    shape = (len(values), min(REASONS, len(used)))
    effects, size = Effects(np.zeros(shape, int), np.zeros(shape)), max(1, CELLS_PER_BLOCK // len(used))
    for start in range(0, len(values), size):
        block = slice(start, start + size)
        own, likely = values[block], is_likely[block]
        sizes = np.column_stack([curve.at(own[:, curve.column], curve.usual) for curve in background.curves])
        if likely.any():
            sizes[likely] = _measured(variants, background, own[likely], log_odds[block][likely], sizes[likely])
        named, effects.sizes[block] = _worth_naming(sizes, likely)
        effects.columns[block] = used[named]
    return effects


def _measured(variants: Variants, background: Background, values: Array, log_odds: Array, usual: Array) -> Array:
    """The rows' own effects, of shape (rows, curves) like their `usual` ones; 0 where there can be little."""
    curves = background.curves
    most = np.column_stack([curve.at(values[:, curve.column], curve.most) for curve in curves])
    tried = _highest(most + usual, MEASURED_COLUMNS).ravel()
    rows = np.repeat(np.arange(len(values)), len(tried) // len(values))
    columns = np.array([curve.column for curve in curves])[tried]
    low, high, low_weight = np.array([(curve.low, curve.high, curve.low_weight) for curve in curves])[tried].T
    measured = np.zeros(usual.shape)
    for stand_in, weight in ((low, low_weight), (high, 1 - low_weight)):
        differs = (values[rows, columns] != stand_in) & (weight > 0)
        without = variants.log_odds(values, rows[differs], columns[differs], stand_in[differs])
        measured[rows[differs], tried[differs]] += weight[differs] * (log_odds[rows[differs]] - without)
    # Where several values would each suffice, or the score is at its ceiling, no single one makes a difference.
    return np.where(measured.max(axis=1, keepdims=True) > LEAST_EFFECT, measured, usual)


def _worth_naming(sizes: Array, is_likely: Array) -> tuple[Array, Array]:
    """From effects of shape (rows, curves), the positions of those to name, and their sizes, highest first."""
    raises = is_likely & (sizes.max(axis=1) > LEAST_EFFECT)
    weight = np.where(raises[:, None], sizes, np.abs(sizes))
    named = _highest(weight, REASONS)
    weight, sizes = (np.take_along_axis(by_curve, named, axis=1) for by_curve in (weight, sizes))
    sizes[weight <= np.maximum(LEAST_SHARE * weight.max(axis=1, keepdims=True), LEAST_EFFECT)] = 0
    order = np.argsort(-sizes, axis=1, kind="stable")
    return np.take_along_axis(named, order, axis=1), np.take_along_axis(sizes, order, axis=1)


def _highest(by_curve: Array, count: int) -> Array:
    count = min(count, by_curve.shape[1])
    return np.argpartition(-by_curve, count - 1, axis=1)[:, :count]


def _times(factor: float) -> str:
    """Two digits, or as many as tell it from 1."""
    if not 0.01 <= factor < 99.5:
        return "over 100" if factor > 1 else "under 0.01"
    if 0.95 < factor < 1.1:
        return f"{factor:.2f}" if abs(factor - 1) > 0.01 else f"{factor:.3f}"
    return f"{factor:.2g}"
