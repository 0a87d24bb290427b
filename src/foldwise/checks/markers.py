"""Find columns that give the label away between them, as the ticked reasons for a refusal do."""

import math

import numpy as np

from foldwise.arrays import Array
from foldwise.checks.leaks import NEARLY, log_chance, matches
from foldwise.checks.variables import Variable, rare_class

LUCKY_MARKER = 0.05  # The chance, over all columns together, that one marks so many rows of the rare class by luck.


def find_markers(variables: list[Variable], labels: Array) -> list[str]:
    """The names of two or more variables that are set only in the rare class, and together in nearly all of it.

    `labels` are 0 or 1, of shape (rows,). A variable is set where it leaves the other class's one value, or gap.
    """
    rare = rare_class(labels)
    markers = {}
    for variable in variables:
        unset = variable.values[rare.argmin()]
        is_set = ~np.isnan(variable.values) if np.isnan(unset) else variable.values != unset
        if not (is_set & ~rare).any() and log_chance(is_set, rare) < math.log(LUCKY_MARKER / len(variables)):
            markers[variable.name] = is_set
    if len(markers) < 2 or not matches(np.any(list(markers.values()), axis=0), rare, len(variables), NEARLY):
        return []
    return list(markers)
