"""Stop where the table was oversampled before it was handed in."""

import numpy as np

from foldwise.arrays import Array
from foldwise.checks.copies import exact_copies, joined, near_copies
from foldwise.checks.oversampling import RIVALS, find_interpolation, find_redrawing
from foldwise.checks.variables import Variable
from foldwise.messages import Problem, study_line


def ask_if_oversampled(source: str, variables: list[Variable], labels: Array) -> None:
    """Raises a Problem, naming the file `source`, if many rows of one class are made up. `labels` are 0 or 1."""
    found, sign = find_interpolation(variables, labels), "lie on a line between two others, as rows made by SMOTE do"
    counts = np.bincount(labels, minlength=2)
    if not found and counts.min() >= RIVALS * counts.max():
        copies = exact_copies(variables, labels)
        # Near-copies count only if the classes came out equal: that is what SMOTE leaves when rounded coarsely.
        if counts.min() >= 0.95 * counts.max():
            copies = joined(copies, near_copies(variables, labels))
        found = find_redrawing(copies, labels)
        sign = "repeat others, as if drawn again to balance the classes"
    if found:
        raise Problem(
            f"{source}: about {found.share:.0%} of the {'positives' if found.label else 'negatives'} {sign}. "
            "Was the table oversampled? If so, no score on it can hold: put the table as it was before in "
            "`data.path`, and give a classifier a `sampler`, which works on training rows alone. If every row is "
            f"a real record, add {study_line('data.oversampled', False)}."
        )
