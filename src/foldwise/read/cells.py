"""Any supported file as named columns of cells, before types are settled."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from foldwise.limits import check_limit, check_shape
from foldwise.messages import Json, Problem, listing, loose, study_line, warning
from foldwise.read.delimited import Row, text_rows
from foldwise.read.header import column_names, locate_table
from foldwise.read.numbers import MISSING
from foldwise.read.pickles import read_pickle
from foldwise.read.workbook import cell_text, workbook_rows

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
FOR_FILES = "For a file, use `foldwise init` to fit and `score_file` to score."
CELLS_PER_BLOCK = 200_000
LONGEST_MISSING = max(len(mark.encode()) for mark in MISSING)


@dataclass
class Cells:
    """Columns hold trimmed text, or numbers where the format has them. Missing cells are NA."""

    source: str
    frame: pd.DataFrame
    lines: np.ndarray
    layout: Json = field(default_factory=dict)
    warnings: list[Json] = field(default_factory=list)
    skipped: list[Row] = field(default_factory=list)


def read_cells(path: Path, options: Json, expected: Iterable[str], section: str = "data") -> Cells:
    """`expected` are names that the header is likely to hold."""
    if not path.is_file():
        raise Problem(f"{path}: no such file. Check the path; a relative one starts at {Path.cwd()}.")
    check_limit(path, "bytes", path.stat().st_size)
    cues = set(map(loose, expected))
    with path.open("rb") as stream:
        start = stream.read(4)
    if start == b"PAR1":
        return frame_cells(_read_parquet(path), str(path))
    if path.suffix.lower() in (".pkl", ".pickle"):
        return frame_cells(read_pickle(path, options.get("id", "id")), str(path))
    if start in WORKBOOK_STARTS:
        rows, sheet = workbook_rows(path, options, cues, section)
        layout, in_bulk = {"sheet": sheet}, None
    else:
        rows, separator, in_bulk = text_rows(path, options, cues, section)
        layout = {"separator": separator}
    return _assemble(rows, in_bulk, Cells(str(path), pd.DataFrame(), np.empty(0), layout), options, cues, section)


def frame_cells(frame: pd.DataFrame, source: str) -> Cells:
    if not isinstance(frame, pd.DataFrame):
        raise Problem(f"{source} must be a pandas DataFrame, not a {type(frame).__name__}. {FOR_FILES}")
    if any(frame.index.names):
        frame = frame.reset_index()
    check_shape(source, *frame.shape)
    columns = {}
    for name, (_, values) in zip(column_names(list(map(str, frame.columns))), frame.items()):
        values = values.reset_index(drop=True)
        if pd.api.types.is_integer_dtype(values) and not (values.abs() > 2**53).any():
            values = values.astype(float)
        if pd.api.types.is_float_dtype(values):
            columns[name] = values.astype(float)
        else:
            text = values.map(cell_text, na_action="ignore") if values.dtype == object else values
            columns[name] = _tidy(pa.array(text.astype("str")))
    return Cells(source, pd.DataFrame(columns), np.arange(1, len(frame) + 1))


def _read_parquet(path: Path) -> pd.DataFrame:
    try:
        file = pq.ParquetFile(path)
        check_shape(path, file.metadata.num_rows, file.metadata.num_columns)
        return file.read().to_pandas()
    except (pa.ArrowException, OSError) as error:
        raise Problem(f"{path} is not a whole Parquet file ({error}). Export it again.") from None


def _assemble(
    rows: Iterator[Row], in_bulk: Callable | None, cells: Cells, options: Json, cues: set[str], section: str
) -> Cells:
    rows = (row for row in rows if any(map(str.strip, row[1])))
    head = list(itertools.islice(rows, 200))
    if not head:
        raise Problem(f"{cells.source} is empty. Give a file with a header and rows.")
    first, has_header = locate_table(head, cues, options.get("header"))
    top = head[first][1]
    cells.layout["header"] = head[first][0] if has_header else False
    cells.skipped = head[:first]
    body = head[first + has_header :]
    if in_bulk and body and (texts := in_bulk(body[0][0], len(top), top * has_header)):
        cells.lines = body[0][0] + np.arange(len(texts[0]))
    else:
        records = _records(itertools.chain(body, rows), top, has_header, cells, section)
        if not options.get("every_row") and len(top) > 2:
            records = _without_footnotes(records, cells)
        texts = _columns_of(records, len(top), cells)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        columns = list(pool.map(_tidy, texts))
    used = [i for i, values in enumerate(columns) if (has_header and top[i].strip()) or values.notna().any()]
    names = column_names([top[i] if has_header else "" for i in range(used[0] if used else 0, len(top))])
    cells.frame = pd.DataFrame({names[i - used[0]]: columns[i] for i in used})
    return cells


def _columns_of(records: Iterator[Row], width: int, cells: Cells) -> list[pa.ChunkedArray]:
    lines, blocks = [], []
    while block := list(itertools.islice(records, max(1, CELLS_PER_BLOCK // width))):
        lines += [line for line, _ in block]
        check_shape(cells.source, len(lines), width)
        flat = pa.array([row for _, row in block], pa.list_(pa.large_string())).flatten()
        blocks.append([flat.take(np.arange(i, len(flat), width)) for i in range(width)])
    if not lines:
        raise Problem(f"{cells.source} has a header but no rows. Export it again with its rows.")
    cells.lines = np.array(lines)
    return [pa.chunked_array(parts) for parts in zip(*blocks)]


def _records(rows: Iterator[Row], top: list[str], has_header: bool, cells: Cells, section: str) -> Iterator[Row]:
    """Rows at the table's width, without repeated headers."""
    width = len(top)
    short = []
    for line, row in rows:
        if has_header and row == top:
            cells.skipped.append((line, row))
            continue
        if len(row) != width:
            if any(map(str.strip, row[width:])):
                raise Problem(
                    f"{cells.source}, line {line} has {len(row)} cells, but the table has {width} columns. "
                    "Put quotes around a cell that holds the separator, or give the header's line, as in "
                    f"{study_line(f'{section}.header', 1)}."
                )
            if len(row) < width and any(row[1:]):
                short.append(line)
            row = row[:width] + [""] * (width - len(row))
        yield line, row
    if short:
        message = f"Lines {listing(short)} of {cells.source} end early. Their last cells count as missing."
        cells.warnings.append(warning("short_rows", message))


def _without_footnotes(rows: Iterator[Row], cells: Cells) -> Iterator[Row]:
    notes: list[Row] = []
    for line, row in rows:
        if not any(itertools.islice(row, 1, None)) and " " in row[0].strip():
            notes.append((line, row))
            continue
        if notes:
            yield from notes
            notes = []
        yield line, row
    cells.skipped += notes


def _tidy(text: pa.Array | pa.ChunkedArray) -> pd.Series:
    text = pc.utf8_trim_whitespace(text)
    short = pc.unique(text.filter(pc.less_equal(pc.binary_length(text), LONGEST_MISSING)))
    if len(marks := short.filter(pc.is_in(pc.ascii_lower(short), pa.array(sorted(MISSING), text.type)))):
        text = pc.if_else(pc.is_in(text, marks), pa.scalar(None, text.type), text)
    return pd.Series(text, dtype="str")
