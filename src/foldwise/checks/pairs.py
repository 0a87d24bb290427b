"""Find two columns that give the label away together, as when `paid` differs from `amount` exactly for positives."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from foldwise.arrays import Array
from foldwise.checks.leaks import NEARLY, matches
from foldwise.checks.variables import Variable, as_matrix, rare_class, some_of_each_class

SCREENED_ROWS = 300  # Of each class.
SHORTLIST = 8  # Pairs that are examined, for each class, by their difference and by their ratio.
MOST_CATEGORIES = 60
ROUNDING = 0.02  # A relation holds if it is out by less than this share of what the other class is out by.


@dataclass(frozen=True)
class PairLeak:
    """Two columns, and how they give the label away."""

    names: tuple[str, str]
    how: str  # Follows both names in a sentence.


def find_pair_leak(variables: list[Variable], labels: Array) -> PairLeak | None:
    """The first pair whose comparison reproduces the 0/1 `labels`, of shape (rows,), where neither does alone."""
    rare, rows = rare_class(labels), some_of_each_class(labels, SCREENED_ROWS)
    numbers = [variable for variable in variables if variable.ordered]
    categories = [variable for variable in variables if variable.levels][:MOST_CATEGORIES]
    tests = 4 * len(variables) ** 2
    for first, second in itertools.chain(_likely_pairs(numbers, rare, rows), _comparable(categories)):
        if _compare(first.at(rows), second.at(rows), rare[rows], tests) and (
            how := _compare(first, second, rare, tests)
        ):
            return PairLeak((first.name, second.name), how)
    return None


def _likely_pairs(numbers: list[Variable], rare: Array, rows: Array) -> Iterator[tuple[Variable, Variable]]:
    """All pairs are screened at once, by how steady their difference or ratio is in one class and not in the other."""
    if len(numbers) < 2:
        return
    values = as_matrix(numbers, rows)
    found: dict[tuple[int, int], None] = {}
    for scaled in (values, np.log(np.where(values > 0, values, np.nan))):
        usable = np.flatnonzero(np.isfinite(scaled).mean(axis=0) > 0.3)
        if len(usable) < 2:
            continue
        scaled = scaled[:, usable] - np.nanmean(scaled[:, usable], axis=0)
        moments = [_difference_moments(scaled[rare[rows] == side]) for side in (False, True)]
        for mine, other in (moments, moments[::-1]):
            found |= dict.fromkeys((usable[i], usable[j]) for i, j in _steadiest(mine, other))
    for first, second in found:
        yield numbers[first], numbers[second]


@dataclass(frozen=True)
class Moments:
    """Of the difference between each two columns, in one class: (columns, columns)."""

    mean: Array
    variance: Array
    own_variance: Array  # Of each column alone: (columns,).


def _difference_moments(values: Array) -> Moments:
    present = np.isfinite(values)
    if present.all():
        centred = values - values.mean(axis=0)
        covariance = centred.T @ centred / len(values)
        own = covariance.diagonal()
        return Moments(np.subtract.outer(*[values.mean(axis=0)] * 2), np.add.outer(own, own) - 2 * covariance, own)
    filled, weights = np.where(present, values, 0), present.astype(float)
    counts = np.maximum(weights.T @ weights, 1)
    sums, squares = filled.T @ weights / counts, (filled**2).T @ weights / counts
    mean = sums - sums.T
    variance = squares + squares.T - 2 * (filled.T @ filled) / counts - mean**2
    return Moments(mean, np.where(counts > 3, variance, np.inf), squares.diagonal() - sums.diagonal() ** 2)


def _steadiest(mine: Moments, other: Moments) -> Iterator[tuple[int, int]]:
    # A column that hardly varies in the class is steady by itself, and so is its difference from any like it.
    least_own = np.minimum.outer(mine.own_variance, mine.own_variance)
    away = np.minimum((other.mean - mine.mean) ** 2 + other.variance, least_own)
    with np.errstate(all="ignore"):
        steadiness = np.triu(away / (np.abs(mine.variance) + 1e-9 * least_own + 1e-300), 1).ravel()
    steady = np.flatnonzero(steadiness > 1)
    for position in steady[np.argsort(-steadiness[steady], kind="stable")[:SHORTLIST]]:
        yield divmod(int(position), len(least_own))


def _comparable(categories: list[Variable]) -> Iterator[tuple[Variable, Variable]]:
    """Pairs of categories with levels in common, the second in the codes of the first."""
    for first, second in itertools.combinations(categories, 2):
        codes = {level: code for code, level in enumerate(first.levels)}
        if sum(level in codes for level in second.levels) >= 2:
            recoded = np.array([*(codes.get(level, -1) for level in second.levels), np.nan])
            yield first, Variable(second.name, recoded[np.nan_to_num(second.values, nan=-1).astype(int)], ordered=False)


def _compare(first: Variable, second: Variable, rare: Array, tests: int) -> str | None:
    a, b = first.values, second.values
    both = ~np.isnan(a + b)
    if min(both[rare].mean(), both[~rare].mean()) < 0.5:
        return None
    a, b, rare = a[both], b[both], rare[both]
    # Where one column is a flag that nearly gives the label, comparing it with any column of zeros does too.
    if any(matches(values != np.median(values[~rare]), rare, 1, NEARLY) for values in (a, b)):
        return None
    if matches(a != b, rare, tests, NEARLY) or matches(a == b, rare, tests, NEARLY):
        return "by being equal or not"
    if not first.ordered:
        return None
    if any(matches(flagged, rare, tests, NEARLY) for flagged in (a > b, a < b)) and _is_usual_order(a, b, rare):
        return "by which is larger"
    with np.errstate(all="ignore"):
        compared = {"by their difference": a - b, "by their ratio": np.where((a == 0) & (b == 0), np.nan, a / b)}
    return next((how for how, values in compared.items() if _sets_apart(values, rare, tests)), None)


def _is_usual_order(a: Array, b: Array, rare: Array) -> bool:
    """Whether the common class keeps to one order as if by rule. Two strong measurements have exceptions."""
    return min((a > b)[~rare].mean(), (a < b)[~rare].mean()) == 0 and _gains_much(a, b, rare)


def _gains_much(a: Array, b: Array, rare: Array) -> bool:
    """Whether each column alone leaves most of the rare rows mixed with the others."""
    ranges = [np.quantile(values[~rare], [0.02, 0.98]) for values in (a, b)]
    return all(((values < low) | (values > high))[rare].mean() < 0.7 for values, (low, high) in zip((a, b), ranges))


def _sets_apart(values: Array, rare: Array, tests: int) -> bool:
    """Whether one class stays in a range that the other never enters, or nearly always at one value."""
    known = ~np.isnan(values)
    values, rare = np.clip(values[known], -1e300, 1e300), rare[known]
    if rare.all() or not rare.any():
        return False
    for inside in (~rare, rare):
        low, high = values[inside].min(), values[inside].max()
        apart = np.abs(values - np.median(values[inside]))
        tight = apart <= ROUNDING * np.median(apart[~inside])
        in_range = (values >= low) & (values <= high)
        for within, least_f1 in ((tight, NEARLY), (in_range, 1.0)):
            if matches(within if inside is rare else ~within, rare, tests * len(rare), least_f1):
                return True
    return False
