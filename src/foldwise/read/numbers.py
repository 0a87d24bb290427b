"""Numbers as people write them: 1.234,50 EUR, (1,234), 12%."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

MISSING = {"", "?", "-", "–", "—", "--", "n/a", "na", "n.a.", "#n/a", "nan", "null"}
CURRENCY = re.compile(r"(?:US|R|[ACS])?\$|[€£¥₹₩₽₺₪]|\b(?:USD|EUR|GBP|CHF|JPY|INR|CAD|AUD)\b")
UNIT = re.compile(r"(?<=\d) [^\W\d]{1,10}$")
SAMPLE = 1000


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    return re.compile(rf"(?=[{decimal}]?\d)({grouped}|\d*)(?:[{decimal}](\d*))?(?:[eE]([+-]?\d{{1,3}}))?", re.ASCII)


PATTERNS = (_pattern(".", ","), _pattern(",", "."))


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def readings(cell: str) -> tuple[float | None, float | None]:
    """The cell's value with a decimal point, and with a decimal comma. None where it has none."""
    text = CURRENCY.sub("", unicodedata.normalize("NFKC", cell).replace("−", "-")).strip()
    if text == "-":  # How the accounting format shows zero: "$ -".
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
    currencies: tuple[str, ...] = ()

    @property
    def ambiguous(self) -> np.ndarray:
        point, comma = self.by_mark["."], self.by_mark[","]
        return np.flatnonzero((point != comma) & ~np.isnan(point))


def parse_numbers(cells: pd.Series, *, forced: bool = False) -> Numbers | None:
    """None for a column that is plainly not numeric, unless forced."""
    if cells.dtype == np.float64:
        return _single(cells.to_numpy(), set())
    present = cells.dropna()
    sample = present.iloc[:: max(1, len(present) // SAMPLE)]
    plain = _parse_plain(cells, sample)
    if plain is not None:
        return plain
    unit = UNIT.search(sample.iloc[0])
    if unit and unit[0] != " CR" and present.str.endswith(unit[0]).all():
        return parse_numbers(cells.str.removesuffix(unit[0]), forced=forced)
    shares = sample.value_counts(normalize=True)
    if not forced and sum(share for cell, share in shares.items() if readings(cell) != (None, None)) < 0.2:
        return None
    codes, distinct = pd.factorize(cells)
    both = np.array([*map(readings, distinct.tolist()), (None, None)], dtype=float)
    point, comma = both[:, 0], both[:, 1]
    only = {".": np.isfinite(point) & np.isnan(comma), ",": np.isfinite(comma) & np.isnan(point)}
    by_mark = {".": np.where(only[","], comma, point), ",": np.where(only["."], point, comma)}
    return Numbers(
        {mark: _finite(values)[codes] for mark, values in by_mark.items()},
        {mark for mark, fits in only.items() if fits.any()},
        tuple(sorted(set(CURRENCY.findall(" ".join(distinct.tolist()))))),
    )


def _parse_plain(cells: pd.Series, sample: pd.Series) -> Numbers | None:
    """The usual case, at the speed of Arrow: digits, and points that cannot be thousands separators."""
    try:
        values = pa.array(cells).cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    if not cells.str.contains(".", regex=False).any():
        return _single(values, set())
    if any(readings(cell)[1] is None for cell in sample if "." in cell):
        return _single(values, {"."})
    return None


def _single(values: np.ndarray, evidence: set[str]) -> Numbers:
    return Numbers(dict.fromkeys(".,", _finite(values)), evidence)


def _finite(values: np.ndarray) -> np.ndarray:
    return np.where(np.isfinite(values), values, np.nan)
