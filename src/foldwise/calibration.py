"""From held-out log-odds to probabilities, and from probabilities to a cut."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from foldwise.arrays import Array

SLOPE_SPREAD = 0.35  # Of the slope's prior, which is normal around 1.
LEAST_SLOPE = 0.01  # Above 0, so that probabilities keep the order of the scores.
MOST_STEPS = 100


@dataclass(frozen=True)
class Calibration:
    """A straight line from a model's log-odds to calibrated ones."""

    intercept: float = 0.0
    slope: float = 1.0

    def log_odds(self, raw: Array) -> Array:
        return self.intercept + self.slope * raw

    def probabilities(self, raw: Array) -> Array:
        """The chance of being positive, for each of the model's log-odds in `raw`."""
        return expit(self.log_odds(raw))


def calibrate(
    raw: Array, labels: Array, weights: Array | None = None, *, slope_spread: float = SLOPE_SPREAD
) -> Calibration:
    """The likeliest line, given a free intercept and a slope whose prior is normal around 1.

    `raw` holds finite held-out log-odds and `labels` their 0s and 1s, both of shape (rows,). A row that was held
    out several times should have `weights` that add up to 1, so that it counts once against the prior.
    """
    weights = np.ones(len(raw)) if weights is None else weights
    positives, negatives = weights @ labels, weights @ (1 - labels)
    if not positives or not negatives:
        # Half a row of the missing class keeps the intercept finite.
        return with_share(raw, (positives + 0.5) / (positives + negatives + 1), weights, slope=1.0)
    share, centre = positives / (positives + negatives), np.average(raw, weights=weights)
    terms = np.column_stack([np.ones(len(raw)), raw - centre])
    level, slope = _likeliest(terms, labels, weights, np.array([logit(share), 0]), precision=slope_spread**-2)
    if slope < LEAST_SLOPE:
        return with_share(raw, share, weights, slope=LEAST_SLOPE)
    return Calibration(float(level - slope * centre), float(slope))


def with_share(raw: Array, share: float, weights: Array | None = None, *, slope: float) -> Calibration:
    """The line of this `slope` under which the probabilities of `raw` have the mean `share`."""

    def excess(intercept: float) -> float:
        return np.average(expit(intercept + slope * raw), weights=weights) - share

    lowest, highest = logit(share) - slope * raw.max() - 1, logit(share) - slope * raw.min() + 1
    return Calibration(float(brentq(excess, lowest, highest)), slope)


def _likeliest(terms: Array, labels: Array, weights: Array, line: Array, precision: float) -> Array:
    """Newton's method. Whole steps can diverge, so each is halved until it lowers the loss."""

    def loss(line: Array) -> float:
        log_odds = terms @ line
        return weights @ (np.logaddexp(0, log_odds) - labels * log_odds) + precision * (line[1] - 1) ** 2 / 2

    current = loss(line)
    for _ in range(MOST_STEPS):
        chances = expit(terms @ line)
        gradient = terms.T @ (weights * (chances - labels)) + [0, precision * (line[1] - 1)]
        curvature = (terms.T * (weights * chances * (1 - chances))) @ terms + np.diag([1e-9, precision])
        step = np.linalg.solve(curvature, gradient)
        if gradient @ step < 1e-10:
            break
        while (lower := loss(line - step)) > current:
            step = step / 2
        line, current = line - step, lower
    return line


def best_expected_f1(probabilities: Array, weights: Array | None = None) -> float:
    """The highest F1 that calibrated `probabilities`, of shape (rows,), expect of any cut."""
    weights = np.ones(len(probabilities)) if weights is None else weights
    order = np.argsort(-probabilities, kind="stable")
    hits, flagged = np.cumsum((weights * probabilities)[order]), np.cumsum(weights[order])
    return float(np.max(2 * hits / np.maximum(flagged + hits[-1], 1e-300)))


def f1_cut(probabilities: Array, weights: Array | None = None) -> float:
    """The probability from which flagging a row raises the expected F1: half of the best F1 that is expected.

    Lipton, Elkan and Narayanaswamy (2014), "Optimal thresholding of classifiers to maximize F1 measure".
    """
    return best_expected_f1(probabilities, weights) / 2
