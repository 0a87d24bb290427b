"""Every condition that some rows allow, and how much of any weight on those rows each one takes in."""

import numpy as np

from foldwise.arrays import Array
from foldwise.baseline.rule import Condition, Test


class Conditions:
    """For `values` of shape (rows, columns). The columns that `has_levels` hold codes, and the others quantities.

    Each condition takes in a run of its column's sorted rows, or all but such a run. So sorting once serves them all.
    """

    def __init__(self, values: Array, has_levels: Array) -> None:
        self._order = np.argsort(values.T, axis=1)
        self._sorted = np.take_along_axis(values.T, self._order, axis=1)
        rows = len(values)
        present = rows - np.isnan(self._sorted).sum(axis=1)
        is_first = np.column_stack([present > 0, self._sorted[:, 1:] > self._sorted[:, :-1]])
        column, first = np.nonzero(is_first)
        last = np.where(np.append(column[1:] == column[:-1], False)[: len(column)], np.roll(first, -1), present[column])
        steps, levels = ~has_levels[column] & (first > 0), has_levels[column] & (last - first < rows)
        gaps = np.flatnonzero((present > 0) & (present < rows))

        # Columns, and where each run starts and ends. "is not" takes in the rows outside the runs of "is".
        runs = [
            np.stack([column[steps], first[steps], present[column[steps]]]),
            np.stack([column[steps], np.zeros(steps.sum(), int), first[steps]]),
            np.stack([column[levels], first[levels], last[levels]]),
            np.stack([gaps, present[gaps], np.full(len(gaps), rows)]),
        ]
        self.columns, self._starts, self._ends = np.concatenate([*runs, *runs[2:]], axis=1)
        self._last_at_least, self._last_under, _, self._last_is = np.cumsum([run.shape[1] for run in runs])
        self._flat_starts, self._flat_ends = (self.columns * (rows + 1) + at for at in (self._starts, self._ends))

    def sums(self, weights: Array) -> Array:
        """For each condition, the sum of the `weights`, of shape (rows,), of the rows for which it holds."""
        running = np.zeros((len(self._order), len(weights) + 1))
        np.cumsum(weights[self._order], axis=1, out=running[:, 1:])
        sums = running.take(self._flat_ends) - running.take(self._flat_starts)
        sums[self._last_is :] = weights.sum() - sums[self._last_is :]
        return sums

    def at(self, position: int | np.integer) -> Condition:
        """The condition at a position in the result of `sums`."""
        column = int(self.columns[position])
        numbers, start, end = self._sorted[column], self._starts[position], self._ends[position]
        if position < self._last_at_least:
            return Condition(column, "is at least", _roundest(numbers[start - 1], numbers[start]))
        if position < self._last_under:
            return Condition(column, "is under", _roundest(numbers[end - 1], numbers[end]))
        test: Test = "is" if position < self._last_is else "is not"
        return Condition(column, test, float(numbers[start]))


def _roundest(below: float, above: float) -> float:
    """The number of fewest digits that is over `below` and at most `above`, so that the rule in words is the rule."""
    for digits in range(1, 17):
        for number in (below / 2 + above / 2, above):
            if below < (rounded := float(f"{number:.{digits}g}")) <= above:
                return rounded
    return float(above)
