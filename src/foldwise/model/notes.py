"""Why a new row's score may not mean what it seems to."""

import numpy as np
import pandas as pd

from foldwise.clean.sum_row import CAPTION, sum_rows
from foldwise.model.facts import ModelFacts
from foldwise.reconcile.totals import unrepaired
from foldwise.table import ID, LINE, Table
from foldwise.table_facts import TableFacts


def note_mismatches(table: Table[TableFacts], mismatches: pd.DataFrame) -> None:
    """Log the rows whose totals still do not add up."""
    for total, rows in unrepaired(mismatches).groupby("total"):
        table.record("note", "is not the sum of its parts", rows.index, column=total)


def stated_sums(table: Table[TableFacts]) -> np.ndarray:
    """Whether each row adds up others and its id says so. Without the caption, it could be one huge case."""
    is_captioned = table.frame[ID].astype("string").str.fullmatch(CAPTION).to_numpy(bool, na_value=False)
    return is_captioned & np.isin(np.arange(len(table.frame)), sum_rows(table) if is_captioned.any() else [])


def row_notes(table: Table[TableFacts], facts: ModelFacts) -> pd.Series:
    """For each new row, all that was logged about it or is odd in it, as one text."""
    table.record("note", "looks like a sum of other rows", sum_rows(table))
    columns = [column for column in facts.columns if column.sources and set(column.sources) <= set(table.frame)]
    numbers = [column.numbers(table.frame) for column in columns]
    if columns:
        empty = np.mean([column.gaps(values) for column, values in zip(columns, numbers)], axis=0)
        table.record("note", "has hardly any values", np.flatnonzero(empty >= 0.85))
    for column, values in zip(columns, numbers):
        for note, is_odd in column.oddities(values, facts.ranges.get(column.name)).items():
            table.record("note", note, np.flatnonzero(is_odd), column=column.name)
    changes = table.all_changes()
    notes = ((changes["column"] + ": ").fillna("") + changes["reason"]).groupby(changes["line"]).agg("; ".join)
    return table.text(LINE).map(notes).astype("str").fillna("")
