"""Stage 1 as a whole: give each column of a file's cells its type and its values."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.columns.infer import settle_types
from foldwise.columns.registry import IN_FILES
from foldwise.messages import Problem, find_column, study_line
from foldwise.read.category_column import read_levels
from foldwise.read.cells import Cells, read_cells
from foldwise.read.column_cells import shortened
from foldwise.read.fetch import fetch_file
from foldwise.read.names import name_says_id
from foldwise.read.parsed import Parsed, Stated
from foldwise.read.spellings import whole_ids
from foldwise.study.table_keys import Data
from foldwise.table import ID, LINE, Journal, Table, as_text
from foldwise.table_facts import TableFacts, TypeOrLabel, Written


def read_table(path: Path, data: Data, mirror: str | None = None) -> Table[TableFacts]:
    """The study's table, typed and with an id for each row. If need be it is downloaded, or taken from `mirror`."""
    if data.download:
        fetch_file(path, data.download, mirror)
    cells = read_cells(path, data, [data.label], literals=as_written(data), id_column=data.id or "id")
    label = _find(cells, data.label, "data.label")
    stated: dict[str, TypeOrLabel] = {_find(cells, name, "data.types"): kind for name, kind in data.types.items()}
    stated[label] = "label"
    id_column = _find(cells, data.id, "data.id") if data.id else None
    if id_column == label:
        raise Problem(f"{cells.source}: '{label}' cannot be both `data.id` and `data.label`. Change one.")
    if id_column:
        stated[id_column] = "id"
    codes = _missing_codes(cells, data, stated)
    # A list for the whole table need not be complete for each column. An empty one says that there are no codes.
    no_other_codes = codes if isinstance(data.missing, dict) or data.missing == () else ()
    parsed = Parsed(cells, Stated(data, stated, no_other_codes, [data.positive or (), data.unreviewed]))
    for name, column in parsed.columns.items():
        column.blank_codes(codes.get(name, ()))
        if (
            name == label and "NA" not in as_written(data)[data.label]
        ):  # R's gap, even beside classes such as OK and NO.
            column.cells = column.cells.mask(column.cells == "NA")
        column.report_errors(is_label=name == label)

    table = typed_table(parsed, *settle_types(parsed))
    table = with_ids(table.with_facts(table.facts.model_copy(update={"label": label})), id_column or _infer_id(table))
    for line, row in cells.skipped:
        text = shortened(" ".join(filter(None, row)), 1000)
        table.record("drop row", "a title, note or repeated header", line=line, old=text)
    log_columns(table, parsed)
    if data.sort_by_id:
        return replace(table, frame=table.frame.sort_values(ID, kind="stable", ignore_index=True))
    return table


def as_written(data: Data) -> dict[str, tuple[str, ...]]:
    """The columns that the study wants as text, each with the values that it names, which are never missing."""
    names = [name for name, kind in data.types.items() if kind in ("category", "id", "text")]
    literals: dict[str, tuple[str, ...]] = dict.fromkeys([*names, data.id] if data.id else names, ())
    label = f"column_{data.label}" if data.label.isdigit() else data.label
    return literals | dict.fromkeys([data.label, label], (*(data.positive or ()), *data.unreviewed))


def typed_table(parsed: Parsed, types: dict[str, TypeOrLabel], left_out: dict[str, str]) -> Table[TableFacts]:
    """Each column read as its type. `left_out` says why each id and text column is no feature."""
    cells = parsed.cells
    values: dict[str, pd.Series | Array] = {}
    written: dict[str, Written] = {}
    for type_name, kind in IN_FILES.items():
        typed = kind.read(parsed, [name for name in types if types[name] == type_name])
        values |= typed.values
        written |= typed.written
        cells.file_format = typed.file_format
    for name, column in parsed.columns.items():
        if types[name] == "label":
            values[name], written[name] = read_levels(column, parsed.stated.classes)
        elif types[name] == "id":
            values[name] = whole_ids(as_text(column.cells))
        elif name not in values:
            values[name] = as_text(column.cells)
    frame = pd.DataFrame({name: values[name] for name in types} | {LINE: cells.lines})
    facts = TableFacts(
        source=cells.source, file_format=cells.file_format, types=types, left_out=left_out, written=written
    )
    return Table(frame, facts, Journal(list(cells.notes)))


def with_ids(table: Table[TableFacts], id_column: str | None) -> Table[TableFacts]:
    """The table with its ID column. Without an `id_column`, rows are numbered from 1."""
    if id_column:
        ids = table.frame[id_column].fillna("line " + table.frame[LINE].astype("str"))
    else:
        ids = pd.Series(np.arange(1, len(table.frame) + 1)).astype("str")
    return replace(table, frame=table.frame.assign(**{ID: ids}), facts=table.facts.model_copy(update={"id": id_column}))


def log_columns(table: Table[TableFacts], parsed: Parsed) -> None:
    """Put in the table's journal what reading changed, and its warnings. The table must have its ids."""
    for name, column in parsed.columns.items():
        for change in column.changes:
            table.record("change cell", change.reason, change.rows, column=name, old=change.old, new=change.new)
        for code, message in column.warnings:
            table.warn(code, message, [name])


def _missing_codes(cells: Cells, data: Data, stated: dict[str, TypeOrLabel]) -> dict[str, tuple[str, ...]]:
    if data.missing is None:
        return {}
    if isinstance(data.missing, dict):
        return {_find(cells, name, "data.missing"): codes for name, codes in data.missing.items()}

    def is_spared(name: str) -> bool:
        """A code for the whole table may also be somebody's id, or one of two classes."""
        if stated.get(name) == "label":
            return cells.frame[name].nunique() <= 2 and name not in cells.errors
        return stated.get(name) == "id"

    return {name: data.missing for name in cells.frame if not is_spared(name)}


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


def _infer_id(table: Table[TableFacts]) -> str | None:
    """A column that names every row; failing that, a first column whose name says that it should."""
    ids = sorted(table.of_type("id"), key=lambda name: not name_says_id(name))
    shares = {name: table.frame[name].nunique() / len(table.frame) for name in ids}
    for name in ids:
        if shares[name] >= 0.9 and (name_says_id(name) or table.frame[name].dropna().is_unique):
            return name
    first = next(iter(table.types))
    return next((name for name in ids if name == first or (name_says_id(name) and shares[name] >= 0.2)), None)
