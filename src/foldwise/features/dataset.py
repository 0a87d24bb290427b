"""The labelled rows as arrays, before anything is learned from them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from foldwise.arrays import Array, read_about, read_parquet, to_numpy
from foldwise.features.contacts import Graph, contact_column
from foldwise.messages import Json, match_name

ID, LABEL, NODE, PRECOMPUTED = "__id__", "__label__", "__node__", "__precomputed__"


@dataclass
class Dataset:
    columns: list[Json]  # Each has a name, a kind (number, date, category or contact) and a way to fill gaps.
    values: Array  # Categories are codes. Contact columns are empty until a split fills them.
    labels: Array
    ids: pa.Array
    nodes: Array
    graph: Graph | None = None
    known_positives: Array = field(default_factory=lambda: np.empty(0, int))
    precomputed: dict[str, Array] = field(default_factory=dict)

    @classmethod
    def load(
        cls, path: Path, graph: Path | None = None, names: list[str] | None = None, *, precomputed: bool = False
    ) -> "Dataset":
        about = read_about(path)
        by_name = {column["name"]: column for column in about["columns"]}
        columns = [by_name[match_name(name, by_name)] for name in names or by_name]
        stored = [column["name"] for column in columns if column["kind"] != "contact"]
        counts = about["graph"]["precomputed"] if precomputed else []
        table = read_parquet(path, [ID, LABEL, NODE, *dict.fromkeys(stored), *(PRECOMPUTED + c for c in counts)])
        values = np.full((table.num_rows, len(columns)), np.nan)
        for position, column in enumerate(columns):
            if column["kind"] != "contact":
                values[:, position] = to_numpy(table[column["name"]])
        labels = to_numpy(table[LABEL]).astype(int)
        data = cls(columns, values, labels, table[ID].combine_chunks(), to_numpy(table[NODE]))
        if graph and len(stored) < len(columns):
            data.graph, data.known_positives = Graph(graph), np.array(about["graph"]["known"], int)
            data.precomputed = {count: to_numpy(table[PRECOMPUTED + count]) for count in counts}
        return data

    @cached_property
    def may_have_gaps(self) -> Array:
        return np.isnan(self.values).any(axis=0)

    def relabelled(self, labels: Array) -> "Dataset":
        return replace(self, labels=labels)

    def positive_nodes(self, train: Array) -> Array:
        return np.concatenate([self.nodes[train][self.labels[train] == 1], self.known_positives])

    def values_knowing(self, train: Array) -> Array:
        """All rows' values, with contacts counted from the labels of the training rows alone."""
        if self.graph is None:
            return self.values
        counts = {name: by_node[self.nodes] for name, by_node in self.graph.counts(self.positive_nodes(train)).items()}
        return with_contacts(self.values, self.columns, counts | self.precomputed)


def with_contacts(values: Array, columns: list[Json], counts: dict[str, Array]) -> Array:
    values = values.copy()
    for position, column in enumerate(columns):
        if column["kind"] == "contact":
            values[:, position] = contact_column(column["name"], counts)
    return values


def thinned(labels: Array, most: int) -> Array:
    """The positions of at most so many rows of each class, evenly spread."""
    classes = (np.flatnonzero(labels == label) for label in (0, 1))
    return np.sort(np.concatenate([rows[:: len(rows) // (most + 1) + 1] for rows in classes]))
