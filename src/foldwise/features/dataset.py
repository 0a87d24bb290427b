"""The labelled rows as arrays, before anything is learned from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from foldwise.arrays import Array, read_arrow, read_facts, write_arrow
from foldwise.columns.base import Column
from foldwise.columns.calendar import FromDates
from foldwise.columns.contact import contact_numbers
from foldwise.columns.registry import AnyColumn
from foldwise.features.contacts import ContactCounter
from foldwise.features.dated_contacts import contact_events, counts_before
from foldwise.features.graph import Graph, GraphLink
from foldwise.features.ratios import Ratios
from foldwise.messages import Note, Problem, find_column, match_name
from foldwise.reconcile.stage import ReconciledFacts
from foldwise.records import Record
from foldwise.study.configuration import Selection

PRECOMPUTED = "precomputed "


class FeatureFacts(Record):
    table: ReconciledFacts  # Its `types` include the ratios.
    columns: list[AnyColumn]
    left_out: dict[str, str]  # Why each other column is no feature.
    constant: list[str] = []  # Those of them that are the same in all labelled rows.
    excluded: list[str]  # Those of them that `data.exclude` names.
    ratios: Ratios
    graph: GraphLink | None
    rows: int
    positives: int
    unreviewed: int
    notes: list[Note]

    def positions(self, selection: Selection) -> list[int]:
        """Where the selection's columns are among `columns`. Raises a Problem if it names something else."""
        position_of = {column.name: position for position, column in enumerate(self.columns)}
        unusable = self.left_out | {self.table.label: "it is the label"}
        from_date: dict[str, list[int]] = {}  # A date stands for all that is worked out from it.
        for position, feature in enumerate(self.columns):
            for source in feature.sources if isinstance(feature, FromDates) else []:
                from_date.setdefault(source, []).append(position)
        key = f"selection.{selection.name}"
        positions: list[int] = []
        # A list may name a column that happens to be constant. It could add nothing.
        varying = [name for name in selection.columns or () if not match_name(name, self.constant)]
        for name in varying or selection.columns or position_of:
            if match_name(name, position_of) is None and (date := match_name(name, from_date)):
                positions += [position for position in from_date[date] if position not in positions]
                continue
            if match_name(name, position_of) is None and (column := match_name(name, unusable)):
                raise Problem(
                    f"`{key}` lists '{name}', which is not a feature: {unusable[column]}. "
                    "Take it off the list, or change that (see `data.keep` and `data.types`)."
                )
            positions.append(position_of[find_column(name, position_of, key=key, source=self.table.source)])
        return positions


@dataclass(frozen=True)
class Rows:
    """One side of a split."""

    positions: Array  # Among the labelled rows.
    values: Array  # Of shape (rows, columns), with contacts counted from the training side's labels.
    labels: Array


@dataclass(frozen=True)
class Dataset:
    facts: FeatureFacts
    columns: Sequence[Column]  # Those of `values`: all of the facts' columns, or a selection's.
    values: Array  # Of shape (rows, columns). Contact columns are empty until a split fills them.
    labels: Array
    ids: pa.Array
    nodes: Array  # Each row's node in the graph, or -1.
    precomputed: dict[str, Array]  # Contact counts that were made with every label known.
    graph: Graph | None = None
    times: Array | None = None  # Each row's, if it sees only the contacts before it.
    leaky: bool = False  # Whether those counts are used, to measure what the leak is worth.

    def save(self, path: Path) -> None:
        values = pa.FixedSizeListArray.from_arrays(self.values.ravel(), len(self.columns))
        arrays = {"values": values, "label": self.labels, "id": self.ids, "node": self.nodes}
        if self.times is not None:
            arrays["time"] = self.times
        counts = {PRECOMPUTED + name: counts for name, counts in self.precomputed.items()}
        write_arrow(path, pa.table(arrays | counts), self.facts)

    @classmethod
    def load(cls, path: Path, graph: Path | None = None) -> Self:
        """Its values are read-only, and are read from the disk only when they are used."""
        table, facts = read_arrow(path), read_facts(path, FeatureFacts)
        counts = facts.graph.precomputed if facts.graph else []
        return cls(
            facts=facts,
            columns=facts.columns,
            values=table["values"].chunk(0).values.to_numpy().reshape(facts.rows, -1),
            labels=table["label"].to_numpy().astype(int),
            ids=table["id"].combine_chunks(),
            nodes=table["node"].to_numpy(),
            precomputed={name: table[PRECOMPUTED + name].to_numpy() for name in counts},
            graph=Graph.load(graph) if graph else None,
            times=table["time"].to_numpy() if "time" in table.column_names else None,
        )

    def selected(self, selection: Selection) -> Self:
        """With only the selection's list of columns, or its candidates, in that order."""
        if selection.columns is None:
            return self
        positions = self.facts.positions(selection)
        return replace(self, columns=[self.columns[i] for i in positions], values=self.values.take(positions, axis=1))

    def divide(self, train: Array, held_out: Array) -> tuple[Rows, Rows]:
        """The two sides of a split. This is the one way to rows that a model may be fitted to, or tested on."""
        values = self.values_knowing(train)
        return Rows(train, values[train], self.labels[train]), Rows(held_out, values[held_out], self.labels[held_out])

    def all_rows(self) -> Rows:
        """Every labelled row, as the final model is fitted to them."""
        positions = np.arange(len(self.labels))
        return self.divide(positions, positions[:0])[0]

    @cached_property
    def may_have_gaps(self) -> Array:
        return np.isnan(self.values.min(axis=0))

    @cached_property
    def counter(self) -> ContactCounter | None:
        """None if no column needs one."""
        is_needed = any(column.from_graph for column in self.columns)
        return ContactCounter(self.graph) if self.graph and is_needed else None

    def positive_nodes(self, train: Array) -> Array:
        """The nodes that are known to be positive while these rows are trained on."""
        outside = np.array(self.facts.graph.known if self.facts.graph else [], int)
        return np.concatenate([self.nodes[train][self.labels[train] == 1], outside])

    def contacts_knowing(self, train: Array) -> dict[str, Array]:
        """What `row_counts` needs to count any row's contacts, from the labels of these training rows alone."""
        assert self.graph is not None and self.counter is not None
        positives = self.positive_nodes(train)
        if self.times is None:
            return self.counter.counts(positives)
        since = np.full(len(positives), -np.inf)  # Those outside the table come last, and were always known.
        in_table = self.times[train][self.labels[train] == 1]
        since[: len(in_table)] = in_table
        return contact_events(self.graph, positives, since)

    def values_knowing(self, train: Array) -> Array:
        """All rows' values, with contacts counted from the labels of the training rows alone."""
        if self.counter is None:
            return self.values
        counts = row_counts(self.contacts_knowing(train), self.nodes, self.times)
        return with_contacts(self.values, self.columns, counts | self.precomputed if self.leaky else counts)


def row_counts(contacts: dict[str, Array], nodes: Array, times: Array | None) -> dict[str, Array]:
    """Each count for rows with these `nodes`. They have `times` if, and only if, the `contacts` are dated."""
    if times is None:
        return {name: by_node[nodes] for name, by_node in contacts.items()}
    return counts_before(contacts, nodes, times)


def with_contacts(values: Array, columns: Sequence[Column], counts: dict[str, Array]) -> Array:
    """A copy of `values` whose contact columns are filled from each row's `counts`."""
    values = values.copy()
    for position, column in enumerate(columns):
        if column.from_graph:
            values[:, position] = contact_numbers(column.name, counts)
    return values


def sources_of(columns: Sequence[Column]) -> set[str]:
    """The table's columns that these features are read from."""
    return {source for column in columns for source in column.sources}


def thinned(labels: Array, most: int) -> Array:
    """The positions of at most so many rows of each class, evenly spread."""
    classes = (np.flatnonzero(labels == label) for label in (0, 1))
    return np.sort(np.concatenate([rows[:: len(rows) // (most + 1) + 1] for rows in classes]))
