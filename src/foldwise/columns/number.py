"""Amounts, counts and measurements."""

from typing import ClassVar, Literal, Self

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.clean.gaps import is_flag
from foldwise.columns.base import Fill, Plotted, Quantity, Typed
from foldwise.columns.units import other_size, other_unit
from foldwise.read.conventions import decimal_marks
from foldwise.read.number_column import read_new_numbers, read_numbers
from foldwise.read.parsed import Parsed


class Number(Quantity):
    kind: Literal["number"] = "number"
    blank_means: float | None = None  # In a flag, which holds one value or a blank.
    heading: ClassVar[str] = "Numbers"

    @classmethod
    def read(cls, parsed: Parsed, names: list[str]) -> Typed:
        stated, numbers = parsed.stated, {name: parsed.numbers(name) for name in names}
        usual = {name: known.written.decimal for name, known in parsed.known.items()}
        marks, of_file = decimal_marks(parsed.cells, numbers, stated.spelling.decimal, usual)
        typed = Typed({}, {}, parsed.cells.file_format.model_copy(update={"decimal": of_file}))
        for name in names:
            column = parsed.columns[name]
            if parsed.known:
                typed.values[name] = read_new_numbers(column, numbers[name], marks[name], parsed.known[name])
            else:
                typed.values[name], typed.written[name] = read_numbers(
                    column,
                    numbers[name],
                    marks[name],
                    is_stated=name in stated.types,
                    seek_codes=name not in stated.no_other_codes,
                )
        return typed

    @classmethod
    def change(cls, parsed: Parsed, name: str, values: pd.Series) -> str:
        known, numbers = parsed.known[name], values.to_numpy()
        return other_unit(parsed.numbers(name).unit_by_row, numbers, known) or other_size(numbers, known)

    @classmethod
    def describe(cls, name: str, values: pd.Series, fill: Fill) -> Self:
        if is_flag(values):
            return cls(name=name, fill=fill, blank_means=0 if values.max() else 1)
        return cls(name=name, fill=fill)

    @classmethod
    def plotted(cls, values: pd.Series) -> Plotted:
        return Plotted(values)

    def numbers(self, frame: pd.DataFrame) -> Array:
        numbers = frame[self.name].to_numpy(float)
        return numbers if self.blank_means is None else np.where(np.isnan(numbers), self.blank_means, numbers)
