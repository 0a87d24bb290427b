"""Numbers as people write them: 1.234,50 EUR, (1,234), 12%, <3."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

CURRENCY = re.compile(r"(?:US|R|[ACS])?\$|[€£¥₹₩₽₺₪]|\b(?:USD|EUR|GBP|CHF|JPY|INR|CAD|AUD)\b")
SAME_CURRENCY = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
# Any word after a space. With no space only a known one, since 12A is a seat.
UNIT = re.compile(
    r"(?<=[\d+])(?:\s(?![CD]R$)((?:[^\W\d]|°)(?:[^\W\d]|[/²³]){0,11})|([kmµ]?g|lbs?|[kcm]m|m[lL]|°[CF]?|min|yrs?))$"
)
BOUND = re.compile(r"^(?:[<>]=?|[≤≥~≈])\s*|(?<=\d)\+$")
OPTIONS = r"\d{1,2}(?:[,;|] ?\d{1,2})*"
# A quick test, before cells are read one by one: no word in front but a currency, and no time of day.
MAY_BE_NUMBER = r"^[^A-Za-z]*(?:[A-Z]{3}|[A-Z]{1,2}\$)?[^A-Za-z]*(?:\pN[^:]*|\$ *-)$"
SAMPLE = 1000
LONGEST = 60  # Characters. A longer cell is not a number that anyone wrote.


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    return re.compile(rf"(?=[{decimal}]?\d)({grouped}|\d*)(?:[{decimal}](\d*))?(?:[eE]([+-]?\d{{1,3}}))?", re.ASCII)


PATTERNS = (_pattern(".", ","), _pattern(",", "."))


def readings(cell: str) -> tuple[float | None, float | None]:
    """The cell's value with a decimal point, and with a decimal comma; None where it has none. <3 reads as 3."""
    if len(cell) > LONGEST:
        return None, None
    # An apostrophe in front keeps a spreadsheet from running -700 as a formula.
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-").removeprefix("'")
    text, currencies = CURRENCY.subn("", BOUND.sub("", text))
    text = text.strip()
    if text == "-" and currencies:  # How the accounting format shows zero: "$ -".
        return 0.0, 0.0
    sign = ""
    if text.startswith("(") and text.endswith(")"):
        sign, text = "-", text[1:-1]
    elif text.startswith(("-", "+")):
        sign, text = text[0], text[1:]
    elif text.endswith(("-", " CR", " DR")):
        sign, text = "" if text.endswith("DR") else "-", re.sub("-$| [CD]R$", "", text)
    shift = -2 if text.endswith("%") else 0
    text = text.removesuffix("%").strip()

    def value(pattern: re.Pattern[str]) -> float | None:
        match = pattern.fullmatch(text)
        if match is None:
            return None
        whole = re.sub(r"\D", "", match[1])
        return float(f"{sign}{whole}.{match[2] or 0}e{int(match[3] or 0) + shift}")

    return value(PATTERNS[0]), value(PATTERNS[1])


@dataclass
class Numbers:
    """A column under each decimal mark. A cell that fits only one mark has that value under both."""

    by_mark: dict[str, np.ndarray]
    evidence: set[str]  # The marks that some cell can only be read with.
    unit_by_row: np.ndarray = field(default_factory=lambda: np.empty(0, str))  # kg, %, $ or "". Empty if none has one.
    bounds: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # The rows that hold a limit, such as <3.

    @property
    def units(self) -> list[str]:
        """Those that were read, commonest first."""
        return [unit for unit, _ in Counter(self.unit_by_row.tolist()).most_common() if unit]

    @property
    def ambiguous(self) -> np.ndarray:
        """The rows whose value depends on the mark."""
        point, comma = self.by_mark["."], self.by_mark[","]
        if point is comma:
            return np.empty(0, int)
        return np.flatnonzero((point != comma) & ~np.isnan(point))


def parse_numbers(cells: pd.Series, *, forced: bool = False, unit: str = "") -> Numbers | None:
    """A column of text or floats as numbers. None if it is plainly not numeric, unless `forced`.

    A word that nearly all cells end in is their unit, and so is `unit`. A cell with another word is not read.
    """
    if cells.dtype == np.float64:
        return _single(cells.to_numpy(), set())
    text = pa.chunked_array(pa.array(cells))
    if (plain := cast_plain(text)) is not None:
        return _single(plain[0], {"."} if plain[1] else set())
    present = text.drop_null()
    spread = present.take(np.arange(0, len(present), max(1, len(present) // SAMPLE)))
    if not forced and pc.sum(pc.match_substring_regex(spread, MAY_BE_NUMBER)).as_py() < 0.2 * len(spread):
        return None
    has_points = pc.any(pc.match_substring(text, ".")).as_py()
    if not has_points and (plain := cast_plain(pc.replace_substring(text, ",", "."))) is not None:
        return _single(plain[0], {","})
    sample = spread.to_pylist()
    shared = _shared_unit(sample) or unit

    def bare(cell: str) -> str:
        return UNIT.sub("", cell) if shared and _word_unit(cell) == shared else cell

    readable = sum(count for cell, count in Counter(sample).items() if readings(bare(cell)) != (None, None))
    if not forced and readable < 0.2 * len(sample):
        return None
    codes, distinct = pd.factorize(cells)
    spellings = distinct.tolist()
    texts = list(map(bare, spellings))
    both = np.array([*map(readings, texts), (None, None)], dtype=float)
    point, comma = both[:, 0], both[:, 1]
    only = {".": np.isfinite(point) & np.isnan(comma), ",": np.isfinite(comma) & np.isnan(point)}
    by_mark = {".": np.where(only[","], comma, point), ",": np.where(only["."], point, comma)}
    was_read = np.isfinite(by_mark["."])
    is_bound = np.array([*(bool(BOUND.search(text)) for text in texts), False]) & was_read
    units = np.array([*(_unit(cell, shared) if read else "" for cell, read in zip(spellings, was_read)), ""])
    return Numbers(
        {mark: _finite(values)[codes] for mark, values in by_mark.items()},
        {mark for mark, fits in only.items() if fits.any()},
        units[codes] if (units != "").any() else np.empty(0, str),
        np.flatnonzero(is_bound[codes]),
    )


def cast_plain(text: pa.ChunkedArray) -> tuple[np.ndarray, bool] | None:
    """The usual case, at the speed of Arrow: digits, and points that cannot be thousands separators.

    Returns the values and whether any has a point, or None if the cells need a closer look.
    """
    first = [cell for cell in text.slice(0, 20).to_pylist() if cell is not None]
    try:
        for cell in first:  # Arrow is slow to give up on a column of words.
            float(cell)
        values = text.cast(pa.float64()).to_numpy()
    except ValueError:
        return None
    if _shows_point(first):
        return values, True
    pointed = text.filter(pc.match_substring(text, "."))
    if not len(pointed):
        return values, False
    return (values, True) if _shows_point(pointed.slice(0, SAMPLE).to_pylist()) else None


def lists_options(cells: pd.Series, *, file_has_points: bool) -> bool:
    """Whether cells such as 4,10 are the ticked options of a question, and not decimals."""
    distinct = cells.dropna().drop_duplicates()
    if not distinct.str.fullmatch(OPTIONS).all():
        return False
    lists = [re.findall(r"\d+", cell) for cell in distinct]
    later = {option for options in lists for option in options[1:]}
    if any(len(options) > 2 for options in lists) or distinct.str.contains("[;| ]").any():
        return True
    if not later or any(option.startswith("0") for option in later):
        return False
    if any(len(set(options)) < len(options) for options in lists):
        return False
    are_options = 2 * len(later & {options[0] for options in lists}) >= len(later)
    in_order = all(int(options[0]) <= int(options[-1]) for options in lists)
    return are_options and (file_has_points or (in_order and len(later) > 2))


def has_fractions(values: np.ndarray) -> bool:
    """Whether any of these numbers is not whole. The first few usually tell."""
    return any((np.floor(part) < part).any() for part in (values[:100], values[100:]))


def _shows_point(cells: Iterable[str]) -> bool:
    return any("." in cell and not re.fullmatch(r"[-+]?[1-9]\d{0,2}\.\d{3}", cell) for cell in cells)


def _word_unit(cell: str) -> str:
    """The word after the number, the same for KG and kg, and for year and years."""
    found = UNIT.search(cell) if len(cell) <= LONGEST else None
    if found is None or CURRENCY.fullmatch(found[0].strip()):
        return ""
    word = found[0].strip().lower()
    return word.removesuffix("s") if len(word) > 2 else word


def _shared_unit(sample: list[str]) -> str:
    units = Counter(map(_word_unit, sample))
    bare = sum(readings(cell) != (None, None) for cell in sample) if len(units) > 1 else 0
    del units[""]
    if not units:
        return ""
    unit, count = units.most_common(1)[0]
    return unit if count >= 0.5 * len(sample) and count + bare >= 0.9 * len(sample) else ""


def _unit(cell: str, word: str) -> str:
    if word and _word_unit(cell) == word:
        return word
    if "%" in cell:
        return "%"
    sign = CURRENCY.search(cell)
    return SAME_CURRENCY.get(sign[0], sign[0]) if sign else ""


def _single(values: np.ndarray, evidence: set[str]) -> Numbers:
    return Numbers(dict.fromkeys(".,", _finite(values)), evidence)


def _finite(values: np.ndarray) -> np.ndarray:
    is_infinite = np.isinf(values)
    return np.where(is_infinite, np.nan, values) if is_infinite.any() else values
