"""Splits on disk. Each is its own row in the file, so a job holds only a few at a time."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from foldwise.arrays import Array, to_numpy
from foldwise.files import atomic
from foldwise.splits.rows import Split

ALL_ROWS = ""
POSITIONS = pa.list_(pa.int32())
SCHEMA = pa.schema({"selection": pa.string(), "train": POSITIONS, "held_out": POSITIONS})
POSITIONS_PER_BLOCK = 1_000_000


def write_splits(path: Path, by_selection: dict[str, Iterable[Split]], rows: int) -> None:
    with atomic(path) as scratch, pq.ParquetWriter(scratch, SCHEMA, use_dictionary=False) as writer:
        for selection, splits in by_selection.items():
            splits = iter(splits)
            while block := list(itertools.islice(splits, max(1, POSITIONS_PER_BLOCK // rows))):
                sides = [[side.astype(np.int32) for side in sides] for sides in zip(*block)]
                writer.write_table(pa.table([[selection] * len(block), *sides], schema=SCHEMA))


def read_splits(path: Path, selection: str = ALL_ROWS) -> Iterator[Split]:
    """The selection's own splits if it has any, and otherwise those that all share."""
    file = pq.ParquetFile(path)
    owners = [file.metadata.row_group(i).column(0).statistics.min for i in range(file.num_row_groups)]
    for block, owner in enumerate(owners):
        if owner == (selection if selection in owners else ALL_ROWS):
            table = file.read_row_group(block, use_threads=False)
            yield from zip(_unpack(table["train"]), _unpack(table["held_out"]))


def _unpack(column: pa.ChunkedArray) -> list[Array]:
    lists = column.combine_chunks()
    return np.split(to_numpy(lists.values).astype(np.intp), to_numpy(lists.offsets)[1:-1])
