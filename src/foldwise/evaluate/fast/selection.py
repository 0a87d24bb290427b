"""SelectKBest by ANOVA F, and recursive elimination by tree importance."""

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate.fast.base import is_count, require
from foldwise.evaluate.fast.trees import DecisionTree

SMALL_CELLS, CELLS_PER_BLOCK = 20_000, 4_000_000


def anova_f(matrix: Array, labels: Array) -> Array:
    """Each column's F statistic. A large matrix is taken a few columns at a time, to spare memory."""
    blocks = min(matrix.size // CELLS_PER_BLOCK, matrix.shape[1] // 8)
    if blocks < 2:
        return _anova_f(matrix, labels)
    return np.concatenate([_anova_f(block, labels) for block in np.array_split(matrix, blocks, axis=1)])


def _anova_f(matrix: Array, labels: Array) -> Array:
    classes = [matrix[labels == label] for label in (0, 1)]
    sums = [rows.sum(axis=0) for rows in classes]
    with np.errstate(all="ignore"):
        overall = (sums[0] + sums[1]) ** 2 / len(labels)
        total = sum((rows**2).sum(axis=0) for rows in classes) - overall
        between = sums[0] ** 2 / len(classes[0]) + sums[1] ** 2 / len(classes[1]) - overall
        return between / ((total - between) / (len(labels) - 2))


def _rough_scores(matrix: Array, labels: Array, k: int) -> Array | None:
    """Scores in the order of F, without a copy of the matrix. None if rounding could change which `k` are best."""
    rows, positives = len(labels), labels.sum()
    in_all, in_positives = np.stack([np.ones(rows), labels]) @ matrix
    squares = np.einsum("ij,ij->j", matrix, matrix)
    with np.errstate(all="ignore"):
        total = squares - in_all**2 / rows
        explained = (in_positives - in_all * positives / rows) ** 2 * rows / (positives * (rows - positives)) / total
        # How far scikit-learn's sums, or these, can be off.
        error = 4 * rows * np.finfo(float).eps * squares / total
    if k >= len(explained) or not (total > 0).all() or not (explained + error < 1).all():
        return None
    order = np.argsort(explained)
    is_clear = (explained + error)[order[:-k]].max() < (explained - error)[order[-k:]].min()
    return explained if is_clear else None


class Selector:
    support: Array

    def get_support(self) -> Array:
        return self.support

    def transform(self, matrix: Array) -> Array:
        return matrix[:, self.support]


class KBest(Selector):
    def __init__(self, *, k: int) -> None:
        require(is_count(k))
        self.k = k

    def fit_transform(self, matrix: Array, labels: Array) -> Array:
        scores = _rough_scores(matrix, labels, self.k) if matrix.size > SMALL_CELLS else None
        if scores is None:
            scores = anova_f(matrix, labels)
        scores[np.isnan(scores)] = np.finfo(float).min
        self.support = np.zeros(len(scores), bool)
        self.support[np.argsort(scores, kind="stable")[-self.k :]] = True
        return self.transform(matrix)


class Elimination(Selector):
    def __init__(self, *, estimator: DecisionTree, n_features_to_select: int, step: int) -> None:
        require(isinstance(estimator, DecisionTree) and is_count(n_features_to_select) and is_count(step))
        self.tree, self.k, self.step = estimator, n_features_to_select, step

    def fit_transform(self, matrix: Array, labels: Array) -> Array:
        self.support = np.ones(matrix.shape[1], bool)
        while len(left := np.flatnonzero(self.support)) > self.k:
            weakest = np.argsort(self.tree.importances(matrix[:, left], labels) ** 2, kind="stable")
            self.support[left[weakest[: min(self.step, len(left) - self.k)]]] = False
        return self.transform(matrix)
