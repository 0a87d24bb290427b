"""From a table's values to a classifier's input: encoding, selection, scaling and sampling."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate import estimators, steps
from foldwise.evaluate.fast.base import Unsure
from foldwise.evaluate.fast.choose import stand_in
from foldwise.evaluate.outcome import Training
from foldwise.features.dataset import Rows
from foldwise.features.matrices import Encoder, Encoding
from foldwise.study.configuration import Configuration, Selection, Spec

# A component that spreads less than this, relative to the first, holds only rounding errors.
FLAT = 1e-10


@dataclass(frozen=True)
class Preparation:
    """The fitted steps before a classifier."""

    encoding: Encoding
    steps: Sequence[Any]

    @property
    def selected(self) -> Array:
        """The positions of the encoded features that selection kept."""
        if self.steps and hasattr(self.steps[0], "get_support"):
            return np.flatnonzero(self.steps[0].get_support())
        return np.arange(len(self.encoding.sources))

    @property
    def columns_used(self) -> Array:
        """The positions of the columns that those come from."""
        return np.unique(self.encoding.sources[self.selected])

    @property
    def components(self) -> int | None:
        """How many PCA kept, if there is one."""
        return getattr(self.steps[-1], "n_components", None) if self.steps else None

    def transform(self, values: Array) -> Array:
        """From values of shape (rows, columns) to the classifier's input."""
        matrix = self.encoding.apply(values)
        for step in self.steps:
            matrix = step.transform(matrix)
        return matrix


def prepare(rows: Rows, encoder: Encoder, configuration: Configuration, *, fast: bool) -> tuple[Preparation, Training]:
    """Fit the configuration's steps to these rows alone, and return them with what they make of the rows."""
    selected, training = select(rows, encoder, configuration.selection, fast=fast)
    fitted = list(selected.steps)
    for spec in steps.SCALERS[configuration.scaling]:
        step, training = _fit_step(spec, training, fast)
        fitted.append(step)
    if configuration.pca_components:
        step, training = _fit_pca(configuration.pca_components, training, fast)
        fitted.append(step)
    if configuration.sampler:
        training = _sampled(configuration.sampler, training)
    return Preparation(selected.encoding, fitted), training


def select(rows: Rows, encoder: Encoder, selection: Selection, *, fast: bool) -> tuple[Preparation, Training]:
    """The first half of `prepare`: encoding and selection."""
    encoding = encoder.fit(rows.values)
    training = Training(encoding.apply(rows.values), rows.labels)
    selector = steps.selector(selection, training.matrix.shape[1])
    if selector is None:
        return Preparation(encoding, []), training
    step, training = _fit_step(selector, training, fast)
    return Preparation(encoding, [step]), training


def _fit_step(spec: Spec, training: Training, fast: bool) -> tuple[Any, Training]:
    if fast and (step := stand_in(spec)):
        try:
            return step, Training(step.fit_transform(training.matrix, training.labels), training.labels)
        except Unsure:
            pass
    with estimators.quietly():
        step = estimators.build(spec)
        return step, Training(step.fit_transform(training.matrix, training.labels), training.labels)


def _fit_pca(most: int, training: Training, fast: bool) -> tuple[Any, Training]:
    """Constant columns, and totals beside their parts, leave flat components, which a classifier would scale up."""
    step, projected = _fit_step(steps.pca(min(most, *training.matrix.shape)), training, fast)
    spreads = projected.matrix.std(axis=0)
    real = max(1, int((spreads > FLAT * spreads[0]).sum()))
    if real < len(spreads):
        return _fit_step(steps.pca(real), training, fast)
    return step, projected


def _sampled(spec: Spec, training: Training) -> Training:
    """SMOTE and its kin draw between a row and its neighbours, of which a training set may have too few."""
    sampler = estimators.build(spec)
    rarest = int(np.bincount(training.labels).min())
    name = "k_neighbors" if hasattr(sampler, "k_neighbors") else "n_neighbors"
    neighbours = getattr(sampler, name, None)
    if "over_sampling" in spec.estimator and isinstance(neighbours, int) and neighbours >= rarest:
        if name in spec.params or rarest < 2:
            raise ValueError(
                f"a training set has only {rarest} rows of the rarer class, too few for the sampler's {name} of "
                f"{neighbours}. Lower or remove that parameter, or label more rows"
            )
        setattr(sampler, name, rarest - 1)
    with estimators.quietly():
        return Training(*sampler.fit_resample(training.matrix, training.labels))
