"""Condense messages into patterns of senders and recipients, and match them to the table's rows."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from foldwise.arrays import Array, read_arrow, read_facts, write_arrow
from foldwise.columns.calendar import days_of
from foldwise.columns.contact import SHARES, contact_names
from foldwise.columns.infer import settle_types
from foldwise.columns.typed import typed_table
from foldwise.messages import Problem, find_column, listing, study_line
from foldwise.read.cells import Cells
from foldwise.read.edges import graph_key, node_names, read_messages
from foldwise.read.parsed import Known, Parsed, Stated
from foldwise.records import Record
from foldwise.study.study import Study
from foldwise.study.table_keys import GraphKeys, Spelling
from foldwise.table import Table
from foldwise.table_facts import TableFacts, TypeOrLabel, Written

ARRAYS = ("pattern", "weight", "node", "role", "time")


class GraphFacts(Record):
    source: str
    directed: bool
    together: bool  # Whether it knows who received the same message.
    time_type: str | None = None  # How `graph.date` was read: as a date or a number.


@dataclass(frozen=True)
class Graph:
    """The arrays have an entry for each participant of each pattern."""

    facts: GraphFacts
    names: pd.Index  # Of the nodes, sorted.
    pattern: Array
    weight: Array  # How many messages have that pattern.
    node: Array
    role: Array
    time: Array | None = None  # Of the pattern's messages, with `graph.date`.

    def save(self, path: Path) -> None:
        names = pa.DictionaryArray.from_arrays(self.node, pa.array(self.names))
        arrays = {name: getattr(self, name) for name in ARRAYS if getattr(self, name) is not None}
        write_arrow(path, pa.table(arrays | {"name": names}), self.facts)

    @classmethod
    def load(cls, path: Path) -> Self:
        table = read_arrow(path)
        names = pd.Index(table["name"].chunk(0).dictionary, dtype="str")
        arrays = {name: table[name].to_numpy() for name in ARRAYS if name in table.column_names}
        return cls(read_facts(path, GraphFacts), names, **arrays)


class GraphLink(Record):
    """How the graph joins the table."""

    key: str
    features: list[str]
    known: list[int]  # The nodes of `graph.known_positives`.
    precomputed: list[str]  # The counts that the table also holds, made with every label known.
    time: str | None = None  # The table's column of times, if each row sees only the contacts before its own.


@dataclass
class _EdgeTimes:
    """Reads `graph.date`. Where its cells do not show whether the day comes first, they follow the table's."""

    day_first: bool | None
    kind: TypeOrLabel | None = None

    def read(self, cells: Cells, name: str) -> Array:
        cells = replace(cells, frame=cells.frame[[name]])
        is_number = settle_types(Parsed(cells, Stated(Spelling())))[0][name] in ("number", "id")
        self.kind = (
            "number" if is_number and pd.to_numeric(cells.frame[name], errors="coerce").notna().any() else "date"
        )
        parsed = Parsed(cells, Stated(Spelling()), {name: Known(Written(day_first=self.day_first))})
        values = typed_table(parsed, {name: self.kind}, {}).frame[name]
        if values.isna().any():
            raise Problem(
                f"{cells.source}, column '{name}' has no {self.kind} on lines "
                f"{listing(cells.lines[values.isna().to_numpy()], 5)}, so these contacts have no place in time. "
                "Fill them in, or remove those lines."
            )
        return days_of(values) if self.kind == "date" else values.to_numpy(float)


def read_graph(path: Path, table: Table[TableFacts], keys: GraphKeys, mirror: str | None = None) -> Graph:
    """The graph stage as a whole. Messages with the same participants are kept once, with their number."""
    times = _EdgeTimes(table.facts.file_format.day_first)
    messages = read_messages(path, table, keys, times.read, mirror)
    nodes, names = pd.factorize(messages["name"], sort=True)
    message, role = pd.factorize(messages["message"])[0], messages["role"].to_numpy()
    # A sum of random 64-bit codes identifies a set of participants.
    codes = np.random.default_rng(0).integers(2**63, size=(len(names), 2), dtype=np.uint64)
    signature = np.zeros(message.max(initial=-1) + 1, np.uint64)
    np.add.at(signature, message, codes[nodes, role])
    if times.kind:
        moments, distinct = pd.factorize(messages["time"])
        by_moment = np.random.default_rng(1).integers(2**63, size=len(distinct), dtype=np.uint64)
        signature[message] += by_moment[moments]  # Once a message, whose participants all have its time.
    _, examples, pattern_of, weight = np.unique(signature, return_index=True, return_inverse=True, return_counts=True)
    kept = np.isin(message, examples)
    pattern = pattern_of[message[kept]]
    together = keys.directed and bool(keys.message or keys.lists)
    facts = GraphFacts(source=str(path), directed=keys.directed, together=together, time_type=times.kind)
    time = messages["time"].to_numpy()[kept] if times.kind else None
    return Graph(facts, names, pattern, weight[pattern], nodes[kept], role[kept], time)


def link_graph(table: Table[TableFacts], graph: Graph, study: Study) -> tuple[Array, GraphLink, list[str]]:
    """Each row's node (-1 if it has none), the link, and the table's columns that hold the precomputed counts."""
    keys = study.graph
    assert keys is not None
    key, names = graph_key(table, keys), graph.names
    row_names = node_names(table.frame[key])
    nodes = names.get_indexer(row_names)
    if (nodes < 0).all():
        raise Problem(
            f"{graph.facts.source}: no edge end ({listing(names, 3)}) matches a value of '{key}' in {table.source} "
            f"({listing(row_names.dropna(), 3)}). Name the column that they refer to in `graph.key`."
        )
    known = node_names(pd.Series(keys.known_positives, dtype="str"))
    if known.isin(row_names).any():
        raise Problem(
            f"`graph.known_positives` lists {listing(known[known.isin(row_names)])}, found in {table.source}. Their "
            "labels would be known while they are held out. List only positives outside the table."
        )
    if len(unknown := known[~known.isin(names)]):
        table.warn("unknown_positives", f"These known positives are not in the graph: {listing(unknown)}.")
    if len(strangers := names[~names.isin(row_names) & ~names.isin(known)]):
        message = f"{len(strangers):,} of {len(names):,} edge ends match no row: {listing(strangers, 5)}."
        table.warn("unmatched_edge_ends", f"{message} They count as contacts who are not positive.", [key])
    if absent := int((nodes < 0).sum()):
        table.warn("absent_from_graph", f"{absent:,} rows are not in the graph; their contact features are missing.")

    features = contact_names(directed=graph.facts.directed, together=graph.facts.together)
    counts = [name for name in features if name not in SHARES]
    precomputed = {
        find_column(count, counts, key="graph.precomputed", source="The graph"): table.number_column(
            name, "graph.precomputed"
        )
        for count, name in keys.precomputed.items()
    }
    time = _time_column(table, graph, study)
    known_nodes = np.flatnonzero(names.isin(known)).tolist()
    link = GraphLink(key=key, features=features, known=known_nodes, precomputed=list(precomputed), time=time)
    return nodes, link, list(precomputed.values())


def _time_column(table: Table[TableFacts], graph: Graph, study: Study) -> str | None:
    """The table's column that the contacts' dates are compared with. Raises a Problem if they should be, and cannot."""
    assert study.graph is not None
    if not study.validation.time_column:
        if graph.time is not None:
            table.warn("graph_date_unused", "Without `validation.time`, `graph.date` has no effect.")
        return None
    name = table.column(study.validation.time_column, "validation.time")
    if study.graph.date is None and study.checks:
        raise Problem(
            f"{graph.facts.source}: the splits go forward in time by '{name}', but the graph has no dates, so rows "
            "could see contacts that came later. Did any contact come after a row's date? If so, name the column of "
            f"dates, as in {study_line('graph.date', 'date')}. If every contact is older than every row, add "
            "`date: false` there."
        )
    if graph.time is None:
        return None
    if table.types[name] not in ("date", "number"):
        raise Problem(
            f"{table.source}: '{name}' is compared with `graph.date`, but was read as {table.types[name]}. "
            f"Add {study_line('data.types', {name: graph.facts.time_type})}."
        )
    if table.types[name] != graph.facts.time_type:
        raise Problem(
            f"{graph.facts.source}: `graph.date` holds {graph.facts.time_type}s, but '{name}' in {table.source} holds "
            f"{table.types[name]}s. Write both in the same way."
        )
    return name
