"""Amounts, counts and measurements."""

from typing import ClassVar, Literal, Self

import pandas as pd

from foldwise.arrays import Array
from foldwise.columns.base import Fill, Plotted, Quantity, Typed
from foldwise.messages import Note, Problem, listing, study_line, warning
from foldwise.read.cells import Cells
from foldwise.read.numbers import Numbers
from foldwise.read.parsed import Parsed
from foldwise.study.table_keys import Spelling
from foldwise.study.values import DecimalMark
from foldwise.table_facts import FileFormat


class Number(Quantity):
    kind: Literal["number"] = "number"
    heading: ClassVar[str] = "Numbers"

    @classmethod
    def read(cls, parsed: Parsed, names: list[str], stated: Spelling, usual: FileFormat) -> Typed:
        """Each column's decimal mark is the stated one, else what its cells show, else what the file's show."""
        cells, columns = parsed.cells, {name: parsed.numbers(name) for name in names}
        shown = set().union(*(numbers.evidence for numbers in columns.values()))
        if cells.has_points:
            shown.add(".")
        of_file = stated.decimal or _only_mark(shown) or usual.decimal
        values: dict[str, pd.Series | Array] = {}
        for name, numbers in columns.items():
            mark = stated.decimal or _only_mark(numbers.evidence) or of_file
            if mark is None:
                _ask_if_ambiguous(cells, name, numbers, marks_conflict=bool(shown))
            values[name] = numbers.by_mark[mark or "."]
        notes = [_mixed_currencies(name, numbers) for name, numbers in columns.items() if len(numbers.units) > 1]
        return Typed(values, cells.file_format.model_copy(update={"decimal": of_file}), tuple(notes))

    @classmethod
    def describe(cls, name: str, values: pd.Series, fill: Fill) -> Self:
        return cls(name=name, fill=fill)

    @classmethod
    def plotted(cls, values: pd.Series) -> Plotted:
        return Plotted(values)

    def numbers(self, frame: pd.DataFrame) -> Array:
        return frame[self.name].to_numpy(float)


def _only_mark(marks: set[str]) -> DecimalMark | None:
    if len(marks) != 1:
        return None
    return "." if "." in marks else ","


def _ask_if_ambiguous(cells: Cells, name: str, numbers: Numbers, *, marks_conflict: bool) -> None:
    if not len(numbers.ambiguous):
        return
    row = numbers.ambiguous[0]
    cell, separator = cells.frame[name].iloc[row], cells.file_format.separator
    # Where commas separate cells, they are not also decimal marks.
    point_is_plain = separator == "," or (separator != ";" and "." in cell)
    if marks_conflict or not point_is_plain:
        raise Problem(
            f"{cells.source}, line {cells.lines[row]}, column '{name}': {cell} could be "
            f"{numbers.by_mark['.'][row]:g} or {numbers.by_mark[','][row]:g}. State the decimal mark: "
            f'{study_line("data.decimal", ".")}, or ",".'
        )


def _mixed_currencies(name: str, numbers: Numbers) -> Note:
    message = f"'{name}' mixes {listing(numbers.units)}, and is used as it stands. Convert it to one currency."
    return warning("mixed_currencies", message, [name])
