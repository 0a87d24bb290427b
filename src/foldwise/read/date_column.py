"""Read a column of dates."""

import numpy as np
import pandas as pd

from foldwise.read.column_cells import ColumnCells
from foldwise.read.dates import Dates
from foldwise.table_facts import Written


def read_dates(
    column: ColumnCells, dates: Dates, day_first: bool | None, last_year: int | None
) -> tuple[pd.Series, Written]:
    """The dates, and how they were written. `last_year` is the last that two digits can mean, if that is known."""
    values, last_year = dates.values(day_first, last_year)
    if words := column.mark_unread(values.notna().to_numpy(), "date"):
        message = (
            f"'{column.name}' holds dates, but for {column.examples(words)}. These count as missing. "
            "If they have values, correct the file or use `clean.corrections`."
        )
        column.warnings.append(("words_in_numbers", message))
    # Twenty years apart, either century could be meant.
    if dates.has_short_years and (values > pd.Timestamp.now() + pd.DateOffset(years=20)).any():
        rows = np.flatnonzero(values == values.max())[:1]
        latest = column.examples(dict(zip(rows.tolist(), column.texts(rows))))
        message = (
            f"In '{column.name}', years have two digits, and {latest} "
            f"is read as {values.max():%Y}. If that is the wrong century, save the years with four digits."
        )
        column.warnings.append(("short_years", message))
    return values, Written(missing=column.missing, day_first=day_first, last_year=last_year)
