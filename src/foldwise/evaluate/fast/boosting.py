"""AdaBoost over trees or forests. Boosting amplifies rounding, so each operation is scikit-learn's own."""

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate.fast.base import is_count, is_positive, is_seed, require
from foldwise.evaluate.fast.trees import (
    DecisionTree,
    RandomForest,
    TreeRows,
    child_seeds,
    class_shares,
    single_precision,
)
from foldwise.evaluate.outcome import Outcome, Predict, Training

EPSILON = np.finfo(float).eps


class AdaBoost:
    exact_scores = True

    def __init__(
        self,
        *,
        estimator: DecisionTree | None = None,
        n_estimators: int = 50,
        learning_rate: float = 1.0,
        random_state: int = 0,
    ) -> None:
        self.learner = DecisionTree(max_depth=1) if estimator is None else estimator
        require(isinstance(self.learner, DecisionTree) and is_count(n_estimators))
        require(is_positive(learning_rate) and is_seed(random_state))
        # A forest would balance the classes by the boosted weights.
        require(not (isinstance(self.learner, RandomForest) and self.learner.class_weight))
        self.rate, self.seeds = learning_rate, child_seeds(random_state, n_estimators)

    def fit(self, training: Training) -> Predict:
        rows, positive = TreeRows.of(training.matrix, training.labels), training.labels == 1
        by_row = np.ascontiguousarray(rows.matrix)
        weights = np.ones(len(positive)) / len(positive)
        says = np.zeros(len(self.seeds))
        voters: list[list] = []
        for turn, seed in enumerate(self.seeds):
            weights = np.maximum(weights, EPSILON)
            trees = self.learner.grow(rows, weights, seed)
            shares = class_shares(trees, by_row)
            wrong = (shares[:, 1] > shares[:, 0]) != positive
            error = np.add.reduce(wrong * weights) / np.add.reduce(weights)
            if error >= 0.5:
                require(voters)
                break
            voters.append(trees)
            if error <= 0:
                says[turn] = 1.0
                break
            says[turn] = say = self.rate * np.log((1.0 - error) / error)
            require(say < 500)  # Beyond that the weights overflow.
            weights = np.exp(np.log(weights) + say * wrong)
            weights /= np.add.reduce(weights)

        def predict(matrix: Array) -> Outcome:
            matrix = single_precision(matrix)
            shares = np.array([class_shares(trees, matrix) for trees in voters])
            counted = says[: len(voters), None]
            margin = np.where(shares[..., 1] > shares[..., 0], counted, -counted).cumsum(axis=0)[-1] / says.sum()
            against, in_favour = np.exp(-margin - np.abs(margin)), np.exp(margin - np.abs(margin))
            return Outcome(margin > 0, in_favour / (against + in_favour))

        return predict
