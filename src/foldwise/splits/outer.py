"""The reported splits."""

import math
from collections.abc import Iterator

import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedShuffleSplit

from foldwise.arrays import Array
from foldwise.messages import Json, Problem, study_line
from foldwise.splits.rows import Layout, Split

# Up to so many rows: (folds, repeats, shuffled splits).
BY_SIZE = {300: (10, 5, 100), 1000: (10, 2, 40), 5000: (10, 1, 15), math.inf: (5, 1, 8)}
LEAST_FOLDS = 5


def settle_validation(validation: Json, labels: Array, layout: Layout) -> Json:
    """Fill in what follows from the table's size."""
    given = validation.keys()
    shuffled = "test_size" in given or ("splits" in given and "repeats" not in given)
    method = validation.get("method", "time" if "time" in given else "shuffle" if shuffled else "kfold")
    if (method == "time") != ("time" in given):
        raise Problem("`validation.time` names the column for `method: time`. Give both, or neither.")
    for key, owner in (("repeats", "kfold"), ("test_size", "shuffle")):
        if key in given and method != owner:
            raise Problem(f"`validation.{key}` is for `method: {owner}`, not {method}. Remove one of them.")
    folds, repeats, shuffles = next(sizes for rows, sizes in BY_SIZE.items() if len(labels) <= rows)
    rarest = min(np.bincount(layout.group_labels(labels), minlength=2))
    defaults: Json = {
        "kfold": {"splits": max(LEAST_FOLDS, min(folds, int(rarest))), "repeats": 1 if "splits" in given else repeats},
        "shuffle": {"splits": shuffles, "test_size": 0.1},
        "time": {"splits": 5},
    }
    settled = defaults[method] | validation | {"method": method}
    return settled | {"count": settled["splits"] * settled.get("repeats", 1)}


def outer_splits(rows: Array, labels: Array, layout: Layout, validation: Json, source: str) -> Iterator[Split]:
    groups, codes = np.unique(layout.groups[rows], return_inverse=True)
    positive = (np.bincount(codes, labels[rows]) > 0).astype(int)
    grouped = len(groups) < len(rows)
    unit = "groups" if grouped else "rows"
    counts = f"{source} has {positive.sum():,} positive and {(1 - positive).sum():,} negative {unit}"
    if validation["method"] == "time":
        splits = _forward(rows, labels, layout, validation["splits"], counts)
    else:
        splits = _stratified(positive, codes, rows, validation, counts)
    for number, (train, held_out) in enumerate(splits, 1):
        if len(np.unique(labels[train])) < 2:
            raise Problem(f"{counts}, and split {number} would train on one class. Hold out less, or add rows.")
        yield train, held_out


def _stratified(positive: Array, codes: Array, rows: Array, validation: Json, counts: str) -> Iterator[Split]:
    """Splits of whole groups. Where each row is its own group, these are exactly scikit-learn's."""
    strata = positive
    rarest = int(min(positive.sum(), (1 - positive).sum()))
    if len(positive) < len(rows) and positive.sum() >= validation["splits"] > (1 - positive).sum():
        strata, rarest = np.ones_like(positive), int(positive.sum())  # Nearly every group has both classes.
    if rarest < 2:
        raise Problem(f"{counts}. Splitting needs at least 2 of each, and about 10 to be useful. Label more rows.")
    count, seed = validation["splits"], validation["seed"]
    in_folds = f"`method: kfold` and {study_line('validation.splits', min(rarest, 10))}"
    if validation["method"] == "kfold":
        if not 2 <= count <= rarest:
            raise Problem(f"{counts}, which does not allow {count} folds. Label more rows, or use {in_folds}.")
        splitter = RepeatedStratifiedKFold(n_splits=count, n_repeats=validation["repeats"], random_state=seed)
    else:
        share = validation["test_size"]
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
