"""A card as a table that a person can read, and check by hand."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.scorecard.card import Card
from foldwise.scorecard.cells import FIRST_VALUE, GAP

START, EVERY_ROW, MISSING = "(start)", "every row", "(missing)"


class Line(NamedTuple):
    value: str
    points: float
    rows: int
    at_least: float = np.nan
    below: float = np.nan


def points_table(card: Card, names: Sequence[str], levels: Mapping[int, Sequence[str]]) -> pd.DataFrame:
    """A line for each range or level of each column, with the columns that matter most first.

    `names` are the columns', and `levels` gives by position each category's level names. A line has its `column`,
    its `value` in words, its `points`, its training `rows`, and for a range its bounds, `at_least` and `below`.
    A row's log-odds are the first line's points plus those of each line that it matches. What is not listed adds 0.
    """
    cells, spreads = card.cells, card.spreads
    points, rows = (np.split(by_cell, cells.starts[1:]) for by_cell in (card.points, card.rows))
    table = [(START, *Line(EVERY_ROW, card.intercept, int(rows[0].sum())))]
    for column in np.argsort(-spreads, kind="stable")[: np.count_nonzero(spreads)]:
        own_points, own_rows = points[column][FIRST_VALUE:], rows[column][FIRST_VALUE:]
        if cells.has_levels[column]:
            seen = [Line(*line) for line in zip(levels[column], own_points, own_rows) if line[2]]
            lines = sorted(seen, key=lambda line: -line.points)
        else:
            lines = list(_ranges(cells.edges[column], own_points, own_rows))
        if rows[column][GAP]:
            lines.append(Line(MISSING, points[column][GAP], rows[column][GAP]))
        table += [(names[column], *line) for line in lines]
    return pd.DataFrame(table, columns=["column", *Line._fields])


def _ranges(edges: Array, points: Array, rows: Array) -> Iterator[Line]:
    """Neighbours with the same points are one range."""
    bounds = np.concatenate([[-np.inf], edges[: len(points) - 1], [np.inf]]).tolist()
    firsts = np.flatnonzero(np.diff(points, prepend=np.inf))
    for first, end in zip(firsts, [*firsts[1:], len(points)]):
        low, high = bounds[first], bounds[end]
        yield Line(_in_words(low, high), points[first], rows[first:end].sum(), low, high)


def _in_words(low: float, high: float) -> str:
    start, end = (str(bound).removesuffix(".0") for bound in (low, high))
    if np.isinf(low):
        return "any number" if np.isinf(high) else f"under {end}"
    return f"{start} or more" if np.isinf(high) else f"{start} to under {end}"
