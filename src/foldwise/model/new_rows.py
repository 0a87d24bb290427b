"""Read a file to be scored as the training table was read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from foldwise.columns.typed import log_columns, typed_table, with_ids
from foldwise.messages import Problem, listing, loose, match_name, nearest
from foldwise.model.arrival import changed_columns, changed_gaps, refusal
from foldwise.model.facts import ModelFacts
from foldwise.read.cells import Cells, frame_cells, read_cells
from foldwise.read.parsed import Known, Parsed, Stated
from foldwise.study.table_keys import Spelling
from foldwise.table import Table
from foldwise.table_facts import TableFacts, Written


def cells_of_frame(frame: pd.DataFrame, facts: ModelFacts) -> Cells:
    """The cells of a DataFrame, with the model's categories and ids as they are written."""
    return frame_cells(frame, "The table", _literals(facts))


def cells_of_file(path: Path, spelling: Spelling, facts: ModelFacts, needed: Sequence[str]) -> Cells:
    """Like `cells_of_frame`, for a file whose header holds the `needed` names. Empty rows keep their place."""
    id_column, literals = facts.id or "id", _literals(facts)
    unlabelled = [name for name in facts.types if name not in (facts.label, *facts.ratios)]
    cells = read_cells(path, spelling, needed or [id_column], literals=literals, id_column=id_column, every_row=True)
    if cells.file_format.header is False and cells.frame.shape[1] == len(unlabelled):
        return _renamed(cells, dict(zip(unlabelled, cells.frame)))
    return cells


def new_table(
    cells: Cells, spelling: Spelling, facts: ModelFacts, needed: Sequence[str], *, accept_changes: bool
) -> Table[TableFacts]:
    """The `needed` columns and the id, typed as in training, with all that is odd in a row logged as a note.

    Raises a Problem if a column is absent or, without `accept_changes`, has arrived otherwise than in training.
    """
    cells = _renamed(cells, _own_names(cells, facts, needed))
    levels = {column.name: column.level_names[1:] for column in facts.columns}
    known = {
        name: Known(facts.written.get(name, Written()), levels.get(name, ()), facts.ranges.get(name))
        for name in cells.frame
    }
    types = {name: facts.types[name] for name in cells.frame}
    parsed = Parsed(cells, Stated(spelling, types), known)
    for name, column in parsed.columns.items():
        column.blank_codes(known[name].written.missing)
        column.changes.clear()  # A known code is no odder than a blank.
        column.report_errors()
    table = with_ids(typed_table(parsed, types, {}), facts.id if facts.id in cells.frame else None)
    log_columns(table, parsed)
    checked = set(needed) - {facts.graph.key if facts.graph else None}
    # A blank total is filled from its parts.
    changed = changed_columns(table, parsed, checked, may_be_blank=facts.rules.totals)
    changed |= changed_gaps(table, facts, checked)
    if changed and not accept_changes:
        raise refusal(cells.source, changed)
    for name in changed:
        table.record("note", "not as in training", np.arange(len(table.frame)), column=name)
    return table


def _literals(facts: ModelFacts) -> dict[str, Sequence[str]]:
    as_written: dict[str, Sequence[str]] = {
        name: () for name, kind in facts.types.items() if kind in ("category", "id")
    }
    return as_written | {column.name: column.level_names for column in facts.columns if column.name in as_written}


def _own_names(cells: Cells, facts: ModelFacts, needed: Sequence[str]) -> dict[str, str]:
    """The file's name for each column of the model's."""
    found = {name: match_name(name, cells.frame) for name in (*needed, facts.id) if name}
    if missing := [name for name in needed if found[name] is None]:
        unknown = [name for name in cells.frame if not match_name(name, facts.types)]
        hint = nearest(missing[0], unknown) if unknown else ""
        raise Problem(
            f"{cells.source} lacks columns that the model needs: {listing(missing, 20)}. "
            f"Add them. {hint if hint.startswith('Did') else ''}".strip()
        )
    own_names = {name: own for name, own in found.items() if own}
    _refuse_repeats(cells, facts, own_names)
    return own_names


def _refuse_repeats(cells: Cells, facts: ModelFacts, own_names: dict[str, str]) -> None:
    """Of two different columns under one name, either could be the model's, unless training had both."""
    by_heading = defaultdict(list)
    for own, heading in cells.headings.items():
        if own in cells.frame and heading.strip():
            by_heading[loose(heading)].append(own)
    for name, own in own_names.items():
        for other in by_heading[loose(cells.headings.get(own, ""))]:
            if other == own or match_name(other, facts.types) not in (None, name):
                continue
            if not cells.frame[other].equals(cells.frame[own]):
                raise Problem(
                    f"{cells.source} has more than one column named '{name}', and their values differ. "
                    "Remove or rename the one that the model should not use."
                )


def _renamed(cells: Cells, own_names: dict[str, str]) -> Cells:
    """Only these columns, each under its key."""
    return replace(
        cells,
        frame=pd.DataFrame({name: cells.frame[own] for name, own in own_names.items()}, cells.frame.index, copy=False),
        errors={name: cells.errors[own] for name, own in own_names.items() if own in cells.errors},
        declared={name: cells.declared[own] for name, own in own_names.items() if own in cells.declared},
        positions={name: cells.positions[own] for name, own in own_names.items() if own in cells.positions},
    )
