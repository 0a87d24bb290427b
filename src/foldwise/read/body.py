"""Cut the table out of a grid: its header, and its records without the notes among them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldwise.limits import check_shape
from foldwise.messages import Problem, study_line
from foldwise.read.grid import Grid, Row, grid_of, has_text
from foldwise.read.header import Header

HEAD_ROWS = 200
HEAD_CELLS = 20_000  # A wide table shows what it is in fewer rows.


@dataclass
class Body:
    """The records, by column, and what was noticed among them."""

    columns: list[pa.ChunkedArray]
    lines: np.ndarray
    skipped: list[Row]  # Repeated headers and footnotes.
    short_lines: list[int]


def first_rows(grid: Grid) -> list[Row]:
    """The first rows that are not empty, of any width."""
    count = max(60, min(HEAD_ROWS, HEAD_CELLS // max(1, len(grid.columns))))
    filled = np.flatnonzero(~_matches(grid.columns, [""] * len(grid.columns), len(grid.lines)))
    return sorted(grid.rows_at(filled[:count]) + list(filter(has_text, grid.odd_rows))[:count])[:count]


def take_body(grid: Grid, header: Header, source: str, section: str, *, every_row: bool) -> Body:
    """The records under the header. The grid gives up its columns, so that each is in memory once.

    With `every_row`, an empty row between records stays, and so does a last row with only its first cell.
    """
    width = len(header.names)
    start = np.searchsorted(grid.lines, header.body_line)
    columns, lines = [column.slice(start) for column in grid.columns], grid.lines[start:]
    grid.columns = []
    odd = [row for row in grid.odd_rows if row[0] >= header.body_line]
    skipped = [row for row in odd if row[1] in header.rows]
    odd = [row for row in odd if row[1] not in header.rows]

    too_long = [(line, len(cells)) for line, cells in odd if any(map(str.strip, cells[width:]))]
    overflows = ~_matches(columns[width:], [""] * len(columns), len(lines))
    too_long += [(line, len(columns)) for line in lines[overflows][:1]]
    if too_long:
        line, count = min(too_long)
        raise Problem(
            f"{source}, line {line} has {count} cells, but the table has {width} columns. Put quotes around a cell "
            f"that holds the separator, or give the header's line, as in {study_line(f'{section}.header', 1)}."
        )
    short = [line for line, cells in odd if len(cells) < width and any(cells[1:])]
    if len(columns) < width:
        short = sorted(short + lines[~_matches(columns[1:], [""] * width, len(lines))].tolist())
    columns = columns[:width] + [pa.chunked_array([pa.nulls(len(lines), pa.string())])] * (width - len(columns))
    if odd:
        padded = grid_of(((line, (cells + [""] * width)[:width]) for line, cells in odd), width, source)
        columns = [
            pa.chunked_array(own.chunks + more.chunks, pa.string()) for own, more in zip(columns, padded.columns)
        ]
        lines = np.concatenate([lines, padded.lines])

    order = np.argsort(lines, kind="stable")
    is_empty = _matches(columns, [""] * width, len(lines))
    is_note = np.zeros(len(lines), bool)
    for cells in header.rows:
        if len(cells) == width:
            is_note |= _matches(columns, cells, len(lines))
    if width > 2 and not every_row:
        is_note[_footnotes(columns, order[~(is_empty | is_note)[order]])] = True
    skipped += Grid(columns, lines).rows_at(np.flatnonzero(is_note))
    kept = order[~(is_empty | is_note)[order]]
    if not len(kept):
        raise Problem(f"{source} has a header but no rows. Export it again with its rows.")
    check_shape(source, len(kept), width)
    if every_row:
        in_place = order[~is_note[order] & (lines[order] <= lines[kept[-1]])]
        # But some exports put an empty line after every row.
        is_double_spaced = len(kept) > 2 and not is_empty[in_place[-1::-2]].any() and is_empty[in_place[-2::-2]].all()
        kept = kept if is_double_spaced else in_place
    is_prefix = np.array_equal(kept, np.arange(len(kept)))
    for position, column in enumerate(columns):
        columns[position] = column.slice(0, len(kept)) if is_prefix else column.take(kept)
    return Body(columns, lines[kept], sorted(skipped), short)


def _footnotes(columns: list[pa.ChunkedArray], records: np.ndarray) -> list[int]:
    """The last of these rows, as far as they are a sentence in the first cell and nothing else."""
    only_first = _matches(columns[1:], [""] * len(columns), len(columns[0]))
    found = []
    for row in records[::-1]:
        if not only_first[row] or " " not in columns[0][row].as_py().strip():
            break
        found.append(row)
    return found


def _matches(columns: list[pa.ChunkedArray], cells: list[str], rows: int) -> np.ndarray:
    """Which rows hold just these cells. Each column is looked at only in the rows that are still alike."""
    alike = np.arange(rows)
    for cell, column in zip(cells, columns):
        if not len(alike):
            break
        candidates = column if len(alike) == rows else column.take(alike)
        same = pc.equal(pc.utf8_trim_whitespace(candidates), cell.strip()).fill_null(not cell.strip())
        alike = alike[same.to_numpy()]
    found = np.zeros(rows, bool)
    found[alike] = True
    return found
