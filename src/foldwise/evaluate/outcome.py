"""What a classifier is given for one split, and what it gives back."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from foldwise.arrays import Array


@dataclass
class Prepared:
    """A split after encoding, selection, scaling and sampling."""

    x_train: Array
    y_train: Array
    x_held_out: Array
    shared: dict[Any, Any] = field(default_factory=dict)  # Work that the candidates of a grid have in common.


class Outcome(NamedTuple):
    prediction: Array
    score: Array
    converged: bool = True
