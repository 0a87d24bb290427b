"""The terms of a scorecard. Each gives a value to the cells of one column."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, ndtri

from foldwise.arrays import Array
from foldwise.scorecard.cells import FIRST_VALUE, GAP, Cells

# The rank at which each soft step rises, and how steeply.
STEPS = {0.05: 60, 0.15: 20, 0.35: 20, 0.65: 20, 0.85: 20, 0.95: 60}
STEP_HEIGHT = 0.8
FLAG_HEIGHT, LEAST_ROWS = 1.5, 3


@dataclass(frozen=True)
class Terms:
    values: sparse.csr_array  # Of shape (terms, cells).
    columns: Array  # The column of each term.
    is_flag: Array  # Whether it marks one cell: a level, a gap, or one of two numbers.
    is_monotone: Array  # Whether it is a straight term, or the flag of a column with two values.


def make_terms(cells: Cells, rows: Array, means: Array) -> Terms:
    """`rows` counts the training rows in each cell, and `means` gives their mean value."""
    columns, places = cells.columns, cells.places
    is_value = (places >= FIRST_VALUE) & (rows > 0)
    distinct = np.bincount(columns, is_value)
    is_curved = ~cells.has_levels & (distinct > 2)
    curved = np.flatnonzero(is_value & is_curved[columns])
    owners = (np.cumsum(is_curved) - 1)[columns[curved]]
    curves = _curves(owners, rows[curved], means[curved])

    is_flag = (is_value & ~is_curved[columns] | (places == GAP)) & (rows >= LEAST_ROWS)
    is_flag &= rows < np.bincount(columns, rows)[columns]
    flagged = np.flatnonzero(is_flag)
    # Of two values, each term says the same as the other.
    is_one_of_two = np.bincount(columns, rows > 0)[columns[flagged]] == 2
    heights = np.where(is_one_of_two, FLAG_HEIGHT / np.sqrt(2), FLAG_HEIGHT)

    per_column = curves.shape[1]
    curve_count = per_column * is_curved.sum()
    numbers = np.arange(curve_count + len(flagged))
    term_of = np.concatenate([(owners[:, None] * per_column + np.arange(per_column)).ravel(), numbers[curve_count:]])
    cell_of = np.concatenate([np.repeat(curved, per_column), flagged])
    values = np.concatenate([curves.ravel(), heights])
    return Terms(
        values=sparse.csr_array((values, (term_of, cell_of)), shape=(len(numbers), len(rows))),
        columns=np.concatenate([np.repeat(np.flatnonzero(is_curved), per_column), columns[flagged]]),
        is_flag=numbers >= curve_count,
        is_monotone=np.concatenate([numbers[:curve_count] % per_column == 0, is_one_of_two]),
    )


def _curves(columns: Array, rows: Array, means: Array) -> Array:
    """For the ranges of numeric columns, a straight term and the soft steps, centred: of shape (ranges, terms)."""
    shares = rows / np.bincount(columns, rows)[columns]

    def centred(values: Array) -> Array:
        return values - np.bincount(columns, shares * values)[columns]

    def standardised(values: Array) -> Array:
        values = centred(values)
        return values / np.sqrt(np.bincount(columns, shares * values**2) + 1e-300)[columns]

    ranks = np.cumsum(shares) - columns - shares / 2
    means = means / np.bincount(columns, shares * np.abs(means))[columns]  # Or their squares could overflow.
    straight = (ndtri(ranks).clip(-3, 3) + standardised(np.arcsinh(standardised(means))).clip(-4, 4)) / 2
    steps = [STEP_HEIGHT * expit(steepness * (ranks - rank)) for rank, steepness in STEPS.items()]
    return np.column_stack([centred(curve) for curve in (straight, *steps)])
