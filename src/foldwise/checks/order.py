"""Tell a number that only records the order of rows from one that the file happens to be sorted by."""

import numpy as np

from foldwise.arrays import Array
from foldwise.checks.variables import Variable, is_whole

LEAST_ROWS = 20
EVEN = 0.99  # The correlation with the row's place. Sorted measurements of a bell shape reach 0.98.


def follows_the_file(variable: Variable) -> bool:
    """Whether a number rises or falls at an even pace from the first row to the last, as a clock does."""
    values = variable.values[~np.isnan(variable.values)]
    if not _runs_one_way(values):
        return False
    # A file is often sorted by a grade or a class. So few values are a clock only if they are years.
    is_year = is_whole(values) and 1950 < values.min() < values.max() < 2100
    return is_year or (len(np.unique(values)) > 10 and _evenness(values) >= EVEN)


def is_serial(variable: Variable, labels: Array, dates: list[Variable]) -> bool:
    """Whether a number is a serial one: whole, hardly ever repeated, and growing evenly as rows were added.

    The file may since have been sorted by the 0/1 `labels`, of shape (rows,), or in any way if it has `dates`.
    """
    present = np.flatnonzero(~np.isnan(variable.values))
    values = variable.values[present]
    if (
        len(values) < LEAST_ROWS
        or not is_whole(values[:1000])
        or len(np.unique(values[:1000])) < 0.85 * len(values[:1000])
    ):
        return False
    in_order = _runs_one_way(values) or all(_runs_one_way(values[labels[present] == label]) for label in (0, 1))
    if in_order and _evenness(_without_leaps(np.sort(values))) >= EVEN:
        return True
    for date in dates:
        dated = np.flatnonzero(~np.isnan(date.values[present]))[:2000]
        days = date.values[present[dated]]
        # An age follows a date of birth as closely, but falls with it.
        if len(np.unique(days)) >= LEAST_ROWS and np.mean(np.diff(days[np.argsort(values[dated])]) < 0) <= 0.05:
            return True
    return False


def _runs_one_way(values: Array) -> bool:
    steps = np.diff(values)
    rises, falls = (steps > 0).sum(), (steps < 0).sum()
    return bool(rises + falls >= 2 and min(rises, falls) <= 0.05 * (rises + falls))


def _without_leaps(ordered: Array) -> Array:
    """A series may start again from a new base, each year or for each source. The ends of a tail are no such leap."""
    steps = np.diff(ordered)
    edge = max(1, len(steps) // 25)
    inner = steps[edge:-edge]
    inner[inner > 30 * max(1, np.quantile(inner, 0.9))] = np.median(inner)
    return steps.cumsum()


def _evenness(values: Array) -> float:
    return abs(float(np.corrcoef(values, np.arange(len(values)))[0, 1])) if np.ptp(values) else 0.0
