"""The terms' values on the training rows. That matrix is never built, so time and memory follow the table's size."""

import numpy as np
from scipy import sparse

from foldwise.arrays import Array
from foldwise.scorecard.cells import Cells
from foldwise.scorecard.terms import make_terms


class Design:
    """Stands for a matrix of shape (rows, terms), in which each term is centred."""

    def __init__(self, cells: Cells, values: Array) -> None:
        found, size, count = cells.of(values).ravel(), cells.counts.sum(), len(values)
        row_starts = np.arange(count + 1, dtype=found.dtype) * values.shape[1]
        self._cells_by_row = sparse.csr_array((np.ones(len(found)), found, row_starts), shape=(count, size))
        self._rows_by_cell = self._cells_by_row.T
        self.rows = (self._rows_by_cell @ np.ones(count)).astype(int)  # In each cell.
        means = np.bincount(found, values.ravel(), size) / np.maximum(self.rows, 1)
        self.terms = make_terms(cells, self.rows, means)
        self._terms_by_cell = self.terms.values.T

        mean, square, cube = (self.terms.values**power @ self.rows / count for power in (1, 2, 3))
        self._means = mean
        self.variances = np.maximum(square - mean**2, 1e-12)
        self.skews = (cube - 3 * mean * square + 2 * mean**3) / self.variances**1.5

    def by_cell(self, weights: Array) -> Array:
        """For each cell, the weighted sum of its terms before centring."""
        return self._terms_by_cell @ weights

    def by_row(self, weights: Array) -> Array:
        """For each row, the weighted sum of its terms."""
        return self._cells_by_row @ self.by_cell(weights) - self._means @ weights

    def by_term(self, weights: Array) -> Array:
        """For each term, its weighted sum over the rows."""
        return self.terms.values @ (self._rows_by_cell @ weights) - self._means * weights.sum()
