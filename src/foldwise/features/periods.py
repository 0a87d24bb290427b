"""Times that are written as numbered periods, such as FY15, 2021-W07 or day 3."""

import re

import numpy as np
import pandas as pd

from foldwise.arrays import Array

# A year may be followed by its week or quarter. Any other two numbers could be in either order.
YEAR_AND_PART = r"^(?:fy ?(?=\d\d\D)|(?:fy ?)?(?=(?:19|20)\d\d\D))(\d+)\D+(\d\d?)$"
CENTURY = 100


def period_numbers(text: pd.Series) -> Array | None:
    """For each cell, a number that grows with time, or NaN for a gap. None unless all are numbered in one way."""
    positions, spellings = pd.factorize(text)
    numbers = _numbers(pd.Series(spellings, dtype=object).str.lower())
    # A gap has position -1, and so takes the last value.
    return None if numbers is None else np.append(numbers, np.nan)[positions]


def _numbers(spellings: pd.Series) -> Array | None:
    plain = pd.to_numeric(spellings, errors="coerce")
    if plain.notna().all():
        return plain.to_numpy(float)
    forms = spellings.str.replace(r" ?\d+", "0", regex=True).unique()
    if len(forms) > 1:
        return None
    if forms[0].count("0") == 1:
        numbers = spellings.str.extract(r"(\d+)")[0].to_numpy(float)
    elif re.match(YEAR_AND_PART, spellings.iloc[0]):
        year, part = spellings.str.extract(YEAR_AND_PART).to_numpy(float).T
        numbers = year + part / CENTURY
    else:
        return None
    if forms[0].startswith("fy") and numbers.max() < CENTURY and np.ptp(numbers) > CENTURY / 2:
        return np.where(numbers < CENTURY / 2, numbers + CENTURY, numbers)  # FY00 follows FY99.
    return None if np.isnan(numbers).any() else numbers
