"""How much a quick, memorising model gains when related rows fall on both sides of a split."""

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import roc_auc_score

from foldwise.arrays import Array
from foldwise.checks.variables import Variable, as_matrix, most_varied

FOLDS, TREES = 4, 25
MOST_ROWS, MOST_COLUMNS = 1000, 40  # The rows are of each class.


def gain_from_splitting(groups: Array, features: list[Variable], labels: Array) -> float:
    """The ROC AUC with rows split at random, less that with whole groups held out.

    `groups` is a number from 0 for each row, and `labels` are 0 or 1. Both have the shape (rows,).
    """
    random = np.random.default_rng(0)
    # A large table is thinned by whole groups, or few related rows would be left.
    lots = random.random(groups.max() + 1)[groups]
    rows = np.flatnonzero(lots * np.bincount(labels)[labels] < MOST_ROWS)
    features = most_varied(features, MOST_COLUMNS)
    if not features or len(np.unique(labels[rows])) < 2:
        return 0.0
    values = as_matrix(features, rows)
    by_row = random.permutation(len(rows)) % FOLDS
    by_group = (random.permutation(groups.max() + 1) % FOLDS)[groups[rows]]
    return _area(values, labels[rows], by_row) - _area(values, labels[rows], by_group)


def _area(values: Array, labels: Array, folds: Array) -> float:
    scores = np.zeros(len(labels))
    for fold in np.unique(folds):
        train = folds != fold
        if len(np.unique(labels[train])) == 2:
            forest = ExtraTreesClassifier(TREES, random_state=0).fit(values[train], labels[train])
            scores[~train] = forest.predict_proba(values[~train])[:, 1]
    return float(roc_auc_score(labels, scores))
