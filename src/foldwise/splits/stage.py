"""The splits stage as a whole."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from foldwise.arrays import Array
from foldwise.columns.date import Date
from foldwise.columns.number import Number
from foldwise.features.dataset import Dataset
from foldwise.features.matrices import most_features
from foldwise.messages import Problem, listing, study_line
from foldwise.reconcile.stage import ReconciledFacts
from foldwise.splits.folds import Layout, LayoutFacts, Split
from foldwise.splits.groups import find_groups, settle_blank_groups
from foldwise.splits.outer import outer_splits
from foldwise.splits.protocol import settle_protocol
from foldwise.splits.store import ALL_ROWS
from foldwise.study.cost import Sizes
from foldwise.study.search import study_selections
from foldwise.study.study import Study
from foldwise.table import LABEL, LINE, Journal, Table


def make_layout(table: Table[ReconciledFacts], data: Dataset, study: Study) -> Layout:
    """How the labelled rows relate, and how they will be split. Raises a Problem if that needs the user's word."""
    table = replace(table.copy(), journal=Journal())
    settle_blank_groups(table, study.validation)
    table = table.with_rows(table.frame[LABEL] >= 0)
    groups = find_groups(table, data.values, data.labels, study.validation, checks=study.checks)
    times = _times(table, study.validation.time) if study.validation.time else None
    protocol = settle_protocol(study.validation, data.labels, groups)
    return Layout(groups, times, LayoutFacts(protocol=protocol, notes=table.journal.notes))


def make_splits(data: Dataset, layout: Layout, study: Study) -> dict[str, Iterator[Split]]:
    """The reported splits, under ALL_ROWS. With `drop_zero_rows`, each selection also gets its own."""
    rows = {ALL_ROWS: np.arange(len(data.labels))}
    for selection in study_selections(study).values() if study.validation.drop_zero_rows else []:
        rows[selection.name] = np.flatnonzero(np.nan_to_num(data.selected(selection).values).any(axis=1))
    return {name: outer_splits(kept, data.labels, layout, data.facts.table.source) for name, kept in rows.items()}


def sizes_of(data: Dataset, layout: Layout) -> Sizes:
    """What the list of jobs, and their limits, follow from."""
    contacts = tuple(column.name for column in data.columns if column.from_graph)
    return Sizes(
        rows=len(data.labels),
        columns=most_features(data.columns),
        splits=layout.facts.protocol.count,
        contacts=contacts,
    )


def _times(table: Table[ReconciledFacts], name: str) -> Array:
    name = table.column(name, "validation.time")
    if table.types[name] not in ("date", "number"):
        raise Problem(
            f"{table.source}: `validation.time` needs dates or numbers, but '{name}' was read as "
            f"{table.types[name]}. Add {study_line('data.types', {name: 'date'})}, or number."
        )
    column = Date(name=name) if table.types[name] == "date" else Number(name=name)
    times = column.numbers(table.frame)
    if np.isnan(times).any():
        raise Problem(
            f"{table.source}, column '{name}' is empty on lines {listing(table.frame[LINE][np.isnan(times)], 5)}, "
            "so these rows have no place in time. Fill them in, or list them in `clean.drop_rows`."
        )
    return times
