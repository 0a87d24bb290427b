"""The probability from which the shipped model flags a row."""

import numpy as np

from foldwise.arrays import Array
from foldwise.calibration import f1_cut
from foldwise.records import Record
from foldwise.study.search_keys import CutRule, LeastPrecision, LeastRecall

# With this many positives, counting them is as sure a guide as what their probabilities expect.
POSITIVES_WORTH_THE_CURVE = 40
LEAST_FLAGGED = 3  # Fewer rows say nothing of a precision.


class Cut(Record):
    asked: CutRule | None  # None asks for the best F1.
    probability: float
    within_reach: bool = True  # Whether held-out rows gave what was asked.


def expected_labels(probabilities: Array, labels: Array, positives: float) -> Array:
    """Each held-out label, drawn towards its probability: the further, the fewer independent `positives` there are.

    Sums of these vary less than counts do, and tend to the counts, which no fault of the curve can bias.
    """
    trust = positives / (positives + POSITIVES_WORTH_THE_CURVE)
    return trust * labels + (1 - trust) * probabilities


def find_cut(asked: CutRule | None, probabilities: Array, expected: Array, weights: Array) -> Cut:
    """The cut that gives what was `asked`, or else the one that comes nearest.

    The arrays have an entry for each held-out prediction. `expected` is from `expected_labels`, and `weights` add
    up to the number of rows.
    """
    if asked is None:
        return Cut(asked=None, probability=f1_cut(probabilities, weights))
    if not isinstance(asked, LeastPrecision | LeastRecall):
        return Cut(asked=asked, probability=asked, within_reach=bool(probabilities.max() >= asked))
    negated, level = np.unique(-probabilities, return_inverse=True)
    hits, flagged = np.bincount(level, weights * expected).cumsum(), np.bincount(level, weights).cumsum()
    # Halfway between two probabilities, so that rounding cannot move a tie across.
    cuts = np.append(-(negated[:-1] + negated[1:]) / 2, 0.0)
    if isinstance(asked, LeastRecall):
        return Cut(asked=asked, probability=cuts[np.argmax(hits >= asked.recall * hits[-1])])
    precision = np.where(flagged >= min(LEAST_FLAGGED, flagged[-1]), hits / flagged, 0)
    enough = np.flatnonzero(precision >= asked.precision)
    if len(enough):
        return Cut(asked=asked, probability=cuts[enough[-1]])
    return Cut(asked=asked, probability=cuts[precision.argmax()], within_reach=False)
