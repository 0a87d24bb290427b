"""Find a column that names entities, such as vendors or patients, whose rows share their labels."""

from dataclasses import dataclass

import numpy as np

from foldwise.arrays import Array
from foldwise.checks.agreement import Agreement, agreement
from foldwise.checks.variables import Variable, is_whole, rare_class, some

FALSE_ALARM = 0.002  # Over all columns together.
LEAST_LEVELS = 8
MANY_LEVELS = 20
# With many small levels, and with fewer or larger ones, which are more often an ordinary category.
LEAST_CORRELATION, LEAST_CORRELATION_OF_FEW = 0.15, 0.4
LARGEST_SHARE = 0.15  # A value in more of the rows than this is a default, such as 0, and not an entity.
NEARBY = 4  # A number's level is compared with so many on either side.


@dataclass(frozen=True)
class Entity:
    """A column whose rows share their labels."""

    name: str
    levels: int
    agreement: Agreement


def find_entity(variables: list[Variable], labels: Array, copies: Array) -> Entity | None:
    """The variable that most clearly names entities, if any does. Of equally clear ones, the first.

    `labels` are 0 or 1, and `copies` is a number that rows share if they stay together anyway. Both have the shape
    (rows,). Copies count once, or every column would seem to name them.
    """
    rare = rare_class(labels)
    originals = np.sort(np.unique(copies, return_index=True)[1])
    repeating = [variable for variable in variables if _repeats(variable.values)]
    least_evidence = np.log(max(len(repeating), 1) / FALSE_ALARM)
    found = []
    for variable in repeating:
        rows = np.arange(len(labels)) if _names_the_copies(variable, copies, len(originals)) else originals
        entity = _examine(variable.at(rows), rare[rows])
        if entity and entity.agreement.evidence > least_evidence:
            found.append(entity)
    return max(found, key=lambda entity: round(entity.agreement.evidence, 6), default=None)


def _repeats(values: Array) -> bool:
    """A quick look that spares most measurements and flags the full examination."""
    ordered = np.sort(values)
    ordered = ordered[~np.isnan(ordered)]
    repeats = int((ordered[1:] == ordered[:-1]).sum())
    return repeats >= max(LEAST_LEVELS / 2, 0.02 * len(values)) and len(ordered) - repeats >= LEAST_LEVELS


def _names_the_copies(variable: Variable, copies: Array, records: int) -> bool:
    """Whether the table is several similar rows for each value of this column, and not a few rows entered again."""
    if len(copies) < 2.5 * records or not is_whole(variable.values):
        return False
    return len(np.unique(variable.values)) >= 0.7 * records


def _examine(variable: Variable, rare: Array) -> Entity | None:
    present = ~np.isnan(variable.values)
    sizes, positives = _count(variable.values[present], rare[present])
    small = sizes <= LARGEST_SHARE * len(rare)
    sizes, positives = sizes[small], positives[small]
    shared = sizes > 1
    if len(sizes) < LEAST_LEVELS or positives[shared].sum() < 0.25 * rare.sum() or positives.sum() == sizes.sum():
        return None
    many = sizes.sum() ** 2 / (sizes**2).sum() >= MANY_LEVELS  # Counted as if all were of one size.
    if not many and sizes.sum() < 0.5 * len(rare):
        return None
    least = LEAST_CORRELATION if many else LEAST_CORRELATION_OF_FEW
    if _rough_correlation(sizes[shared], positives[shared], positives.sum() / sizes.sum()) < least / 3:
        return None
    levels = some(np.flatnonzero(shared), 2000)
    found = agreement(sizes[levels], positives[levels], positives.sum() / sizes.sum())
    if variable.ordered and found.correlation >= least:
        beyond_trend = agreement(sizes[levels], positives[levels], _trend(sizes, positives)[levels])
        found = min(found, beyond_trend, key=lambda one: one.evidence)
    return Entity(variable.name, len(small), found) if found.correlation >= least else None


def _count(values: Array, rare: Array) -> tuple[Array, Array]:
    """For each value, in rising order, its rows and how many of them are rare."""
    levels, sizes = np.unique(values, return_counts=True)
    return sizes, np.bincount(np.searchsorted(levels, np.sort(values[rare])), minlength=len(levels))


def _rough_correlation(sizes: Array, positives: Array, share: float) -> float:
    """By moments, which is far quicker than by likelihood."""
    squares = positives * (1 - share) ** 2 + (sizes - positives) * share**2
    products = ((positives - sizes * share) ** 2 - squares) / (sizes - 1)
    return float(products.sum() / squares.sum())


def _trend(sizes: Array, positives: Array) -> Array:
    """The share of positives around each level. Rows of one age share labels, but only as those of similar ages do."""
    window = np.ones(2 * NEARBY + 1)
    rows, hits = (np.convolve(counts, window)[NEARBY:-NEARBY] for counts in (sizes, positives))
    return (hits + positives.sum() / sizes.sum()) / (rows + 1)
