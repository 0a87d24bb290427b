"""Why a new row's score may not mean what it seems to."""

import numpy as np
import pandas as pd

from foldwise.clean.sum_row import sum_rows
from foldwise.features.columns import UNSEEN, as_numbers
from foldwise.messages import Json
from foldwise.reconcile.totals import unrepaired
from foldwise.table import LINE, Table


def note_mismatches(table: Table, mismatches: pd.DataFrame) -> None:
    for total, rows in unrepaired(mismatches).groupby("total"):
        table.record("note", "is not the sum of its parts", rows.index, column=total)


def row_notes(table: Table, about: Json) -> pd.Series:
    table.about["label"] = about["label"]
    table.record("note", "looks like a sum of other rows", sum_rows(table))
    columns = [column for column in about["columns"] if column["name"] in table.frame]
    if columns:
        empty = table.frame[[column["name"] for column in columns]].isna().mean(axis=1)
        table.record("note", "has hardly any values", np.flatnonzero(empty >= 0.85))
    for column in columns:
        name, values = column["name"], as_numbers(table.frame[column["name"]], column)
        if column["kind"] == "category":
            table.record("note", "not seen in training", np.flatnonzero(values == UNSEEN), column=name)
        elif name in about["ranges"]:
            low, high = about["ranges"][name]
            far = (values < low - (high - low)) | (values > high + (high - low))
            table.record("note", "far outside the training range", np.flatnonzero(far), column=name)
    changes = table.all_changes()
    notes = ((changes["column"] + ": ").fillna("") + changes["reason"]).groupby(changes["line"]).agg("; ".join)
    return table.text(LINE).map(notes).astype("str").fillna("")
