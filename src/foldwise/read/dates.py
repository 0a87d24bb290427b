"""Dates as people write them."""

from dataclasses import dataclass

import pandas as pd

YEAR_FIRST = r"^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})"
YEAR_LAST = r"^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d{2})\b"
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
MONTH_NAME = rf"(?i)^(?:\d{{1,2}}[ .-]+{MONTH}[ ,-]+\d{{2,4}}|{MONTH} \d{{1,2}},? \d{{4}})"
SERIAL = r"[1-7]\d{4}(\.\d+)?"  # How a spreadsheet shows a date that has lost its format.
ANY_DATE = (YEAR_FIRST, YEAR_LAST, MONTH_NAME)


@dataclass
class Dates:
    cells: pd.Series
    day_first: bool | None  # What the column itself shows.
    ambiguous: str | None  # A cell that depends on it.

    def values(self, day_first: bool | None) -> pd.Series:
        order = r"\3-\2-\1" if day_first else r"\3-\1-\2"
        text = self.cells.where(_is_date(self.cells)).str.replace(YEAR_FIRST, r"\1-\2-\3", regex=True)
        text = text.str.replace(YEAR_LAST, order, regex=True)
        # Two-digit years turn at 69, as in strptime.
        text = text.str.replace(r"^(69|[7-9]\d)(-\d+-\d)", r"19\1\2", regex=True)
        text = text.str.replace(r"^(\d\d)(-\d+-\d)", r"20\1\2", regex=True)
        dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
        rest = text.notna() & dates.isna()
        dates[rest] = pd.to_datetime(text[rest], format="mixed", errors="coerce", utc=True)
        serials = self.cells[self.cells.str.fullmatch(SERIAL)].astype(float)
        dates[serials.index] = pd.to_datetime(serials, unit="D", origin="1899-12-30", utc=True).dt.round("s")
        return dates.dt.tz_localize(None)


def parse_dates(cells: pd.Series, *, forced: bool = False) -> Dates | None:
    if not forced and not _is_date(cells.dropna().head(1000)).mean() >= 0.8:
        return None
    year_last = cells[cells.str.match(YEAR_LAST)].drop_duplicates()
    if year_last.empty:
        return Dates(cells, None, None)
    parts = year_last.str.extract(YEAR_LAST).astype(int)
    day_first = None
    if (parts[0] > 12).any() or (parts[1] > 12).any():
        day_first = bool((parts[0] > 12).sum() >= (parts[1] > 12).sum())
    elif year_last.str.match(r"\d+\.").all():
        day_first = True
    return Dates(cells, day_first, next(iter(year_last[parts[0] != parts[1]]), None))


def _is_date(cells: pd.Series) -> pd.Series:
    return pd.concat([cells.str.match(pattern) for pattern in ANY_DATE], axis=1).any(axis=1)
