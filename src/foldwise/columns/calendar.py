"""What a model learns from dates. None of it grows with the calendar, so the model does not expire."""

import itertools
from abc import abstractmethod
from calendar import day_name, month_name
from typing import Literal

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.columns.base import BLANK, Quantity
from foldwise.read.names import name_says_birth

DAYS_A_YEAR = 365.25
MOST_PAIRED = 5  # With more dates than this, each is measured against only one.


def days_of(dates: pd.Series) -> Array:
    """Days since 1970, with NaN for a gap."""
    return ((dates - pd.Timestamp(0)) / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)


class FromDates(Quantity):
    """A column that is worked out from the table's dates."""

    @property
    @abstractmethod
    def sources(self) -> list[str]:
        """The dates, earlier first."""


class Gap(FromDates):
    """The time from one of a row's dates to another. From a date of birth, it is an age."""

    kind: Literal["gap"] = "gap"
    start: str
    end: str
    unit: Literal["days", "years"]

    @property
    def sources(self) -> list[str]:
        return [self.start, self.end]

    def numbers(self, frame: pd.DataFrame) -> Array:
        days = days_of(frame[self.end]) - days_of(frame[self.start])
        return days / DAYS_A_YEAR if self.unit == "years" else days

    def oddities(self, numbers: Array, seen: tuple[float, float] | None) -> dict[str, Array]:
        if seen is None or seen[0] < 0:
            return super().oddities(numbers, seen)
        return super().oddities(numbers, seen) | {"negative, which it never was in training": numbers < 0}


class DatePart(FromDates):
    """A date's month (1 to 12) or weekday (0 for Monday), or a year of birth that no other date turns into an age."""

    kind: Literal["date part"] = "date part"
    date: str
    part: Literal["month", "weekday", "year"]

    @property
    def sources(self) -> list[str]:
        return [self.date]

    def in_words(self, number: float) -> str:
        if np.isnan(number):
            return BLANK
        if self.part == "year" or not number.is_integer():
            return f"{number:g}"
        return (day_name if self.part == "weekday" else month_name)[int(number)]

    def numbers(self, frame: pd.DataFrame) -> Array:
        dates = frame[self.date].dt
        parts = dates.day_of_week if self.part == "weekday" else getattr(dates, self.part)
        return parts.to_numpy(float, na_value=np.nan)


def date_features(frame: pd.DataFrame, dates: list[str]) -> list[FromDates]:
    """The features of these date columns of a typed table, without those that are the same in every row."""
    days = {name: days_of(frame[name]) for name in dates if frame[name].notna().any()}
    events = [name for name in days if not name_says_birth(name)]
    has_clock = any(np.isnan(days[name]).mean() <= 0.1 for name in events)
    features: list[FromDates] = []
    for name in days:
        parts: list[Literal["month", "weekday", "year"]] = ["weekday"]
        if name not in events:
            parts = [] if has_clock else ["year"]
        elif np.nanmax(days[name]) - np.nanmin(days[name]) > 0.9 * DAYS_A_YEAR:
            parts = ["month", "weekday"]  # Over less than a year, the month would only count the days again.
        if _names_months(frame[name].dropna()):
            parts = [part for part in parts if part != "weekday"]
        features += [DatePart(name=f"{name} {part}", date=name, part=part) for part in parts]
    features += _gaps(days)
    return [feature for feature in features if pd.Series(feature.numbers(frame)).nunique(dropna=False) > 1]


def _names_months(dates: pd.Series) -> bool:
    """Whether each date stands for a whole month or quarter. Its weekday would only tell the periods apart."""
    return bool(dates.dt.is_month_start.all() or dates.dt.is_month_end.all())


def _gaps(days: dict[str, Array]) -> list[Gap]:
    middle = {name: np.nanmedian(values) for name, values in days.items()}
    fullest = max(days, key=lambda name: (np.isfinite(days[name]).sum(), middle[name]), default=None)
    gaps = []
    for start, end in itertools.combinations(sorted(days, key=middle.__getitem__), 2):
        if len(days) <= MOST_PAIRED or fullest in (start, end):
            unit: Literal["days", "years"] = "years" if name_says_birth(start) else "days"
            gaps.append(Gap(name=f"{unit} from {start} to {end}", start=start, end=end, unit=unit))
    return gaps
