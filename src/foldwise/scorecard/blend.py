"""The scorecard, moved towards trees as far as held-out rows bear that out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from foldwise.arrays import Array
from foldwise.scorecard.base import CardClassifier, held_out_line
from foldwise.scorecard.card import Card, fit_card
from foldwise.scorecard.sample import Fold, Sample
from foldwise.scorecard.trees import Trees, fit_trees

# The trees start from this part of the card's points, so they can overrule it as well as add to it.
HEAD_START = 0.5
# The shares that the trees might deserve. Before any held-out row is seen, they expect about a sixth.
SHARES = np.linspace(0, 1, 6)
LOG_PRIOR = -4 * SHARES
# How far trees prefer the columns that the card found useful. The others may matter only together.
CARDS_ADVICE = 0.3


class Blend(CardClassifier):
    """A weighted mean, in log-odds, of a scorecard and boosted trees. It takes the arguments of `Scorecard`.

    The trees' weight, `trees_share_`, follows from how well each possible one predicts held-out rows. A row's
    log-odds are those of `card_`, which `table` and `points` show, plus its `tree_points`.
    """

    def _learn(self, sample: Sample, folds: Iterable[Fold]) -> Array:
        log_odds, labels = np.empty((0, 2)), np.empty(0)
        for training, held_out in folds:
            log_odds = np.vstack([log_odds, Parts.fit(training, self.random_state).log_odds(held_out.values)])
            labels = np.append(labels, held_out.labels)
        evidence = [_log_likelihood(log_odds @ [1 - share, share], labels) for share in SHARES]
        share = float(softmax(LOG_PRIOR + evidence) @ SHARES)
        mixed = log_odds @ [1 - share, share]
        line = held_out_line(mixed, labels)

        parts = Parts.fit(sample, self.random_state)
        weight = line.slope * (1 - share + share * HEAD_START)
        self.card_ = parts.card.rescaled(line.intercept + line.slope * parts.card.intercept, weight)
        self.trees_, self.trees_share_ = parts.trees.rescaled(line.slope * share), share
        return line.log_odds(mixed)

    def tree_points(self, values: Array) -> Array:
        """What the trees add to each row's log-odds, of shape (rows,), for `values` as in a Sample."""
        return self.trees_.log_odds(values)

    def log_odds(self, values: Array) -> Array:
        return self.card_.log_odds(values) + self.tree_points(values)


@dataclass(frozen=True)
class Parts:
    """The two models of a blend, before they are weighted."""

    card: Card
    trees: Trees

    @classmethod
    def fit(cls, sample: Sample, seed: int | None) -> Self:
        card = fit_card(sample)
        start = card.intercept + HEAD_START * card.points_of(sample.values).sum(axis=1)
        spreads = card.spreads + 1e-9
        chances = (1 - CARDS_ADVICE) / len(spreads) + CARDS_ADVICE * spreads / spreads.sum()
        return cls(card, fit_trees(sample, start, chances, seed))

    def log_odds(self, values: Array) -> Array:
        """Of shape (rows, 2): the card's, and the trees' with their head start."""
        points = self.card.points_of(values).sum(axis=1)
        return self.card.intercept + np.column_stack([points, HEAD_START * points + self.trees.log_odds(values)])


def _log_likelihood(log_odds: Array, labels: Array) -> float:
    calibrated = held_out_line(log_odds, labels).log_odds(log_odds)
    return labels @ calibrated - np.logaddexp(0, calibrated).sum()
