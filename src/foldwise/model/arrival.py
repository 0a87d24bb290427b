"""Whether each column of a new file arrived as the model knows it. One that did not would spoil every score."""

from collections.abc import Collection

import numpy as np

from foldwise.columns.calendar import Gap
from foldwise.columns.registry import IN_FILES
from foldwise.messages import Problem
from foldwise.model.facts import ModelFacts
from foldwise.read.column_cells import LEAST_ROWS, ColumnCells, is_beyond_chance
from foldwise.read.parsed import Parsed
from foldwise.table import Table
from foldwise.table_facts import TableFacts

UNREADABLE_SHARE = 0.2
ASSUMED_GAPS = 0.7  # Where a model does not know a column's share, nine cells in ten must be unreadable.
RISE = 0.3  # In the share of blank cells.
OUTSIDE_SHARE = 0.9  # Of the gaps between two dates.


def changed_columns(
    table: Table[TableFacts], parsed: Parsed, names: Collection[str], may_be_blank: Collection[str]
) -> dict[str, str]:
    """For each of the named columns that arrived otherwise than in training, how: a phrase to follow its name."""
    is_blank = {name: table.frame[name].isna().to_numpy() for name in table.types}
    is_record = ~np.logical_and.reduce(list(is_blank.values()))
    if not is_record.any():
        is_record = np.ones(len(table.frame), bool)
    found = {}
    for name in table.of_type(*IN_FILES):
        if name in names:
            kind, usual = table.types[name], parsed.known[name].written.blank_share
            how = IN_FILES[kind].change(parsed, name, table.frame[name])
            how = how or _unreadable(parsed.columns[name], kind, ASSUMED_GAPS if usual is None else usual)
            if not how and usual is not None and name not in may_be_blank:
                how = _newly_blank(int(is_blank[name][is_record].sum()), int(is_record.sum()), usual)
            if how:
                found[name] = how
    return found


def changed_gaps(table: Table[TableFacts], facts: ModelFacts, names: Collection[str]) -> dict[str, str]:
    """Like `changed_columns`, for the gaps between the named dates. Two that are swapped each look as they did."""
    found = {}
    for gap in facts.columns:
        if isinstance(gap, Gap) and gap.name in facts.ranges and gap.start in names and gap.end in names:
            (low, high), numbers = facts.ranges[gap.name], gap.numbers(table.frame)
            numbers = numbers[np.abs(numbers) > 0]  # Equal dates look the same either way round.
            outside = np.count_nonzero((numbers < low) | (numbers > high))
            if outside >= max(LEAST_ROWS, OUTSIDE_SHARE * len(numbers)):
                found[gap.name] = (
                    f"is usually about {np.median(numbers):,.0f}, but ran from {low:,.0f} to {high:,.0f} in training, "
                    "as if the dates were swapped or meant something else"
                )
    return found


def refusal(source: str, changed: dict[str, str]) -> Problem:
    """The message that stops the scoring."""
    changes = [f"'{name}' {how}" for name, how in changed.items()]
    more = f"; and {len(changes) - 10:,} more columns" if len(changes) > 10 else ""
    return Problem(
        f"{source} is not like the table that the model learnt from, so its scores would be wrong: "
        f"{'; '.join(changes[:10])}{more}. Correct the file. To score it as it is, pass --accept-changes, "
        "or set `accept_changes: true` in a study or `accept_changes=True` in Python."
    )


def _unreadable(column: ColumnCells, kind: str, usual_blank_share: float) -> str:
    count, rows = len(column.unread), len(column.cells)
    if count < LEAST_ROWS:
        return ""
    # Words that the training table had too were among its gaps.
    filled = column.cells.count() + len(column.errors())
    if count - usual_blank_share * filled < UNREADABLE_SHARE * filled:
        return ""
    return f"cannot be read as a {kind} in {count:,} of {rows:,} rows ({column.examples(column.unread)})"


def _newly_blank(count: int, rows: int, usual: float) -> str:
    has_risen = count / max(rows, 1) >= usual + RISE or (count == rows and usual <= 0.9)
    if not has_risen or not is_beyond_chance(count, rows, usual):
        return ""
    before = f"in {usual:.0%} of the training rows" if usual else "never in training"
    return f"is blank in {count:,} of {rows:,} rows, but {before}"
