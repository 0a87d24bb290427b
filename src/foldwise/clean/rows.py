"""Drop the rows that are not records, and apply the study's corrections."""

import numpy as np
import pandas as pd

from foldwise.clean.sum_row import sum_rows
from foldwise.messages import Problem, listing, match_name, nearest, study_line
from foldwise.study.table_keys import Clean
from foldwise.table import ID, LINE, Table
from foldwise.table_facts import TableFacts


def only_records(table: Table[TableFacts], clean: Clean, *, has_graph: bool = False) -> Table[TableFacts]:
    """The table with the study's corrections, and without the rows that it names, sum rows and empty rows."""
    table = table.copy()
    _correct_cells(table, clean.corrections)
    reasons = pd.Series(index=table.frame.index, dtype="str")
    for name in clean.drop_rows:
        reasons[_rows_named(table, name, "clean.drop_rows")] = "named in the study"

    if clean.sum_row == "drop" and (sums := [row for row in sum_rows(table) if pd.isna(reasons[row])]):
        reasons[sums] = "a sum or average of other rows"
        places = listing(f"'{table.frame[ID][row]}' (line {table.frame[LINE][row]})" for row in sums)
        keep = study_line("clean.sum_row", "keep")
        table.warn("sum_row", f"Dropped as a sum or average of other rows: {places}. If that is wrong, add {keep}.")

    columns = table.of_type("number", "category", "date")
    filled = table.frame[columns].notna().sum(axis=1)
    if columns:
        described = table.frame[[name for name in table.of_type("id", "text") if name != table.facts.id]]
        # With a graph, a row's contacts can be all that is known of it.
        in_graph = has_graph and (described.empty or described.notna().any(axis=1))
        reasons[reasons.isna() & (filled == 0) & ~np.asarray(in_graph)] = "has no value"
    sparse = table.frame[ID][reasons.isna() & (filled <= 0.15 * len(columns)) & (len(columns) >= 7)]
    if len(sparse):
        table.warn("nearly_empty_rows", f"These rows have hardly any values, and were kept: {listing(sparse)}.")

    for reason in reasons.dropna().unique():
        table.record("drop row", reason, np.flatnonzero(reasons == reason))
    return table.with_rows(reasons.isna())


def _rows_named(table: Table[TableFacts], name: str, key: str) -> pd.Series:
    ids = table.frame[ID]
    if not (ids == name).any():
        found = match_name(name, ids.unique())
        if found is None:
            raise Problem(
                f"{table.source} has no row '{name}', which the study names in `{key}`. {nearest(name, ids.head(5000))}"
            )
        name = found
    return ids == name


def _correct_cells(table: Table[TableFacts], corrections: dict[str, dict[str, str | None]]) -> None:
    key = "clean.corrections"
    for name, cells in corrections.items():
        rows = np.flatnonzero(_rows_named(table, name, key))
        for column, value in cells.items():
            column = table.column(column, key)
            try:
                new = pd.Series([value], dtype=table.frame[column].dtype)[0]
            except ValueError:
                raise Problem(
                    f"`{key}` gives '{column}' of row '{name}' the value {value!r}, which is not a "
                    f"{table.types[column]}. Correct it."
                ) from None
            old = table.frame[column].iloc[rows].to_numpy()
            table.record("change cell", "corrected in the study", rows, column=column, old=old, new=new)
            table.frame.loc[rows, column] = new
