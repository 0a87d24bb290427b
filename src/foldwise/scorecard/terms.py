"""The terms of a scorecard. Each gives a value to the cells of one column."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, ndtri

from foldwise.arrays import Array
from foldwise.scorecard.cells import FIRST_VALUE, GAP, Cells

STEPS = np.array([0.15, 0.35, 0.65, 0.85])  # The ranks at which a soft step rises.
STEP_HEIGHT, STEP_STEEPNESS = 0.8, 20
FLAG_HEIGHT, LEAST_ROWS = 1.5, 3


@dataclass(frozen=True)
class Terms:
    values: sparse.csr_array  # Of shape (terms, cells).
    columns: Array  # The column of each term.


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
    flagged = np.flatnonzero(is_flag)
    # Of two values, each term says the same as the other.
    heights = np.where(np.bincount(columns, rows > 0)[columns[flagged]] == 2, FLAG_HEIGHT / np.sqrt(2), FLAG_HEIGHT)

    each = curves.shape[1]
    term_columns = np.concatenate([np.repeat(np.flatnonzero(is_curved), each), columns[flagged]])
    term_of = np.concatenate(
        [(owners[:, None] * each + np.arange(each)).ravel(), each * is_curved.sum() + np.arange(len(flagged))]
    )
    cell_of = np.concatenate([np.repeat(curved, each), flagged])
    values = np.concatenate([curves.ravel(), heights])
    return Terms(sparse.csr_array((values, (term_of, cell_of)), shape=(len(term_columns), len(rows))), term_columns)


def _curves(columns: Array, rows: Array, means: Array) -> Array:
    """For the ranges of numeric columns, a straight term and the soft steps, centred: of shape (ranges, 5)."""
    shares = rows / np.bincount(columns, rows)[columns]

    def centred(values: Array) -> Array:
        return values - np.bincount(columns, shares * values)[columns]

    def standardised(values: Array) -> Array:
        values = centred(values)
        return values / np.sqrt(np.bincount(columns, shares * values**2) + 1e-300)[columns]

    ranks = np.cumsum(shares) - columns - shares / 2
    means = means / np.bincount(columns, shares * np.abs(means))[columns]  # Or their squares could overflow.
    straight = (ndtri(ranks).clip(-3, 3) + standardised(np.arcsinh(standardised(means))).clip(-4, 4)) / 2
    steps = [STEP_HEIGHT * expit(STEP_STEEPNESS * (ranks - step)) for step in STEPS]
    return np.column_stack([centred(curve) for curve in (straight, *steps)])
