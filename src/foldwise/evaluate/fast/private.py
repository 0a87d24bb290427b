"""The only use of scikit-learn's private modules: its compiled tree builder, liblinear and libsvm."""

import importlib
import importlib.metadata
import importlib.util
import sys
from functools import cache, partial
from types import ModuleType
from typing import Any

import numpy as np

from foldwise.arrays import Array

# Every stand-in was held to these. With any other version none is used.
TESTED_VERSIONS = ("1.9.1",)
SKIPPED = ("sklearn", "sklearn.utils", "sklearn.utils.validation", "sklearn.neighbors", "sklearn.tree", "sklearn.svm")
# What the compiled modules import from those, for uses that are not ours.
DEFERRED = {"sklearn.utils": "_align_api_if_sparse", "sklearn.utils.validation": "check_random_state"}
TWO_CLASSES = np.array([2], np.intp)
L2_LOGISTIC = 0


@cache
def is_tested_version() -> bool:
    return importlib.metadata.version("scikit-learn") in TESTED_VERSIONS


@cache
def _compiled(name: str) -> ModuleType:
    """Import a compiled module without running its packages, which takes most of a short job's time."""
    if "sklearn" in sys.modules:
        return importlib.import_module(name)
    try:
        for module in SKIPPED:
            spec = importlib.util.find_spec(module)
            assert spec is not None
            sys.modules[module] = importlib.util.module_from_spec(spec)
        for module, function in DEFERRED.items():
            vars(sys.modules[module])[function] = partial(_call_for_real, module, function)
        return importlib.import_module(name)
    finally:
        for module in SKIPPED:
            sys.modules.pop(module, None)


def _call_for_real(module: str, function: str, *arguments: Any) -> Any:
    return getattr(importlib.import_module(module), function)(*arguments)


class TreeBuilder:
    """Grows one tree after another with the same settings."""

    def __init__(
        self, features: int, max_features: int, least_split: int, least_leaf: int, depth: int, kind: str
    ) -> None:
        tree, splitters = _compiled("sklearn.tree._tree"), _compiled("sklearn.tree._splitter")
        splitter = splitters.RandomSplitter if kind == "random" else splitters.BestSplitter
        gini = _compiled("sklearn.tree._criterion").Gini(1, TWO_CLASSES)
        self._features, self._tree, self._draw = features, tree.Tree, 0
        self._builder = tree.DepthFirstTreeBuilder(
            splitter(gini, max_features, least_leaf, 0.0, self, None), least_split, least_leaf, 0.0, depth, 0.0
        )

    def randint(self, low: int, high: int) -> int:
        """All that the splitter asks of its random state."""
        return self._draw

    def grow(self, matrix: Array, column_of_labels: Array, weights: Array | None, seed: int) -> Any:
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
    liblinear = _compiled("sklearn.svm._liblinear")
    liblinear.set_verbosity_wrap(0)
    problem = (matrix, labels.astype(float), False, L2_LOGISTIC)
    weights, rounds = liblinear.train_wrap(
        *problem, tol, 1.0, c, class_weights, max_iter, _first_draw(seed), 0.1, np.ones(len(labels))
    )
    return weights, bool(rounds.max() < max_iter)


def svc_decisions(
    matrix: Array, labels: Array, held_out: Array, kernel: dict[str, Any], **solver: Any
) -> tuple[Array, bool]:
    libsvm = _compiled("sklearn.svm._libsvm")
    libsvm.set_verbosity_wrap(0)
    *model, status, _ = libsvm.fit(matrix, labels.astype(float), svm_type=0, cache_size=200, **kernel, **solver)
    return -libsvm.decision_function(held_out, *model, svm_type=0, cache_size=200, **kernel).ravel(), status == 0
