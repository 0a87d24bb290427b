"""What a calibrated classifier's probabilities expect of new rows: a steadier guide than counting a few positives."""

from dataclasses import dataclass

import numpy as np

from foldwise.arrays import Array
from foldwise.compare.intervals import Z
from foldwise.evaluate.evaluation import Predictions
from foldwise.evaluate.metrics import count_metrics


@dataclass(frozen=True)
class Expected:
    """By metric, for those that follow from counts."""

    scores: dict[str, Array]
    # The final model may flag more rows than the splits' models did, or fewer: what that adds, and where it can end.
    variances: dict[str, Array]
    at_fewest: dict[str, Array]


def expected_scores(predictions: Predictions, expected: Array) -> Expected:
    """From held-out `predictions`, and the `expected` label of each."""
    is_flagged = predictions.prediction == 1
    hits = np.append(0, expected[np.argsort(-predictions.score, kind="stable")].cumsum())

    def scores(flagged: int, tp: float) -> dict[str, Array]:
        fn = hits[-1] - tp
        return count_metrics(*np.array([tp, flagged - tp, fn, len(expected) - flagged - fn]).clip(0))

    def with_more(share: float) -> dict[str, Array]:
        flagged = int(np.clip(is_flagged.sum() + share * len(expected), 0, len(expected)))
        return scores(flagged, hits[flagged])

    spread, one_row = _spread_of_flags(predictions), 1 / len(np.unique(predictions.row))
    fewer, more = with_more(-spread), with_more(spread)
    return Expected(
        scores=scores(is_flagged.sum(), expected[is_flagged].sum()),
        variances={name: np.nan_to_num((more[name] - fewer[name]) / 2) ** 2 for name in more},
        at_fewest=with_more(-Z * spread - one_row),
    )


def _spread_of_flags(predictions: Predictions) -> float:
    """The standard deviation, between the splits' models, of the share of rows that they flag."""
    flags, split, row = predictions.prediction.astype(float), predictions.split, predictions.row
    # Where rows are held out again, a row's own mean takes out which rows a split happened to get.
    kinds = row if np.bincount(row).max() > 1 else predictions.label.astype(int)
    sizes = np.bincount(kinds)[kinds]
    residuals = (flags - np.bincount(kinds, flags)[kinds] / sizes) * np.sqrt(sizes / np.maximum(sizes - 1, 1))
    # Two rows of one split have in common only their model.
    shared = np.bincount(split, residuals) ** 2 - np.bincount(split, residuals**2)
    pairs = np.bincount(split) @ (np.bincount(split) - 1)
    return float(np.sqrt(max(shared.sum(), 0) / max(int(pairs), 1)))
