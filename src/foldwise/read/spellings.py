"""When two spellings are one level of a category, one class of the label, or one id."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

import pandas as pd

from foldwise.messages import loose

# Each way to say yes, with its way to say no.
PAIRS = [({"yes", "y"}, {"no", "n"}), ({"true", "t"}, {"false", "f"}), ({"1"}, {"0"}), ({"on"}, {"off"})]
PAIRS += [({"checked"}, {"unchecked"}), ({"wahr"}, {"falsch"}), ({"vrai"}, {"faux"}), ({"verdadero"}, {"falso"})]
TRUTH = {word: True for yes, _ in PAIRS for word in yes} | {word: False for _, no in PAIRS for word in no}
GROUPED = "[1-9][0-9]{0,2}(?:[,. '’\xa0\u202f][0-9]{3})+"
POINT_ZERO = r"^(-?\d+)[.,]0{1,2}$"
# In codes like these, case may be all that differs: the genotypes AA, Aa and aa.
SHORT_CODE = re.compile(r"[^\W\d_]{1,2}|(?:([a-z])\1+)+")


def plain(cell: str) -> str:
    """A cell without what never tells two values apart, and without case: 'Yes.' is yes, and 40.0 is 40."""
    text = loose(cell.strip("\0"))
    text = text.strip("'\"") or text
    # But 40.000 may be forty thousand.
    if re.fullmatch(r"[-+]?\d{1,15}[.,](0{1,2}|0{4,}|0+e[-+]?00?)|[01][.,]000|\+\d", text):
        return str(int(re.split("[.,]", text)[0]))
    return text.removesuffix(".") or text


def code_key(cell: str) -> str:
    """The same for a code whatever a spreadsheet or pandas did to it: 0040, 40 and 40.0; 521,585 and 521585."""
    text = plain(cell)
    if re.fullmatch(GROUPED, text):
        return re.sub(r"\D", "", text)
    if number := re.fullmatch(r"(-?)0*(\d+?)(?:[.,](\d*?)0*)?", text):
        return f"{number[1]}{number[2]}.{number[3] or ''}".removesuffix(".")
    return text


def whole_ids(ids: pd.Series) -> pd.Series:
    """Ids of digits without the .0 or the thousands separators that they were saved with."""
    if not ids.dropna().head(1000).str.fullmatch(rf"\d+(?:[.,]0{{1,2}})?|{GROUPED}").mean() > 0.9:
        return ids
    if not ids.str.contains(r"\D").any():
        return ids
    whole = ids.str.replace(POINT_ZERO, r"\1", regex=True)
    whole = whole.mask(whole.str.fullmatch(GROUPED), whole.str.replace(r"\D", "", regex=True))
    return whole if whole.nunique() == ids.nunique() else ids


def truths(cells: Iterable[str]) -> dict[str, bool]:
    """Which of a column's distinct cells say yes or no. Beside V and F, N is no more 'no' than F is 'false'."""
    words = {cell: plain(cell) for cell in cells}
    seen = set(words.values())
    paired = {word for yes, no in PAIRS if seen & yes and seen & no for word in yes | no}
    are_clashing = any(letters <= seen and not letters <= paired for letters in ({"n", "f"}, {"y", "t"}))
    believed = seen if seen <= set(TRUTH) and not are_clashing else paired
    return {cell: TRUTH[word] for cell, word in words.items() if word in believed}


def merge_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """Each spelling's level, which is the commonest of the spellings that mean the same. `counts` are their rows."""
    truth = truths(counts)
    groups: dict[str | bool, list[str]] = defaultdict(list)
    for cell in sorted(counts, key=lambda cell: -counts[cell]):
        groups[truth.get(cell, plain(cell))].append(cell)
    codes = [cells for key, cells in groups.items() if isinstance(key, str) and SHORT_CODE.fullmatch(key)]
    # A slip of the shift key is rare, and leaves other levels.
    is_common = any(counts[cells[1]] >= 0.1 * counts[cells[0]] for cells in codes if len(cells) > 1)
    case_matters = (is_common or len(groups) == 1) and not set(groups) <= {"m", "f"}
    levels = {cell: cells[0] for cells in groups.values() for cell in cells}
    if case_matters:
        levels |= {cell: cell for cells in codes for cell in cells}
    return levels


def match_levels(cells: Iterable[str], levels: Iterable[str]) -> dict[str, str]:
    """The level that each cell means, where exactly one does: as it is spelt, or else ever more loosely."""
    levels = list(levels)
    exact = set(levels)
    matches = {cell: cell for cell in cells}
    waiting = [cell for cell in matches if cell not in exact]
    if not waiting:
        return matches
    truth = truths(levels)
    by_key: dict[tuple[str, object], set[str]] = defaultdict(set)
    for level in levels:
        for key in (("plain", plain(level)), ("code", code_key(level)), ("truth", truth.get(level))):
            by_key[key].add(level)
    for cell in waiting:
        keys = [("plain", plain(cell)), ("code", code_key(cell)), ("truth", TRUTH.get(plain(cell), "neither"))]
        alike = next((by_key[key] for key in keys if key in by_key), set())
        if len(alike) == 1:
            matches[cell] = next(iter(alike))
        else:
            del matches[cell]
    return matches
