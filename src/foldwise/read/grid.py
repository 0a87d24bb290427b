"""The cells of a text file, sheet or web page, before the table is found among them."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from foldwise.limits import check_shape

Row = tuple[int, list[str]]  # The line number and the cells.
CELLS_PER_BLOCK = 200_000


@dataclass
class Grid:
    """Rows of the usual width, held by column, and the few others, held by row. An empty cell is null or ""."""

    columns: list[pa.ChunkedArray]
    lines: np.ndarray
    odd_rows: list[Row] = field(default_factory=list)

    def rows_at(self, positions: np.ndarray) -> list[Row]:
        """The rows of the usual width at these rising positions."""
        if not len(positions):
            return []
        first, span = positions[0], positions[-1] - positions[0] + 1
        parts = [column.slice(first, span) for column in self.columns]
        if span > len(positions):
            parts = [part.take(positions - first) for part in parts]
        rows = zip(*(part.to_pylist() for part in parts))
        return [(line, [cell or "" for cell in row]) for line, row in zip(self.lines[positions].tolist(), rows)]


def has_text(row: Row) -> bool:
    """Whether any cell holds more than spaces."""
    return any(map(str.strip, row[1]))


def grid_of(rows: Iterable[Row], width: int, source: object) -> Grid:
    """A grid of rows that all have `width` cells. `source` is named if there are too many."""
    rows = iter(rows)
    lines: list[int] = []
    blocks: list[Sequence[pa.Array]] = []
    while block := list(itertools.islice(rows, max(1, CELLS_PER_BLOCK // max(1, width)))):
        lines += [line for line, _ in block]
        check_shape(source, len(lines) - 1, width)
        flat = pa.array([cells for _, cells in block], pa.list_(pa.string())).flatten()
        blocks.append([flat.take(np.arange(i, len(flat), width)) for i in range(width)])
    columns = [pa.chunked_array([parts[i] for parts in blocks], pa.string()) for i in range(width)]
    return Grid(columns, np.array(lines, dtype=int))
