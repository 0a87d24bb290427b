"""Check the indices inside a loaded model's trees. Compiled code follows them unchecked, into any memory."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from foldwise.arrays import Array


def indices_are_sound(estimator: Any) -> bool:
    """Whether every tree within the estimator stays inside its own nodes, and inside the rows that it will be given."""
    parts = list(_parts(estimator, None, set()))
    return all(CHECKS[type(part).__name__](part, width) for part, width in parts if type(part).__name__ in CHECKS)


def _parts(value: Any, width: int | None, seen: set[int]) -> Iterator[tuple[Any, int | None]]:
    """Each object within, with the fewest features that any estimator between it and its pipeline accepts."""
    if id(value) in seen and type(value).__name__ not in CHECKS:
        return
    seen.add(id(value))
    yield value, width
    if hasattr(value, "__dict__") and not isinstance(value, type):
        own = vars(value).get("n_features_in_")
        if isinstance(own, int | np.integer):
            # A forest checks the rows' width once, and its trees do not. Other estimators reshape rows for their parts.
            width = int(own) if width is None or not _is_tree(value) else min(width, int(own))
        value = vars(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.dtype == object):
        for item in value.ravel() if isinstance(value, np.ndarray) else value:
            yield from _parts(item, width, seen)


def _is_tree(estimator: Any) -> bool:
    return hasattr(estimator, "tree_")


def _branches_are_sound(is_branch: Array, left: Array, right: Array, feature: Array, width: int | None) -> bool:
    """Children come after their parent, so no path can loop."""
    count, branches = len(is_branch), np.flatnonzero(is_branch)
    children_fit = all(((side[branches] > branches) & (side[branches] < count)).all() for side in (left, right))
    features_fit = width is not None and ((feature[branches] >= 0) & (feature[branches] < width)).all()
    return bool(count and children_fit and features_fit)


def _decision_tree(tree: Any, width: int | None) -> bool:
    if not 0 < tree.node_count <= tree.capacity:
        return False
    return _branches_are_sound(tree.children_left != -1, tree.children_left, tree.children_right, tree.feature, width)


def _boosted_tree(predictor: Any, width: int | None) -> bool:
    nodes = predictor.nodes
    by_level = nodes["bitset_idx"][nodes["is_categorical"] != 0]
    if (by_level >= len(predictor.raw_left_cat_bitsets)).any():
        return False
    return _branches_are_sound(nodes["is_leaf"] == 0, nodes["left"], nodes["right"], nodes["feature_idx"], width)


def _neighbour_tree(tree: Any, width: int | None) -> bool:
    points, order, nodes, bounds = map(np.asarray, tree.get_arrays())
    branches = np.flatnonzero(nodes["is_leaf"] == 0)
    return bool(
        len(nodes)
        and bounds.shape[1:] == (len(nodes), points.shape[1])
        and len(bounds) == (2 if type(tree).__name__.startswith("KD") else 1)
        and ((order >= 0) & (order < len(points))).all()
        and ((nodes["idx_start"] >= 0) & (nodes["idx_end"] <= len(order))).all()
        and (2 * branches + 2 < len(nodes)).all()
    )


CHECKS = {
    "Tree": _decision_tree,
    "TreePredictor": _boosted_tree,
    "KDTree": _neighbour_tree,
    "BallTree": _neighbour_tree,
}
