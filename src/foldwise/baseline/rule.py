"""A rule of one or two conditions, which a person could apply by eye."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from foldwise.arrays import Array
from foldwise.columns.base import Column

Test = Literal["is at least", "is under", "is", "is not"]


@dataclass(frozen=True)
class Condition:
    """A gap is neither at least a number nor under it. To ask for one, `value` is NaN."""

    column: int
    test: Test
    value: float

    def holds(self, numbers: Array) -> Array:
        """For which of its column's `numbers`."""
        if self.test == "is at least":
            return numbers >= self.value
        if self.test == "is under":
            return numbers < self.value
        is_equal = np.isnan(numbers) if np.isnan(self.value) else numbers == self.value
        return is_equal if self.test == "is" else ~is_equal

    def in_words(self, columns: Sequence[Column]) -> str:
        column = columns[self.column]
        return f"{column.name} {self.test} {column.in_words(self.value)}"


@dataclass(frozen=True)
class Rule:
    """Without a condition, it flags every row."""

    conditions: tuple[Condition, ...] = ()
    joined_by: Literal["and", "or"] = "and"

    def flags(self, values: Array, rows: Array) -> Array:
        """Which of these `rows` of `values`, of shape (all rows, columns), it flags."""
        met = np.array([condition.holds(values[rows, condition.column]) for condition in self.conditions], bool)
        met = met.reshape(-1, len(rows))
        return (np.logical_and if self.joined_by == "and" else np.logical_or).reduce(met)

    def in_words(self, columns: Sequence[Column]) -> str:
        """What follows "flag a row"."""
        if not self.conditions:
            return "whatever it holds"
        return "if " + f" {self.joined_by} ".join(condition.in_words(columns) for condition in self.conditions)
