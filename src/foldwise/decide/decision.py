"""What is learned from a configuration's held-out predictions, and how it does on rows that it was not learned from."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit

from foldwise.arrays import Array
from foldwise.calibration import calibrate
from foldwise.decide.calibrator import Calibrator, fit_calibrator, scores_or_flags
from foldwise.decide.cut import Cut, expected_labels, find_cut
from foldwise.evaluate.evaluation import Predictions
from foldwise.evaluate.metrics import count_metrics, count_terms
from foldwise.records import Record
from foldwise.study.search_keys import CutRule

FOLDS = 10
CLEAR_F1 = (0.5, 0.85)  # Between these, the counts take over from what the probabilities expect.
MANY_PREDICTIONS = 50_000  # Half of so many pin a decision down, and two folds are quicker.


class Decision(Record):
    """How the shipped model gets from a score to a probability and a flag. summary.json and the model hold it."""

    calibration: Calibrator
    cut: Cut | None  # None leaves the flags to the classifier and its `threshold`.

    def probabilities(self, scores: Array, own_flags: Array) -> Array:
        """The chance of being positive, for rows that the classifier gave these `scores` and `own_flags`."""
        return self.calibration.probabilities(scores_or_flags(scores, own_flags))

    def flags(self, probabilities: Array, own_flags: Array) -> Array:
        """Which rows are flagged."""
        return own_flags.astype(bool) if self.cut is None else probabilities >= self.cut.probability


@dataclass(frozen=True)
class Decider:
    """Learns a Decision. `labels` and `groups` have an entry for each labelled row."""

    labels: Array
    groups: Array
    is_calibrated: bool  # Whether the classifier calibrates itself on held-out rows.
    calibrated_share: float  # The share of positives that it then expects, once fitted to all rows.
    cuts_for_f1: bool = False  # Whether it also cuts where its probabilities expect the best F1.
    cut: CutRule | None = None
    population_share: float | None = None
    real_signal: float = 1.0  # See `fit_calibrator`.

    @property
    def moves_the_cut(self) -> bool:
        """The best cut for F1 depends on how common positives are."""
        return self.cut is not None or (self.cuts_for_f1 and self.population_share is not None)

    def fit(self, predictions: Predictions) -> Decision:
        """From a configuration's held-out `predictions`."""
        scores, labels = scores_or_flags(predictions.score, predictions.prediction), predictions.label.astype(float)
        weights, positives = _once_a_row(predictions), self._positive_groups(predictions)
        if self.is_calibrated:
            calibration, share = Calibrator(), self.calibrated_share
        else:
            # Against the prior, a group counts as one row.
            by_group = weights * max(positives, 1) / max(weights @ labels, 1)
            calibration = fit_calibrator(scores, labels, by_group, real_signal=self.real_signal)
            share = np.average(calibration.probabilities(scores), weights=weights)
        if self.population_share is not None:
            # By Bayes' rule, the share of positives multiplies every row's odds alike.
            calibration = calibration.then(logit(self.population_share) - logit(share))
            held_out_share = np.average(labels, weights=weights) if np.ptp(labels) else share
            moved = weights * np.exp((logit(self.population_share) - logit(held_out_share)) * labels)
            weights = moved * weights.sum() / moved.sum()
        if not self.moves_the_cut:
            return Decision(calibration=calibration, cut=None)
        probabilities = calibration.probabilities(scores)
        expected = expected_labels(probabilities, labels, positives)
        return Decision(calibration=calibration, cut=find_cut(self.cut, probabilities, expected, weights))

    def held_out(self, predictions: Predictions) -> tuple[Predictions, Array]:
        """The `predictions` with the flags, and then the probabilities, of decisions learned from other groups."""
        flags, probabilities = predictions.prediction.copy(), np.empty(len(predictions.row))
        fold_of = self._folds(predictions.row)
        for fold in np.unique(fold_of):
            inside = fold_of == fold
            others = predictions if inside.all() else _part(predictions, ~inside)
            decision, own_flags = self.fit(others), predictions.prediction[inside]
            probabilities[inside] = decision.probabilities(predictions.score[inside], own_flags)
            flags[inside] = decision.flags(probabilities[inside], own_flags)
        return replace(predictions, prediction=flags), probabilities

    def expected(self, predictions: Predictions) -> Array:
        """The `expected_labels` of the held-out `predictions` of a classifier that `is_calibrated`."""
        raw = Calibrator().log_odds(predictions.score)
        # Calibrated once more, so that a fault in the classifier's own calibration cannot raise the counts.
        probabilities = calibrate(raw, predictions.label, _once_a_row(predictions)).probabilities(raw)
        expected = expected_labels(probabilities, predictions.label, self._positive_groups(predictions))
        # Where the classes lie far apart, counts vary little, and the slope's prior leaves the probabilities too timid.
        f1 = count_metrics(*count_terms(predictions.label, predictions.prediction).sum(axis=0))["f1"]
        return expected + np.interp(np.nan_to_num(f1), CLEAR_F1, (0, 1)) * (predictions.label - expected)

    def _positive_groups(self, predictions: Predictions) -> int:
        return len(np.unique(self.groups[predictions.row[predictions.label == 1]]))

    def _folds(self, rows: Array) -> Array:
        """For each of the `rows`, its fold. Groups stay whole, and those with a positive are dealt out first."""
        groups, codes = np.unique(self.groups[rows], return_inverse=True)
        is_negative = np.bincount(codes, self.labels[rows]) == 0
        fold_of = np.empty(len(groups), int)
        fold_of[np.argsort(is_negative, kind="stable")] = np.arange(len(groups)) % (
            FOLDS if len(rows) < MANY_PREDICTIONS else 2
        )
        return fold_of[codes]


def _once_a_row(predictions: Predictions) -> Array:
    """Weights under which a row counts once, however often it was held out."""
    return 1 / np.bincount(predictions.row)[predictions.row]


def _part(predictions: Predictions, kept: Array) -> Predictions:
    return Predictions(**{name: values[kept] for name, values in vars(predictions).items()})
