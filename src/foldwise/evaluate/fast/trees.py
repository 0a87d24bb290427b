"""Decision trees and forests, grown by scikit-learn's compiled builder from the seeds that it would use."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate.fast.base import check_class_weight, is_count, is_positive, is_seed, require, weight_of_classes
from foldwise.evaluate.fast.private import TreeBuilder
from foldwise.evaluate.outcome import Outcome, Predict, Training

LARGEST_INT = 2**31 - 1
MOST_REMEMBERED_DRAWS = 60_000


class TreeRows(NamedTuple):
    """Training rows as the compiled builder takes them."""

    matrix: Array
    labels: Array
    column_of_labels: Array

    @classmethod
    def of(cls, matrix: Array, labels: Array) -> "TreeRows":
        return cls(single_precision(matrix, "F"), labels, labels.astype(float).reshape(-1, 1))


def single_precision(matrix: Array, order: Any = "C") -> Array:
    """The matrix as trees take it."""
    require(np.abs(matrix).max() < np.finfo(np.float32).max)
    return matrix.astype(np.float32, order)


def class_shares(trees: list[Any], matrix: Array) -> Array:
    """The trees' mean share of each class, of shape (rows, 2), for a matrix in single precision."""
    total = trees[0].predict(matrix)
    if len(trees) > 1:
        for tree in trees[1:]:
            total += tree.predict(matrix)
        total /= len(trees)
    return total


@lru_cache(maxsize=4096)
def child_seeds(seed: int, count: int) -> tuple[int, ...]:
    """The seeds that an ensemble gives its members."""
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

    def grow(self, rows: TreeRows, weights: Array | None, seed: int) -> list[Any]:
        """The trees of one fit to rows with these weights."""
        grow = self.builder(rows.matrix.shape[1]).grow
        return [grow(rows.matrix, rows.column_of_labels, self.row_weights(rows.labels, weights), seed)]

    def importances(self, matrix: Array, labels: Array) -> Array:
        return self.grow(TreeRows.of(matrix, labels), None, self.seed)[0].compute_feature_importances()

    def fit(self, training: Training) -> Predict:
        if "trees" not in training.shared:
            training.shared["trees"] = TreeRows.of(training.matrix, training.labels)
        trees = self.grow(training.shared["trees"], None, self.seed)

        def predict(matrix: Array) -> Outcome:
            shares = class_shares(trees, single_precision(matrix))
            return Outcome(shares[:, 1] > shares[:, 0], shares[:, 1])

        return predict


class RandomForest(DecisionTree):
    bootstrap = True

    def __init__(self, *, n_estimators: int = 100, max_features: Any = "sqrt", **tree: Any) -> None:
        require(is_count(n_estimators))
        super().__init__(max_features=max_features, **tree)
        self.size = n_estimators

    def grow(self, rows: TreeRows, weights: Array | None, seed: int) -> list[Any]:
        matrix, labels, column = rows
        grow, seeds = self.builder(matrix.shape[1]).grow, child_seeds(seed, self.size)
        weights = self.row_weights(labels, weights)
        samples = _bootstraps(seeds, len(labels), weights) if self.bootstrap else [weights] * self.size
        return [grow(matrix, column, sample, tree_seed) for tree_seed, sample in zip(seeds, samples)]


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
