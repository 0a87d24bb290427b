"""Find a column that gives the label away by itself."""

import math
from dataclasses import dataclass

import numpy as np

from foldwise.arrays import Array
from foldwise.checks.variables import Variable, is_whole, rare_class

# The chance, over all columns together, that an innocent table is stopped.
FALSE_ALARM = 0.001
NEARLY = 0.9
FEW_LEVELS = 30


@dataclass(frozen=True)
class Leak:
    """How a column gives the label away."""

    how: str  # Follows the column's name in a sentence.
    certain: bool  # Whether it does so in every row, or by a fill that nothing else explains.
    is_fill: bool = False


def find_leak(variable: Variable, labels: Array, tests: int, least_f1: float = NEARLY) -> Leak | None:
    """Whether a simple rule on this one variable finds the rarer class with at least this F1, and not by luck.

    `labels` are 0 or 1, of shape (rows,). `tests` is how many variables are examined in all.
    """
    values, rare = variable.values, rare_class(labels)
    budget = math.log(FALSE_ALARM / tests)
    empty = np.isnan(values)
    levels, codes = np.unique(values, return_inverse=True)
    rules = [(_by_level(empty.astype(int), rare), "by being empty or not")]
    if not variable.ordered or len(levels) <= 10:
        rules.append((_by_level(codes, rare), "by its values"))
    if variable.ordered:
        rules.append((_by_threshold(codes, rare, has_gaps=bool(empty.any())), "by a threshold on its values"))

    credible = [(flagged, how) for (flagged, log_rules), how in rules if log_rules + log_chance(flagged, rare) < budget]
    for flagged, how in credible:
        if np.array_equal(flagged, rare):
            return Leak(f"reproduces the label {how}", certain=True)
    if variable.ordered and (fill := _class_fill(values, labels, budget)):
        return Leak(fill, certain=True, is_fill=True)
    for flagged, how in credible:
        if _f1(flagged, rare) >= least_f1:
            return Leak(f"gives the label of {(flagged == rare).mean():.1%} of the rows {how}", certain=False)
    return None


def matches(flagged: Array, rare: Array, tests: int, least_f1: float = 1.0) -> bool:
    """Whether these flags find the rare rows with at least this F1, beyond luck among so many tests."""
    return _f1(flagged, rare) >= least_f1 and log_chance(flagged, rare) < math.log(FALSE_ALARM / tests)


def _f1(flagged: Array, rare: Array) -> float:
    return 2 * (flagged & rare).sum() / max(1, flagged.sum() + rare.sum())


def _by_level(codes: Array, rare: Array) -> tuple[Array, float]:
    """The rows that the best rule of this kind flags, and the log of how many such rules there are."""
    sizes = np.bincount(codes)
    return (2 * np.bincount(codes, rare) > sizes)[codes], len(sizes) * math.log(2)


def _by_threshold(codes: Array, rare: Array, *, has_gaps: bool) -> tuple[Array, float]:
    """Gaps have the last code, and may fall on either side."""
    best, best_f1 = rare & False, -1.0
    for ranks in [codes, (codes + 1) % (codes.max() + 1)] if has_gaps else [codes]:
        for ordered in (ranks, ranks.max() - ranks):
            hits, sizes = np.bincount(ordered, rare).cumsum(), np.bincount(ordered).cumsum()
            f1 = 2 * hits / (sizes + rare.sum())
            if f1.max() > best_f1:
                best, best_f1 = ordered <= f1.argmax(), f1.max()
    return best, math.log(4)


def log_chance(flagged: Array, rare: Array) -> float:
    """The log of how likely shuffled labels are to agree with these flags so well. Both have the shape (rows,)."""
    rows, flags, rares, hits = len(rare), flagged.sum(), rare.sum(), (flagged & rare).sum()
    return _log_choose(flags, hits) + _log_choose(rows - flags, rares - hits) - _log_choose(rows, rares)


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _class_fill(values: Array, labels: Array, budget: float) -> str | None:
    """Gaps filled per class leave a pile of one value at the centre of that class, and of no other."""
    present = ~np.isnan(values)
    values, labels = values[present], labels[present]
    piles, log_of_both, is_telling = [], 0.0, False
    for label in (1, 0):
        mine = labels == label
        distinct, counts = np.unique(values[mine], return_counts=True)
        if len(distinct) < 5:  # The middle one of a few grades is often the commonest.
            continue
        pile, size = distinct[counts.argmax()], counts.max()
        usual_ties = np.sort(counts)[-2]
        others = values[mine & (values != pile)]
        is_lone_fraction = pile != round(pile) and is_whole(others)
        if not (size >= 3 * usual_ties or is_lone_fraction) or not _is_centre(pile, others, usual_ties):
            continue
        at_pile = values == pile
        if (at_pile & ~mine).sum() / max(1, (~mine).sum()) < 0.2 * size / mine.sum():
            piles.append(f"{pile:.6g} in {size:,} {'positives' if label else 'negatives'}")
            log_of_both += log_chance(at_pile, mine)
            is_telling |= not _is_a_level(pile, values, values[~mine])
    # One class may simply favour one grade or year. A fill would have left a pile in the other class too.
    if (is_telling or len(piles) == 2) and log_of_both < budget:
        return f"seems to have had its gaps filled with a mean or median of each class ({', '.join(piles)})"
    return None


def _is_a_level(pile: float, values: Array, of_other_class: Array) -> bool:
    """Whether the column has a few much-used values, as a code or a year does, and the pile is an ordinary one."""
    has_levels = len(np.unique(values)) <= min(FEW_LEVELS, len(values) / 5)
    return has_levels and (is_whole(values) or pile in of_other_class)


def _is_centre(pile: float, others: Array, usual_ties: int) -> bool:
    """Loosely, since rows may have been dropped, or the fill rounded, afterwards."""
    below, above = (others < pile).sum(), (others > pile).sum()
    is_median = abs(below - above) <= 1 + usual_ties + 0.1 * len(others)
    is_mean = abs(pile - others.mean()) <= 0.1 * others.std()
    return bool(below and above and (is_median or is_mean))
