"""Is the best of the search better than the best of the same search on permuted labels?"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate.guard import Stopped, guarded
from foldwise.evaluate.learner import Learner
from foldwise.evaluate.loop import cross_validate
from foldwise.features.dataset import Dataset
from foldwise.messages import Problem
from foldwise.records import Record
from foldwise.splits.folds import Layout, Split
from foldwise.splits.stage import sizes_of
from foldwise.study.configuration import Configuration
from foldwise.study.cost import time_limit
from foldwise.study.study import Study

FOLDS = 5


class ChanceTest(Record):
    """chance.json."""

    metric: str
    real: float
    permuted: list[float]
    p_value: float
    message: str
    lineage: str  # Stands for all that the test depends on.


def best_scores(
    configurations: Iterable[Configuration], data: Dataset, layout: Layout, rounds: range, study: Study
) -> list[float]:
    """The search's best ranking metric in each of the `rounds`. Round 0 has the real labels.

    Raises a Problem if a configuration crashes or passes its time limit: without it, this is another search.
    """
    folds = layout.folds(np.arange(len(data.labels)), data.labels, FOLDS)
    labellings = [
        permuted(data.labels, layout.groups, folds, np.random.default_rng([layout.seed, number]))
        if number
        else data.labels
        for number in rounds
    ]

    def scores_of(configuration: Configuration) -> list[float]:
        scores = []
        for labels in labellings:
            learner = Learner(configuration, replace(data, labels=labels), layout, fast=study.fast)
            found = cross_validate(learner, lambda: folds).predictions
            scores.append(float(found.metrics()[study.ranking.metric]))
        return scores

    best, sizes = np.zeros(len(rounds)), sizes_of(data, layout)
    for configuration in configurations:
        seconds = time_limit(study.time_limit, configuration, sizes, max(sizes.splits, FOLDS * len(rounds)))
        try:
            best = np.fmax(best, guarded(partial(scores_of, configuration), seconds))
        except Stopped as reason:
            raise Problem(f"The permutation test needs {configuration.name}, which did not finish. {reason}") from None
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


def chance_test(scores: list[float], metric: str, lineage: str = "") -> ChanceTest:
    """From the best score of each round, the real labels' first."""
    real, *others = scores
    as_good = sum(score >= real - 1e-12 for score in others)
    p_value = (1 + as_good) / len(scores)
    message = (
        f"On {FOLDS} folds, the best {metric} is {real:.2f}. With permuted labels, the same search did as "
        f"well {as_good} times in {len(others)}: p = {p_value:.2g}."
    )
    return ChanceTest(metric=metric, real=real, permuted=others, p_value=p_value, message=message, lineage=lineage)
