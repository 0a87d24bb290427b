"""A configuration after fitting: an object that scores rows."""

from dataclasses import dataclass
from typing import Protocol

from foldwise.arrays import Array
from foldwise.evaluate.estimators import PlainClassifier
from foldwise.evaluate.fast.base import StandIn, Unsure
from foldwise.evaluate.outcome import Outcome, Predict, Training
from foldwise.evaluate.preparation import Preparation
from foldwise.evaluate.tuning import Choice, flags
from foldwise.study.configuration import Spec


class Classifier(Protocol):
    """Both methods take a matrix of shape (rows, features)."""

    def predict(self, matrix: Array) -> Outcome: ...

    def scores(self, matrix: Array) -> Array: ...


class QuickClassifier:
    """A fitted stand-in. Where it is unsure, the real estimator is fitted to the same rows, and answers."""

    def __init__(self, quick: StandIn, spec: Spec, training: Training) -> None:
        self._spec, self._training = spec, training
        self._predict: Predict
        try:
            self._predict = quick.fit(training)
        except Unsure:
            self._hand_over()

    def predict(self, matrix: Array) -> Outcome:
        try:
            return self._predict(matrix)
        except Unsure:
            self._hand_over()
            return self._predict(matrix)

    def scores(self, matrix: Array) -> Array:
        return self.predict(matrix).score

    def _hand_over(self) -> None:
        self._predict = PlainClassifier.fit(self._spec, self._training).predict


@dataclass(frozen=True)
class Fitted:
    """What `Learner.fit` returns, and what a saved model holds. Its methods take values of shape (rows, columns)."""

    preparation: Preparation
    classifier: Classifier
    choice: Choice

    def scores(self, values: Array) -> Array:
        """A score for each row. Higher is likelier to be positive."""
        return self.classifier.scores(self.preparation.transform(values))

    def predict(self, values: Array) -> Outcome:
        """The scores, and which rows are flagged at the chosen threshold."""
        outcome = self.classifier.predict(self.preparation.transform(values))
        return outcome._replace(prediction=flags(outcome.prediction, outcome.score, self.choice.threshold))
