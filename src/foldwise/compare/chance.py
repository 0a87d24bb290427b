"""Is the best of the search better than the best of the same search on permuted labels?"""

from collections import defaultdict

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate.job import Inputs
from foldwise.evaluate.learner import Learner
from foldwise.evaluate.loop import cross_validate
from foldwise.evaluate.metrics import all_terms, metrics_of
from foldwise.features.dataset import Dataset
from foldwise.messages import Json
from foldwise.splits.rows import Layout, Split

FOLDS = 5


def best_scores(inputs: Inputs, configurations: list[Json], rounds: range, metric: str, *, fast: bool) -> list[float]:
    """The best score of the search in each round. Round 0 has the real labels."""
    layout, labels = Layout.load(inputs.layout), Dataset.load(inputs.features).labels
    folds = layout.folds(np.arange(len(labels)), labels, FOLDS)
    labellings = [
        permuted(labels, layout.groups, folds, np.random.default_rng([layout.seed, number])) if number else labels
        for number in rounds
    ]
    best = np.zeros(len(rounds))
    for configuration in configurations:
        data = inputs.learner(configuration, fast=fast).data
        for position, labelling in enumerate(labellings):
            learner = Learner(configuration, data.relabelled(labelling), fast=fast)
            found = cross_validate(learner, lambda: folds, layout).predictions
            terms = all_terms(*(found[name] for name in ("split", "label", "prediction", "score")))
            best[position] = np.fmax(best[position], metrics_of(terms.sum(axis=0))[metric])
    return best.tolist()


def permuted(labels: Array, groups: Array, folds: list[Split], random: np.random.Generator) -> Array:
    """Whole groups trade labels within each fold, which stays as stratified as it is for the real labels."""
    fold_of = np.full(len(labels), -1)
    for number, (_, held_out) in enumerate(folds):
        fold_of[held_out] = number
    members = np.split(np.argsort(groups, kind="stable"), np.bincount(groups).cumsum()[:-1])
    one_label_each = np.isin(np.bincount(groups, labels) / np.bincount(groups), (0, 1)).all()
    alike = defaultdict(list)
    for rows in members:
        # Groups with both labels can trade only with groups of their size.
        alike[fold_of[rows[0]], one_label_each or len(rows)].append(rows)
    result = labels.copy()
    for pool in alike.values():
        for rows, donor in zip(pool, random.permutation(len(pool))):
            result[rows] = labels[pool[donor][0] if one_label_each else pool[donor]]
    return result


def p_value(scores: list[float], metric: str) -> Json:
    real, *others = scores
    as_good = sum(score >= real - 1e-12 for score in others)
    return {
        "metric": metric,
        "real": real,
        "permuted": others,
        "p_value": (1 + as_good) / len(scores),
        "message": f"On {FOLDS} folds, the best {metric} is {real:.2f}. With permuted labels, the same search did as "
        f"well {as_good} times in {len(others)}: p = {(1 + as_good) / len(scores):.2g}.",
    }
