"""The columns of a DataFrame as floats or text, like those of any other table."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa


def plain_columns(frame: pd.DataFrame) -> tuple[list[str], list[np.ndarray | pa.ChunkedArray]]:
    """The names and the columns, with a named index in front unless it only repeats a column."""
    named = []
    if any(name is not None for name in frame.index.names):
        for level, name in enumerate(frame.index.names):
            values = pd.Series(frame.index.get_level_values(level))
            if not any(name == other and np.array_equal(values, column) for other, column in frame.items()):
                named.append((f"level_{level}" if name is None else name, values))
    named += frame.items()
    return [_heading(name) for name, _ in named], [_plain(values) for _, values in named]


def cell_text(cell: object) -> str:
    """A cell of any type as text that reads back as the same value."""
    if not isinstance(cell, (float, Decimal)):
        return "" if cell is None else str(cell)
    text = repr(float(cell)) if isinstance(cell, float) else format(cell, "f")
    text = text.removesuffix(".0")
    # The extra zero keeps a true 1.234 from being taken for a thousands separator.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text


def _heading(name: object) -> str:
    return " ".join(map(str, name)) if isinstance(name, tuple) else str(name)


def _plain(values: pd.Series) -> np.ndarray | pa.ChunkedArray:
    if isinstance(values.dtype, pd.CategoricalDtype) and values.cat.categories.dtype.kind == "f":
        values = values.astype(float)
    is_exact = pd.api.types.is_integer_dtype(values) and not (values.abs() > 2**53).any()
    if is_exact or pd.api.types.is_float_dtype(values):
        return values.to_numpy(float, na_value=np.nan)
    if values.dtype == object or values.dtype.type is Decimal:
        values = values.astype(object).map(cell_text, na_action="ignore")
    return pa.chunked_array(pa.array(values.astype("str")))
