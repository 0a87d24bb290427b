"""Fit the scorecard and the blend. Unlike other classifiers they take whole columns, and folds of their own."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from foldwise.evaluate.estimators import PlainClassifier, build
from foldwise.evaluate.preparation import Preparation, prepare, select
from foldwise.features.dataset import Dataset, Rows
from foldwise.features.matrices import Encoder, Encoding
from foldwise.scorecard.sample import Fold, Sample
from foldwise.splits.folds import Layout
from foldwise.study.configuration import Configuration, Spec

NONE = np.empty(0, int)


@dataclass(frozen=True)
class CardFitter:
    configuration: Configuration
    data: Dataset
    layout: Layout
    encoder: Encoder
    fast: bool

    def fit(self, rows: Rows, specs: list[Spec]) -> tuple[Preparation, list[PlainClassifier]]:
        """The steps that were fitted to these rows, and after them a classifier for each of the `specs`."""
        preparation, sample = self._prepare(rows)
        latest = self._latest(rows, sample)
        fitted = [build(spec).fit_sample(sample, self._folds(rows), latest) for spec in specs]
        return preparation, [PlainClassifier(model) for model in fitted]

    def _latest(self, rows: Rows, sample: Sample) -> Sample | None:
        """In time, the part of the `sample` that the last fold holds out. A sampler's rows have no time."""
        if self.layout.times is None or self.configuration.sampler:
            return None
        folds = self.layout.folds(rows.positions, self.data.labels)
        return sample.take(np.isin(rows.positions, folds[-1][1])) if folds else None

    def _folds(self, rows: Rows) -> Iterator[Fold]:
        """Each counts its own contacts and selects its own columns, or its held-out rows would look too good."""
        # A large table uses only the first few, and in time the latest are most like the rows to come.
        for fold in reversed(self.layout.folds(rows.positions, self.data.labels)):
            inside, outside = self.data.divide(*fold)
            preparation, sample = self._prepare(inside)
            yield sample, Sample(preparation.transform(outside.values), outside.labels, sample.has_levels)

    def _prepare(self, rows: Rows) -> tuple[Preparation, Sample]:
        if self.configuration.pca_components or self.configuration.sampler:
            # These need numbers without gaps.
            preparation, training = prepare(rows, self.encoder, self.configuration, fast=self.fast)
            return preparation, Sample(training.matrix, training.labels, np.zeros(training.matrix.shape[1], bool))
        # Scaling is left out: it keeps each column's order, and would only make the ranges unreadable.
        preparation = Preparation(self._whole_columns(rows), [])
        has_levels = np.array([self.data.columns[position].has_levels for position in preparation.encoding.numeric])
        return preparation, Sample(preparation.transform(rows.values), rows.labels, has_levels)

    def _whole_columns(self, rows: Rows) -> Encoding:
        """Each column that any selected feature comes from, as it is.

        A gap stays one, unless it means zero or the study says that the model must not know of it.
        """
        columns = self.data.columns
        fills = np.array([0.0 if column.gap_fill == "zero" else np.nan for column in columns])
        if not self.configuration.indicator:
            filled = self.encoder.fit(rows.values)
            fills[filled.numeric] = filled.fills
        used = np.arange(len(columns))
        if self.configuration.selection.is_learned:
            used = select(rows, self.encoder, self.configuration.selection, fast=self.fast)[0].columns_used
        return Encoding(used, fills[used], NONE, NONE, NONE)
