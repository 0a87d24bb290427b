"""Recognise a spreadsheet's sum rows."""

import numpy as np

from foldwise.table import Table
from foldwise.table_facts import TableFacts

# A few mistyped rows keep a true sum from matching exactly.
NEAR = 0.02
LEAST_TERMS = 5
LONGEST_SECTION = 20_000
PLAIN_CAPTION = r"(?i)(sub[ -]?total|grand total)\b.*"
# These may also be a category, such as a rating.
CAPTION = PLAIN_CAPTION + "|(totals?|sum|average|mean|median):?"


def sum_rows(table: Table[TableFacts]) -> np.ndarray:
    """The positions of subtotals, the total, and rows captioned as an average."""
    values = table.frame[table.of_type("number")].to_numpy()
    found = np.zeros(len(values), bool)
    found[find_subtotals(values)] = True
    # A caption is believed only in a row without a label and, unlike a record, with other gaps.
    label = table.facts.label
    if label in table.frame and (unlabelled := table.frame[label].isna()).any():
        text = table.frame.loc[unlabelled, table.of_type("id", "text", "category")]
        usually_filled = {name for name in text if table.frame[name].notna().mean() > 0.5}
        for name in text:
            alone = text.drop(columns=name).isna().all(axis=1)
            caption = CAPTION if table.types[name] != "category" or usually_filled - {name} else PLAIN_CAPTION
            found[text.index[text[name].str.fullmatch(caption) & alone]] = True
    rest = np.flatnonzero(~found)
    if (total := find_sum_row(values[rest] if found.any() else values)) is not None:
        found[rest[total]] = True
    return np.flatnonzero(found)


def find_subtotals(values: np.ndarray) -> list[int]:
    """Rows that are the exact sum of the rows since the last such row. One alone could be an accident."""
    found: list[int] = []
    start, length = 0, 64
    while start < len(values) and length <= LONGEST_SECTION:
        section = np.nan_to_num(values[start : start + length])
        above, terms = section.cumsum(axis=0) - section, (section != 0).cumsum(axis=0) - 1
        # Round or small numbers add up by accident.
        specific = (np.abs(section) >= 100) & (section % 10 != 0)
        matches = (np.abs(section - above) < 0.005) & (terms > 1)
        is_sum = (matches & specific).any(axis=1) & (2 * matches.sum(axis=1) >= (section != 0).sum(axis=1))
        if is_sum.any():
            found.append(start + int(is_sum.argmax()))
            start, length = found[-1] + 1, 64
        elif start + length >= len(values):
            break
        else:
            length *= 4
    return found if len(found) > 1 else []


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
