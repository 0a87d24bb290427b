"""Dates, with or without a time of day."""

from typing import ClassVar, Literal, Self

import pandas as pd

from foldwise.arrays import Array
from foldwise.columns.base import Fill, Plotted, Quantity, Typed
from foldwise.columns.calendar import days_of
from foldwise.read.conventions import day_orders
from foldwise.read.date_column import read_dates
from foldwise.read.parsed import Parsed
from foldwise.table_facts import Written


class Date(Quantity):
    """New models use what `calendar.py` works out from dates. Those saved in format 1 use days since 1970."""

    kind: Literal["date"] = "date"
    heading: ClassVar[str] = "Dates, used as month, weekday and the gaps between them"

    @classmethod
    def read(cls, parsed: Parsed, names: list[str]) -> Typed:
        dates = {name: parsed.dates(name) for name in names}
        usual = {name: known.written.day_first for name, known in parsed.known.items()}
        orders, of_file = day_orders(parsed.cells, dates, parsed.stated.spelling.day_first, usual)
        typed = Typed({}, {}, parsed.cells.file_format.model_copy(update={"day_first": of_file}))
        for name in names:
            trained = parsed.known[name].written if parsed.known else Written()
            found = dates[name] if trained.had_utc_times else dates[name].in_local_time()
            typed.values[name], typed.written[name] = read_dates(
                parsed.columns[name], found, orders[name], trained.last_year
            )
        return typed

    @classmethod
    def change(cls, parsed: Parsed, name: str, values: pd.Series) -> str:
        """A date that can be read means what it did."""
        return ""

    @classmethod
    def describe(cls, name: str, values: pd.Series, fill: Fill) -> Self:
        return cls(name=name, fill=fill)

    @classmethod
    def plotted(cls, values: pd.Series) -> Plotted:
        """In milliseconds since 1970, as JavaScript counts."""
        return Plotted((values - pd.Timestamp(0)) / pd.Timedelta(milliseconds=1))

    def numbers(self, frame: pd.DataFrame) -> Array:
        return days_of(frame[self.name])
