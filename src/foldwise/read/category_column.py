"""Read a column of levels: a category, or the label."""

from collections.abc import Collection, Sequence

import pandas as pd
import pyarrow as pa

from foldwise.read.column_cells import Change, ColumnCells, shortened
from foldwise.read.missing import is_missing
from foldwise.read.spellings import TRUTH, match_levels, merge_spellings, plain
from foldwise.table import as_text
from foldwise.table_facts import Written


def read_levels(column: ColumnCells, apart: Sequence[Collection[str]] = ()) -> tuple[pd.Series, Written]:
    """A training column with one spelling for each level, and how it was written. Every merge is logged.

    A spelling in one of the groups of `apart` is never merged with one in another.
    """
    text = as_text(column.cells)
    counts = _counts(text)
    merged = merge_spellings(counts)
    named = [{merged[cell] for cell in group if cell in merged} for group in apart]
    torn = {level for position, group in enumerate(named) for other in named[:position] for level in group & other}
    spellings = {cell: level for cell, level in merged.items() if cell != level and level not in torn}
    for cell, level in spellings.items():
        column.changes.append(Change(f"the same level, in {counts[cell]:,} rows", None, shortened(cell), level))
    if spellings:
        text = text.map(merged | {cell: cell for cell, level in merged.items() if level in torn}).astype("str")
        counts = _counts(text)
    codes = column.declared.levels if column.declared else {}
    codes = {code: spellings.get(label, label) for code, label in codes.items() if code not in merged}
    return text, Written(
        missing=column.missing,
        spellings=codes | spellings,
        rare_share=list(counts.values()).count(1) / max(1, sum(counts.values())),
    )


def read_new_levels(column: ColumnCells, levels: Sequence[str], written: Written) -> pd.Series:
    """A column to be scored, in the spellings of the training `levels`. An unseen level stays as it is."""
    text = as_text(column.cells)
    distinct = text.dropna().unique().tolist()
    exact = {level: level for level in levels}
    meanings: dict[str, str | None] = {}
    codes = {label: code for code, label in column.declared.levels.items()} if column.declared else {}
    # A looser match is tried only for the cells that a closer one has left.
    for known, spelt in ((exact, {}), (written.spellings, {}), (exact, codes)):
        waiting = {spelt.get(cell, cell): cell for cell in distinct if cell not in meanings}
        meanings |= {waiting[cell]: known[match] for cell, match in match_levels(waiting, known).items()}
    meanings |= {cell: written.spellings[cell] for cell in distinct if cell in written.spellings}
    says_yes = written.is_flag and all(TRUTH.get(plain(level), True) for level in levels)
    for cell in distinct:
        if cell not in meanings:
            is_blank = is_missing(cell) or (says_yes and TRUTH.get(plain(cell)) is False)
            meanings[cell] = None if is_blank else cell
    if all(cell == meaning for cell, meaning in meanings.items()):
        return text
    return text.map(meanings).astype("str")


def _counts(text: pd.Series) -> dict[str, int]:
    return {item["values"]: item["counts"] for item in pa.array(text).drop_null().value_counts().to_pylist()}
