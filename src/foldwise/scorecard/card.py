"""A scorecard: points for each cell, which add up to a row's log-odds."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit, ndtr

from foldwise.arrays import Array
from foldwise.scorecard.cells import Cells
from foldwise.scorecard.design import Design
from foldwise.scorecard.evidence import Prior, learn_prior
from foldwise.scorecard.sample import Sample

# Evenly spaced in normal scores, so that ranges are narrow in the tails, where rare positives tend to be.
QUANTILES = ndtr(np.linspace(-2.45, 2.45, 15))
DECIMALS = 2


@dataclass(frozen=True)
class Card:
    cells: Cells
    points: Array  # For each cell. A column's points average 0 over the training rows.
    intercept: float
    rows: Array  # How many training rows each cell held.

    @property
    def spreads(self) -> Array:
        """For each column, the standard deviation of its points over the training rows."""
        columns = self.cells.columns
        return np.sqrt(np.bincount(columns, self.rows * self.points**2) / np.bincount(columns, self.rows))

    def points_of(self, values: Array) -> Array:
        """What each value adds to its row's log-odds. Both are of shape (rows, columns)."""
        return self.points[self.cells.of(values)]

    def log_odds(self, values: Array) -> Array:
        """Of shape (rows,), for `values` of shape (rows, columns)."""
        return self.intercept + self.points_of(values).sum(axis=1)

    def rescaled(self, intercept: float, factor: float) -> Self:
        """With this `intercept` and its points times `factor`, all short enough to be added by hand."""
        points = np.round(factor * self.points, DECIMALS) + 0.0  # The sum turns -0.0 into 0.0.
        return replace(self, points=points, intercept=round(intercept, DECIMALS))


def fit_card(sample: Sample) -> Card:
    """A logistic regression on the terms, each shrunk by how little evidence there is for it."""
    cells = Cells.fit(sample.values, sample.has_levels, QUANTILES)
    design = Design(cells, sample.values)
    if not len(design.variances):
        return Card(cells, np.zeros(len(design.rows)), float(logit(sample.labels.mean())), design.rows)
    intercept, weights = _likeliest(design, sample.labels, learn_prior(design, sample.labels))
    points = design.by_cell(weights)
    points -= np.bincount(cells.columns, points * design.rows)[cells.columns] / len(sample.labels)
    return Card(cells, np.where(design.rows > 0, points, 0.0), intercept, design.rows)


def _likeliest(design: Design, labels: Array, prior: Prior) -> tuple[float, Array]:
    """The intercept and the terms' weights. The solver sees each weight in units of its prior."""

    def loss(unknowns: Array) -> tuple[float, Array]:
        intercept, surprises = unknowns[0], unknowns[1:]
        log_odds = intercept + design.by_row(prior.means + prior.spreads * surprises)
        errors = expit(log_odds) - labels
        value = np.logaddexp(0, log_odds).sum() - labels @ log_odds + surprises @ surprises / 2
        return value, np.append(errors.sum(), prior.spreads * design.by_term(errors) + surprises)

    start = np.append(logit(labels.mean()), np.zeros(len(prior.means)))
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-5}).x
    return float(found[0]), prior.means + prior.spreads * found[1:]
