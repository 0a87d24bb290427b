"""Made-up rows and their scores, by which a saved model shows that it still works under another scikit-learn."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate.fitted import Fitted
from foldwise.model.background import Background

ROWS = 64
FEW_VALUES = 5  # So few numbers may be codes, with nothing in between.
ROUNDING = 1e-7


@dataclass(frozen=True)
class Probe:
    values: Array  # Of shape (ROWS, columns).
    scores: Array
    flags: Array

    @classmethod
    def made_up(cls, fitted: Fitted, background: Background, typical: Array) -> Self:
        """Each cell is drawn on its own, from its column's range or levels, so no row is anyone's."""
        random, values = np.random.default_rng(0), np.tile(typical, (ROWS, 1))
        for curve in background.curves:
            known = np.array(curve.values[:-1])
            if curve.has_levels or len(known) <= FEW_VALUES:
                values[:, curve.column] = random.choice(known, ROWS)
            else:
                between = np.interp(random.random(ROWS), np.linspace(0, 1, len(known)), known)
                values[:, curve.column] = np.where(random.random(ROWS) < 0.05, np.nan, between)
        outcome = fitted.predict(values)
        return cls(values, outcome.score, outcome.prediction)

    def is_reproduced_by(self, fitted: Fitted) -> bool:
        """Whether it gives these rows the scores and the flags that they had."""
        outcome = fitted.predict(self.values)
        scores_agree = np.allclose(outcome.score, self.scores, rtol=ROUNDING, atol=ROUNDING, equal_nan=True)
        return scores_agree and np.array_equal(outcome.prediction, self.flags)
