"""Condense messages into patterns of senders and recipients, and match them to the table's rows."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from foldwise.arrays import Array, read_arrow, read_facts, write_arrow
from foldwise.columns.contact import SHARES, contact_names
from foldwise.messages import Problem, find_column, listing
from foldwise.read.edges import graph_key, node_names, read_messages
from foldwise.records import Record
from foldwise.study.table_keys import GraphKeys
from foldwise.table import Table
from foldwise.table_facts import TableFacts

ARRAYS = ("pattern", "weight", "node", "role")


class GraphFacts(Record):
    source: str
    directed: bool
    together: bool  # Whether it knows who received the same message.


@dataclass(frozen=True)
class Graph:
    """The arrays have an entry for each participant of each pattern."""

    facts: GraphFacts
    names: pd.Index  # Of the nodes, sorted.
    pattern: Array
    weight: Array  # How many messages have that pattern.
    node: Array
    role: Array

    def save(self, path: Path) -> None:
        names = pa.DictionaryArray.from_arrays(self.node, pa.array(self.names))
        write_arrow(path, pa.table({name: getattr(self, name) for name in ARRAYS} | {"name": names}), self.facts)

    @classmethod
    def load(cls, path: Path) -> Self:
        table = read_arrow(path)
        names = pd.Index(table["name"].chunk(0).dictionary, dtype="str")
        return cls(read_facts(path, GraphFacts), names, *(table[name].to_numpy() for name in ARRAYS))


class GraphLink(Record):
    """How the graph joins the table."""

    key: str
    features: list[str]
    known: list[int]  # The nodes of `graph.known_positives`.
    precomputed: list[str]  # The counts that the table also holds, made with every label known.


def read_graph(path: Path, table: Table[TableFacts], keys: GraphKeys, mirror: str | None = None) -> Graph:
    """The graph stage as a whole. Messages with the same participants are kept once, with their number."""
    messages = read_messages(path, table, keys, mirror)
    nodes, names = pd.factorize(messages["name"], sort=True)
    message, role = pd.factorize(messages["message"])[0], messages["role"].to_numpy()
    # A sum of random 64-bit codes identifies a set of participants.
    codes = np.random.default_rng(0).integers(2**63, size=(len(names), 2), dtype=np.uint64)
    signature = np.zeros(message.max(initial=-1) + 1, np.uint64)
    np.add.at(signature, message, codes[nodes, role])
    _, examples, pattern_of, weight = np.unique(signature, return_index=True, return_inverse=True, return_counts=True)
    kept = np.isin(message, examples)
    pattern = pattern_of[message[kept]]
    together = keys.directed and bool(keys.message or keys.lists)
    facts = GraphFacts(source=str(path), directed=keys.directed, together=together)
    return Graph(facts, names, pattern, weight[pattern], nodes[kept], role[kept])


def link_graph(table: Table[TableFacts], graph: Graph, keys: GraphKeys) -> tuple[Array, GraphLink, list[str]]:
    """Each row's node (-1 if it has none), the link, and the table's columns that hold the precomputed counts."""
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
    known_nodes = np.flatnonzero(names.isin(known)).tolist()
    link = GraphLink(key=key, features=features, known=known_nodes, precomputed=list(precomputed))
    return nodes, link, list(precomputed.values())
