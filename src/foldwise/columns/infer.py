"""Settle the type of each column of a training table."""

import numpy as np

from foldwise.messages import study_line
from foldwise.read.column_cells import ColumnCells
from foldwise.read.conventions import shown_marks
from foldwise.read.dates import numbers_are_dates, parse_dates
from foldwise.read.kinds import infer_kind
from foldwise.read.numbers import Numbers, has_fractions, lists_options, parse_numbers
from foldwise.read.parsed import Parsed
from foldwise.study.values import ColumnType
from foldwise.table import as_text
from foldwise.table_facts import TypeOrLabel


def settle_types(parsed: Parsed) -> tuple[dict[str, TypeOrLabel], dict[str, str]]:
    """Each column's type, stated or inferred, and why each id and text column is no feature."""
    stated, numbers = parsed.stated, parsed.found_numbers
    for name, column in parsed.columns.items():
        is_open = name not in stated.types and not column.is_declared_category
        if is_open and (found := parse_numbers(column.cells)):
            numbers[name] = found
    decimal = stated.spelling.decimal
    has_points = decimal == "." or "." in shown_marks(parsed.cells, numbers)
    types: dict[str, TypeOrLabel] = {}
    left_out = {}
    for name, column in parsed.columns.items():
        if name in numbers and decimal != "," and _lists_options(column, numbers[name], has_points):
            del numbers[name]
        types[name], why = (stated.types[name], "the study says so") if name in stated.types else _infer(parsed, name)
        if types[name] in ("id", "text"):
            left_out[name] = why
        if name in numbers and types[name] not in ("number", "date"):
            _warn_of_lost_numbers(column, numbers.pop(name), types[name], why)
    return types, left_out


def _infer(parsed: Parsed, name: str) -> tuple[ColumnType, str]:
    column, numbers = parsed.columns[name], parsed.found_numbers.get(name)
    if column.is_declared_category and (column.cells.count() <= 5 or not column.cells.dropna().is_unique):
        return "category", ""
    may_be_dates = numbers is None or numbers_are_dates(name, numbers.by_mark["."])
    if may_be_dates and (dates := parse_dates(name, as_text(column.cells), forced=numbers is not None)):
        parsed.found_dates[name] = dates
        if numbers is not None:
            fix = study_line("data.types", {name: "number"})
            message = f"'{name}' holds numbers that stand for dates, to judge by its name. If they do not, add {fix}."
            column.warnings.append(("numbers_as_dates", message))
        return "date", ""
    names_rows = column.declared and column.declared.kind == "row names" and column.cells.is_unique
    if names_rows and (numbers is None or not has_fractions(numbers.by_mark["."])):
        return "id", "it names the rows"
    return infer_kind(name, column.cells, numbers)


def _lists_options(column: ColumnCells, numbers: Numbers, file_has_points: bool) -> bool:
    if column.cells.dtype == np.float64 or "." in numbers.evidence:
        return False
    if not lists_options(column.cells, file_has_points=file_has_points):
        return False
    message = (
        f"'{column.name}' holds lists of options, such as {max(column.cells.dropna().head(1000), key=len)}, and is not "
        f"read as numbers. If those are decimals, add {study_line('data.types', {column.name: 'number'})}."
    )
    column.warnings.append(("lists_of_options", message))
    return True


def _warn_of_lost_numbers(column: ColumnCells, numbers: Numbers, kind: TypeOrLabel, why: str) -> None:
    """Tell of a column that would be numbers but for its words."""
    rows = np.flatnonzero(column.cells.notna() & np.isnan(numbers.by_mark["."]))
    names_rows = kind == "id" and len(rows) <= 3 and column.cells.is_unique
    if 0 < len(rows) <= column.cells.count() / 2 and not names_rows:
        words = column.examples(dict(zip(rows.tolist(), column.texts(rows))))
        fate = "is used as a category" if kind == "category" else f"is left out, since {why}"
        fix = f"To use its numbers, add {study_line('data.types', {column.name: 'number'})}."
        message = f"'{column.name}' holds numbers, but for {words}. It {fate}. {fix}"
        column.warnings.append(("words_in_numbers", message))
