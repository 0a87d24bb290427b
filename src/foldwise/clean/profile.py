"""What the table held as it was read."""

import pandas as pd

from foldwise.records import Record
from foldwise.table import ID, LINE, Table
from foldwise.table_facts import FileFormat, TableFacts, TypeOrLabel


class Profile(Record):
    """profile.json."""

    rows: int
    columns: int
    missing_cells: int
    classes: dict[str, int]
    missing_by_column: dict[str, int]
    types: dict[str, TypeOrLabel]
    layout: FileFormat


def profile_table(table: Table[TableFacts]) -> tuple[Profile, pd.DataFrame]:
    """Counts for the whole table and by column, and the missing cells of each row."""
    missing = table.frame[[name for name in table.types if name != table.facts.id]].isna()
    classes = table.frame[table.facts.label].fillna("(blank)").value_counts().head(100)
    profile = Profile(
        rows=len(missing),
        columns=missing.shape[1],
        missing_cells=int(missing.to_numpy().sum()),
        classes=classes.to_dict(),
        missing_by_column=missing.sum().to_dict(),
        types=table.types,
        layout=table.facts.file_format,
    )
    by_row = pd.DataFrame({"id": table.frame[ID], "line": table.frame[LINE], "missing": missing.sum(axis=1)})
    return profile, by_row
