"""Counts of a row's contacts in the graph, and shares of them."""

from typing import ClassVar, Literal

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.columns.base import Quantity

SHARES = {
    "from_positive_share": ("from_positive", "messages_received"),
    "to_positive_share": ("to_positive", "messages_sent"),
    "with_positive_share": ("with_positive", "messages_received"),
    "positive_contact_share": ("positive_contacts", "contacts"),
}


class Contact(Quantity):
    """Its numbers depend on which labels are known, so the table alone gives only gaps."""

    kind: Literal["contact"] = "contact"
    from_graph: ClassVar[bool] = True

    @property
    def sources(self) -> list[str]:
        return []

    def numbers(self, frame: pd.DataFrame) -> Array:
        return np.full(len(frame), np.nan)


def contact_names(*, directed: bool, together: bool) -> list[str]:
    """The contact features of a graph. `together` says that it knows who received the same message."""
    if not directed:
        counts = ["contacts", "positive_contacts"]
    else:
        counts = ["messages_sent", "messages_received", "from_positive", "to_positive"]
        if together:
            counts.append("with_positive")
    return counts + [share for share, (count, _) in SHARES.items() if count in counts]


def contact_numbers(name: str, counts: dict[str, Array]) -> Array:
    """The feature of this name, from each row's counts."""
    if name in SHARES:
        part, whole = SHARES[name]
        return ratio(counts[part], counts[whole])
    return counts[name]


def ratio(numerator: Array, denominator: Array) -> Array:
    """Row by row. Division by zero gives a gap."""
    with np.errstate(all="ignore"):
        quotient = numerator / denominator
    return np.where(np.isfinite(quotient), quotient, np.nan)
