"""Intervals, and the winner's score corrected for having been picked.

The correction is BBC-CV (Tsamardinos, Greasidou and Borboudakis 2018): pick a winner on resampled rows,
and score it on the rows that the resample left out.
"""

import warnings
from dataclasses import dataclass

import numpy as np

from foldwise.arrays import Array
from foldwise.compare.ranking import merit
from foldwise.evaluate.evaluation import Predictions
from foldwise.evaluate.metrics import METRICS, TERMS, all_terms, metrics_of
from foldwise.study.search_keys import Ranking

RESAMPLES = 1000
MOST_UNITS = 2000
QUANTILES = (0.025, 0.975)
# A resample leaves out 1/e of the rows, whose score therefore varies e - 1 times as much as that of all rows.
LEFT_OUT_SPREAD = np.sqrt(np.e - 1)


class Units:
    """What is resampled: groups of rows, bundled at random when there are very many."""

    def __init__(self, groups: Array, labels: Array, seed: int) -> None:
        random = np.random.default_rng(seed)
        positive = np.bincount(groups, labels) > 0
        unit_of_group, draws, self.count = np.empty(len(positive), int), [], 0
        for members in map(np.flatnonzero, (positive, ~positive)):
            if size := min(len(members), MOST_UNITS // 2):
                unit_of_group[members] = self.count + random.permutation(len(members)) % size
                draws.append(random.multinomial(size, np.full(size, 1 / size), RESAMPLES))
                self.count += size
        self.of_row = unit_of_group[groups]
        self.draws = np.concatenate(draws, axis=1).astype(float)

    def tally(self, predictions: Predictions) -> Array:
        """One configuration's TERMS, summed by unit."""
        terms = all_terms(predictions.split, predictions.label, predictions.prediction, predictions.score)
        units = self.of_row[predictions.row]
        return np.stack([np.bincount(units, column, self.count) for column in terms.T], axis=1)


@dataclass
class Contest:
    """Arrays have one entry per configuration, in the order given."""

    sums: Array
    metrics: dict[str, Array]
    order: Array
    intervals: dict[str, Array]
    close_to_winner: Array
    corrected: dict[str, float]
    corrected_interval: dict[str, Array]


def hold_contest(tallies: list[Array], units: Units, ranking: Ranking) -> Contest:
    """`tallies` come in the order that breaks ties."""
    by_unit = np.stack(tallies, axis=1)
    sums = by_unit.sum(axis=0)
    metrics = metrics_of(sums)
    order = np.argsort(-merit(metrics, ranking), kind="stable")

    def reweighted(weights: Array) -> Array:
        return (weights @ by_unit.reshape(units.count, -1)).reshape(RESAMPLES, -1, len(TERMS))

    drawn = metrics_of(reweighted(units.draws), sums)
    picked = merit(drawn, ranking).argmax(axis=1)
    left_out = reweighted((units.draws == 0).astype(float))[np.arange(RESAMPLES), picked]
    each = metrics_of(left_out, sums[picked])
    # Counts are pooled before they become ratios, as they are over splits.
    pooled = metrics_of(left_out.sum(axis=0), sums[picked].sum(axis=0))
    ranked_by = np.nan_to_num(drawn[ranking.metric])
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # Undefined metrics stay NaN.
        spread = {name: np.nanquantile(each[name], QUANTILES) - pooled[name] for name in METRICS}
        return Contest(
            sums=sums,
            metrics=metrics,
            order=order,
            intervals={name: np.nanquantile(drawn[name], QUANTILES, axis=0) for name in {"f1", ranking.metric}},
            close_to_winner=np.quantile(ranked_by[:, order[:1]] - ranked_by, QUANTILES[0], axis=0) <= 0,
            corrected={name: float(pooled[name]) for name in METRICS},
            corrected_interval={name: pooled[name] + spread[name] / LEFT_OUT_SPREAD for name in METRICS},
        )
