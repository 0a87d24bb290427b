"""Drop the rows that are not records, and apply the study's corrections."""

import numpy as np
import pandas as pd

from foldwise.clean.gaps import is_flag
from foldwise.clean.repeats import further_rows
from foldwise.clean.sum_row import sum_rows
from foldwise.messages import Problem, listing, match_name, nearest, study_line
from foldwise.read.spellings import code_key, match_levels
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
    reasons[reasons.isna() & _further_rows(table, columns)] = "a further row of another row's record"
    filled = table.frame[columns].notna().sum(axis=1)
    # The blank of a flag is a value: it says no.
    flags = [name for name in columns if is_flag(table.frame[name])] if filled.min() < len(columns) else []
    if len(flags) < len(columns):
        described = table.frame[[name for name in table.of_type("id", "text") if name != table.facts.id]]
        # With a graph, a row's contacts can be all that is known of it.
        in_graph = has_graph and (described.empty or described.notna().any(axis=1))
        # A labelled row stays. New rows can be as empty, and leaving such rows out would overstate recall.
        is_empty = (filled == 0) & table.frame[table.facts.label].isna()
        reasons[reasons.isna() & is_empty & ~np.asarray(in_graph)] = "has no value"
    others = len(columns) - len(flags)
    sparse = table.frame[ID][reasons.isna() & (filled <= 0.15 * others) & (others >= 7)]
    if len(sparse):
        table.warn("nearly_empty_rows", f"These rows have hardly any values, and were kept: {listing(sparse)}.")

    for reason in reasons.dropna().unique():
        table.record("drop row", reason, np.flatnonzero(reasons == reason))
    return table.with_rows(reasons.isna())


def _further_rows(table: Table[TableFacts], columns: list[str]) -> np.ndarray:
    if table.facts.id is None:
        return np.zeros(len(table.frame), bool)
    found = further_rows(table.frame[ID], table.frame[table.facts.label], table.frame[columns])
    if found.any():
        message = (
            f"{found.sum():,} unlabelled rows share their '{table.facts.id}' with a labelled or whole row and leave "
            "most of its columns blank, as REDCap's repeated forms do. They are not records, and were left out."
        )
        if only_there := [name for name in columns if table.frame[name][~found].isna().all()]:
            message += (
                f" Without them these are empty: {listing(only_there)}. To use one, sum it up in the record's row."
            )
        table.warn("further_rows", message)
    return found


def _rows_named(table: Table[TableFacts], name: str, key: str) -> pd.Series:
    ids = table.frame[ID]
    if not (ids == name).any():
        found = match_name(name, ids.unique()) or _same_code(name, ids)
        if found is None:
            raise Problem(
                f"{table.source} has no row '{name}', which the study names in `{key}`. {nearest(name, ids.head(5000))}"
            )
        name = found
    return ids == name


def _same_code(name: str, ids: pd.Series) -> str | None:
    """The only id that is this one but for what a spreadsheet does to digits."""
    alike = [other for other in ids.unique() if code_key(other) == code_key(name)]
    return alike[0] if len(alike) == 1 else None


def _correct_cells(table: Table[TableFacts], corrections: dict[str, dict[str, str | None]]) -> None:
    key = "clean.corrections"
    for name, cells in corrections.items():
        rows = np.flatnonzero(_rows_named(table, name, key))
        for column, value in cells.items():
            column = table.column(column, key)
            if value is not None and table.types[column] in ("category", "label"):
                levels = table.frame[column].dropna().unique()
                value = match_levels([value], levels).get(value, value)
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
