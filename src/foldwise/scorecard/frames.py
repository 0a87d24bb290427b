"""From a DataFrame or an array, with gaps and categories, to the numbers that the models take."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from sklearn.utils import check_array

from foldwise.arrays import Array

Levels = dict[int, list[str]]  # By the position of each category, its levels.


def find_levels(table: Any, categorical: Sequence[int | str]) -> Levels:
    """The categories are the `categorical` columns, by name or position, and a DataFrame's that are not quantities."""
    if not isinstance(table, pd.DataFrame) and not len(categorical):
        return {}
    frame = pd.DataFrame(table)
    stated = {_position(frame, key) for key in categorical}
    for name, column in frame.items():
        if infer_dtype(column) in ("date", "datetime", "datetime64"):
            raise ValueError(
                f"Column {name!r} holds dates, and new rows will lie past all of them. "
                "Give its month, its weekday or the time between two dates, or leave it out."
            )
    return {
        position: sorted(_as_text(column).dropna().unique())
        for position, (_, column) in enumerate(frame.items())
        if position in stated or not _is_quantity(column)
    }


def as_values(table: Any, levels: Levels) -> Array:
    """Of shape (rows, columns). A gap is NaN, a level its position among `levels`, and any other level -1."""
    if levels or isinstance(table, pd.DataFrame):
        columns = enumerate(column for _, column in pd.DataFrame(table).items())
        table = np.transpose([_numbers(column, levels.get(position)) for position, column in columns])
    return check_array(table, dtype=float, ensure_all_finite="allow-nan")


def _position(frame: pd.DataFrame, key: int | str) -> int:
    if isinstance(key, str) and key in frame.columns:
        return frame.columns.get_loc(key)
    if key not in range(frame.shape[1]):
        raise ValueError(f"`categorical` lists {key!r}, which is neither the name nor the position of a column.")
    return int(key)


def _is_quantity(column: pd.Series) -> bool:
    return column.infer_objects().dtype.kind in "iufcm" or infer_dtype(column) == "decimal"


def _numbers(column: pd.Series, levels: list[str] | None) -> Array:
    if levels is not None:
        return np.where(column.isna(), np.nan, pd.Index(levels).get_indexer(_as_text(column)))
    column = column.infer_objects()
    if column.dtype.kind == "m":
        column = column / pd.Timedelta(days=1)
    try:
        return column.to_numpy(float, na_value=np.nan)
    except ValueError as error:
        raise ValueError(f"Column {column.name!r} held numbers in training, but now: {error}.") from None


def _as_text(column: pd.Series) -> pd.Series:
    """One gap turns a column of whole numbers into floats, and 1.0 must still be the level 1."""
    positions, values = pd.factorize(column)
    texts = [str(int(value)) if isinstance(value, float) and value.is_integer() else str(value) for value in values]
    return pd.Series(np.array([*texts, None], object)[positions])
