"""One column of a file's cells, as trimmed text with its gaps marked, or as floats where that loses nothing."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from foldwise.read.missing import LONGEST_MARK, is_error, missing_marks
from foldwise.read.numbers import cast_plain, has_fractions

QUOTED_FORMULA = '^="(.*)"$'  # How exports keep a spreadsheet from taking the zeros off 0040.
EXACT = 1e15  # A float holds every whole number below this.


@dataclass
class Tidy:
    """A column, and what is no longer to be seen in it."""

    values: np.ndarray | pd.api.extensions.ExtensionArray
    has_points: bool = False  # It was text with decimal points.
    errors: dict[int, str] = field(default_factory=dict)  # A spreadsheet's errors, by row. They are now gaps.


def tidy_column(text: pa.ChunkedArray, literal: Collection[str] | None) -> Tidy:
    """With `literal`, the column stays text, and those cells are values even if they look like marks for missing."""
    if literal is None and (numbers := _as_floats(text)):
        return numbers
    text = pc.utf8_trim_whitespace(text)
    if pc.any(pc.starts_with(text, '="')).as_py():
        text = pc.replace_substring_regex(text, QUOTED_FORMULA, r"\1")
    is_short = pc.less_equal(pc.binary_length(text), LONGEST_MARK)
    short = pc.unique(text.filter(is_short))
    # Marks have no digit, but for #DIV/0!, so the many numbers need not be looked at one by one.
    words = short.filter(pc.invert(pc.match_substring_regex(short, r"^[^#]*\d"))).to_pylist()
    has_others = len(words) < len(short) or not pc.all(is_short, min_count=0).as_py()
    broken = {cell for cell in words if is_error(cell)} - set(literal or ())
    errors = {}
    if broken:
        rows = np.flatnonzero(pc.is_in(text, pa.array(broken, text.type)).to_numpy())
        errors = dict(zip(rows.tolist(), text.take(rows).to_pylist()))
    if marks := (missing_marks(words, has_others) - set(literal or ())) | broken:
        text = pc.if_else(pc.is_in(text, pa.array(marks, text.type)), pa.scalar(None, text.type), text)
    if literal is None and (numbers := _as_floats(text)):
        return Tidy(numbers.values, numbers.has_points, errors)
    return Tidy(pd.array(text, dtype="str"), errors=errors)


def _as_floats(text: pa.ChunkedArray) -> Tidy | None:
    if (plain := cast_plain(text)) is None:
        return None
    values, has_points = plain
    if not has_fractions(values):
        # Leading zeros and very many digits are those of a code.
        after_zero = pc.unique(text.filter(pc.starts_with(text, "0")))
        if pc.any(pc.match_substring_regex(after_zero, r"^0[\deE]")).as_py() or (np.abs(values) >= EXACT).any():
            return None
    return Tidy(values, has_points)
