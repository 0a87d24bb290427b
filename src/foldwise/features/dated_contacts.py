"""Count each row's contacts as they stood at its own time.

A row knows only of earlier messages, and only of positives whose own rows are earlier. That holds for training rows
too, or they would have more contacts than any new row can.
"""

import numpy as np

from foldwise.arrays import Array
from foldwise.features.graph import Graph
from foldwise.read.edges import RECIPIENT, SENDER

TOTALS = ("messages_sent", "messages_received", "contacts")


def contact_events(graph: Graph, positive_nodes: Array, since: Array) -> dict[str, Array]:
    """For each count, an array of shape (3, events): a node, the time after which its count is higher, and by how much.

    `since` holds, for each of the `positive_nodes`, the time from which it is known to be positive.
    """
    assert graph.time is not None
    known_since = np.full(len(graph.names), np.inf)
    np.minimum.at(known_since, positive_nodes[positive_nodes >= 0], since[positive_nodes >= 0])
    sends, receives = graph.role == SENDER, graph.role == RECIPIENT
    another_sender, another_recipient = (_first_other(graph, side, known_since) for side in (sends, receives))
    always = np.full(len(graph.node), -np.inf)
    counted = {"contacts": (receives, always), "positive_contacts": (receives, another_sender)}
    if graph.facts.directed:
        counted = {
            "messages_sent": (sends, always),
            "messages_received": (receives, always),
            "from_positive": (receives, another_sender),
            "to_positive": (sends, another_recipient),
            "with_positive": (receives, another_recipient),
        }
    return {
        name: np.stack([graph.node, np.maximum(graph.time, known), graph.weight])[:, side & (known < np.inf)]
        for name, (side, known) in counted.items()
    }


def counts_before(events: dict[str, Array], nodes: Array, times: Array) -> dict[str, Array]:
    """Each count for rows with these `nodes` (-1 for none) and `times`. A row without a time sees every message."""
    times = np.where(np.isnan(times), np.inf, times)
    counts = {}
    for name, (node, time, weight) in events.items():
        # NumPy orders complex numbers by their real part and then by the other: here by node, and then by time.
        keys = _pairs(node, time)
        order = np.argsort(keys)
        keys, running = keys[order], np.append(0, weight[order].cumsum())
        start, end = (np.searchsorted(keys, _pairs(nodes, bound)) for bound in (np.full(len(nodes), -np.inf), times))
        counts[name] = running[end] - running[start]
    # That a node will turn up in the graph later is not known yet either.
    is_absent = np.sum([counts[name] for name in TOTALS if name in counts], axis=0) == 0
    return {name: np.where(is_absent, np.nan, count) for name, count in counts.items()}


def _pairs(nodes: Array, times: Array) -> Array:
    return np.column_stack([nodes, times]).astype(float).view(complex).ravel()


def _first_other(graph: Graph, side: Array, known_since: Array) -> Array:
    """For each of the graph's entries, when a node on this side of its pattern, but not its own, is first known."""
    entries = np.flatnonzero(side & (known_since[graph.node] < np.inf))
    entries = entries[np.argsort(known_since[graph.node[entries]], kind="stable")]
    # The two earliest of each pattern. The extra last node stands for none.
    earliest = np.full((2, graph.pattern.max() + 1), -1)
    for nodes in earliest:
        patterns, firsts = np.unique(graph.pattern[entries], return_index=True)
        nodes[patterns] = graph.node[entries[firsts]]
        entries = np.delete(entries, firsts)
    first, second = earliest[:, graph.pattern]
    return np.append(known_since, np.inf)[np.where(first == graph.node, second, first)]
