"""Dates, with or without a time of day."""

from typing import ClassVar, Literal, Self

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.columns.base import Fill, Plotted, Quantity, Typed
from foldwise.messages import Problem, study_line
from foldwise.read.parsed import Parsed
from foldwise.study.table_keys import Spelling
from foldwise.table_facts import FileFormat


class Date(Quantity):
    """Its numbers are days since 1970."""

    kind: Literal["date"] = "date"
    heading: ClassVar[str] = "Dates, used as days since 1970"

    @classmethod
    def read(cls, parsed: Parsed, names: list[str], stated: Spelling, usual: FileFormat) -> Typed:
        """Whether the day comes first is what a column's cells show, else what is stated or the file's show."""
        cells, columns = parsed.cells, {name: parsed.dates(name) for name in names}
        shown = {dates.day_first for dates in columns.values()} - {None}
        of_file = stated.day_first
        if of_file is None:
            of_file = shown.pop() if len(shown) == 1 else usual.day_first
        values: dict[str, pd.Series | Array] = {}
        for name, dates in columns.items():
            day_first = of_file if dates.day_first is None else dates.day_first
            if day_first is None and dates.is_dotted:
                day_first = True
            if day_first is None and dates.ambiguous:
                line = cells.lines[np.argmax(dates.cells == dates.ambiguous)]
                raise Problem(
                    f"{cells.source}, line {line}, column '{name}': in {dates.ambiguous} the day could come first "
                    f"or second. Add {study_line('data.day_first', True)}, or false."
                )
            values[name] = dates.values(day_first)[0]
        return Typed(values, cells.file_format.model_copy(update={"day_first": of_file}))

    @classmethod
    def describe(cls, name: str, values: pd.Series, fill: Fill) -> Self:
        return cls(name=name, fill=fill)

    @classmethod
    def plotted(cls, values: pd.Series) -> Plotted:
        """In milliseconds since 1970, as JavaScript counts."""
        return Plotted((values - pd.Timestamp(0)) / pd.Timedelta(milliseconds=1))

    def numbers(self, frame: pd.DataFrame) -> Array:
        return ((frame[self.name] - pd.Timestamp(0)) / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)
