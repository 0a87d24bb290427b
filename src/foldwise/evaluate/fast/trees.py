"""Decision trees and forests, grown by scikit-learn's compiled builder from the seeds that it would use."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate.fast.base import check_class_weight, is_count, is_positive, is_seed, require, weight_of_classes
from foldwise.evaluate.fast.private import TreeBuilder
from foldwise.evaluate.outcome import Outcome, Prepared

LARGEST_INT = 2**31 - 1
MOST_REMEMBERED_DRAWS = 60_000


class Training(NamedTuple):
    matrix: Array
    labels: Array
    column_of_labels: Array

    @classmethod
    def of(cls, matrix: Array, labels: Array) -> "Training":
        return cls(single_precision(matrix, "F"), labels, labels.astype(float).reshape(-1, 1))


def single_precision(matrix: Array, order: Any = "C") -> Array:
    require(np.abs(matrix).max() < np.finfo(np.float32).max)
    return matrix.astype(np.float32, order)


@lru_cache(maxsize=4096)
def child_seeds(seed: int, count: int) -> tuple[int, ...]:
    return tuple(np.random.RandomState(seed).randint(LARGEST_INT, size=count).tolist())


class DecisionTree:
    exact_scores = True
    splitter = "best"

    def __init__(
        self,
        *,
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        max_features: Any = None,
        class_weight: Any = None,
        random_state: int = 0,
    ) -> None:
        require(is_count(min_samples_split, 2) and is_count(min_samples_leaf) and is_seed(random_state))
        require(max_depth is None or is_count(max_depth))
        is_share = type(max_features) is float and is_positive(max_features) and max_features <= 1
        require(max_features in (None, "sqrt") or is_share)
        check_class_weight(class_weight)
        self.limits = (max(min_samples_split, 2 * min_samples_leaf), min_samples_leaf, max_depth or LARGEST_INT)
        self.max_features, self.class_weight, self.seed = max_features, class_weight, random_state
        self._builders: dict[int, TreeBuilder] = {}

    def builder(self, features: int) -> TreeBuilder:
        if features not in self._builders:
            tried = np.sqrt(features) if self.max_features == "sqrt" else (self.max_features or 1) * features
            self._builders[features] = TreeBuilder(features, max(1, int(tried)), *self.limits, self.splitter)
        return self._builders[features]

    def row_weights(self, labels: Array, weights: Array | None) -> Array | None:
        if self.class_weight is None:
            return weights
        by_class = weight_of_classes(self.class_weight, labels)[labels]
        return by_class if weights is None else weights * by_class

    def grow(self, training: Training, weights: Array | None, seed: int) -> Any:
        matrix, labels, column = training
        return self.builder(matrix.shape[1]).grow(matrix, column, self.row_weights(labels, weights), seed)

    def probabilities(self, training: Training, weights: Array | None, seed: int, rows: Array) -> Array:
        return self.grow(training, weights, seed).predict(rows)

    def importances(self, matrix: Array, labels: Array) -> Array:
        return self.grow(Training.of(matrix, labels), None, self.seed).compute_feature_importances()

    def fit_predict(self, split: Prepared) -> Outcome:
        if "trees" not in split.shared:
            split.shared["trees"] = (Training.of(split.x_train, split.y_train), single_precision(split.x_held_out))
        training, held_out = split.shared["trees"]
        shares = self.probabilities(training, None, self.seed, held_out)
        return Outcome(shares[:, 1] > shares[:, 0], shares[:, 1])


class RandomForest(DecisionTree):
    bootstrap = True

    def __init__(self, *, n_estimators: int = 100, max_features: Any = "sqrt", **tree: Any) -> None:
        require(is_count(n_estimators))
        super().__init__(max_features=max_features, **tree)
        self.size = n_estimators

    def probabilities(self, training: Training, weights: Array | None, seed: int, rows: Array) -> Array:
        matrix, labels, column = training
        grow, seeds = self.builder(matrix.shape[1]).grow, child_seeds(seed, self.size)
        weights = self.row_weights(labels, weights)
        samples = _bootstraps(seeds, len(labels), weights) if self.bootstrap else [weights] * self.size
        total = np.zeros((len(rows), 2))
        for tree_seed, sample in zip(seeds, samples):
            total += grow(matrix, column, sample, tree_seed).predict(rows)
        total /= self.size
        return total


class ExtraTrees(RandomForest):
    bootstrap = False
    splitter = "random"


def _bootstraps(seeds: tuple[int, ...], rows: int, weights: Array | None) -> Iterator[Array]:
    """How often each tree draws each row. The random numbers are the same in every split, and are kept."""
    if weights is not None:
        cumulative = (weights / weights.sum()).cumsum()
        cumulative /= cumulative[-1]
    small = len(seeds) * rows <= MOST_REMEMBERED_DRAWS
    for block in [seeds] if small else zip(seeds):
        draws, offsets = (_remembered_draws if small else _draws)(block, rows, weights is not None)
        drawn = draws if weights is None else cumulative.searchsorted(draws, side="right")
        yield from np.bincount(drawn + offsets, minlength=len(draws)).astype(float).reshape(-1, rows)


def _draws(seeds: tuple[int, ...], rows: int, weighted: bool) -> tuple[Array, Array]:
    states = map(np.random.RandomState, seeds)
    draws = [np.sort(state.random_sample(rows)) if weighted else state.randint(0, rows, rows) for state in states]
    return np.concatenate(draws), np.repeat(np.arange(len(seeds)) * rows, rows)


_remembered_draws = lru_cache(maxsize=256)(_draws)
