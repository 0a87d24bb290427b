"""Score rows that each have one value replaced."""

from dataclasses import dataclass

import numpy as np

from foldwise.arrays import Array
from foldwise.decide.calibrator import Calibrator, scores_or_flags
from foldwise.evaluate.fitted import Fitted

CELLS_PER_BLOCK = 1_000_000


@dataclass(frozen=True)
class Variants:
    """Its methods take `values` of shape (rows, columns), and three arrays with an entry for each variant: the row
    that it is a copy of, the column that differs, and that column's replacement.
    """

    fitted: Fitted
    calibration: Calibrator

    def scores(self, values: Array, rows: Array, columns: Array, replacements: Array) -> Array:
        """Each variant's score, or its flag where the classifier has no scores."""
        width = max(values.shape[1], len(self.fitted.preparation.encoding.sources))
        size, scores = max(1000, CELLS_PER_BLOCK // width), np.empty(len(rows))
        for start in range(0, len(rows), size):
            block = slice(start, start + size)
            variants = values[rows[block]]
            variants[np.arange(len(variants)), columns[block]] = replacements[block]
            scores[block] = self.fitted.scores(variants)
            if np.isnan(scores[block]).any():
                scores[block] = scores_or_flags(scores[block], self.fitted.predict(variants).prediction)
        return scores

    def log_odds(self, values: Array, rows: Array, columns: Array, replacements: Array) -> Array:
        """Each variant's calibrated log-odds."""
        return self.calibration.log_odds(self.scores(values, rows, columns, replacements))
