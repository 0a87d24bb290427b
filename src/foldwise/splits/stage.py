"""The splits stage as a whole."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from foldwise.arrays import Array
from foldwise.checks.copies import joined
from foldwise.features.dataset import Dataset
from foldwise.features.matrices import most_features
from foldwise.features.variables import row_times
from foldwise.messages import study_line
from foldwise.reconcile.stage import ReconciledFacts
from foldwise.splits.copies import find_copies, share_among_records, with_clusters
from foldwise.splits.drift import ask_if_drifting
from foldwise.splits.folds import Layout, LayoutFacts, Split
from foldwise.splits.groups import settle_blank_groups, stated_groups
from foldwise.splits.outer import outer_splits
from foldwise.splits.protocol import settle_protocol
from foldwise.splits.related import ask_if_groups_are_related, ask_if_related
from foldwise.splits.store import ALL_ROWS
from foldwise.study.cost import Sizes
from foldwise.study.search import study_selections
from foldwise.study.study import Study
from foldwise.table import LABEL, Journal, Table


def make_layout(table: Table[ReconciledFacts], data: Dataset, study: Study) -> Layout:
    """How the labelled rows relate, and how they will be split. Raises a Problem if that needs the user's word."""
    table = replace(table.copy(), journal=Journal())
    settle_blank_groups(table, study.validation)
    table = table.with_rows(table.frame[LABEL] >= 0)
    validation = study.validation
    stated = stated_groups(table, validation)
    groups = np.arange(len(data.labels)) if stated is None else joined(stated)
    if study.checks:
        copies = find_copies(table, data, study)
        kept = {table.column(name, "data.keep") for name in study.data.keep}
        if stated is not None:
            ask_if_groups_are_related(table, data, stated, kept)
        elif validation.group is None:
            ask_if_related(table, data, copies, kept)
        groups = _with_copies(table, groups, copies, data.labels)
        if stated is None and validation.group is None:
            groups = with_clusters(table, data, groups)
        if validation.time is None:
            ask_if_drifting(table, data, groups)
    times = row_times(table, validation.time_column) if validation.time_column else None
    protocol = settle_protocol(validation, data.labels, groups)
    positives = np.bincount(groups, data.labels)
    is_grouped = len(positives) < len(groups)
    facts = LayoutFacts(
        protocol=protocol,
        groups=len(positives) if is_grouped else None,
        positive_groups=int(np.count_nonzero(positives)) if is_grouped else None,
        notes=table.journal.notes,
    )
    return Layout(groups, times, facts)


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


def _with_copies(table: Table[ReconciledFacts], groups: Array, copies: Array, labels: Array) -> Array:
    together = joined(groups, copies)
    if extra := int(groups.max() - together.max()):
        message = (
            f"{extra:,} rows look like copies of others, exact or with a value changed. "
            "Copies stay on one side of every split."
        )
        if share := share_among_records(copies, labels):
            message += (
                f" Counted once, {share:.1%} of the records are positive. If new rows will not be repeated as these "
                f"are, add {study_line('data.population_share', float(f'{share:.3g}'))}."
            )
        table.warn("copies", message)
    return together
