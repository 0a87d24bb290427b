"""A typed table's columns as the checks take them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.checks.variables import Variable
from foldwise.columns.calendar import days_of
from foldwise.features.dataset import Dataset
from foldwise.features.periods import period_numbers
from foldwise.messages import Problem, listing, study_line
from foldwise.table import LINE, Table
from foldwise.table_facts import TableFacts


def variables_of(table: Table[TableFacts], names: Iterable[str]) -> list[Variable]:
    """A variable for each of these columns, of whatever type. Numbers are not copied."""
    variables = []
    for name in names:
        cells, kind = table.frame[name], table.types[name]
        if kind in ("number", "date"):
            variables.append(Variable(name, days_of(cells) if kind == "date" else cells.to_numpy(float)))
        else:
            variables.append(coded(name, cells, with_levels=kind == "category"))
    return variables


def feature_variables(data: Dataset) -> list[Variable]:
    """A variable for each feature column that does not come from the graph. Their values are not copied."""
    return [
        Variable(column.name, values, ordered=not column.has_levels)
        for column, values in zip(data.columns, data.values.T)
        if not column.from_graph
    ]


def coded(name: str, text: pd.Series, *, with_levels: bool = False) -> Variable:
    """Text as a variable whose values are equal where the text is, but for its case."""
    positions, spellings = pd.factorize(text)
    codes, levels = pd.factorize(spellings.str.lower())
    # A gap has position -1, and so takes the last value.
    values = np.append(codes, np.nan)[positions]
    return Variable(name, values, ordered=False, levels=tuple(levels) if with_levels else ())


def times_of(table: Table[TableFacts], name: str) -> Array | None:
    """A column's dates, numbers or numbered periods, of shape (rows,). None if it holds anything else."""
    if table.types[name] in ("date", "number"):
        return variables_of(table, [name])[0].values
    return period_numbers(table.text(name))


def row_times(table: Table[TableFacts], name: str) -> Array:
    """Each row's place in time, by the column that `validation.time` names. Raises a Problem if a row has none."""
    name = table.column(name, "validation.time")
    times = times_of(table, name)
    if times is None:
        raise Problem(
            f"{table.source}: `validation.time` needs dates, numbers or numbered periods, but '{name}' was read as "
            f"{table.types[name]}. Add {study_line('data.types', {name: 'date'})}, or number."
        )
    if np.isnan(times).any():
        raise Problem(
            f"{table.source}, column '{name}' is empty on lines {listing(table.frame[LINE][np.isnan(times)], 5)}, "
            "so these rows have no place in time. Fill them in, or list them in `clean.drop_rows`."
        )
    return times
