"""Logistic regression and SVC, straight from the solvers that scikit-learn itself calls."""

from typing import Any

import numpy as np
from scipy.special import expit

from foldwise.arrays import Array
from foldwise.evaluate.fast import private
from foldwise.evaluate.fast.base import (
    check_class_weight,
    clear_of_zero,
    is_count,
    is_positive,
    is_seed,
    require,
    weight_of_classes,
)
from foldwise.evaluate.outcome import Outcome, Predict, Training


class Logistic:
    exact_scores = True

    def __init__(
        self,
        *,
        solver: str,
        C: float = 1.0,
        class_weight: Any = None,
        tol: float = 1e-4,
        max_iter: int = 100,
        random_state: int = 0,
    ) -> None:
        require(solver == "liblinear" and is_positive(C) and is_positive(tol))
        require(is_count(max_iter) and is_seed(random_state))
        check_class_weight(class_weight)
        self.class_weight, self.settings = class_weight, (C, tol, max_iter, random_state)

    def fit(self, training: Training) -> Predict:
        require(np.abs(training.matrix).max() <= 1e30)
        class_weights = weight_of_classes(self.class_weight, training.labels)
        by_row = np.ascontiguousarray(training.matrix)
        weights, converged = private.fit_logistic(by_row, training.labels, class_weights, *self.settings)

        def predict(matrix: Array) -> Outcome:
            decision = (matrix @ weights[:, :-1].T + weights[:, -1]).ravel()
            require(np.isfinite(decision).all())
            return Outcome(decision > 0, expit(decision), converged)

        return predict


class Svc:
    exact_scores = True

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        class_weight: Any = None,
        max_iter: int = -1,
    ) -> None:
        require(is_positive(C) and kernel in ("rbf", "poly", "linear") and is_count(degree))
        require((gamma == "scale" or is_positive(gamma)) and is_count(max_iter, -1))
        check_class_weight(class_weight)
        self.kernel: dict[str, str | float] = {"kernel": kernel, "degree": degree, "coef0": 0.0}
        self.solver = {"C": C, "max_iter": max_iter, "tol": 1e-3, "nu": 0.0, "epsilon": 0.0}
        self.gamma, self.class_weight = gamma, class_weight

    def fit(self, training: Training) -> Predict:
        by_row, gamma = np.ascontiguousarray(training.matrix), self.gamma
        if gamma == "scale":
            variance = by_row.var()
            gamma = 1.0 / (by_row.shape[1] * variance) if variance else 1.0
        weights = weight_of_classes(self.class_weight, training.labels)
        kernel = self.kernel | {"gamma": gamma}
        vectors = private.SupportVectors(by_row, training.labels, kernel, class_weight=weights, **self.solver)

        def predict(matrix: Array) -> Outcome:
            decision = vectors.decisions(np.ascontiguousarray(matrix))
            require(np.isfinite(decision).all())
            return Outcome(clear_of_zero(decision, 0) > 0, decision, vectors.converged)

        return predict
