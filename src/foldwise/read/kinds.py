"""Tell what a column is: a number, a category, free text or an id."""

import re

import numpy as np
import pandas as pd

ID_WORDS = {"id", "uuid", "guid", "identifier"}
# These name an id only when few rows share a value.
CODE_WORDS = {"no", "nr", "num", "number", "key", "ref", "reference", "code", "serial", "idx", "row"}
CODE_WORDS |= {"zip", "zipcode", "postcode", "phone", "ssn", "#"}
ENTITIES = {"subject", "patient", "participant", "person", "customer", "client", "user", "employee"}
ENTITIES |= {"account", "invoice", "case", "record", "index"}
FEW = 10


def name_says_id(name: str) -> bool:
    words = _words(name)
    joined = len(words) == 1 and words[0].removesuffix("id") in ENTITIES
    return joined or bool(ID_WORDS & {*words[:1], *words[-1:]})


def infer_kind(name: str, cells: pd.Series, numbers: np.ndarray | None) -> tuple[str, str]:
    """The type, and why the column is not a feature if it is not."""
    present = cells.dropna()
    if present.empty:
        return "number", ""
    parsed = np.empty(0) if numbers is None else numbers[~np.isnan(numbers)]
    numeric = numbers is not None and _is_numeric(cells, numbers)
    if numeric and (parsed != parsed.round()).any():
        return "number", ""
    distinct = present.nunique()
    named_code = bool(CODE_WORDS & set(_words(name)[-1:])) and distinct >= 0.5 * len(present)
    if distinct > FEW and (name_says_id(name) or named_code):
        return "id", "its name says that it is an id"
    if numeric and _is_counter(parsed):
        return "id", "it counts the rows"
    if numeric and not _is_code(present):
        return "number", ""
    if distinct == len(present) > 5:
        wordy = present.head(1000).str.count(" ").mean() > 2
        return ("text", "it is free text") if wordy else ("id", "every row has its own value")
    if distinct > max(2 * FEW, 0.4 * len(present)):
        return "text", f"it has {distinct:,} different values in {len(present):,} rows"
    if distinct > 2 * FEW and present.head(1000).str.count(" ").mean() > 5:
        return "text", "it is free text"
    return "category", ""


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _is_numeric(cells: pd.Series, numbers: np.ndarray) -> bool:
    """Numbers with a few words, or many different numbers beside some words or a stock one such as 'unknown'."""
    words = cells[cells.notna() & np.isnan(numbers)]
    share = len(words) / cells.count()
    if share <= 0.05 or (len(words) <= 3 and share <= 0.25):
        return True
    different_numbers = cells.nunique() - words.nunique()
    return (share <= 0.2 and different_numbers > 2 * FEW) or (words.nunique() <= 3 and different_numbers > FEW)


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
