"""From any classifier's scores to probabilities."""

from typing import Self

import numpy as np
from scipy.special import expit, logit

from foldwise.arrays import Array
from foldwise.calibration import LEAST_SLOPE, calibrate, with_share
from foldwise.records import Record

LEAST_FLOOR = 1e-15  # About the least that a float can lie below 1.
LARGEST = 1e100  # Stands for an infinite decision value.
# The first is the usual one. Another must make the held-out labels this much likelier, as a logarithm.
WIDTHS, EVIDENCE_FOR_ANOTHER_WIDTH = (2.0, 0.3, 30.0), 2.0
SLOPE_SPREAD = 0.5  # Of the prior that one standard deviation of the scores is worth 1 in log-odds.


class Calibrator(Record):
    """A rising curve from scores to log-odds. As it stands, it takes the scores for probabilities.

    Scores between 0 and 1 first become log-odds, held `floor` away from either end. Those further than `width` from
    the `centre` are then drawn in, as by a logarithm, since a classifier's extremes are seldom borne out.
    """

    floor: float | None = LEAST_FLOOR  # None for decision values.
    centre: float = 0.0
    width: float | None = None
    intercept: float = 0.0
    slope: float = 1.0

    def log_odds(self, scores: Array) -> Array:
        """The calibrated log-odds of each score."""
        raw = scores if self.floor is None else logit(np.clip(scores, self.floor, 1 - self.floor))
        if self.width is not None:
            raw = np.arcsinh((np.clip(raw, -LARGEST, LARGEST) - self.centre) / self.width)
        return self.intercept + self.slope * raw

    def probabilities(self, scores: Array) -> Array:
        """The chance that a row with each score is positive."""
        return expit(self.log_odds(scores))

    def then(self, intercept: float, slope: float = 1.0) -> Self:
        """The curve whose log-odds are `intercept + slope * these`."""
        line = {"intercept": float(intercept + slope * self.intercept), "slope": float(slope * self.slope)}
        return self.model_copy(update=line)


def scores_or_flags(scores: Array, flags: Array) -> Array:
    """What is calibrated: a classifier without scores still has its 0s and 1s."""
    return np.where(np.isnan(scores), flags, scores)


def fit_calibrator(scores: Array, labels: Array, weights: Array, *, real_signal: float = 1.0) -> Calibrator:
    """The curve under which held-out `scores` make their `labels` likeliest. All are of shape (predictions,).

    `real_signal` is the share of the scores' lead over chance that is not luck. It flattens the curve.
    """
    unbent, unit = _unbent(scores)
    curves = [_standardised(unbent.model_copy(update={"width": width * unit}), scores, weights) for width in WIDTHS]
    fits = []
    for curve in curves:
        raw = curve.log_odds(scores)
        line = calibrate(raw, labels, weights, slope_spread=SLOPE_SPREAD)
        log_odds = line.log_odds(raw)
        loss = weights @ (np.logaddexp(0, log_odds) - labels * log_odds)
        fits.append((loss + (0 if curve is curves[0] else EVIDENCE_FOR_ANOTHER_WIDTH), curve, line))
    _, curve, line = min(fits, key=lambda fit: fit[0])
    if real_signal < 1:
        raw = curve.log_odds(scores)
        share = np.average(line.probabilities(raw), weights=weights)
        line = with_share(raw, share, weights, slope=max(line.slope * real_signal, LEAST_SLOPE))
    return curve.then(line.intercept, line.slope)


def _unbent(scores: Array) -> tuple[Calibrator, float]:
    """How to read the scores as log-odds, and the size of a usual step among those."""
    if scores.min() >= 0 and scores.max() <= 1:
        # An exact 0 or 1 says little more than the nearest score that is neither.
        from_an_end = np.minimum(scores, 1 - scores)
        nearest = from_an_end.min(initial=0.2, where=from_an_end > 0)
        return Calibrator(floor=max(nearest / 2, LEAST_FLOOR)), 1.0
    finite = scores[np.isfinite(scores)]
    centre = np.median(finite) if len(finite) else 0.0
    distances = np.abs(finite - centre)
    return Calibrator(floor=None, centre=centre), np.median(distances[distances > 0]) if distances.any() else 1.0


def _standardised(curve: Calibrator, scores: Array, weights: Array) -> Calibrator:
    raw = curve.log_odds(scores)
    mean = np.average(raw, weights=weights)
    spread = np.sqrt(np.average((raw - mean) ** 2, weights=weights)) if np.ptp(raw) else 1.0
    return curve.then(-mean / spread, 1 / spread)
