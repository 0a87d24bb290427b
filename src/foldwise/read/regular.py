"""The usual case, at the speed of Arrow: a delimited file in which every line is one whole record."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from foldwise.limits import check_shape

BYTES_PER_COLUMN = 32_000  # In each block that Arrow parses. Many small chunks would slow every later step.


def regular_columns(
    path: Path, encoding: str, separator: str, last_line: int, first_line: int, width: int, header: list[str]
) -> list[pa.ChunkedArray] | None:
    """The cells from that line on, or None if any row needs a closer look."""
    lines = last_line - first_line + 1
    check_shape(path, lines, width)
    names = list(map(str, range(width)))
    block = max(1 << 20, BYTES_PER_COLUMN * width)
    try:
        with pa.OSFile(str(path)) as stream:
            table = pyarrow.csv.read_csv(
                stream,
                pyarrow.csv.ReadOptions(
                    skip_rows=first_line - 1, column_names=names, encoding=encoding, block_size=block
                ),
                pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
            )
    except ValueError:  # Rows of other widths, or a separator that Arrow does not take.
        return None
    columns = table.columns
    one_line_each = table.num_rows == lines
    # Empty rows and footnotes have nothing after their first cell.
    if not one_line_each or _has_row([""] * (width - 1), columns[1:]) or (header and _has_row(header, columns)):
        return None
    # After a space, Arrow does not take a quote for one.
    indented = (column.filter(pc.starts_with(column, " ")) for column in columns)
    return None if any(pc.any(pc.match_substring_regex(cells, '^ +"')).as_py() for cells in indented) else columns


def _has_row(cells: list[str], columns: list[pa.ChunkedArray]) -> bool:
    alike = True
    for cell, column in zip(cells, columns):
        alike = pc.and_(alike, pc.equal(pc.utf8_trim_whitespace(column), cell.strip()))
        if not pc.any(alike).as_py():
            return False
    return True
