"""CSV files that are safe to open in a spreadsheet."""

import codecs
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from foldwise.files import atomic

FORMULA_START = r"^\s*[=+\-@]|^[\t\r]"
PLAIN_NUMBER = r"^-?\d+(\.\d+)?(e[+-]?\d+)?$"


def _disarmed(cells: pa.Array) -> pa.Array:
    """An apostrophe goes before text that a spreadsheet would run as a formula."""
    formula = pc.and_not(pc.match_substring_regex(cells, FORMULA_START), pc.match_substring_regex(cells, PLAIN_NUMBER))
    return pc.if_else(formula, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    """Write the frame, without its index, for people and their scripts. No stage reads such a file back."""
    columns = []
    for _, series in frame.items():
        cells = pa.array(series, from_pandas=True)
        if pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type):
            cells = _disarmed(cells)
        elif pa.types.is_timestamp(cells.type):
            cells = pa.array(series.astype("str"), from_pandas=True)
        columns.append(cells)
    names = _disarmed(pa.array(list(frame.columns), pa.string()))
    header = pd.DataFrame(columns=names.to_pylist()).to_csv(index=False, lineterminator="\n")
    with atomic(path) as scratch, scratch.open("wb") as stream:
        # Without the mark, Excel shows accents wrongly; with it, some scripts misread the first name.
        if not _is_ascii([names, *columns]):
            stream.write(codecs.BOM_UTF8)
        stream.write(header.encode())
        table = pa.Table.from_arrays(columns, names.to_pylist())
        pyarrow.csv.write_csv(table, stream, pyarrow.csv.WriteOptions(include_header=False))


def _is_ascii(columns: list[pa.Array]) -> bool:
    texts = [cells for cells in columns if cells.type in (pa.string(), pa.large_string())]
    return all(pc.all(pc.string_is_ascii(cells), min_count=0).as_py() for cells in texts)
