"""Tell what a column is: a number, a category, free text or an id."""

import numpy as np
import pandas as pd

from foldwise.read.names import name_says_code, name_says_id, name_says_serial
from foldwise.read.numbers import Numbers, has_fractions
from foldwise.read.spellings import GROUPED
from foldwise.study.values import ColumnType

FEW = 10


def infer_kind(name: str, cells: pd.Series, numbers: Numbers | None) -> tuple[ColumnType, str]:
    """The type, and why the column is not a feature if it is not. `numbers` are the cells as numbers, if any are."""
    values = np.empty(0) if numbers is None else numbers.by_mark["."]
    if cells.dtype == np.float64 and has_fractions(values):  # The usual case, and the quickest to tell.
        return "number", ""
    present = cells.dropna()
    if present.empty:
        return "number", ""
    parsed = values[~np.isnan(values)]
    numeric = numbers is not None and _is_numeric(cells, numbers)
    named_id, named_code, named_serial = name_says_id(name), name_says_code(name), name_says_serial(name)
    if numeric and has_fractions(parsed) and not ((named_id or named_code or named_serial) and _is_grouped(present)):
        return "number", ""
    distinct = present.nunique()
    if distinct > FEW and (named_id or ((named_code or named_serial) and distinct >= 0.5 * len(present))):
        return "id", "its name says that it is an id"
    if numeric and _is_counter(parsed):
        return "id", "it counts the rows"
    if numeric and not _is_code(present) and not (named_code and distinct > 2):
        return "number", ""
    if distinct == len(present) > 5:
        return ("text", "it is free text") if _spaces(present) > 2 else ("id", "every row has its own value")
    if distinct > max(2 * FEW, 0.4 * len(present)):
        return "text", f"it has {distinct:,} different values in {len(present):,} rows"
    if distinct > 2 * FEW and _spaces(present) > 5:
        return "text", "it is free text"
    return "category", ""


def _spaces(present: pd.Series) -> float:
    return 0.0 if present.dtype == np.float64 else present.head(1000).str.count(" ").mean()


def _is_numeric(cells: pd.Series, numbers: Numbers) -> bool:
    """Numbers with a few words, or many different numbers beside some words or a stock one such as 'unknown'."""
    is_word = cells.notna().to_numpy() & np.isnan(numbers.by_mark["."])
    if not is_word.any() and not len(numbers.bounds):
        return True
    # Among few values, <30 and 50+ name bands. Among many they are the limits of a measurement.
    is_plain = ~is_word
    is_plain[numbers.bounds] = False
    different_numbers = cells[is_plain].nunique()
    words = cells[is_word if different_numbers > FEW else ~is_plain]
    share = len(words) / cells.count()
    if share <= 0.05 or (len(words) <= 3 and share <= 0.25):
        return True
    return (share <= 0.2 and different_numbers > 2 * FEW) or (words.nunique() <= 3 and different_numbers > FEW)


def _is_grouped(present: pd.Series) -> bool:
    """Whole numbers with thousands separators, such as 521.585."""
    return present.dtype != np.float64 and bool(present.str.fullmatch(rf"\d{{1,3}}|{GROUPED}").all())


def _is_counter(whole: np.ndarray) -> bool:
    distinct = np.unique(whole)
    if len(whole) < FEW or len(distinct) < 0.9 * len(whole):
        return False
    steps = np.diff(distinct)
    if np.mean(steps == steps.min()) >= 0.8:
        return True
    # Serial numbers with gaps: in file order, and either dense or all alike in size.
    rising = np.mean(np.diff(whole) > 0)
    in_order = min(rising, 1 - rising) <= 0.02
    return bool(in_order and (np.median(steps) <= 2 or 0 < distinct[-1] < 1.2 * distinct[0]))


def _is_code(present: pd.Series) -> bool:
    """Digits that a number could not hold: leading zeros, or more than a float's precision."""
    return present.dtype != np.float64 and bool(present.str.fullmatch(r"0\d{2,}|\d{16,}").any())
