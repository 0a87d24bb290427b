"""Estimators through scikit-learn's public API, from `{estimator: import path, params: {...}}`."""

import importlib
import inspect
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate.outcome import Outcome, Prepared
from foldwise.messages import Json
from foldwise.study.configurations import is_estimator

SEED = 0  # For every estimator that takes a `random_state` and is given none.


def import_path(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(module), name)


def build(spec: Json) -> Any:
    kind = import_path(spec["estimator"])
    params = {name: _argument(name, value) for name, value in spec.get("params", {}).items()}
    direct = {name: value for name, value in params.items() if "__" not in name}
    if "random_state" in inspect.signature(kind).parameters and direct.get("random_state") is None:
        direct["random_state"] = SEED
    estimator = kind(**direct)
    if nested := {name: value for name, value in params.items() if "__" in name}:
        estimator.set_params(**nested)
    return estimator


def _argument(name: str, value: Any) -> Any:
    if is_estimator(value):
        return build(value)
    if isinstance(value, list):
        items = [_argument(name, item) for item in value]
        named_step = len(value) == 2 and isinstance(value[0], str) and is_estimator(value[1])
        return tuple(items) if named_step or name.endswith("_range") else items
    if name == "func":
        return import_path(value)
    return class_weights(value) if name.endswith("class_weight") else value


def class_weights(value: Any) -> Any:
    """Labels are 0 and 1 here, and a study's keys are text."""
    return {int(label): weight for label, weight in value.items()} if isinstance(value, dict) else value


@contextmanager
def quietly() -> Iterator[list[warnings.WarningMessage]]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield caught


def scores(model: Any, matrix: Array) -> Array:
    """The probability of being positive, or else the decision value; NaN if the model has neither."""
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(matrix), float)[:, 1]
    if hasattr(model, "decision_function"):
        return np.asarray(model.decision_function(matrix), float).ravel()
    return np.full(len(matrix), np.nan)


def fit_predict(spec: Json, split: Prepared) -> Outcome:
    with quietly() as caught:
        model = build(spec)
        # Copies, since an estimator may overwrite its input and other candidates come after it.
        model.fit(split.x_train.copy("K"), split.y_train.copy())
        prediction, score = (np.asarray(model.predict(split.x_held_out)).ravel(), scores(model, split.x_held_out))
    if prediction.shape != score.shape or not np.isin(prediction, (0, 1)).all():
        raise ValueError("its predictions are not one 0 or 1 per row, so it is not a classifier")
    converged = not any(item.category.__name__ == "ConvergenceWarning" for item in caught)
    return Outcome(prediction == 1, score, converged)
