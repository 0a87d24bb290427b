"""Dates as people and their programs write them."""

import datetime
import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from foldwise.read.names import name_says_birth, name_says_date, name_says_event

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH = (
    r"(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)\.?"
)
QUARTERS = {1: 1, 2: 4, 3: 7, 4: 10}  # Each with its first month.
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
DAY = r"(\d{1,2})(?:st|nd|rd|th)?"
YEAR = r"(\d{4}|\d{2})\b"
ISO = r"\d{4}-\d\d-\d\d"
YEAR_FIRST = r"^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})"
YEAR_LAST = rf"^(\d{{1,2}})[-/.](\d{{1,2}})[-/.]{YEAR}"
# Each spelling, and how to rewrite it as year-month-day. Any time of day stays after it.
SPELLINGS = {
    YEAR_FIRST: r"\1-\2-\3",
    rf"(?i)^{WEEKDAY}{DAY}[ ./-]*{MONTH}[ ,/-]*{YEAR}:?": r"\3-\2-\1 ",  # 5 March 2021, and SAS's 05MAR2021.
    rf"(?i)^{WEEKDAY}{MONTH}[ -]{DAY},?[ -]{YEAR},?": r"\3-\1-\2",
    rf"(?i)^(\d{{4}})[ -]{MONTH}[ -](\d{{1,2}})": r"\1-\2-\3",
    rf"(?i)^{MONTH}[ '/-]?{YEAR}$": r"\2-\1-1",  # Jan-24, as Excel shows a month.
    r"^((?:19|20)\d\d)[-/mM](0[1-9]|1[0-2])$": r"\1-\2-1",
    r"^(0?[1-9]|1[0-2])/((?:19|20)\d\d)$": r"\2-\1-1",
    **{rf"(?i)^((?:19|20)\d\d)[ /-]?Q{quarter}$": rf"\1-{month}-1" for quarter, month in QUARTERS.items()},
    **{rf"(?i)^Q{quarter}[ /-]?((?:19|20)\d\d)$": rf"\1-{month}-1" for quarter, month in QUARTERS.items()},
}
ANY_DATE = "(?i)" + "|".join(pattern.removeprefix("(?i)") for pattern in (*SPELLINGS, YEAR_LAST))
SERIAL = r"[1-7]\d{4}(\.\d+)?"  # How a spreadsheet shows a date that has lost its format.
SERIALS, RECENT_SERIALS = (10_000, 60_000), (36_526, 49_310)  # 1927 to 2064, and 2000 to 2034.
SERIAL_OF_1970 = 25_569
COMPACT = r"^((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)$"
SHORT_YEAR = r"^(\d\d)-"
TIME = r"\d[T:]\d[\d:.,]*(?: ?[AaPp][Mm])?"
OFFSET = r" ?(?:UTC|GMT)?[+-]\d\d?(?::?\d\d)?(?: \(.*\))?$"
YEARS_AHEAD = 10  # The earliest of a column's dates is no further in the future than this.


@dataclass
class Dates:
    """A column of dates, before the order of day and month is settled."""

    name: str
    cells: pd.Series
    day_first: bool | None  # What the column itself shows.
    ambiguous: str | None  # A cell that depends on it.
    is_dotted: bool = False  # 01.02.2024 has the day first, unless something says otherwise.

    @property
    def has_short_years(self) -> bool:
        """Whether any year is written with two digits."""
        return not self.cells.dropna().head(1000).str.contains(r"\d{4}").all()

    def in_local_time(self) -> Self:
        """Without offsets such as +01:00. In UTC, midnight in Oslo would fall on the day before."""
        if not self.cells.str.contains(TIME + OFFSET).any():
            return self
        return replace(self, cells=self.cells.str.replace(f"({TIME}){OFFSET}", r"\1", regex=True))

    def values(self, day_first: bool | None, last_year: int | None = None) -> tuple[pd.Series, int | None]:
        """The dates, and the last year that two digits can mean: `last_year`, or else what the column suggests."""
        if self.cells.dropna().str.match(ISO).all():  # The usual case needs no rewriting.
            dates = pd.to_datetime(self.cells, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
            if dates.count() == self.cells.count():
                return dates.dt.tz_localize(None), last_year
        codes, distinct = pd.factorize(self.cells)
        cells = pd.Series(distinct, dtype="str")
        text = cells.where(cells.str.match(ANY_DATE) | cells.str.match(COMPACT))
        text = text.str.replace(YEAR_LAST, r"\3-\2-\1" if day_first else r"\3-\1-\2", regex=True)
        for pattern, ordered in (SPELLINGS | {COMPACT: r"\1-\2-\3"}).items():
            text = text.str.replace(pattern, ordered, regex=True)
        if text.str.match(r"\d+-[A-Za-z]").any():
            for number, month in enumerate(MONTHS, 1):
                text = text.str.replace(rf"(?i)^(\d+)-{month}[a-z]*-", rf"\1-{number}-", regex=True)
        text = text.str.strip()
        if (is_short := text.str.match(SHORT_YEAR)).any():
            years = text[is_short].str[:2].astype(int)
            last_year = last_year or _last_year(years.to_numpy(), self.name)
            text[is_short] = (last_year - (last_year - years) % 100).astype("str") + text[is_short].str[2:]
        dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
        if (rest := text.notna() & dates.isna()).any():
            dates[rest] = pd.to_datetime(text[rest], format="mixed", errors="coerce", utc=True)
        if len(serials := cells[cells.str.fullmatch(SERIAL)].astype(float)):
            dates[serials.index] = pd.to_datetime(serials, unit="D", origin="1899-12-30", utc=True).dt.round("s")
        return dates.dt.tz_localize(None).reindex(codes).set_axis(self.cells.index), last_year


def looks_like_date(cell: str) -> bool:
    """Whether one cell is spelt like a date."""
    return bool(re.match(ANY_DATE, cell))


def numbers_are_dates(name: str, values: np.ndarray) -> bool:
    """Whether a column named like a date holds a spreadsheet's serial numbers, or 20240105."""
    is_date = name_says_date(name)
    if not (is_date or name_says_event(name)) or np.isnan(values).all():
        return False
    values = values[~np.isnan(values)]
    is_compact = (values > 19_000_000) & (values < 21_000_000) & (values % 100 <= 31) & (values // 100 % 100 <= 12)
    low, high = SERIALS if is_date else RECENT_SERIALS
    is_serial = (values >= low) & (values < high)
    # SAS and Stata count from 1960, so that their recent days would pass for dates 60 years earlier.
    is_recent = np.median(values) > SERIAL_OF_1970 or name_says_birth(name)
    return bool(is_compact.mean() >= 0.95 or (is_serial.mean() >= 0.95 and is_recent))


def parse_dates(name: str, cells: pd.Series, *, forced: bool = False) -> Dates | None:
    """A column of text as dates. None if most cells are not spelt like one, unless `forced`."""
    if not forced:
        sample = cells.dropna().head(1000)
        is_date = sample.str.match(ANY_DATE)
        if is_date.any():  # A spreadsheet may have taken the format from some.
            is_date |= sample.str.fullmatch(SERIAL) & (name_says_date(name) or name_says_event(name))
        if not is_date.mean() >= 0.8:
            return None
    year_last = cells[cells.str.match(YEAR_LAST)].drop_duplicates()
    if year_last.empty:
        return Dates(name, cells, None, None)
    parts = year_last.str.extract(YEAR_LAST).astype(int)
    day_first = None
    if (parts[0] > 12).any() or (parts[1] > 12).any():
        day_first = bool((parts[0] > 12).sum() >= (parts[1] > 12).sum())
    ambiguous = next(iter(year_last[parts[0] != parts[1]]), None)
    return Dates(name, cells, day_first, ambiguous, bool(year_last.str.match(r"\d+\.").all()))


def _last_year(years: np.ndarray, name: str) -> int:
    """Nobody is born in the future. Other years of two digits are read as the shortest run that holds them all."""
    this_year = datetime.date.today().year
    if name_says_birth(name):
        return this_year
    distinct = np.unique(years)
    gaps = np.diff(distinct, append=distinct[0] + 100)
    earliest = distinct[(gaps.argmax() + 1) % len(distinct)]
    earliest = this_year + YEARS_AHEAD - (this_year + YEARS_AHEAD - earliest) % 100
    return int(earliest + 99 - gaps.max() // 2)
