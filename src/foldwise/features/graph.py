"""Condense messages into patterns of senders and recipients, and match them to the table's rows."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from foldwise.arrays import read_about, write_parquet
from foldwise.features.contacts import contact_names
from foldwise.messages import Json, Problem, listing
from foldwise.read.edges import graph_key, node_names
from foldwise.table import Table


def write_graph(path: Path, messages: pd.DataFrame, graph: Json) -> None:
    """Messages with the same participants are stored once, with their number: counting is then far cheaper."""
    nodes, names = pd.factorize(messages["name"], sort=True)
    entries = pd.DataFrame(
        {"message": pd.factorize(messages["message"])[0], "node": nodes, "role": messages["role"].to_numpy()}
    )
    # A sum of random 64-bit codes identifies a set of participants.
    codes = np.random.default_rng(0).integers(2**63, size=(len(names), 2), dtype=np.uint64)
    signature = np.zeros(entries["message"].nunique(), np.uint64)
    np.add.at(signature, entries["message"], codes[nodes, entries["role"]])
    _, example, pattern, weight = np.unique(signature, return_index=True, return_inverse=True, return_counts=True)
    entries = entries[entries["message"].isin(example)]
    pattern = pattern[entries["message"]]
    columns = {
        "pattern": pattern,
        "weight": weight[pattern],
        "node": entries["node"].to_numpy(),
        "role": entries["role"].to_numpy(),
        "name": pa.array(names[entries["node"]]),
    }
    together = graph["directed"] and ("message" in graph or "lists" in graph)
    about = {"source": graph["path"], "directed": graph["directed"], "together": together}
    write_parquet(path, columns, about)


def read_node_names(path: Path) -> pd.Index:
    return pd.Index(pd.read_parquet(path, columns=["node", "name"]).drop_duplicates().sort_values("node")["name"])


def link_graph(table: Table, path: Path, graph: Json) -> tuple[np.ndarray, Json]:
    """Each row's node (-1 if it has none), and what the later stages need to know of the graph."""
    about, names = read_about(path), read_node_names(path)
    key = graph_key(table, graph)
    keys = node_names(table.frame[key])
    nodes = names.get_indexer(keys)
    if (nodes < 0).all():
        raise Problem(
            f"{about['source']}: no edge end ({listing(names, 3)}) matches a value of '{key}' in {table.source} "
            f"({listing(keys.dropna(), 3)}). Name the column that they refer to in `graph.key`."
        )
    known = node_names(pd.Series(graph["known_positives"], dtype="str"))
    if known.isin(keys).any():
        raise Problem(
            f"`graph.known_positives` lists {listing(known[known.isin(keys)])}, found in {table.source}. Their "
            "labels would be known while they are held out. List only positives outside the table."
        )
    if len(unknown := known[~known.isin(names)]):
        table.warn("unknown_positives", f"These known positives are not in the graph: {listing(unknown)}.")
    if len(strangers := names[~names.isin(keys) & ~names.isin(known)]):
        message = f"{len(strangers):,} of {len(names):,} edge ends match no row: {listing(strangers, 5)}."
        table.warn("unmatched_edge_ends", f"{message} They count as contacts who are not positive.", [key])
    if absent := int((nodes < 0).sum()):
        table.warn("absent_from_graph", f"{absent:,} rows are not in the graph; their contact features are missing.")
    features = contact_names(about["directed"], about["together"])
    return nodes, {"key": key, "features": features, "known": np.flatnonzero(names.isin(known)).tolist()}
