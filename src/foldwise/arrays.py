"""The files that stages hand to each other: Arrow tables, each with a record that describes it."""

from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from foldwise.files import atomic
from foldwise.records import Record

Array = np.ndarray
Facts = TypeVar("Facts", bound=Record)


def write_arrow(path: Path, table: pa.Table, facts: Record | None = None) -> None:
    """Uncompressed, so that a job can map the file into memory and need not read it."""
    if facts is not None:
        table = table.replace_schema_metadata({"foldwise": facts.model_dump_json()})
    with atomic(path) as scratch, pa.OSFile(str(scratch), "wb") as sink, pa.ipc.new_file(sink, table.schema) as writer:
        writer.write_table(table)


def read_arrow(path: Path) -> pa.Table:
    """The table, backed by the file itself."""
    return pa.ipc.open_file(pa.memory_map(str(path))).read_all()


def read_facts(path: Path, kind: type[Facts]) -> Facts:
    """The record that was written with the table."""
    return kind.model_validate_json(read_arrow(path).schema.metadata[b"foldwise"])


def write_frame(path: Path, frame: pd.DataFrame) -> None:
    """A table for a later stage, with its types. Those for people go through `spreadsheet.write_csv`."""
    write_arrow(path, pa.Table.from_pandas(frame, preserve_index=False, nthreads=1))


def read_frame(path: Path) -> pd.DataFrame:
    """What `write_frame` wrote."""
    table = read_arrow(path)
    # pandas copies numbers, but would keep text where it is, and with it the whole file in memory.
    for position, column in enumerate(table.columns):
        if pa.types.is_large_string(column.type) and column.num_chunks:
            table = table.set_column(position, table.field(position), pa.concat_arrays(column.chunks))
    return table.to_pandas()
