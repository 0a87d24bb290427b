"""A file's cells as numbers or dates, each column parsed once."""

from functools import cache

from foldwise.read.cells import Cells
from foldwise.read.dates import Dates, parse_dates
from foldwise.read.numbers import Numbers, parse_numbers
from foldwise.table import as_text


class Parsed:
    """`likely_numbers(name)` and `likely_dates(name)` give None for a column that plainly holds something else."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.likely_numbers = cache(lambda name: parse_numbers(cells.frame[name]))
        self.likely_dates = cache(lambda name: parse_dates(name, as_text(cells.frame[name])))

    def numbers(self, name: str) -> Numbers:
        """The column as numbers, however few of its cells are."""
        numbers = self.likely_numbers(name) or parse_numbers(self.cells.frame[name], forced=True)
        assert numbers is not None
        return numbers

    def dates(self, name: str) -> Dates:
        """The column as dates, however few of its cells are."""
        dates = self.likely_dates(name) or parse_dates(name, as_text(self.cells.frame[name]), forced=True)
        assert dates is not None
        return dates
