"""What every kind of column can do."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal, Protocol

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.read.parsed import Parsed
from foldwise.records import Record
from foldwise.table_facts import FileFormat, Written

Fill = Literal["median", "zero"]
BLANK = "blank"


class Column(Record):
    """A feature column: one number a row, however it was written. Saved models hold these records."""

    name: str
    kind: str

    # Whether its numbers are positions among its `levels`, each of which becomes a 0/1 feature.
    has_levels: ClassVar[bool] = False
    # Whether its numbers come from the graph, and are counted anew in each split.
    from_graph: ClassVar[bool] = False

    @abstractmethod
    def numbers(self, frame: pd.DataFrame) -> Array:
        """A float for each row of a typed table; NaN for a gap."""

    @abstractmethod
    def typical(self, numbers: Array) -> float:
        """The value that stands in where a new file lacks the column, since the model does not use it."""

    @abstractmethod
    def oddities(self, numbers: Array, seen: tuple[float, float] | None) -> dict[str, Array]:
        """For each note that a new row can get, which rows get it. `seen` is the range in training."""

    @property
    def sources(self) -> list[str]:
        """The table's columns that `numbers` reads."""
        return [self.name]

    @property
    def level_names(self) -> tuple[str, ...]:
        return ()

    @property
    def gap_fill(self) -> Fill | None:
        return None

    def in_words(self, number: float) -> str:
        """One of its `numbers`, as a person would read it."""
        if math.isnan(number):
            return BLANK
        return f"{number:,.7g}" if abs(number) < 1e6 or abs(number) > 1e15 else f"{number:,.0f}"

    def gaps(self, numbers: Array) -> Array:
        """Which rows have no value."""
        return np.isnan(numbers)


class Quantity(Column):
    """A column whose numbers are used as they are."""

    fill: Fill = "median"

    @property
    def gap_fill(self) -> Fill:
        return self.fill

    def typical(self, numbers: Array) -> float:
        present = np.nan_to_num(numbers) if self.fill == "zero" else numbers[~np.isnan(numbers)]
        return float(np.median(present)) if len(present) else 0.0

    def oddities(self, numbers: Array, seen: tuple[float, float] | None) -> dict[str, Array]:
        if seen is None:
            return {}
        low, high = seen
        span = high - low
        return {"far outside the training range": (numbers < low - span) | (numbers > high + span)}


@dataclass(frozen=True)
class Typed:
    """The values of all of a file's columns of one kind."""

    values: dict[str, pd.Series | Array]
    written: dict[str, Written]
    file_format: FileFormat  # With what these columns showed of it.


@dataclass(frozen=True)
class Plotted:
    """A column as the report plots it: numbers, or positions among `levels`."""

    values: pd.Series
    levels: tuple[str, ...] | None = None


class InFiles(Protocol):
    """The class of a kind that a file's column can have, as opposed to one that is derived."""

    @property
    def heading(self) -> str:
        """What `foldwise init` calls such columns."""

    def read(self, parsed: Parsed, names: list[str]) -> Typed:
        """The named columns' values, all at once, since one can show how another is spelt.

        What is stated comes first, then what the cells show, and last what is known from training.
        """

    def change(self, parsed: Parsed, name: str, values: pd.Series) -> str:
        """How a column to be scored means something else than in training, as a phrase to follow its name; or ""."""

    def describe(self, name: str, values: pd.Series, fill: Fill) -> Column:
        """The feature column for these values of a typed table."""

    def plotted(self, values: pd.Series) -> Plotted:
        """These values for the report's data explorer."""
