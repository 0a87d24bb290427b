"""One configuration's job as a whole."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from foldwise.evaluate.evaluation import Evaluation
from foldwise.evaluate.guard import Stopped, guarded
from foldwise.evaluate.learner import Learner
from foldwise.evaluate.loop import cross_validate
from foldwise.features.dataset import Dataset
from foldwise.splits.folds import Layout, Split
from foldwise.splits.stage import sizes_of
from foldwise.splits.store import read_splits
from foldwise.study.configuration import Configuration
from foldwise.study.cost import time_limit
from foldwise.study.study import Study


def evaluate(
    configuration: Configuration,
    data: Dataset,
    layout: Layout,
    splits: Path,
    study: Study,
    part: int = 0,
    parts: int = 1,
) -> Evaluation:
    """Cross-validate on the stored `splits`, or on one `part` of them, within the time limit.

    A configuration that raises, crashes or takes too long gives a failed evaluation.
    """
    sizes = sizes_of(data, layout)
    first, end = part * sizes.splits // parts, (part + 1) * sizes.splits // parts

    def own_splits() -> Iterator[Split]:
        return itertools.islice(read_splits(splits, configuration.selection.name), first, end)

    def work() -> Evaluation:
        return cross_validate(Learner(configuration, data, layout, fast=study.fast), own_splits, first)

    try:
        return guarded(work, time_limit(study.time_limit, configuration, sizes, end - first))
    except Stopped as reason:
        return Evaluation.failed(str(reason))
