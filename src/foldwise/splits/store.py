"""Splits on disk, a few to a block, so that a job holds only a few at a time."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa

from foldwise.arrays import Array
from foldwise.files import atomic
from foldwise.splits.folds import Split

ALL_ROWS = ""
POSITIONS = pa.list_(pa.int32())
SCHEMA = pa.schema({"selection": pa.string(), "train": POSITIONS, "held_out": POSITIONS})
POSITIONS_PER_BLOCK = 1_000_000


def write_splits(path: Path, by_selection: Mapping[str, Iterable[Split]], rows: int) -> None:
    """Under ALL_ROWS are the splits that every selection without its own shares. `rows` is the table's size."""
    with atomic(path) as scratch, pa.OSFile(str(scratch), "wb") as sink, pa.ipc.new_file(sink, SCHEMA) as writer:
        for selection, splits in by_selection.items():
            remaining = iter(splits)
            while block := list(itertools.islice(remaining, max(1, POSITIONS_PER_BLOCK // rows))):
                trains = [train.astype(np.int32) for train, _ in block]
                held_outs = [held_out.astype(np.int32) for _, held_out in block]
                writer.write_batch(pa.record_batch([[selection] * len(block), trains, held_outs], schema=SCHEMA))


def read_splits(path: Path, selection: str = ALL_ROWS) -> Iterator[Split]:
    """The selection's own splits if it has any, and otherwise those that all share."""
    file = pa.ipc.open_file(pa.memory_map(str(path)))
    blocks = [file.get_batch(number) for number in range(file.num_record_batches)]
    owners = [block["selection"][0].as_py() for block in blocks]
    wanted = selection if selection in owners else ALL_ROWS
    for block, owner in zip(blocks, owners):
        if owner == wanted:
            yield from zip(_unpack(block["train"]), _unpack(block["held_out"]))


def _unpack(lists: pa.ListArray) -> list[Array]:
    return np.split(lists.values.to_numpy().astype(np.intp), lists.offsets.to_numpy()[1:-1])
