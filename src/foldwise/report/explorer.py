"""The rows behind the report's data explorer."""

import json

import numpy as np
import pandas as pd

from foldwise.features.columns import add_ratios
from foldwise.messages import Json
from foldwise.table import ID, LABEL, Table

MOST_ROWS, MOST_CELLS, MOST_LEVELS = 5000, 250_000, 25
CLASSES = {1: "positive", 0: "negative", -1: "unreviewed"}


def explorer_data(table: Table, ratios: Json) -> Json:
    """A random sample of a large table, so that the classes keep their shares."""
    add_ratios(table, ratios)
    names = table.of_type("number", "date", "category")
    most = min(MOST_ROWS, MOST_CELLS // max(1, len(names)))
    frame = table.frame if len(table.frame) <= most else table.frame.sample(most, random_state=0)
    return {
        "total": len(table.frame),
        "ids": frame[ID].str[:80].tolist(),
        "classes": frame[LABEL].map(CLASSES).tolist(),
        "columns": [_column(name, table.types[name], frame[name]) for name in names],
    }


def _column(name: str, kind: str, values: pd.Series) -> Json:
    if kind != "category":
        return {"name": name, "kind": kind, "values": json.loads(_numbers(values).to_json(orient="values"))}
    levels = values.value_counts().index[:MOST_LEVELS]
    codes = np.where(values.isna(), len(levels) + 1, levels.get_indexer(values) % (len(levels) + 1))
    return {"name": name, "kind": kind, "values": codes.tolist(), "levels": [*levels.str[:60], "(other)", "(missing)"]}


def _numbers(values: pd.Series) -> pd.Series:
    """Dates are milliseconds since 1970, as in JavaScript."""
    return values if values.dtype == np.float64 else (values - pd.Timestamp(0)) / pd.Timedelta(milliseconds=1)
