"""What the blanks of a column mean."""

import pandas as pd

from foldwise.table import Table
from foldwise.table_facts import TableFacts, Written


def is_flag(values: pd.Series) -> bool:
    """Whether a column holds one value or a blank, so that its blank means no."""
    first = values.iloc[:50].to_numpy()
    if len(set(first[pd.notna(first)])) > 1:  # The usual case, and the quickest to tell.
        return False
    return values.hasnans and values.nunique() == 1


def written_with_gaps(table: Table[TableFacts]) -> dict[str, Written]:
    """How each column was written, with its share of blanks among the records and whether it is a flag."""
    described = {}
    for name, written in table.facts.written.items():
        values = table.frame[name]
        share = 1 - values.count() / max(1, len(values))
        update = {"blank_share": float(share), "is_flag": bool(share) and is_flag(values)}
        described[name] = written.model_copy(update=update)
    return described
