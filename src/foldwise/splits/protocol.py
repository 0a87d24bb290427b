"""How a study is validated, with what the table's size decides filled in."""

import math
from typing import Any

import numpy as np
from pydantic import SerializerFunctionWrapHandler, model_serializer

from foldwise.arrays import Array
from foldwise.messages import Problem
from foldwise.records import Record
from foldwise.study.search_keys import Validation
from foldwise.study.values import SplitMethod

# Up to so many rows: (folds, repeats, shuffled splits).
BY_SIZE = {300: (10, 5, 100), 1000: (10, 2, 40), 5000: (10, 1, 15), math.inf: (5, 1, 8)}
LEAST_FOLDS = 5


class Protocol(Record):
    """`validation` in summary.json: the study's keys, and the `count` of splits that they give."""

    splits: int
    repeats: int | None = None
    test_size: float | None = None
    seed: int
    group: str | bool | None = None
    blank_group: str | None = None
    group_pattern: str | None = None
    time: str | bool | None = None
    drop_zero_rows: bool
    method: SplitMethod
    count: int

    @model_serializer(mode="wrap")
    def _only_keys_in_use(self, plain: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in plain(self).items() if value is not None}


def settle_protocol(given: Validation, labels: Array, groups: Array) -> Protocol:
    """For labelled rows with these `labels` and `groups`, each of shape (rows,)."""
    if given.time is True:
        raise Problem("`validation.time` must name a column, or be false.")
    method = given.method or _implied_method(given)
    if (method == "time") != (given.time_column is not None):
        raise Problem("`validation.time` names the column for `method: time`. Give both, or neither.")
    for key, value, owner in (("repeats", given.repeats, "kfold"), ("test_size", given.test_size, "shuffle")):
        if value is not None and method != owner:
            raise Problem(f"`validation.{key}` is for `method: {owner}`, not {method}. Remove one of them.")
    folds, repeats, shuffles = next(sizes for rows, sizes in BY_SIZE.items() if len(labels) <= rows)
    settled: dict[str, Any] = dict(given) | {"method": method}
    if method == "kfold":
        rarest = int(np.bincount(np.bincount(groups, labels) > 0, minlength=2).min())
        settled["splits"] = given.splits or max(LEAST_FOLDS, min(folds, rarest))
        settled["repeats"] = given.repeats or (1 if given.splits else repeats)
    elif method == "shuffle":
        settled["splits"] = given.splits or shuffles
        settled["test_size"] = given.test_size or 0.1
    else:
        settled["splits"] = given.splits or 5
    return Protocol(**settled, count=settled["splits"] * (settled["repeats"] or 1))


def _implied_method(given: Validation) -> SplitMethod:
    if given.time_column:
        return "time"
    return "shuffle" if given.test_size or (given.splits and not given.repeats) else "kfold"
