"""Split delimited text into cells. Arrow is the only tokeniser; this adds rows of other widths and line numbers."""

import re
from collections import defaultdict
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from foldwise.limits import LIMITS, check_shape
from foldwise.read.grid import Grid

BYTES_PER_COLUMN = 32_000  # In each block that Arrow parses. Many small chunks would slow every later step.
LINE_END = r"\r\n?|\n"
STAND_IN = "\x1f"  # For a separator outside ASCII, which Arrow does not take.


def needs_tightening(text: str, separator: str) -> bool:
    """Whether Arrow would split this text otherwise than a person does."""
    if separator == " ":
        return text.startswith(" ") or text.endswith(" ") or any(gap in text for gap in ("  ", " \n", "\n "))
    if not separator.isascii():
        return True
    return '"' in text and ' "' in text and bool(re.search(rf'[{re.escape(separator)}\n] +"', "\n" + text))


def tightened(text: str, separator: str) -> bytes:
    """The text without the spaces that begin a cell, after which Arrow would not take a quote for one."""
    if needs_tightening(text, separator):
        mark = re.escape(separator)
        cell = rf' *("[^"]*+(?:""[^"]*+)*+"[^{mark}\n]*|[^{mark}\n]*)({mark}|\n|$)'
        between = separator if separator.isascii() else STAND_IN
        if separator == " ":
            text = "\n".join(line.strip(" ") for line in text.split("\n"))
        text = re.sub(cell, lambda found: found[1] + found[2].replace(separator, between), text)
    return text.encode()


def row_widths(content: bytes, separator: str) -> list[int]:
    """The number of cells in each row that is not an empty line, in no particular order."""
    single, others = _parse(pa.BufferReader(content), separator, 1, len(content) + 1)
    return [1] * (len(single[0]) - single[0].null_count) + [row.actual_columns for row in others]


def split_cells(
    opened: Callable[[], pa.NativeFile], separator: str, width: int, line_count: int, source: object
) -> Grid:
    """The cells of the UTF-8 text that `opened` gives, which has `line_count` lines, most with `width` cells."""
    try:
        columns, others = _parse(opened(), separator, width, max(1 << 20, BYTES_PER_COLUMN * width))
    except pa.ArrowInvalid:  # A row is longer than a block, as after a quote that is never closed.
        columns, others = _parse(opened(), separator, width, 2 * LIMITS["bytes"])
    is_odd = np.zeros(len(columns[0]) + len(others), bool)
    is_odd[[row.number - 1 for row in others]] = True
    breaks = np.zeros(len(is_odd), int)  # Line ends inside each row's cells.
    if len(is_odd) != line_count:
        breaks[is_odd] = [len(re.findall(LINE_END, row.text)) for row in others]
        for position, column in enumerate(columns):
            if pc.any(pc.match_substring(column, "\r")).as_py():
                column = columns[position] = pc.replace_substring_regex(column, LINE_END, "\n")
            breaks[~is_odd] += pc.count_substring(column, "\n").fill_null(0).to_numpy()
    lines = 1 + np.arange(len(is_odd)) + breaks.cumsum() - breaks

    by_width = defaultdict(list)
    for row in others:
        by_width[row.actual_columns].append(row)
    odd_rows = []
    for count, rows in by_width.items():
        check_shape(f"{source}, line {lines[rows[0].number - 1]},", len(rows), count)
        content = "\n".join(re.sub(LINE_END, "\n", row.text) for row in rows).encode() + b"\n"
        alike, _ = _parse(pa.BufferReader(content), separator, count, len(content) + 1)
        odd_rows += Grid(alike, lines[[row.number - 1 for row in rows]]).rows_at(np.arange(len(alike[0])))
    return Grid(columns, lines[~is_odd], sorted(odd_rows))


def _parse(
    stream: pa.NativeFile, separator: str, width: int, block_size: int
) -> tuple[list[pa.ChunkedArray], list[pyarrow.csv.InvalidRow]]:
    """The rows that have this width, by column, and the text of the others."""
    others = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        others.append(row)
        return "skip"

    names = list(map(str, range(width)))
    with stream:
        table = pyarrow.csv.read_csv(
            stream,
            # Only on one thread does Arrow number the rows that it sets aside.
            pyarrow.csv.ReadOptions(column_names=names, block_size=block_size, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=separator if separator.isascii() else STAND_IN,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    return table.columns, others
