"""One configuration, fitted to the training rows of any split."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate import estimators, steps
from foldwise.evaluate.fast.base import Unsure
from foldwise.evaluate.fast.choose import stand_in
from foldwise.evaluate.metrics import FROM_SCORES
from foldwise.evaluate.outcome import Outcome, Prepared
from foldwise.features.dataset import Dataset
from foldwise.features.matrices import Encoding, to_matrices
from foldwise.messages import Json
from foldwise.study.configurations import candidates


@dataclass
class Preparation:
    """What was fitted to get from the table's values to a classifier's input."""

    encoding: Encoding
    steps: list[Any]
    selected: Array
    components: int | None

    def transform(self, values: Array) -> Array:
        matrix = self.encoding.apply(values)
        for step in self.steps:
            matrix = step.transform(matrix)
        return matrix


class Learner:
    def __init__(self, configuration: Json, data: Dataset, *, fast: bool) -> None:
        self.configuration, self.data, self.fast = configuration, data, fast
        self.candidates = candidates(configuration)
        self.specs = [
            {"estimator": configuration["estimator"], "params": configuration["params"] | candidate}
            for candidate in self.candidates
        ]
        # Where scores decide something, even their last digit must be scikit-learn's.
        exact = configuration["threshold"] != "default" or configuration.get("tuning_metric") in FROM_SCORES
        self.stand_ins = [stand_in(spec, exact_scores=exact) if fast else None for spec in self.specs]

    def prepare(self, train: Array, held_out: Array) -> tuple[Prepared, Preparation]:
        configuration = self.configuration
        x_train, x_held_out, encoding = to_matrices(self.data, train, held_out, indicator=configuration["indicator"])
        split = Prepared(x_train, self.data.labels[train], x_held_out)
        preparation = Preparation(encoding, [], np.arange(x_train.shape[1]), None)
        if selector := steps.selector(configuration["select"], x_train.shape[1]):
            preparation.steps.append(self._transform(selector, split))
            preparation.selected = np.flatnonzero(preparation.steps[0].get_support())
        if configuration["pca_components"]:
            preparation.components = min(configuration["pca_components"], *split.x_train.shape)
        for scaler in steps.scalers(configuration["scaling"], preparation.components):
            preparation.steps.append(self._transform(scaler, split))
        if configuration["sampler"]:
            with estimators.quietly():
                sampler = estimators.build(configuration["sampler"])
                split.x_train, split.y_train = sampler.fit_resample(split.x_train, split.y_train)
        return split, preparation

    def predict(self, split: Prepared, candidate: int) -> Outcome:
        if quick := self.stand_ins[candidate]:
            try:
                return quick.fit_predict(split)
            except Unsure:
                pass
        return estimators.fit_predict(self.specs[candidate], split)

    def _transform(self, spec: Json, split: Prepared) -> Any:
        if self.fast and (quick := stand_in(spec)):
            try:
                return _apply(quick, split)
            except Unsure:
                pass
        with estimators.quietly():
            return _apply(estimators.build(spec), split)


def _apply(step: Any, split: Prepared) -> Any:
    split.x_train = step.fit_transform(split.x_train, split.y_train)
    if len(split.x_held_out):
        split.x_held_out = step.transform(split.x_held_out)
    return step
