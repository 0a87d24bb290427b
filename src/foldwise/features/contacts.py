"""Count each node's contacts with the positives that a split may know of."""

from pathlib import Path

import numpy as np

from foldwise.arrays import Array, read_about, read_parquet, to_numpy

SHARES = {
    "from_positive_share": ("from_positive", "messages_received"),
    "to_positive_share": ("to_positive", "messages_sent"),
    "with_positive_share": ("with_positive", "messages_received"),
    "positive_contact_share": ("positive_contacts", "contacts"),
}


def contact_names(directed: bool, together: bool) -> list[str]:
    counts = ["contacts", "positive_contacts"]
    if directed:
        counts = ["messages_sent", "messages_received", "from_positive", "to_positive"]
        counts += ["with_positive"] * together
    return counts + [share for share, (count, _) in SHARES.items() if count in counts]


def contact_column(name: str, counts: dict[str, Array]) -> Array:
    return ratio(*(counts[count] for count in SHARES[name])) if name in SHARES else counts[name]


def ratio(numerator: Array, denominator: Array) -> Array:
    with np.errstate(all="ignore"):
        quotient = numerator / denominator
    return np.where(np.isfinite(quotient), quotient, np.nan)


class Side:
    """The senders, or the recipients, of every pattern."""

    def __init__(self, entries: dict[str, Array], role: int, nodes: int, patterns: int) -> None:
        mine = entries["role"] == role
        self.pattern, self.node, self.weight = (entries[key][mine] for key in ("pattern", "node", "weight"))
        pairs = entries["pattern"] * nodes + entries["node"]
        self.on_both_sides = np.isin(pairs[mine], pairs[~mine])
        self.nodes, self.patterns = nodes, patterns
        self.messages = self.count(True)

    def positives_per_pattern(self, positive: Array) -> Array:
        return np.bincount(self.pattern[positive[self.node]], minlength=self.patterns)

    def count(self, where: Array | bool) -> Array:
        # The extra last entry is what node -1, a row outside the graph, reads.
        return np.append(np.bincount(self.node, self.weight * where, self.nodes), np.nan)


class Graph:
    def __init__(self, path: Path) -> None:
        table = read_parquet(path, ["pattern", "node", "role", "weight"])
        entries = {name: to_numpy(table[name]) for name in table.column_names}
        self.directed = read_about(path)["directed"]
        self.nodes = int(entries["node"].max()) + 1
        patterns = int(entries["pattern"].max()) + 1
        self.senders, self.recipients = (Side(entries, role, self.nodes, patterns) for role in (0, 1))

    def counts(self, positive_nodes: Array) -> dict[str, Array]:
        """Per node. Its own label is always taken out, or the feature would be the label."""
        positive = np.zeros(self.nodes, bool)
        positive[positive_nodes[positive_nodes >= 0]] = True
        senders, recipients = self.senders, self.recipients
        sending, receiving = (side.positives_per_pattern(positive) for side in (senders, recipients))
        own = positive[recipients.node]
        from_positive = recipients.count(sending[recipients.pattern] > (own & recipients.on_both_sides))
        if not self.directed:
            return {"contacts": recipients.messages, "positive_contacts": from_positive}
        to_self = positive[senders.node] & senders.on_both_sides
        return {
            "messages_sent": senders.messages,
            "messages_received": recipients.messages,
            "from_positive": from_positive,
            "to_positive": senders.count(receiving[senders.pattern] > to_self),
            "with_positive": recipients.count(receiving[recipients.pattern] > own),
        }
