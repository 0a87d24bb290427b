"""A column as the checks see it, and the few things that all of them do with one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldwise.arrays import Array


@dataclass(frozen=True)
class Variable:
    """One column of the labelled rows, in the file's order."""

    name: str
    values: Array  # Floats, with NaN for a gap. Dates are days; anything unordered is a code from 0.
    ordered: bool = True  # False for categories, ids and text, where values can only be equal or not.
    levels: tuple[str, ...] = ()  # A category's spelling of each code.

    def at(self, rows: Array | slice) -> "Variable":
        """The same column, with only the rows at these positions."""
        return Variable(self.name, self.values[rows], self.ordered, self.levels)


def rare_class(labels: Array) -> Array:
    """For 0/1 labels of shape (rows,), whether each row is of the smaller class."""
    return labels == (labels.mean() <= 0.5)


def some(rows: Array, most: int) -> Array:
    """At most so many of these positions, in their order. The draw is random, but the same in every run."""
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False))]


def some_of_each_class(labels: Array, most: int) -> Array:
    """The sorted positions of at most so many rows of each class."""
    return np.sort(np.concatenate([some(np.flatnonzero(labels == label), most) for label in (0, 1)]))


def as_matrix(variables: list[Variable], rows: Array) -> Array:
    """The values at these positions, of shape (rows, variables)."""
    return np.column_stack([variable.values[rows] for variable in variables])


def most_varied(variables: list[Variable], most: int) -> list[Variable]:
    """At most so many variables that are not constant: those in which two rows are least often equal."""
    if not variables:
        return []
    rows = some(np.arange(len(variables[0].values)), 1000)
    ordered = np.sort(np.nan_to_num(as_matrix(variables, rows), nan=np.finfo(float).max), axis=0)
    position = np.arange(1, len(rows))[:, None]
    run_start = np.maximum.accumulate(np.where(ordered[1:] != ordered[:-1], position, 0), axis=0)
    equal_pairs = (position - run_start).sum(axis=0)
    best = np.sort(np.argsort(equal_pairs, kind="stable")[:most])
    return [variables[i] for i in best if equal_pairs[i] < position.sum()]


def is_whole(values: Array) -> bool:
    """Whether every value that is present is a whole number."""
    return not (np.abs(values - np.round(values)) > 0).any()


def equal_rows(columns: Sequence[Array]) -> Array:
    """For one or more columns of shape (rows,), a number from 0 for each row, which equal rows share."""
    # A sum of the cells' scrambled bits, each times a random number, identifies a row.
    factors = np.random.default_rng(0).integers(2**63, size=len(columns), dtype=np.uint64) * 2 + 1
    total = np.zeros(len(columns[0]), np.uint64)
    for values, factor in zip(columns, factors):
        bits = np.where(np.isnan(values), np.inf, values.astype(float) + 0.0).view(np.uint64)  # -0 becomes 0.
        total += (bits ^ bits >> 32) * factor
    return np.unique(total, return_inverse=True)[1]
