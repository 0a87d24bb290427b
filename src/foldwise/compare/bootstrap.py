"""The contest between configurations, and the winner's score corrected for having been picked.

The correction is BBC-CV (Tsamardinos, Greasidou and Borboudakis 2018): pick a winner on resampled rows,
and score it on the rows that the resample left out.
"""

from dataclasses import dataclass

import numpy as np

from foldwise.arrays import Array
from foldwise.compare.expected import Expected
from foldwise.compare.instability import measure_instability, settle_instability
from foldwise.compare.intervals import ADDED_BY_INSTABILITY, TAIL, independent_rows, interval, trials_by_metric
from foldwise.compare.ranking import merit
from foldwise.evaluate.evaluation import Predictions
from foldwise.evaluate.metrics import COUNTS, TERMS, metrics_of
from foldwise.study.search_keys import Ranking

RESAMPLES = 1000
MOST_UNITS = 2000
# A resample leaves out 1/e of the rows, whose score therefore varies e - 1 times as much as that of all rows.
LEFT_OUT_VARIANCE = np.e - 1
# Past this instability, the rows left out share so much of the winner's luck that the correction falls short.
MOST_CORRECTED_INSTABILITY = 2.5


@dataclass(frozen=True)
class Tally:
    """All that the contest needs of one configuration's held-out predictions."""

    by_unit: Array  # (units, TERMS)
    positives: float  # How many independent rows were held out.
    negatives: float
    instability: float  # NaN where it cannot be measured.
    expected: Expected | None = None  # Where given, it takes the place of the counts in the corrected scores.


class Units:
    """What is resampled: groups of rows, bundled at random when there are very many.

    `groups` and `labels` have an entry per row. `columns` is how many the models could choose from.
    """

    def __init__(self, groups: Array, labels: Array, seed: int, columns: int) -> None:
        random = np.random.default_rng(seed)
        positive = np.bincount(groups, labels) > 0
        unit_of_group, draws, self.count = np.empty(len(positive), int), [], 0
        for members in map(np.flatnonzero, (positive, ~positive)):
            if size := min(len(members), MOST_UNITS // 2):
                unit_of_group[members] = self.count + random.permutation(len(members)) % size
                draws.append(random.multinomial(size, np.full(size, 1 / size), RESAMPLES))
                self.count += size
        self.groups, self.columns = groups, columns
        self.of_row = unit_of_group[groups]
        self.draws = np.concatenate(draws, axis=1).astype(float)
        # Every unit weighs the same over all resamples, or a class of few units would be left out too seldom.
        self.left_out = (self.draws == 0) / np.maximum((self.draws == 0).sum(axis=0), 1)

    def tally(self, predictions: Predictions) -> Tally:
        """Condense one configuration's held-out predictions, so that many configurations fit in memory."""
        split, row, label, score = predictions.split, predictions.row, predictions.label, predictions.score
        units, groups = self.of_row[row], self.groups[row]
        return Tally(
            by_unit=np.stack([np.bincount(units, column, self.count) for column in predictions.terms().T], axis=1),
            positives=independent_rows(np.bincount(groups, label == 1)),
            negatives=independent_rows(np.bincount(groups, label == 0)),
            instability=measure_instability(split, row, label, score),
        )


@dataclass(frozen=True)
class Contest:
    """The outcome, by metric. Configurations are in the order given, and intervals have low and high first."""

    sums: Array  # (configurations, TERMS)
    metrics: dict[str, Array]  # (configurations,): the apparent scores.
    order: Array  # Positions, best first.
    winner: int
    picked: Array  # (RESAMPLES,): the winner of each resample.
    intervals: dict[str, Array]  # (2, configurations): each configuration's own, as if it were the only one.
    keeps_up: Array  # (configurations, configurations): whether the first trails the second by no more than luck.
    corrected: dict[str, float]
    corrected_interval: dict[str, Array]  # (2,)
    resampled: dict[str, Array]  # (RESAMPLES,): the winner's apparent scores.
    auc_spread_by_chance: float  # The standard deviation of the corrected ROC AUC, if the labels were shuffled.

    def close_to(self, position: int) -> Array:
        """Which configurations cannot be told from the one at this position."""
        return self.keeps_up[:, position] & self.keeps_up[position]


def hold_contest(tallies: list[Tally], units: Units, ranking: Ranking, picked_as_in: Contest | None = None) -> Contest:
    """Rank the configurations and say how well the winner will do. `tallies` come in the order that breaks ties.

    With `picked_as_in`, a contest of the same configurations at other cuts, its picks are scored and none are made.
    """
    by_unit = np.stack([tally.by_unit for tally in tallies], axis=1)
    sums = by_unit.sum(axis=0)
    apparent = metrics_of(sums)
    order = np.argsort(-merit(apparent, ranking), kind="stable")
    winner = picked_as_in.winner if picked_as_in else int(order[0])

    positives = np.array([tally.positives for tally in tallies])
    negatives = np.array([tally.negatives for tally in tallies])
    trials = trials_by_metric(sums[:, : len(COUNTS)], positives, negatives)
    measured = np.array([tally.instability for tally in tallies])
    instability = settle_instability(measured, apparent["roc_auc"], trials["roc_auc"], units.columns)
    # Not the winner's own: a lucky pattern that every split finds makes it look steady.
    search_instability = np.median(instability)

    drawn = metrics_of(_reweighted(by_unit, units.draws), sums)
    left_out = _reweighted(by_unit, units.left_out)
    on_left_out = metrics_of(left_out, sums)
    picked = picked_as_in.picked if picked_as_in else merit(drawn, ranking).argmax(axis=1)
    of_picked = (np.arange(RESAMPLES), picked)
    # Counts are pooled before they become ratios, as they are over splits.
    pooled_sums = left_out[of_picked].sum(axis=0)
    pooled = metrics_of(pooled_sums, sums[picked].sum(axis=0))
    pooled_trials = trials_by_metric(pooled_sums[: len(COUNTS)], positives[winner], negatives[winner])

    expected = tallies[winner].expected or Expected({}, {}, {})

    intervals, corrected, corrected_interval = {}, {}, {}
    for name in apparent:
        own_variance, picked_variance = _variance(on_left_out[name]), _variance(on_left_out[name][of_picked])
        intervals[name] = interval(name, apparent[name], own_variance, trials[name], instability)
        estimate = expected.scores.get(name, _corrected(apparent[name][winner], pooled[name], search_instability))
        corrected[name] = float(estimate)
        variance = picked_variance + expected.variances.get(name, 0)
        bounds = interval(name, estimate, variance, pooled_trials[name], search_instability)
        if name in expected.scores:
            bounds[0] = np.minimum(bounds[0], np.nan_to_num(expected.at_fewest[name], nan=1))
        else:
            bounds = _taking_in_winner(bounds, intervals[name][0, winner], apparent[name][winner])
        corrected_interval[name] = bounds
    widening = np.sqrt(1 + ADDED_BY_INSTABILITY[ranking.metric] * search_instability)
    # Random scores vary as a proportion of these trials does at one half. A fit to noise counts its luck twice.
    by_chance = (1 + search_instability) / 4 / max(trials["roc_auc"][winner], 1e-9)
    return Contest(
        sums=sums,
        metrics=apparent,
        order=order,
        winner=winner,
        picked=picked,
        intervals=intervals,
        keeps_up=_keeps_up(apparent[ranking.metric], widening * drawn[ranking.metric]),
        corrected=corrected,
        corrected_interval=corrected_interval,
        resampled={name: scores[:, winner] for name, scores in drawn.items()},
        auc_spread_by_chance=float(np.sqrt(by_chance)),
    )


def _reweighted(by_unit: Array, weights: Array) -> Array:
    """From (units, configurations, TERMS) and (resamples, units) to (resamples, configurations, TERMS)."""
    return (weights @ by_unit.reshape(len(by_unit), -1)).reshape(len(weights), -1, len(TERMS))


def _variance(on_left_out: Array) -> Array:
    """Of the score on all rows, from scores on left-out rows along the first axis. Undefined ones are passed over."""
    return np.ma.filled(np.ma.masked_invalid(on_left_out).var(axis=0), 0) / LEFT_OUT_VARIANCE


def _corrected(apparent: Array, left_out: Array, instability: float) -> Array:
    """The score on left-out rows, less the luck that an unstable search carries over to them."""
    luck = np.fmax(apparent - left_out, 0)
    unseen_luck = luck * max(instability / MOST_CORRECTED_INSTABILITY - 1, 0)
    return np.clip(left_out - unseen_luck, 0, 1)


def _taking_in_winner(bounds: Array, own_low: float, apparent: float) -> Array:
    """The resamples' picks may flag far more rows, or far fewer, than the winner that is shipped."""
    if np.isnan(apparent):
        return bounds
    return np.array([np.minimum(bounds[0], own_low), np.maximum(bounds[1], apparent)])


def _keeps_up(scores: Array, drawn: Array) -> Array:
    """For each configuration, which ones lead it by no more than luck could put the best of its rivals ahead.

    This is Hsu's multiple comparison with the best, from (configurations,) and (resamples, configurations).
    """
    scores, drawn = np.nan_to_num(scores), np.nan_to_num(drawn)
    luck = drawn - drawn.mean(axis=0)
    keeps_up = np.empty((len(scores), len(scores)), bool)
    for position, score in enumerate(scores):
        leads = luck - luck[:, [position]]
        spread = np.maximum(leads.std(axis=0), 1e-12)  # Equal configurations never differ.
        most_by_luck = np.quantile((leads / spread).max(axis=1), 1 - TAIL)
        keeps_up[position] = scores - score <= most_by_luck * spread + 1e-12
    return keeps_up
