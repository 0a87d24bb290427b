"""What a classifier is fitted to, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from foldwise.arrays import Array


@dataclass(frozen=True)
class Training:
    """Training rows after encoding, selection, scaling and sampling."""

    matrix: Array  # Of shape (rows, features).
    labels: Array
    shared: dict[object, Any] = field(default_factory=dict)  # Work that the candidates of a grid have in common.


class Outcome(NamedTuple):
    """For each row, whether it is flagged and its score; and whether the fit behind them converged."""

    prediction: Array
    score: Array
    converged: bool = True


Predict = Callable[[Array], Outcome]
