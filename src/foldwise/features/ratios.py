"""The study's ratios, as further columns of the table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from foldwise.columns.contact import ratio
from foldwise.messages import Problem
from foldwise.table import Other, Table

Ratios = dict[str, list[str]]  # By name, the numerator and the denominator.


def settle_ratios(table: Table[Other], stated: Mapping[str, Sequence[str]]) -> tuple[Table[Other], Ratios]:
    """The table with the study's ratios, and those ratios in the table's own spelling."""
    ratios = {}
    for name, terms in stated.items():
        if name in table.types:
            raise Problem(f"{table.source} already has a column '{name}'. Give the ratio another name.")
        ratios[name] = [table.number_column(term, f"ratios.{name}") for term in terms]
        table = with_ratios(table, {name: ratios[name]})
    return table, ratios


def with_ratios(table: Table[Other], ratios: Ratios) -> Table[Other]:
    """The table with a column for each of the ratios whose terms it has."""
    for name, (numerator, denominator) in ratios.items():
        if numerator in table.types and denominator in table.types:
            frame = table.frame.copy(deep=False)
            frame[name] = ratio(frame[numerator].to_numpy(), frame[denominator].to_numpy())
            facts = table.facts.model_copy(update={"types": table.types | {name: "number"}})
            table = replace(table, frame=frame, facts=facts)
    return table


def terms_of(name: str, ratios: Ratios) -> list[str]:
    """The file's columns that a column is made of: itself, unless it is a ratio."""
    if name not in ratios:
        return [name]
    return [source for term in ratios[name] for source in terms_of(term, ratios)]
