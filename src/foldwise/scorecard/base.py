"""What the scorecard and the blend share: scikit-learn's interface."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, assert_all_finite, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from foldwise.arrays import Array
from foldwise.calibration import Calibration, calibrate, f1_cut, with_share
from foldwise.scorecard.card import Card
from foldwise.scorecard.frames import Levels, as_values, find_levels
from foldwise.scorecard.sample import Fold, Sample, stratified_folds, until_enough
from foldwise.scorecard.table import points_table

SLOPE_SPREAD = 0.2  # Narrow, since a card's log-odds are nearly calibrated as they are.


def held_out_line(log_odds: Array, labels: Array) -> Calibration:
    """The calibration of held-out `log_odds` with these `labels`. Where no row could be held out, there is none."""
    return calibrate(log_odds, labels, slope_spread=SLOPE_SPREAD) if len(labels) else Calibration()


class CardClassifier(ClassifierMixin, BaseEstimator, ABC):
    """A classifier of two classes that is built on a card, and calibrated on held-out rows."""

    card_: Card
    cut_: float
    levels_: Levels

    def __init__(
        self, *, cut: float | Literal["f1"] = 0.5, categorical: Sequence[int | str] = (), random_state: int | None = 0
    ) -> None:
        self.cut = cut
        self.categorical = categorical
        self.random_state = random_state

    @abstractmethod
    def _learn(self, sample: Sample, folds: Iterable[Fold]) -> Array:
        """Fit, and return the calibrated log-odds that the held-out rows of the folds were given."""

    @abstractmethod
    def log_odds(self, values: Array) -> Array:
        """Of shape (rows,), for `values` of shape (rows, columns) as in a Sample. They are not checked."""

    def fit(self, X: Any, y: Any) -> Self:
        """`X` is a DataFrame or an array of shape (rows, columns), and `y` has two classes."""
        levels = find_levels(X, self.categorical)
        values = as_values(X, levels)
        validate_data(self, X, y, skip_check_array=True)
        y = column_or_1d(y, warn=True)
        assert_all_finite(y, input_name="y")
        check_consistent_length(values, y)
        check_classification_targets(y)
        classes, labels = np.unique(y, return_inverse=True)
        if len(classes) > 2:
            raise ValueError(f"Only binary classification is supported, and y has {len(classes)} classes.")
        sample = Sample(values, labels, np.isin(np.arange(values.shape[1]), list(levels)))
        self.fit_sample(sample, stratified_folds(sample, self.random_state))
        self.classes_, self.levels_ = classes, levels
        return self

    def fit_sample(self, sample: Sample, folds: Iterable[Fold], latest: Sample | None = None) -> Self:
        """Like `fit`, for rows that are numbers already, with `folds` of them that respect their groups and time.

        If the folds go forward in time, `latest` holds the rows of the last period.
        """
        if self.cut != "f1" and not (isinstance(self.cut, int | float) and 0 <= self.cut <= 1):
            raise ValueError(f"`cut` must be a probability or 'f1', not {self.cut!r}.")
        if sample.labels.min() == sample.labels.max():
            raise ValueError("The training rows hold one class, and two are needed.")
        self.classes_, self.levels_, self.n_features_in_ = np.arange(2), {}, sample.values.shape[1]
        held_out = self._learn(sample, until_enough(folds))
        if latest is not None:
            self._stop_at_latest_share(sample, latest)
        if self.cut == "f1":
            self.cut_ = f1_cut(expit(held_out if len(held_out) else self.log_odds(sample.values)))
        else:
            self.cut_ = self.cut
        return self

    def _stop_at_latest_share(self, sample: Sample, latest: Sample) -> None:
        """Keep the intercept between the one that suits all rows and the one that suits the latest.

        Forward folds teach it how far later rows differed from earlier ones, even where that change has since ended.
        """
        moves = [with_share(self.log_odds(rows.values), rows.share, slope=1.0).intercept for rows in (sample, latest)]
        move = float(np.clip(0, min(moves), max(moves)))
        self.card_ = self.card_.rescaled(self.card_.intercept + move, 1)

    def decision_function(self, X: Any) -> Array:
        """Each row's log-odds of being of the second class, of shape (rows,)."""
        return self.log_odds(self._values(X))

    def predict_proba(self, X: Any) -> Array:
        """Each row's probability of each class, of shape (rows, 2)."""
        log_odds = self.decision_function(X)
        return np.column_stack([expit(-log_odds), expit(log_odds)])

    def predict(self, X: Any) -> Array:
        """Each row's class: the second where its probability is over `cut_`."""
        is_flagged = self.predict_proba(X)[:, 1] > self.cut_
        return self.classes_[is_flagged.astype(int)]

    def points(self, X: Any) -> Array:
        """What the card adds to a row's log-odds for each of its values, of shape (rows, columns)."""
        values = self._values(X)
        return self.card_.points_of(values)

    def table(self) -> pd.DataFrame:
        """The card, for a person to read: see `points_table`."""
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", [f"x{position}" for position in range(self.n_features_in_)])
        return points_table(self.card_, list(names), self.levels_)

    def _values(self, X: Any) -> Array:
        check_is_fitted(self)
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=False, skip_check_array=True)
            return as_values(X, self.levels_)
        return validate_data(self, as_values(X, self.levels_), reset=False, skip_check_array=True)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = True
        return tags
