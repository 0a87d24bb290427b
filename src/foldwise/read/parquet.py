"""Read a Parquet file, unless it unpacks to more than the limits allow."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from foldwise.limits import LIMITS, check_limit, check_shape, check_text_size
from foldwise.messages import Problem


def read_parquet(path: Path) -> pd.DataFrame:
    """The file's table, with the index that pandas saved in it."""
    try:
        file = pq.ParquetFile(path)
        check_shape(path, file.metadata.num_rows, file.metadata.num_columns)
        _check_unpacked_size(path, file.metadata)
        return file.read().to_pandas()
    except MemoryError:  # Arrow's is also an ArrowException, but says nothing against the file.
        raise
    except (pa.ArrowException, OSError) as error:
        raise Problem(f"{path} is not a whole Parquet file ({error}). Export it again.") from None


def _check_unpacked_size(path: Path, metadata: pq.FileMetaData) -> None:
    """The file stores a repeated text once, so its own figures say little of the size of the table."""
    groups = [metadata.row_group(i) for i in range(metadata.num_row_groups)]
    chunks = [group.column(i) for group in groups for i in range(metadata.num_columns)]
    check_limit(path, "cells", sum(chunk.num_values for chunk in chunks))
    texts = [chunk for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"]
    check_text_size(path, sum(chunk.total_uncompressed_size for chunk in texts))
    size = metadata.num_rows * sum(metadata.schema.column(i).length or 0 for i in range(metadata.num_columns))
    check_text_size(path, size)
    if size + sum(chunk.num_values * chunk.total_uncompressed_size for chunk in texts) <= LIMITS["bytes"]:
        return
    # Texts stored as differences cannot be read as a dictionary, so they are measured a few at a time.
    in_steps = {chunk.path_in_schema for chunk in texts if any(name.startswith("DELTA") for name in chunk.encodings)}
    for name in dict.fromkeys(chunk.path_in_schema for chunk in texts):
        file = pq.ParquetFile(path, metadata=metadata, read_dictionary=[] if name in in_steps else [name])
        for batch in file.iter_batches(256 if name in in_steps else 1 << 20, columns=[name]):
            size += sum(map(_text_size, batch.columns))
            check_text_size(path, size)


def _text_size(values: pa.Array) -> int:
    if pa.types.is_struct(values.type):
        return sum(map(_text_size, values.flatten()))
    if pa.types.is_nested(values.type):
        return _text_size(values.values)
    if pa.types.is_dictionary(values.type):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices), min_count=0).as_py()
    return values.nbytes
