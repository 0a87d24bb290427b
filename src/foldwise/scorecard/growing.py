"""Grow a few trees at once, a level at a time, from histograms of the rows' gradients."""

from typing import NamedTuple

import numpy as np

from foldwise.arrays import Array

BINS = 32
LEAF_PENALTY = 2.0


class Branches(NamedTuple):
    """Of full binary trees, both of shape (trees, leaves). Node 1 is the root, and i has the children 2i and 2i + 1."""

    columns: Array  # The column that each node tests.
    limits: Array  # The last bin that goes to its first child.


def grow(binned: Array, gradients: Array, curvatures: Array, tried: Array) -> Branches:
    """The trees whose every branch lowers the loss most.

    `binned` is of shape (columns, rows). `gradients` and `curvatures` are the loss's, of shape (trees, rows).
    `tried`, of shape (depth, trees, tries), holds the columns that each level of each tree may choose from.
    """
    depth, trees, tries = tried.shape
    branches = Branches(*np.zeros((2, trees, 2**depth), int))
    nodes = np.ones(gradients.shape, int)
    weights = [np.repeat(by_tree, tries, axis=0).ravel() for by_tree in (gradients, curvatures)]
    for level, columns in enumerate(tried):
        width = 2**level
        # One histogram for each tree, node of this level and column tried.
        histograms = (np.arange(trees)[:, None] * width + nodes - width)[:, None] * tries + np.arange(tries)[:, None]
        places = (histograms * BINS + binned[columns]).ravel()
        sums = (np.bincount(places, each, trees * width * tries * BINS) for each in weights)
        gains = _gains(*(each.reshape(trees, width, tries, BINS) for each in sums))
        best_try, best_bin = np.divmod(gains.reshape(trees, width, -1).argmax(axis=2), BINS)
        branches.columns[:, width : 2 * width] = np.take_along_axis(columns, best_try, axis=1)
        branches.limits[:, width : 2 * width] = best_bin
        nodes = _children(branches, binned, nodes)
    return branches


def leaves_of(branches: Branches, binned: Array) -> Array:
    """Each row's leaf in each tree, of shape (trees, rows). Leaves are numbered through all the trees."""
    trees, width = branches.columns.shape
    nodes = np.ones((trees, binned.shape[1]), int)
    for _ in range(width.bit_length() - 1):
        nodes = _children(branches, binned, nodes)
    return nodes + (np.arange(trees)[:, None] - 1) * width


def _children(branches: Branches, binned: Array, nodes: Array) -> Array:
    (trees, width), rows = branches.columns.shape, binned.shape[1]
    places = nodes + np.arange(trees)[:, None] * width
    bins = binned.take((branches.columns * rows).take(places) + np.arange(rows))
    return 2 * nodes + (bins > branches.limits.take(places))


def _gains(gradients: Array, curvatures: Array) -> Array:
    """For histograms along the last axis, how far the loss falls if the rows are divided after each bin."""
    gradients, curvatures = gradients.cumsum(axis=-1), curvatures.cumsum(axis=-1)
    first = gradients**2 / (curvatures + LEAF_PENALTY)
    second = (gradients[..., -1:] - gradients) ** 2 / (curvatures[..., -1:] - curvatures + LEAF_PENALTY)
    return first + second
