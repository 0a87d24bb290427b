"""Recognise a spreadsheet's sum row from its values."""

import numpy as np

# A few mistyped rows keep a true sum from matching exactly.
NEAR = 0.02
LEAST_TERMS = 5


def find_sum_row(values: np.ndarray) -> int | None:
    """The row that equals, or nearly equals, the sum of all others in most of its columns."""
    rows = len(values)
    stated, near, exact = np.zeros((3, rows), dtype=int)
    for column in values.T:
        column = np.nan_to_num(column)
        # A sum of so few terms, or one that cancels out, matches by accident.
        if np.count_nonzero(column) <= LEAST_TERMS:
            continue
        size = np.abs(column)
        gap = np.abs(column.sum() - 2 * column)
        telling = size > 0.02 * (size.sum() - size)
        stated += size > 0
        near += telling & (gap <= NEAR * size)
        exact += telling & (gap <= 1e-6 * size) & (size > 4 * LEAST_TERMS)
    found = (2 * near >= stated) & ((near >= 3) | (exact >= 1)) | (exact >= 2)
    return int(np.argmax(found * near)) if found.any() else None
