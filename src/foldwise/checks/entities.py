"""Find a column that names entities, such as vendors or patients, whose rows share their labels."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from foldwise.arrays import Array
from foldwise.checks.agreement import Agreement, agreement
from foldwise.checks.copies import near_copies, originals
from foldwise.checks.memorising import gain_from_splitting
from foldwise.checks.variables import Variable, is_whole, rare_class, some

FALSE_ALARM = 0.002  # Over all columns together.
LEAST_LEVELS = 8
MANY_LEVELS = 20
# With many small levels, and with fewer or larger ones, which are more often an ordinary category.
LEAST_CORRELATION, LEAST_CORRELATION_OF_FEW = 0.15, 0.4
LARGEST_SHARE = 0.15  # A value in more of the rows than this is a default, such as 0, and not an entity.
PLAIN_SHARE, PLAIN_CORRELATION = 0.6, 0.55
LEAST_GAIN = 0.04  # In ROC AUC, where the case is not plain.
NEARBY = 4  # A number's level is compared with so many on either side.


@dataclass(frozen=True)
class Entity:
    """A column whose rows share their labels."""

    name: str
    levels: int
    agreement: Agreement
    is_plain: bool  # Whether it looks like a name, and either covers most rows or nearly settles their labels.
    names_the_copies: bool = False  # Whether each value's rows are so alike that they pass for copies.


def find_entity(variables: list[Variable], labels: Array, copies: Array, features: list[Variable]) -> Entity | None:
    """The variable that most clearly names entities, if any does. Of equally clear ones, the first.

    `labels` are 0 or 1, and `copies` is a number that rows share if they stay together anyway. Both have the shape
    (rows,). Copies count once, or every column would seem to name them. A doubtful case, such as a fare
    that a family shares, counts only if splitting it flatters a model that is fitted to the `features`.
    """
    rare, records = rare_class(labels), originals(copies)
    repeating = {variable.name: variable for variable in variables if _repeats(variable.values)}
    least_evidence = np.log(max(len(repeating), 1) / FALSE_ALARM)

    def clearest(among: Iterable[Variable], rows: Array | slice) -> list[Entity]:
        found = [_examine(variable.at(rows), rare[rows]) for variable in among]
        clear = [entity for entity in found if entity and entity.agreement.evidence > least_evidence]
        return sorted(clear, key=lambda entity: (not entity.is_plain, -round(entity.agreement.evidence, 6)))

    found = clearest(repeating.values(), slice(None))
    if found and len(records) < len(labels):
        best = repeating[found[0].name]
        # Sharing the name of an entity can itself make rows pass for copies.
        others = [feature for feature in features if feature.name != best.name]
        if found[0].is_plain and (
            _names_the_copies(best, copies, len(records))
            or (len(others) < len(features) and _holds_without_copies(best, others, labels, least_evidence))
        ):
            return replace(found[0], names_the_copies=True)
        found = clearest((repeating[entity.name] for entity in found), records)
    for entity in found[:2]:
        if entity.is_plain:
            return entity
        groups, among_records = _groups(repeating[entity.name].values), [one.at(records) for one in features]
        if gain_from_splitting(groups[records], among_records, labels[records]) >= LEAST_GAIN:
            return entity
    return None


def _holds_without_copies(variable: Variable, others: list[Variable], labels: Array, least_evidence: float) -> bool:
    """Whether its rows plainly share their labels when the copies that the other variables show count once."""
    rows = originals(near_copies(others, labels))
    entity = _examine(variable.at(rows), rare_class(labels)[rows])
    return bool(
        entity
        and entity.agreement.correlation >= LEAST_CORRELATION_OF_FEW
        and entity.agreement.evidence > least_evidence
    )


def _groups(values: Array) -> Array:
    """A number from 0 for each row. A gap, or a value that is too common to be an entity, relates no rows."""
    _, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
    is_alone = np.isnan(values) | (sizes[codes] > LARGEST_SHARE * len(values))
    return np.where(is_alone, len(sizes) + np.arange(len(values)), codes)


def has_many_small_levels(variable: Variable) -> bool:
    """Whether most rows share their value with a few others, as when it names an entity."""
    sizes = np.unique(variable.values[~np.isnan(variable.values)], return_counts=True)[1]
    small = sizes[(sizes > 1) & (sizes <= LARGEST_SHARE * len(variable.values))]
    return bool(len(small) >= LEAST_LEVELS and small.sum() >= 0.5 * len(variable.values))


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
    if found.correlation < least:
        return None
    is_strong = sizes[shared].sum() >= PLAIN_SHARE * len(rare) or found.correlation >= PLAIN_CORRELATION
    return Entity(variable.name, len(small), found, is_plain=is_strong and is_whole(variable.values))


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
