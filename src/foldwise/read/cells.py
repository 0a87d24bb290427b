"""Any supported file as named columns of cells, before types are settled."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from foldwise.limits import check_limit, check_shape
from foldwise.messages import Note, Problem, listing, loose, warning
from foldwise.read.arff import is_arff, read_arff
from foldwise.read.body import first_rows, take_body
from foldwise.read.declared import Declared
from foldwise.read.delimited import delimited_grid, find_separator, open_text, text_head
from foldwise.read.formats import binary_format
from foldwise.read.frames import plain_columns
from foldwise.read.grid import Grid, Row
from foldwise.read.header import column_names, find_header
from foldwise.read.parquet import read_parquet
from foldwise.read.pickles import read_pickle
from foldwise.read.statistical import read_statistical
from foldwise.read.tidy import Tidy, tidy_column
from foldwise.read.webpage import is_markup, webpage_grid
from foldwise.read.workbook import cell_address, workbook_grid
from foldwise.study.table_keys import Reading
from foldwise.table_facts import FileFormat

FOR_FILES = "For a file, use `foldwise init` to fit and `score_file` to score."
Literals = Mapping[str, Collection[str]]


@dataclass
class Cells:
    """Columns hold trimmed text, or floats where they are plain numbers. Missing cells are NA."""

    source: str
    frame: pd.DataFrame
    lines: np.ndarray
    file_format: FileFormat = field(default_factory=FileFormat)
    notes: list[Note] = field(default_factory=list)
    skipped: list[Row] = field(default_factory=list)
    has_points: bool = False  # Some column of floats was written with decimal points.
    errors: dict[str, dict[int, str]] = field(default_factory=dict)  # A spreadsheet's errors, by column and row.
    declared: dict[str, Declared] = field(default_factory=dict)
    positions: dict[str, int] = field(default_factory=dict)  # Of each column in its sheet, from 0.
    headings: dict[str, str] = field(default_factory=dict)  # Each name as written, before repeats were numbered.

    def place(self, name: str, row: int) -> str:
        """Where a cell is, as its owner would look for it: 'in C3', or 'on line 3'."""
        if name in self.positions:
            return f"in {cell_address(self.lines[row], self.positions[name])}"
        return f"on line {self.lines[row]}"


def read_cells(
    path: Path,
    options: Reading,
    expected: Iterable[str],
    section: str = "data",
    literals: Literals | None = None,
    *,
    id_column: str = "id",
    every_row: bool = False,
) -> Cells:
    """The cells of the table in a file.

    `expected` are names that its header is likely to hold, and `section` is the part of the study that describes it.
    The columns named in `literals` stay text, and the cells listed for each are never taken for missing.
    A pickle's row names go in `id_column`. With `every_row`, empty rows keep their place, and none is a footnote.
    """
    if not path.is_file():
        raise Problem(f"{path}: no such file. Check the path; a relative one starts at {Path.cwd()}.")
    check_limit(path, "bytes", path.stat().st_size)
    source, cues, literals = str(path), set(map(loose, expected)), literals or {}
    form = binary_format(path)
    if form == "parquet":
        return frame_cells(read_parquet(path), source, literals)
    if form == "pickle":
        return frame_cells(read_pickle(path, id_column), source, literals)
    if form == "workbook":
        grid, sheet = workbook_grid(path, options.sheet, cues, section)
        return _grid_cells(grid, source, FileFormat(sheet=sheet), options, cues, section, literals, every_row)
    encoding = options.encoding
    if form:
        frame, declared = read_statistical(path, form, encoding, section)
        return frame_cells(frame, source, literals, declared)
    head = text_head(path, encoding, section)
    if not head.strip():
        raise _empty(source)
    if is_arff(head):
        with open_text(path, encoding, section) as stream:
            frame, declared = read_arff(stream, source)
        cells = frame_cells(frame, source, literals, declared)
        cells.lines = frame.index.to_numpy()
        return cells
    if is_markup(head):
        with open_text(path, encoding, section) as stream:
            grid = webpage_grid(stream.read(), cues, source)
        return _grid_cells(grid, source, FileFormat(), options, cues, section, literals, every_row)
    separator = options.separator or find_separator(head, cues)
    grid = delimited_grid(path, head, separator, encoding, section)
    return _grid_cells(grid, source, FileFormat(separator=separator), options, cues, section, literals, every_row)


def frame_cells(
    frame: pd.DataFrame, source: str, literals: Literals | None = None, declared: Mapping[str, Declared] | None = None
) -> Cells:
    """The cells of a DataFrame. `literals` is as for `read_cells`; `declared` is what its file said of its columns."""
    headings, columns = _checked_columns(frame, source)
    by_loose = {loose(name): values for name, values in (literals or {}).items()}
    tidied, stated = {}, {}
    for heading, name, column in zip(headings, column_names(headings), columns):
        literal = by_loose.get(loose(name))
        if declared and heading in declared:
            stated[name] = declared[heading]
            literal = {*(literal or ()), *stated[name].levels.values()}
        tidied[name] = Tidy(column) if isinstance(column, np.ndarray) else tidy_column(column, literal)
    cells = _cells(source, tidied, np.arange(1, len(frame) + 1))
    cells.declared, cells.headings = stated, dict(zip(tidied, headings))
    return cells


def plain_frame(frame: pd.DataFrame, source: str) -> pd.DataFrame:
    """The frame as floats and text under distinct names, which Parquet can hold and `read_cells` reads alike."""
    headings, columns = _checked_columns(frame, source)
    values = [column if isinstance(column, np.ndarray) else pd.array(column, dtype="str") for column in columns]
    return pd.DataFrame(dict(zip(column_names(headings), values)))


def _checked_columns(frame: pd.DataFrame, source: str) -> tuple[list[str], list[np.ndarray | pa.ChunkedArray]]:
    if not isinstance(frame, pd.DataFrame):
        raise Problem(f"{source} must be a pandas DataFrame, not a {type(frame).__name__}. {FOR_FILES}")
    check_shape(source, *frame.shape)
    return plain_columns(frame)


def _grid_cells(
    grid: Grid,
    source: str,
    found: FileFormat,
    options: Reading,
    cues: set[str],
    section: str,
    literals: Literals,
    every_row: bool,
) -> Cells:
    head = first_rows(grid)
    if not head:
        raise _empty(source)
    header = find_header(head, cues, options.header)
    body = take_body(grid, header, source, section, every_row=every_row)
    used = [i for i, name in enumerate(header.names) if name.strip() or _holds_something(body.columns[i])]
    if not used:
        raise _empty(source)
    names = column_names(header.names[used[0] :])
    positions = {names[i - used[0]]: i for i in used}
    by_loose = {loose(name): values for name, values in literals.items()}
    tidied = {}
    for name, position in positions.items():
        tidied[name] = tidy_column(body.columns[position], by_loose.get(loose(name)))
        body.columns[position] = None  # Frees the text of a column that has become floats.
    cells = _cells(source, tidied, body.lines)
    cells.file_format = found.model_copy(update={"header": header.line or False})
    cells.headings = {name: header.names[position] for name, position in positions.items()}
    cells.skipped = header.skipped + body.skipped
    if found.sheet is not None:
        cells.positions = positions
    if header.line and not header.names[used[0]].strip() and any(header.names):
        cells.declared[names[0]] = Declared("row names")
    if body.short_lines:
        message = f"Lines {listing(body.short_lines)} of {source} end early. Their last cells count as missing."
        cells.notes.append(warning("short_rows", message))
    if header.lines_under:
        lines = listing(header.lines_under)
        message = f"In {source}, the header goes on under the names, with no record in it: line {lines}."
        cells.notes.append(warning("header_rows", message))
    if header.has_row_names and found.separator == ",":
        message = (
            f"Each row of {source} has one cell more than the header, so its first is taken for the row's name, as R "
            "writes it. If a cell holds a comma instead, put quotes around it."
        )
        cells.notes.append(warning("row_names", message))
    return cells


def _cells(source: str, columns: dict[str, Tidy], lines: np.ndarray) -> Cells:
    frame = pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False)
    errors = {name: column.errors for name, column in columns.items() if column.errors}
    return Cells(source, frame, lines, has_points=any(column.has_points for column in columns.values()), errors=errors)


def _holds_something(text: pa.ChunkedArray) -> bool:
    return not pd.isna(tidy_column(text, None).values).all()


def _empty(source: str) -> Problem:
    return Problem(f"{source} is empty. Give a file with a header and rows.")
