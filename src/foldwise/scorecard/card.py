"""A scorecard: points for each cell, which add up to a row's log-odds."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, logit

from foldwise.arrays import Array
from foldwise.scorecard.cells import Cells
from foldwise.scorecard.evidence import relevance
from foldwise.scorecard.sample import Sample
from foldwise.scorecard.terms import make_terms

PRIOR_VARIANCE = 2.0  # Of the log-odds, before any label is seen.
DECIMALS = 2


@dataclass(frozen=True)
class Card:
    cells: Cells
    points: Array  # For each cell. A column's points average 0 over the training rows.
    intercept: float
    rows: Array  # How many training rows each cell held.

    def points_of(self, values: Array) -> Array:
        """What each value adds to its row's log-odds. Both are of shape (rows, columns)."""
        return self.points[self.cells.of(values)]

    def log_odds(self, values: Array) -> Array:
        """Of shape (rows,), for `values` of shape (rows, columns)."""
        return self.intercept + self.points_of(values).sum(axis=1)

    def rescaled(self, intercept: float, slope: float) -> Self:
        """With log-odds of `intercept + slope * these`, in points short enough to be added by hand."""
        points = np.round(slope * self.points, DECIMALS)
        return replace(self, points=points, intercept=round(intercept + slope * self.intercept, DECIMALS))


def fit_card(sample: Sample) -> Card:
    """A logistic regression on the terms, each shrunk by how little evidence there is for it."""
    cells, count, share = Cells.fit(sample.values, sample.has_levels), len(sample.labels), sample.labels.mean()
    found, size = cells.of(sample.values), cells.counts.sum()
    membership = sparse.csr_array(
        (np.ones(found.size), found.ravel(), np.arange(count + 1) * found.shape[1]), shape=(count, size)
    )
    rows = np.bincount(found.ravel(), minlength=size)
    means = np.bincount(found.ravel(), np.nan_to_num(sample.values).ravel(), size) / np.maximum(rows, 1)
    terms = make_terms(cells, rows, means)
    centres = terms.values @ rows / count
    variances = terms.values**2 @ rows / count - centres**2
    varies = variances > 1e-12
    if not varies.any():
        return Card(cells, np.zeros(size), float(logit(share)), rows)
    excess = terms.values @ ((sample.labels - share) @ membership)
    z = excess[varies] / np.sqrt(variances[varies] * count * share * (1 - share))
    prior = np.zeros(len(varies))
    prior[varies] = relevance(z, terms.columns[varies])
    scales = np.sqrt(prior * PRIOR_VARIANCE / (prior @ variances))

    by_cell, by_term, transposed = terms.values.T.tocsr(), terms.values, membership.T

    def loss(weights: Array) -> tuple[float, Array]:
        scaled = scales * weights[1:]
        log_odds = membership @ (by_cell @ scaled) + (weights[0] - centres @ scaled)
        errors = expit(log_odds) - sample.labels
        slopes = scales * (by_term @ (transposed @ errors) - centres * errors.sum()) + weights[1:]
        value = np.logaddexp(0, log_odds).sum() - sample.labels @ log_odds + weights[1:] @ weights[1:] / 2
        return value, np.concatenate([[errors.sum()], slopes])

    start = np.concatenate([[logit(share)], np.zeros(len(scales))])
    weights = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    points = by_cell @ (scales * weights[1:])
    points -= (np.bincount(cells.columns, points * rows) / count)[cells.columns]
    return Card(cells, np.where(rows > 0, points, 0.0), float(weights[0]), rows)
