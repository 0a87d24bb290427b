"""Which columns are features, and their values as numbers."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from foldwise.clean.labels import TRUTH, class_of
from foldwise.features.contacts import ratio
from foldwise.messages import Json, Problem, loose
from foldwise.table import Table

MISSING_LEVEL = "(missing)"
UNSEEN = -1


def settle_ratios(table: Table, ratios: Json) -> Json:
    """Add the study's ratios to the table, and return them in the table's own spelling."""
    settled = {}
    for name, terms in ratios.items():
        if name in table.types:
            raise Problem(f"{table.source} already has a column '{name}'. Give the ratio another name.")
        settled[name] = [table.number_column(term, f"ratios.{name}") for term in terms]
        add_ratios(table, {name: settled[name]})
    return settled


def add_ratios(table: Table, ratios: Json) -> None:
    for name, terms in ratios.items():
        table.frame = table.frame.assign(**{name: ratio(*(table.frame[term].to_numpy() for term in terms))})
        table.types[name] = "number"


def describe_column(table: Table, name: str, method: str) -> Json:
    kind = table.types[name]
    if kind == "category":
        levels = table.frame[name].dropna().unique()
        same = _spelling_rule(levels)
        spellings = {same(level): level for level in reversed(levels)}
        return {"name": name, "kind": kind, "levels": [MISSING_LEVEL, *(spellings[key] for key in sorted(spellings))]}
    totals = table.about["rules"]["totals"]
    in_sum = name in totals or any(name in parts for parts in totals.values())
    return {
        "name": name,
        "kind": kind,
        "fill": "zero" if method == "zero" or (method == "auto" and in_sum) else "median",
    }


def as_numbers(values: pd.Series, column: Json) -> np.ndarray:
    """Dates are days since 1970, and categories are positions among the column's levels."""
    if column["kind"] == "date":
        return ((values - pd.Timestamp(0)) / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)
    if column["kind"] == "category":
        same = _spelling_rule(column["levels"][1:])
        known = {same(level): code for code, level in enumerate(column["levels"])}
        codes, spellings = pd.factorize(values)
        return np.array([*(known.get(same(level), UNSEEN) for level in spellings), 0], float)[codes]
    return values.to_numpy(float)


def _spelling_rule(levels: Iterable[str]) -> Callable[[str], str]:
    """In a column of only yes and no, Y and true are yes. Elsewhere N may be north."""
    return class_of if all(loose(level) in TRUTH for level in levels) else loose
