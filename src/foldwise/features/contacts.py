"""Count each node's contacts with the positives that a split may know of."""

import numpy as np
from scipy.sparse import csr_array

from foldwise.arrays import Array
from foldwise.features.graph import Graph
from foldwise.read.edges import RECIPIENT, SENDER


class ContactCounter:
    """Its matrices have a row for each node and a column for each pattern of senders and recipients."""

    def __init__(self, graph: Graph) -> None:
        self.directed, self.nodes = graph.facts.directed, len(graph.names)
        self.messages = np.zeros(graph.pattern.max() + 1)
        self.messages[graph.pattern] = graph.weight
        self.sends, self.receives = (self._taking_part(graph, role) for role in (SENDER, RECIPIENT))
        self.does_both = csr_array(self.sends * self.receives)
        self.sent, self.received = self.sends @ self.messages, self.receives @ self.messages
        self._by_pattern = self.sends.T.tocsr(), self.receives.T.tocsr()

    def counts(self, positive_nodes: Array) -> dict[str, Array]:
        """Each count by node, and last a NaN, which is what node -1, a row outside the graph, reads.

        A node's own label is always taken out, or the feature would be the label.
        """
        positive = np.zeros(self.nodes)
        positive[positive_nodes[positive_nodes >= 0]] = 1
        sending, receiving = (side @ positive for side in self._by_pattern)

        def with_another(side: csr_array, positives: Array, itself: csr_array) -> Array:
            with_any = side @ (self.messages * (positives > 0))
            with_only_itself = itself @ (self.messages * (positives == 1))
            return with_any - positive * with_only_itself

        from_positive = with_another(self.receives, sending, self.does_both)
        if self.directed:
            counts = {
                "messages_sent": self.sent,
                "messages_received": self.received,
                "from_positive": from_positive,
                "to_positive": with_another(self.sends, receiving, self.does_both),
                "with_positive": with_another(self.receives, receiving, self.receives),
            }
        else:
            counts = {"contacts": self.received, "positive_contacts": from_positive}
        return {name: np.append(by_node, np.nan) for name, by_node in counts.items()}

    def _taking_part(self, graph: Graph, role: int) -> csr_array:
        mine = graph.role == role
        places = (graph.node[mine], graph.pattern[mine])
        return csr_array((np.ones(mine.sum()), places), shape=(self.nodes, len(self.messages)))
