"""Stage 1 as a whole: give each column of a file's cells its type and its values."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.columns.registry import IN_FILES
from foldwise.messages import Note, Problem, find_column, listing, study_line, warning
from foldwise.read.cells import Cells, read_cells
from foldwise.read.fetch import fetch_file
from foldwise.read.kinds import infer_kind
from foldwise.read.names import name_says_id
from foldwise.read.parsed import Parsed
from foldwise.study.table_keys import Data, Spelling
from foldwise.table import ID, LINE, Journal, Table, as_text
from foldwise.table_facts import FileFormat, TableFacts, TypeOrLabel

UNKNOWN_FORMAT = FileFormat()


def read_table(path: Path, data: Data, mirror: str | None = None) -> Table[TableFacts]:
    """The study's table, typed and with an id for each row. If absent, it is downloaded or taken from `mirror`."""
    if data.download:
        fetch_file(path, data.download, mirror)
    cells = read_cells(path, data, [data.label], id_column=data.id or "id")
    label = _find(cells, data.label, "data.label")
    stated: dict[str, TypeOrLabel] = {_find(cells, name, "data.types"): kind for name, kind in data.types.items()}
    stated[label] = "label"
    id_column = _find(cells, data.id, "data.id") if data.id else None
    if id_column == label:
        raise Problem(f"{cells.source}: '{label}' cannot be both `data.id` and `data.label`. Change one.")
    if id_column:
        stated[id_column] = "id"
    table = typed_table(cells, stated, data)
    table = with_ids(table.with_facts(table.facts.model_copy(update={"label": label})), id_column or _infer_id(table))
    for line, row in cells.skipped:
        table.record("drop row", "a title, note or repeated header", line=line, old=" ".join(filter(None, row)))
    report_unread_cells(table, cells)
    if data.sort_by_id:
        return replace(table, frame=table.frame.sort_values(ID, kind="stable", ignore_index=True))
    return table


def typed_table(
    cells: Cells, stated: dict[str, TypeOrLabel], spelling: Spelling, usual: FileFormat = UNKNOWN_FORMAT
) -> Table[TableFacts]:
    """Columns whose type is not `stated` have it inferred. For new rows, `usual` is the training file's format."""
    types: dict[str, TypeOrLabel] = {}
    parsed, left_out, notes = Parsed(cells), {}, list(cells.notes)
    for name in cells.frame:
        types[name], why = (stated[name], "the study says so") if name in stated else _infer_type(parsed, name)
        if types[name] in ("id", "text"):
            left_out[name] = why
        if name not in stated and types[name] not in ("number", "date"):
            notes += _mostly_numbers(parsed, name, types[name], left_out.get(name))

    values: dict[str, pd.Series | Array] = {}
    for type_name, kind in IN_FILES.items():
        typed = kind.read(parsed, [name for name in types if types[name] == type_name], spelling, usual)
        values |= typed.values
        notes += typed.notes
        cells.file_format = typed.file_format
    columns = {name: values[name] if name in values else as_text(cells.frame[name]) for name in types}
    facts = TableFacts(source=cells.source, file_format=cells.file_format, types=types, left_out=left_out)
    return Table(pd.DataFrame(columns | {LINE: cells.lines}), facts, Journal(notes))


def with_ids(table: Table[TableFacts], id_column: str | None) -> Table[TableFacts]:
    """The table with its ID column. Without an `id_column`, rows are numbered from 1."""
    if id_column:
        ids = table.frame[id_column].fillna("line " + table.frame[LINE].astype("str"))
    else:
        ids = pd.Series(np.arange(1, len(table.frame) + 1)).astype("str")
    return replace(table, frame=table.frame.assign(**{ID: ids}), facts=table.facts.model_copy(update={"id": id_column}))


def report_unread_cells(table: Table[TableFacts], cells: Cells) -> None:
    """Log, and warn of, the cells that hold something and yet became gaps."""
    for name in table.of_type("number", "date"):
        rows = np.flatnonzero(cells.frame[name].notna() & table.frame[name].isna())
        if len(rows):
            kind = table.types[name]
            table.record("change cell", f"not a {kind}", rows, column=name, old=cells.frame[name].iloc[rows].tolist())
            table.warn(
                "words_in_numbers",
                f"'{name}' holds {kind}s, but for {_places(cells, name, rows)}. These count as missing. "
                "If they have values, correct the file or use `clean.corrections`.",
                [name],
            )


def _find(cells: Cells, name: str, key: str) -> str:
    if name.isdigit() and f"column_{name}" in cells.frame:
        name = f"column_{name}"
    try:
        return find_column(name, cells.frame, key=key, source=cells.source)
    except Problem as problem:
        if cells.file_format.header is not False:
            raise
        raise Problem(
            f"{problem} No header was found, so the columns are named by position, up to "
            f"{cells.frame.columns[-1]}. If there is one, give its line: {study_line('data.header', 1)}."
        ) from None


def _infer_type(parsed: Parsed, name: str) -> tuple[TypeOrLabel, str]:
    """The type, and why the column is not a feature if it is not."""
    declared = parsed.cells.declared.get(name)
    if declared and declared.kind == "category":
        return "category", ""
    if declared and declared.kind == "row names":
        return "id", "it holds the row names"
    numbers = parsed.likely_numbers(name)
    if numbers is None and parsed.likely_dates(name):
        return "date", ""
    return infer_kind(name, parsed.cells.frame[name], numbers)


def _mostly_numbers(parsed: Parsed, name: str, kind: TypeOrLabel, why_left_out: str | None) -> list[Note]:
    """A warning, if a column that was not taken for numbers holds mostly numbers."""
    cells, numbers = parsed.cells, parsed.likely_numbers(name)
    if numbers is None:
        return []
    column = cells.frame[name]
    words = np.flatnonzero(column.notna() & np.isnan(numbers.by_mark["."]))
    names_rows = kind == "id" and column.is_unique and len(words) <= 3
    if names_rows or not 0 < len(words) <= column.count() / 2:
        return []
    fate = f"is left out, since {why_left_out}" if why_left_out else "is used as a category"
    fix = f"To use its numbers, add {study_line('data.types', {name: 'number'})}."
    message = f"'{name}' holds numbers, but for {_places(cells, name, words)}. It {fate}. {fix}"
    return [warning("words_in_numbers", message, [name])]


def _places(cells: Cells, name: str, rows: Array) -> str:
    words = zip(cells.frame[name].iloc[rows], cells.lines[rows])
    return listing((f"'{word}' on line {line}" for word, line in words), 5)


def _infer_id(table: Table[TableFacts]) -> str | None:
    """A column that names every row; failing that, a first column whose name says that it should."""
    ids = sorted(table.of_type("id"), key=lambda name: not name_says_id(name))
    shares = {name: table.frame[name].nunique() / len(table.frame) for name in ids}
    for name in ids:
        if shares[name] >= 0.9 and (name_says_id(name) or table.frame[name].dropna().is_unique):
            return name
    first = next(iter(table.types))
    return next((name for name in ids if name == first or (name_says_id(name) and shares[name] >= 0.2)), None)
