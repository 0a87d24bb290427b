"""The average of several models' probabilities."""

from typing import Any

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate.fast.base import clear_of_zero, require
from foldwise.evaluate.fast.solvers import Svc
from foldwise.evaluate.outcome import Outcome, Predict, Training


class SoftVote:
    def __init__(self, *, estimators: list[Any], voting: str) -> None:
        self.members = list(dict(estimators).values())
        require(voting == "soft" and 0 < len(self.members) == len(estimators))
        require(all(hasattr(member, "fit") and not isinstance(member, Svc) for member in self.members))
        self.exact_scores = all(member.exact_scores for member in self.members)

    def fit(self, training: Training) -> Predict:
        fitted = [member.fit(training) for member in self.members]

        def predict(matrix: Array) -> Outcome:
            outcomes = [member(matrix) for member in fitted]
            mean = np.mean([outcome.score for outcome in outcomes], axis=0)
            return Outcome(clear_of_zero(mean - 0.5, 1) > 0, mean, all(outcome.converged for outcome in outcomes))

        return predict
