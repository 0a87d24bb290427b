"""Each row's nearest rows, in time that grows about linearly with the table.

The distance between two rows is the log of the size of the smallest box that holds both, with each side counted in
rows. It has no units, takes categories and gaps as they are, and makes a shared rare value count for more than a
shared common one.
"""

from dataclasses import dataclass

import numpy as np

from foldwise.arrays import Array
from foldwise.checks.variables import Variable

ORDERS = 12  # Rows are sorted in so many ways, and compared with those that come next to them.
PAIRS = 200_000  # Smaller tables look further along each order, until they have compared about so many pairs.
BITS = 4  # Of a column's rank, in a sort key.


@dataclass(frozen=True)
class Ranks:
    """For each cell, how many rows have a smaller value, and how many a smaller or equal one: (rows, columns)."""

    below: Array
    through: Array
    nominal: Array  # True for gaps and categories, which are equal to another value or else far from it.

    @classmethod
    def of(cls, variables: list[Variable]) -> "Ranks":
        """Rank each of these variables."""
        below, through, nominal = [], [], []
        for variable in variables:
            gaps = np.isnan(variable.values)
            _, codes, sizes = np.unique(
                np.where(gaps, np.inf, variable.values), return_inverse=True, return_counts=True
            )
            ends = sizes.cumsum().astype(np.float32)
            through.append(ends[codes])
            below.append((ends - sizes.astype(np.float32))[codes])
            nominal.append(gaps | (not variable.ordered))
        return cls(np.column_stack(below), np.column_stack(through), np.column_stack(nominal))

    def distance(self, first: Array, second: Array) -> Array:
        """Between the rows at these positions, pair by pair."""
        distances = np.empty(len(first), np.float32)
        ones = np.ones(self.below.shape[1], np.float32)
        for start in range(0, len(first), 4096):  # Blocks that stay in the processor's cache.
            a, b = first[start : start + 4096], second[start : start + 4096]
            below_a, below_b = self.below.take(a, 0), self.below.take(b, 0)
            sides = np.maximum(self.through.take(a, 0), self.through.take(b, 0)) - np.minimum(below_a, below_b)
            unlike = (below_a != below_b) & (self.nominal.take(a, 0) | self.nominal.take(b, 0))
            distances[start : start + 4096] = np.log(np.maximum(sides, unlike * np.float32(len(self.below)))) @ ones
        return distances


def candidate_pairs(ranks: Ranks) -> tuple[Array, Array]:
    """Positions of pairs of rows, each pair once, among which are nearly all that differ in only a few columns."""
    rows, columns = ranks.below.shape
    if rows * (rows - 1) // 2 <= PAIRS:
        first, second = np.triu_indices(rows, 1)
        return first, second
    random = np.random.default_rng(0)
    reach = max(1, PAIRS // (ORDERS * rows))
    # A narrow table needs finer steps to tell its rows apart.
    bits = max(BITS, min(8, 60 // columns))
    steps = np.ascontiguousarray((ranks.below * (2**bits / rows)).astype(np.uint8).T)
    pairs = []
    for _ in range(ORDERS):
        key = np.zeros(rows, np.int64)
        for column in random.permutation(columns)[: 60 // bits]:
            key = key << bits | steps[column]
        order = np.argsort(key)
        for step in range(1, reach + 1):
            pairs.append(np.minimum(order[step:], order[:-step]) * rows + np.maximum(order[step:], order[:-step]))
    ordered = np.sort(np.concatenate(pairs))
    return np.divmod(ordered[np.append(True, np.diff(ordered) > 0)], rows)
