"""Whether new numbers are in the unit of the training table's."""

import numpy as np

from foldwise.arrays import Array
from foldwise.messages import listing
from foldwise.read.column_cells import LEAST_ROWS
from foldwise.read.missing import find_sentinels
from foldwise.read.numbers import CURRENCY
from foldwise.read.parsed import Known

TIMES = 20  # Between the usual size of a number in training and now.
LEAST_VALUES = 10


def other_unit(unit_by_row: Array, values: Array, known: Known) -> str:
    """How the written units differ from that of training, as a phrase to follow the column's name; or ""."""
    usual, is_read = known.written.unit, ~np.isnan(values)
    if usual is None or not (usual or len(unit_by_row)):
        return ""
    units = unit_by_row if len(unit_by_row) else np.full(len(values), "")
    for unit in sorted(set(units[is_read].tolist()) - {usual}):
        own = values[is_read & (units == unit)]
        is_stray = len(own) < LEAST_ROWS < len(values)  # Such rows get a note.
        if not is_stray and not _means_the_same(unit, usual, own, known):
            now, before = (f"in {name}" if name else "a plain number" for name in (unit, usual))
            return f"is {now}, but was {before} in training"
    return ""


def _means_the_same(unit: str, usual: str, values: Array, known: Known) -> bool:
    """A cell's format adds or removes a currency sign, and writes 0.12 as 12%, without changing its value."""
    if {unit, usual} == {"", "%"}:
        times = _times_the_size(values, known)
        return times is None or (times > 0.1 if unit else times < 10)
    return not unit or (not usual and bool(CURRENCY.fullmatch(unit)))


def other_size(values: Array, known: Known) -> str:
    """Like `other_unit`, for what shows only in the numbers: a unit that is not written, or a new code for missing."""
    size = known.written.size
    if known.extent is None or size is None:
        return ""
    low, high = known.extent
    if codes := [f"{code:.10g}" for code in find_sentinels(values) if not low <= code <= high]:
        return (
            f"holds {listing(codes)}, which looks like a code for missing: it ran from {low:g} to {high:g} in training"
        )
    if (low, high) in ((0, 1), (1, 2)) and (recoded := _other_codes(values, low, high)):
        return f"holds {listing(recoded)} in many rows, but ran from {low:g} to {high:g} in training, as if coded anew"
    times = _times_the_size(values, known)
    if times is None or 1 / TIMES < times < TIMES or np.count_nonzero(np.abs(values) > 0) < LEAST_VALUES:
        return ""
    # Where sizes vary this much anyway, a file of the large or of the small cases is no surprise.
    if known.written.usual_sizes and known.written.usual_sizes[0] <= times * size <= known.written.usual_sizes[1]:
        return ""
    return f"is usually about {times * size:.3g}, but was about {size:.3g} in training, as if in another unit"


def _other_codes(values: Array, low: float, high: float) -> list[str]:
    """Of a column of two codes, such as 0 and 1: the new ones, if it now has another two, such as 1 and 2."""
    codes, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    is_new = (codes < low) | (codes > high)
    if len(codes) != 2 or counts.sum() < LEAST_VALUES or counts[is_new].sum() < LEAST_ROWS:
        return []
    # A count that gets as far as 2 still has its 0s and its 1s, so it is not among these.
    return [f"{code:g}" for code in codes[is_new]]


def _times_the_size(values: Array, known: Known) -> float | None:
    sizes = np.abs(values)
    sizes = sizes[sizes > 0]
    return float(np.median(sizes)) / known.written.size if len(sizes) and known.written.size else None
