"""The only use of scikit-learn's private modules: its compiled tree builder, liblinear and libsvm.

They are imported on use, so that a release that has moved them fails the self-check and not the import of foldwise.
"""

from functools import cache
from typing import Any

import numpy as np

from foldwise.arrays import Array

TWO_CLASSES = np.array([2], np.intp)
L2_LOGISTIC = 0


class TreeBuilder:
    """Grows one tree after another with the same settings."""

    def __init__(
        self, features: int, max_features: int, least_split: int, least_leaf: int, depth: int, kind: str
    ) -> None:
        from sklearn.tree import _criterion, _splitter, _tree

        splitter = _splitter.RandomSplitter if kind == "random" else _splitter.BestSplitter
        gini = _criterion.Gini(1, TWO_CLASSES)
        self._features, self._tree, self._draw = features, _tree.Tree, 0
        self._builder = _tree.DepthFirstTreeBuilder(
            splitter(gini, max_features, least_leaf, 0.0, self, None), least_split, least_leaf, 0.0, depth, 0.0
        )

    def randint(self, low: int, high: int) -> int:
        """All that the splitter asks of its random state."""
        return self._draw

    def grow(self, matrix: Array, column_of_labels: Array, weights: Array | None, seed: int) -> Any:
        """scikit-learn's Tree, for a float32 `matrix` and labels of shape (rows, 1)."""
        self._draw = _first_draw(seed)
        tree = self._tree(self._features, TWO_CLASSES, 1)
        self._builder.build(tree, matrix, column_of_labels, weights, None)
        return tree


@cache
def _first_draw(seed: int) -> int:
    return int(np.random.RandomState(seed).randint(0, 2**31 - 1))


def fit_logistic(
    matrix: Array, labels: Array, class_weights: Array, c: float, tol: float, max_iter: int, seed: int
) -> tuple[Array, bool]:
    """Coefficients with the intercept last, and whether the solver converged."""
    from sklearn.svm import _liblinear

    _liblinear.set_verbosity_wrap(0)
    problem = (matrix, labels.astype(float), False, L2_LOGISTIC)
    weights, rounds = _liblinear.train_wrap(
        *problem, tol, 1.0, c, class_weights, max_iter, _first_draw(seed), 0.1, np.ones(len(labels))
    )
    return weights, bool(rounds.max() < max_iter)


class SupportVectors:
    """A fitted SVC. `kernel` and `solver` are libsvm's own settings."""

    def __init__(self, matrix: Array, labels: Array, kernel: dict[str, str | float], **solver: float | Array) -> None:
        from sklearn.svm import _libsvm

        _libsvm.set_verbosity_wrap(0)
        self._settings = {"svm_type": 0, "cache_size": 200, **kernel}
        *self._model, status, _ = _libsvm.fit(matrix, labels.astype(float), **self._settings, **solver)
        self._decide, self.converged = _libsvm.decision_function, status == 0

    def decisions(self, matrix: Array) -> Array:
        return -self._decide(matrix, *self._model, **self._settings).ravel()
