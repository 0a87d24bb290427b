"""The reported splits."""

import math
from collections.abc import Iterator

import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedShuffleSplit

from foldwise.arrays import Array
from foldwise.messages import Problem, study_line
from foldwise.splits.folds import Layout, Split
from foldwise.splits.protocol import Protocol


def outer_splits(rows: Array, labels: Array, layout: Layout, source: str) -> Iterator[Split]:
    """Splits of the labelled `rows`, by position. Raises a Problem, naming `source`, if there are too few positives."""
    protocol = layout.facts.protocol
    groups, codes = np.unique(layout.groups[rows], return_inverse=True)
    positive = (np.bincount(codes, labels[rows]) > 0).astype(int)
    grouped = len(groups) < len(rows)
    unit = "groups" if grouped else "rows"
    counts = f"{source} has {positive.sum():,} positive and {(1 - positive).sum():,} negative {unit}"
    if protocol.method == "time":
        splits = _forward(rows, labels, layout, protocol.splits, counts)
    else:
        splits = _stratified(positive, codes, rows, protocol, counts)
    for number, (train, held_out) in enumerate(splits, 1):
        if len(np.unique(labels[train])) < 2:
            raise Problem(f"{counts}, and split {number} would train on one class. Hold out less, or add rows.")
        yield train, held_out


def _stratified(positive: Array, codes: Array, rows: Array, protocol: Protocol, counts: str) -> Iterator[Split]:
    """Splits of whole groups. Where each row is its own group, these are exactly scikit-learn's."""
    strata = positive
    rarest = int(min(positive.sum(), (1 - positive).sum()))
    if len(positive) < len(rows) and positive.sum() >= protocol.splits > (1 - positive).sum():
        strata, rarest = np.ones_like(positive), int(positive.sum())  # Nearly every group has both classes.
    if rarest < 2:
        raise Problem(f"{counts}. Splitting needs at least 2 of each, and about 10 to be useful. Label more rows.")
    count, seed = protocol.splits, protocol.seed
    in_folds = f"`method: kfold` and {study_line('validation.splits', min(rarest, 10))}"
    if protocol.method == "kfold":
        if not 2 <= count <= rarest:
            raise Problem(f"{counts}, which does not allow {count} folds. Label more rows, or use {in_folds}.")
        splitter = RepeatedStratifiedKFold(n_splits=count, n_repeats=protocol.repeats, random_state=seed)
    else:
        share = protocol.test_size or 0
        held = math.ceil(share * len(strata))
        if min(held, len(strata) - held) * rarest / len(strata) <= 0.5 or min(held, len(strata) - held) < 2:
            raise Problem(
                f"{counts}, so a `test_size` of {share} leaves a class off one side of a split. Label more rows, "
                f"or use {study_line('validation.test_size', round(min(0.5, 1 / rarest + 0.005), 2))}."
            )
        splitter = StratifiedShuffleSplit(count, test_size=share, random_state=seed)
    for train, held_out in splitter.split(strata, strata):
        if len(strata) == len(rows):
            yield rows[train], rows[held_out]
        else:
            in_training = np.isin(codes, train)
            yield rows[in_training], rows[~in_training]


def _forward(rows: Array, labels: Array, layout: Layout, count: int, counts: str) -> Iterator[Split]:
    splits = layout.forward(rows, labels, count)
    if len(splits) < count or not any(labels[held_out].any() for _, held_out in splits):
        fewer = study_line("validation.splits", len(splits)) if 0 < len(splits) < count else "another `method`"
        raise Problem(
            f"{counts}. Forward in time, that does not give {count} splits with both classes before them "
            f"and a positive after. Use {fewer}."
        )
    yield from splits
