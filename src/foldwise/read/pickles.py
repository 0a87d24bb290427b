"""Read a pickled `{row name: {column: value}}` without running any code from it."""

import io
import pickle
from pathlib import Path
from typing import NoReturn

import pandas as pd

from foldwise.messages import Problem

PLAIN = (str, int, float, bool, type(None))


class PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"it refers to {module}.{name}, and loading that could run code")


def read_pickle(path: Path, id_column: str) -> pd.DataFrame:
    content = path.read_bytes()
    if content.startswith(b"("):  # The text protocol, whose line ends git changes on Windows.
        content = content.replace(b"\r\n", b"\n")
    try:
        rows = PlainUnpickler(io.BytesIO(content), encoding="latin-1").load()
    except Exception as error:  # A damaged pickle can raise nearly anything.
        raise Problem(f"{path} is not a pickle of plain data: {error}. Save it as CSV or Parquet.") from None
    if not isinstance(rows, dict) or not all(
        isinstance(row, dict) and all(isinstance(cell, PLAIN) for cell in row.values()) for row in rows.values()
    ):
        raise Problem(f"{path} does not hold {{row name: {{column: value}}}}. Save it as CSV or Parquet.")
    frame = pd.DataFrame(list(rows.values()), dtype=object)
    if id_column not in frame:
        frame.insert(0, id_column, list(rows))
    return frame
