"""The scorecard, moved towards trees as far as held-out rows bear that out."""

from collections.abc import Iterable

import numpy as np
from scipy.special import logit
from sklearn.ensemble import ExtraTreesClassifier

from foldwise.arrays import Array
from foldwise.calibration import Calibration, calibrate
from foldwise.scorecard.base import CardClassifier
from foldwise.scorecard.card import fit_card
from foldwise.scorecard.sample import Fold, Sample

TREES_SHARE = 0.2


class Blend(CardClassifier):
    """Its log-odds are those of `card_` plus `tree_points`. Its arguments are those of `Scorecard`."""

    def _learn(self, sample: Sample, folds: Iterable[Fold]) -> Array:
        log_odds, labels = np.empty(0), np.empty(0)
        for training, held_out in folds:
            self._fit_parts(training, Calibration())
            log_odds = np.append(log_odds, self.log_odds(held_out.values))
            labels = np.append(labels, held_out.labels)
        line = calibrate(log_odds, labels) if len(labels) else Calibration()
        self._fit_parts(sample, line)
        return line.log_odds(log_odds)

    def _fit_parts(self, sample: Sample, line: Calibration) -> None:
        card = fit_card(sample)
        self.codes_ = np.where(card.cells.has_levels[card.cells.columns], card.points, card.cells.places)
        self.trees_ = ExtraTreesClassifier(20, min_samples_leaf=3, random_state=self.random_state)
        self.trees_.fit(self.codes_[card.cells.of(sample.values)], sample.labels)
        self.trees_share_, self.trees_weight_ = TREES_SHARE, line.slope * TREES_SHARE
        self.card_ = card.rescaled(line.intercept, line.slope * (1 - TREES_SHARE))

    def tree_points(self, values: Array) -> Array:
        """What the trees add to each row's log-odds, of shape (rows,)."""
        shares = self.trees_.predict_proba(self.codes_[self.card_.cells.of(values)])[:, 1]
        return self.trees_weight_ * logit(shares.clip(0.02, 0.98))

    def log_odds(self, values: Array) -> Array:
        return self.card_.log_odds(values) + self.tree_points(values)
