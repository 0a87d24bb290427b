"""The cells of a delimited text file, and its separator."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa

from foldwise.limits import check_shape
from foldwise.messages import Problem, loose, study_line
from foldwise.read.grid import Grid
from foldwise.read.tokens import needs_tightening, row_widths, split_cells, tightened

# In order of preference: a comma is also a decimal mark, and a space is in any text.
SEPARATORS = {"\t": 0.003, ";": 0.002, "|": 0.001, ",": 0.0, " ": -0.3}
HEAD_LINES = 200
HEAD_CHARACTERS = 4_000_000
BLOCK_CHARACTERS = 1 << 20


@contextmanager
def open_text(path: Path, encoding: str, section: str) -> Iterator[TextIO]:
    """The file as text, past any byte order mark. `section` is the part of the study that states its encoding."""
    try:
        with path.open(encoding=encoding) as stream:
            if stream.read(1) != "\ufeff":
                stream.seek(0)
            yield stream
    except (UnicodeError, LookupError) as error:
        raise Problem(
            f"{path} cannot be read as {encoding} text ({error}). State its encoding: "
            f"{study_line(f'{section}.encoding', 'cp1252')} for Windows, or utf-16 for Excel's Unicode text."
        ) from None


def text_head(path: Path, encoding: str, section: str) -> str:
    """The first lines of a text file, from the first that is not blank."""
    with open_text(path, encoding, section) as stream:
        return "\n".join(stream.read(HEAD_CHARACTERS).lstrip("\n").split("\n", HEAD_LINES)[:HEAD_LINES]) + "\n"


def find_separator(head: str, cues: set[str]) -> str:
    """The separator that gives the first lines an even width, and a header with one of the `cues`."""
    present = [separator for separator in SEPARATORS if separator in head]
    if len(present) == 1 and present != [" "]:
        return present[0]

    def fit(separator: str) -> tuple[bool, float]:
        width, share = _usual_width(head, separator) if separator in present else (1, 1.0)
        if width <= 1:
            return False, -1 - SEPARATORS[separator] ** 2
        lines = (line.split(separator) for line in head.split("\n", 40)[:40])
        # R leaves the row names out of the header.
        wide = (cells for cells in lines if len(cells) >= max(2, width - 1))
        named = any(loose(cell.strip(' "')) in cues for cells in wide for cell in cells)
        return named, share + SEPARATORS[separator]

    return max(SEPARATORS, key=fit)


def delimited_grid(path: Path, head: str, separator: str, encoding: str, section: str) -> Grid:
    """Every cell of the file, whose first lines are `head`."""
    line_count, is_loose = 0, False
    with open_text(path, encoding, section) as stream:
        while block := stream.read(BLOCK_CHARACTERS) + stream.readline():
            line_count += block.count("\n")
            if not block.endswith("\n"):
                line_count += 1
            is_loose = is_loose or needs_tightening(block, separator)
    width = _usual_width(head, separator)[0]
    check_shape(path, line_count - head.count("\n"), width)

    def as_saved() -> pa.NativeFile:
        return pa.transcoding_input_stream(pa.OSFile(str(path)), encoding, "utf-8")

    if is_loose:
        with open_text(path, encoding, section) as stream:
            content = tightened(stream.read(), separator)
        grid = split_cells(partial(pa.BufferReader, content), separator, width, line_count, path)
    elif re.fullmatch("utf[-_]?8", encoding.lower()):
        grid = split_cells(partial(pa.OSFile, str(path)), separator, width, line_count, path)
    else:
        grid = split_cells(as_saved, separator, width, line_count, path)
    _refuse_open_quotes(grid, line_count, separator, head, path)
    return grid


def _usual_width(head: str, separator: str) -> tuple[int, float]:
    """The commonest number of cells in a row, and the share of rows that have it."""
    widths = Counter(row_widths(tightened(head, separator), separator))
    if not widths:
        return 1, 0.0
    width = max(widths, key=lambda width: (widths[width], width))
    return width, widths[width] / widths.total()


def _refuse_open_quotes(grid: Grid, line_count: int, separator: str, head: str, path: Path) -> None:
    """A quote that is never closed swallows the following rows into one cell."""
    # Prose has a space after each comma. Records do not, unless those at the top do too.
    is_spaced = separator == " " or f"{separator} " in head.partition("\n")[0]
    between = re.compile(re.escape(separator) + ("" if is_spaced else "(?! )"))
    starts = np.sort(np.concatenate([grid.lines, [line for line, _ in grid.odd_rows]]))
    long = starts[np.diff(starts, append=line_count + 1) > 1]
    for line, cells in sorted(grid.rows_at(np.flatnonzero(np.isin(grid.lines, long))) + grid.odd_rows):
        for cell in cells:
            whole_lines = cell.split("\n")[1:-1]
            widths = {len(between.findall(text)) + 1 for text in whole_lines}
            # In a narrow table, a few lines of prose can have the table's width by chance.
            is_telling = len(whole_lines) > 10 or (len(grid.columns) > 2 and separator != " ")
            if is_telling and widths == {max(2, len(grid.columns))}:
                raise Problem(f"{path}, line {line}: a quote opens here and is not closed. Close or remove it.")
