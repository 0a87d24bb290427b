"""A file's columns while they are read: what is stated or known of each, and each parsed once."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from foldwise.read.cells import Cells
from foldwise.read.column_cells import ColumnCells
from foldwise.read.dates import Dates, parse_dates
from foldwise.read.numbers import Numbers, parse_numbers
from foldwise.study.table_keys import Spelling
from foldwise.table import as_text
from foldwise.table_facts import TypeOrLabel, Written


@dataclass(frozen=True)
class Stated:
    """What the study or the options say, with columns in the table's own spelling."""

    spelling: Spelling
    types: Mapping[str, TypeOrLabel] = field(default_factory=dict)
    no_other_codes: Collection[str] = ()  # The columns whose codes for missing are all stated.
    classes: Sequence[Collection[str]] = ()  # The label's positive and unreviewed values.


@dataclass(frozen=True)
class Known:
    """One column as a model knows it."""

    written: Written
    levels: Sequence[str] = ()
    extent: tuple[float, float] | None = None  # The least and the greatest number in training.


class Parsed:
    """For a file to be scored, `known` has each of its columns. For a training table it is empty."""

    def __init__(self, cells: Cells, stated: Stated, known: Mapping[str, Known] | None = None) -> None:
        self.cells, self.stated, self.known = cells, stated, known or {}
        self.columns = {name: ColumnCells(cells, name, values) for name, values in cells.frame.items()}
        self.found_numbers: dict[str, Numbers] = {}
        self.found_dates: dict[str, Dates] = {}

    def numbers(self, name: str) -> Numbers:
        """The column as numbers, however few of its cells are."""
        if name not in self.found_numbers:
            self.columns[name].restore_codes()
            unit = self.known[name].written.unit if self.known else None
            numbers = parse_numbers(self.columns[name].cells, forced=True, unit=unit or "")
            assert numbers is not None
            self.found_numbers[name] = numbers
        return self.found_numbers[name]

    def dates(self, name: str) -> Dates:
        """The column as dates, however few of its cells are."""
        dates = self.found_dates.get(name) or parse_dates(name, as_text(self.columns[name].cells), forced=True)
        assert dates is not None
        return dates
