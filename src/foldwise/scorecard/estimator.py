"""`foldwise.Scorecard`."""

from collections.abc import Iterable

import numpy as np

from foldwise.arrays import Array
from foldwise.scorecard.base import CardClassifier, held_out_line
from foldwise.scorecard.card import fit_card
from foldwise.scorecard.sample import Fold, Sample


class Scorecard(CardClassifier):
    """An additive model for few positives: each range or level of each column has points, which add up to log-odds.

    It takes a DataFrame as it is, with gaps, categories and durations (in days). Each column's points are
    shrunk by how little evidence there is for them, and calibrated on held-out rows, so there is nothing to tune.

    `cut` is the probability over which `predict` flags a row, or "f1" for the one that expects the best F1.
    `categorical` names or numbers the columns whose numbers are codes. `random_state` seeds the held-out folds.

    >>> model = Scorecard(cut="f1").fit(claims.drop(columns="fraud"), claims["fraud"])
    >>> model.predict_proba(new_claims)[:, 1]
    >>> print(model.table())
    """

    def _learn(self, sample: Sample, folds: Iterable[Fold]) -> Array:
        log_odds, labels = np.empty(0), np.empty(0)
        for training, held_out in folds:
            log_odds = np.append(log_odds, fit_card(training).log_odds(held_out.values))
            labels = np.append(labels, held_out.labels)
        line = held_out_line(log_odds, labels)
        card = fit_card(sample)
        self.card_ = card.rescaled(line.intercept + line.slope * card.intercept, line.slope)
        return line.log_odds(log_odds)

    def log_odds(self, values: Array) -> Array:
        return self.card_.log_odds(values)
