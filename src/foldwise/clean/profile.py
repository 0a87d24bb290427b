"""What the table held as it was read."""

import pandas as pd

from foldwise.messages import Json
from foldwise.table import ID, LINE, Table


def profile_table(table: Table) -> tuple[Json, pd.DataFrame]:
    """Counts for the whole table and by column, and the missing cells of each row."""
    missing = table.frame[[name for name in table.types if name != table.about["id"]]].isna()
    classes = table.frame[table.about["label"]].fillna("(blank)").value_counts().head(100)
    profile = {
        "rows": len(missing),
        "columns": missing.shape[1],
        "missing_cells": int(missing.to_numpy().sum()),
        "classes": classes.to_dict(),
        "missing_by_column": missing.sum().to_dict(),
        "types": table.types,
        "layout": table.about["layout"],
    }
    by_row = pd.DataFrame({"id": table.frame[ID], "line": table.frame[LINE], "missing": missing.sum(axis=1)})
    return profile, by_row
