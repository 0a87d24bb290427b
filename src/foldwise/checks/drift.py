"""Does the label, or what causes it, change with time? Random splits would then let a model see the future."""

import numpy as np
from scipy.special import xlogy

from foldwise.arrays import Array
from foldwise.checks.agreement import Agreement, agreement
from foldwise.checks.variables import Variable, rare_class, some_of_each_class

EVIDENCE = 3.5  # Reached by about 1 in 300 tables without drift.
WAVE_EVIDENCE = 8.5  # Likewise.
LEAST_CORRELATION = 0.04  # Of labels within a period: the share of positives then varies about threefold.
PERIODS = 4
MOST_ROWS, MOST_CELLS = 1500, 300_000  # The rows are of each class.
SHUFFLES = 40
LEAST_FALL = 0.04  # In ROC AUC, in any period.
MOST_UNDATED = 0.5  # The share of rows. Drift among the others still inflates the scores.
DAYS_A_YEAR = 365.25


def clocks(dates: list[Variable]) -> list[Variable]:
    """The dates that may say when a row arose. One of birth lies before another date, and is far more spread."""
    usable = [date for date in dates if np.isnan(date.values).mean() <= MOST_UNDATED]
    spread = {date.name: np.nanstd(date.values) for date in usable}
    return [
        date
        for date in usable
        if not any(
            spread[date.name] > 2 * spread[other.name] and np.mean(date.values > other.values) < 0.1 for other in usable
        )
    ]


def share_drifts(days: Array, labels: Array, *, in_days: bool = True) -> bool:
    """Whether the share of positives changes with time, beyond any yearly season.

    Both arrays have the shape (rows,). Unless the times are `in_days` since 1970, there are no seasons.
    """
    days, rare = days[~np.isnan(days)], rare_class(labels)[~np.isnan(days)]
    expected = [np.full(len(rare), rare.mean())]
    if in_days and np.ptp(days) >= 2.9 * DAYS_A_YEAR:  # Two waves a year apart may be chance.
        expected.append(_seasonal_share(days, rare))
    if len(expected) == 1 and _has_wave(_periods(days, 6 * PERIODS), rare):
        return True
    for count in (2, PERIODS, 3 * PERIODS, 10 * PERIODS):
        period = _periods(days, count)
        if all(_is_clear(_agreement_within(period, rare, share)) for share in expected):
            return True
    return False


def causes_drift(times: Array, variables: list[Variable], labels: Array, among: Array) -> bool:
    """Whether a quick model does worse forward in time than with the rows in random order, by more than chance.

    `times` and the 0/1 `labels` have the shape (rows,), and `among` are the positions of the rows to use, all with a
    time. The random orders keep each period's share of positives.
    """
    most = int(np.clip(MOST_CELLS / 6 / max(len(variables), 1), 200, MOST_ROWS))
    rows = among[some_of_each_class(labels[among], most)]
    rare = rare_class(labels)[rows]
    if not variables or rare.sum() < 3 * PERIODS:
        return False
    period = _periods(times[rows], PERIODS, cut_by=rare)
    if np.bincount(period * 2 + rare, minlength=2 * period.max() + 2).min() < 2 or period.max() == 0:
        return False
    features = _standardised([variable.at(rows) for variable in variables])
    forward, disagreement = _walk_forward(features, rare, period)
    random, shuffled = np.random.default_rng(0), []
    for _ in range(SHUFFLES):
        for side in (rare, ~rare):
            period[side] = random.permutation(period[side])
        shuffled.append(_walk_forward(features, rare, period))
    usual, usual_disagreement = (np.array(values) for values in zip(*shuffled))
    falls = usual.mean(axis=0) - forward
    clear_fall = falls.mean() > 4.5 * usual.mean(axis=1).std()
    clear_disagreement = disagreement > usual_disagreement.mean() + 4 * usual_disagreement.std()
    return bool((clear_fall or clear_disagreement) and falls.max() >= LEAST_FALL)


def _periods(times: Array, count: int, cut_by: Array | None = None) -> Array:
    """A number from 0 for each row. Periods hold about equally many rows, or equally many of those in `cut_by`."""
    cuts = np.quantile(times if cut_by is None else times[cut_by], np.arange(1, count) / count)
    return np.unique(np.searchsorted(cuts, times), return_inverse=True)[1]


def _agreement_within(period: Array, rare: Array, expected: Array) -> Agreement:
    sizes = np.bincount(period)
    return agreement(sizes, np.bincount(period, rare), np.bincount(period, expected) / sizes)


def _is_clear(found: Agreement) -> bool:
    return found.correlation >= LEAST_CORRELATION and found.evidence > EVIDENCE


def _has_wave(period: Array, rare: Array) -> bool:
    """Whether some run of periods holds much of the rare class, at three times its share elsewhere."""
    first, last = np.triu_indices(period.max() + 2, 1)
    totals = [np.append(0, np.bincount(period, weights).cumsum()) for weights in (None, rare)]
    rows, hits = (total[last] - total[first] for total in totals)
    other_rows, other_hits = len(rare) - rows, rare.sum() - hits
    evidence = _fit(hits, rows) + _fit(other_hits, other_rows) - _fit(rare.sum(), len(rare))
    is_large = (hits >= rare.sum() / 4) & (hits * other_rows >= 3 * other_hits * rows)
    return bool((is_large & (evidence > WAVE_EVIDENCE)).any())


def _fit(hits: Array | int, rows: Array | int) -> Array:
    """The log likelihood of so many hits at their own share."""
    return xlogy(hits, hits) + xlogy(rows - hits, rows - hits) - xlogy(rows, rows)


def _seasonal_share(days: Array, rare: Array) -> Array:
    """For each row, the share of the rare class in its month of the other years."""
    months = days.astype("datetime64[D]").astype("datetime64[M]").astype(int)
    month, season = months - months.min(), months % 12
    rows, hits = (np.bincount(season, weights)[season] - np.bincount(month, weights)[month] for weights in (None, rare))
    return (hits + 2 * rare.mean()) / (rows + 2)


def _standardised(variables: list[Variable]) -> Array:
    """Ranks of numbers with their distance from the middle, and flags for the common levels of categories."""
    features = []
    for variable in variables:
        levels, codes, sizes = np.unique(variable.values, return_inverse=True, return_counts=True)
        if variable.ordered:
            rank = np.where(np.isnan(levels), 0, (sizes.cumsum() - sizes / 2) / len(codes) - 0.5)[codes]
            features += [rank, np.abs(rank)] if len(levels) > 5 else [rank]
        else:
            features += [codes == code for code in np.argsort(-sizes)[:12]]
    matrix = np.column_stack(features).astype(np.float32)
    return (matrix - matrix.mean(axis=0)) / np.maximum(matrix.std(axis=0), 0.1)


def _walk_forward(features: Array, rare: Array, period: Array) -> tuple[Array, float]:
    """The ROC AUC in each period of a model from those before it, and how far earlier and later rows disagree.

    The model weighs each feature by the cube of the difference between its class means, so that the clearest count.
    """
    cell = period * 2 + rare
    members = (cell == np.arange(cell.max() + 1)[:, None]).astype(np.float32)
    sums, sizes = (members @ features).reshape(-1, 2, features.shape[1]), members.sum(axis=1).reshape(-1, 2, 1)
    sums, sizes = sums.cumsum(axis=0), sizes.cumsum(axis=0)
    before = np.diff(sums[:-1] / sizes[:-1], axis=1)[:, 0]
    after = np.diff((sums[-1] - sums[:-1]) / (sizes[-1] - sizes[:-1]), axis=1)[:, 0]
    scores = features @ (before**3).T
    areas = []
    for now in range(1, len(sums)):
        positive, negative = scores[cell == 2 * now + 1, now - 1], np.sort(scores[cell == 2 * now, now - 1])
        beaten = np.searchsorted(negative, positive, "left") + np.searchsorted(negative, positive, "right")
        areas.append(beaten.mean() / 2 / len(negative))
    errors = np.sqrt((1 / sizes[:-1] + 1 / (sizes[-1] - sizes[:-1])).sum(axis=1))
    # The power makes the largest differences count, and the root keeps the spread under chance nearly normal.
    return np.array(areas), float((((before - after) / errors) ** 6).sum() ** (1 / 12))
