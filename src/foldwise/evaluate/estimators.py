"""Estimators through scikit-learn's public API."""

import importlib
import inspect
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import JsonValue
from sklearn.exceptions import ConvergenceWarning

from foldwise.arrays import Array
from foldwise.evaluate.outcome import Outcome, Training
from foldwise.study.configuration import Spec, as_spec

SEED = 0  # For every estimator that takes a `random_state` and is given none.


@dataclass(frozen=True)
class PlainClassifier:
    """A fitted estimator of scikit-learn's, or of the user's own."""

    model: Any
    converged: bool = True

    @classmethod
    def fit(cls, spec: Spec, training: Training) -> Self:
        with quietly() as caught:
            model = build(spec)
            # Copies, since an estimator may overwrite its input and other candidates come after it.
            model.fit(training.matrix.copy("K"), training.labels.copy())
        return cls(model, not any(issubclass(item.category, ConvergenceWarning) for item in caught))

    def scores(self, matrix: Array) -> Array:
        """What the model gives for a positive, or else its decision value; NaN if it has neither."""
        if hasattr(self.model, "predict_proba"):
            return np.asarray(self.model.predict_proba(matrix), float)[:, 1]
        if hasattr(self.model, "decision_function"):
            return np.asarray(self.model.decision_function(matrix), float).ravel()
        return np.full(len(matrix), np.nan)

    def predict(self, matrix: Array) -> Outcome:
        with quietly():
            prediction, score = np.asarray(self.model.predict(matrix)).ravel(), self.scores(matrix)
        if prediction.shape != score.shape or not np.isin(prediction, (0, 1)).all():
            raise ValueError("its predictions are not one 0 or 1 per row, so it is not a classifier")
        return Outcome(prediction == 1, score, self.converged)


def import_path(path: str) -> Any:
    """The class or function at a dotted path."""
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(module), name)


def build(spec: Spec) -> Any:
    """The unfitted estimator, with a seed."""
    kind = import_path(spec.estimator)
    params = {name: _argument(name, value) for name, value in spec.params.items()}
    direct = {name: value for name, value in params.items() if "__" not in name}
    if "random_state" in inspect.signature(kind).parameters and direct.get("random_state") is None:
        direct["random_state"] = SEED
    estimator = kind(**direct)
    if nested := {name: value for name, value in params.items() if "__" in name}:
        estimator.set_params(**nested)
    return estimator


@contextmanager
def quietly() -> Iterator[list[warnings.WarningMessage]]:
    """Collect warnings in place of printing them."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield caught


def _argument(name: str, value: JsonValue) -> object:
    if spec := as_spec(value):
        return build(spec)
    if isinstance(value, list):
        items = [_argument(name, item) for item in value]
        named_step = len(value) == 2 and isinstance(value[0], str) and as_spec(value[1])
        return tuple(items) if named_step or name.endswith("_range") else items
    if name == "func" and isinstance(value, str):
        return import_path(value)
    if name.endswith("class_weight") and isinstance(value, dict):
        # Labels are 0 and 1 here, and a study's keys are text.
        return {int(label): weight for label, weight in value.items()}
    return value
