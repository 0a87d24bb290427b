"""Logistic regression and SVC, straight from the solvers that scikit-learn itself calls."""

from typing import Any

import numpy as np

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
from foldwise.evaluate.outcome import Outcome, Prepared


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

    def fit_predict(self, split: Prepared) -> Outcome:
        from scipy.special import expit

        matrix, labels = np.ascontiguousarray(split.x_train), split.y_train
        require(np.abs(matrix).max() <= 1e30)
        class_weights = weight_of_classes(self.class_weight, labels)
        weights, converged = private.fit_logistic(matrix, labels, class_weights, *self.settings)
        decision = (split.x_held_out @ weights[:, :-1].T + weights[:, -1]).ravel()
        require(np.isfinite(decision).all())
        return Outcome(decision > 0, expit(decision), converged)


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
        self.kernel, self.gamma = {"kernel": kernel, "degree": degree, "coef0": 0.0}, gamma
        self.class_weight, self.solver = (
            class_weight,
            {"C": C, "max_iter": max_iter, "tol": 1e-3, "nu": 0.0, "epsilon": 0.0},
        )

    def fit_predict(self, split: Prepared) -> Outcome:
        matrix, held_out = np.ascontiguousarray(split.x_train), np.ascontiguousarray(split.x_held_out)
        gamma = self.gamma
        if gamma == "scale":
            variance = matrix.var()
            gamma = 1.0 / (matrix.shape[1] * variance) if variance else 1.0
        weights = weight_of_classes(self.class_weight, split.y_train)
        decision, converged = private.svc_decisions(
            matrix, split.y_train, held_out, self.kernel | {"gamma": gamma}, class_weight=weights, **self.solver
        )
        require(np.isfinite(decision).all())
        return Outcome(clear_of_zero(decision, 0) > 0, decision, converged)
