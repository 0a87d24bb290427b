"""NumPy arrays in and out of Parquet.

pyarrow's own conversions import pandas, which would double the start-up of a short job.
"""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from foldwise.files import atomic
from foldwise.messages import Json

Array = np.ndarray


def to_arrow(values: Array) -> pa.Array:
    values = np.ascontiguousarray(values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)])


def to_numpy(column: pa.Array | pa.ChunkedArray) -> Array:
    chunks = column.chunks if isinstance(column, pa.ChunkedArray) else [column]
    return np.concatenate([np.from_dlpack(chunk) for chunk in chunks if len(chunk)] or [np.empty(0, int)])


def write_parquet(path: Path, columns: Mapping[str, Array | pa.Array], about: Json | None = None) -> None:
    arrays = [to_arrow(column) if isinstance(column, Array) else column for column in columns.values()]
    write_table(path, pa.Table.from_arrays(arrays, list(columns)), about)


def write_table(path: Path, table: pa.Table, about: Json | None = None) -> None:
    # Measurements hardly compress, and trying takes most of the time.
    repetitive = [column.name for column in table.schema if column.type != pa.float64()]
    with atomic(path) as scratch:
        table = table.replace_schema_metadata({"foldwise": json.dumps(about or {})})
        pq.write_table(table, scratch, use_dictionary=repetitive, compression=dict.fromkeys(repetitive, "snappy"))


def read_parquet(path: Path, columns: list[str] | None = None) -> pa.Table:
    return pq.ParquetFile(path).read(columns, use_threads=False)


def read_about(path: Path) -> Json:
    return json.loads(pq.ParquetFile(path).schema_arrow.metadata[b"foldwise"])
