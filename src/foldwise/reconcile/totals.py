"""Reconcile a table's totals: report mismatches, repair slips, fill what is missing."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

import numpy as np
import pandas as pd

from foldwise.messages import Problem, listing
from foldwise.reconcile.discover import discover_totals
from foldwise.reconcile.slips import REPAIRS, find_slips, shifted
from foldwise.reconcile.sums import holds, sum_of, tolerance_for
from foldwise.records import Record
from foldwise.study.table_keys import Reconcile
from foldwise.table import ID, LINE, Table
from foldwise.table_facts import TableFacts

MISMATCH_COLUMNS = ["id", "line", "total", "stated", "sum_of_parts", "difference", "repair", "applied"]


class Rules(Record):
    """How a table is reconciled. A model keeps them for new rows."""

    totals: dict[str, list[str]]  # Each total's parts, with inner totals first.
    order: list[str]  # The columns as they stood in the original statement.
    apply: bool  # Whether slips are repaired.
    tolerance: dict[str, float]

    @property
    def summed(self) -> list[str]:
        """Every total and part."""
        return list(dict.fromkeys(name for total, parts in self.totals.items() for name in (*parts, total)))

    @property
    def columns(self) -> list[str]:
        """All that reconciling reads."""
        return list(dict.fromkeys([*self.order, *self.summed]))


def settle_rules(table: Table[TableFacts], stated: Mapping[str, Sequence[str]] | None, settings: Reconcile) -> Rules:
    """The study's totals, or discovered ones, in the table's own spelling and with inner totals first."""
    if stated is None:
        stated = discover_totals(table.frame[table.of_type("number")])
    totals = {
        table.number_column(total, "totals"): [table.number_column(part, f"totals.{total}") for part in parts]
        for total, parts in stated.items()
    }
    try:
        inner_first = TopologicalSorter({t: [p for p in parts if p in totals] for t, parts in totals.items()})
        totals = {total: totals[total] for total in inner_first.static_order()}
    except CycleError as error:
        raise Problem(f"`totals` makes {listing(error.args[1][1:])} a part of itself. Remove that part.") from None
    order = settings.order or [name for total, parts in totals.items() for name in (*parts, total)]
    tolerance = {total: tolerance_for(table.frame[[total, *parts]].to_numpy()) for total, parts in totals.items()}
    return Rules(
        totals=totals,
        order=list(dict.fromkeys(table.number_column(name, "reconcile.order") for name in order)),
        apply=settings.slips == "apply",
        tolerance=tolerance if settings.tolerance is None else dict.fromkeys(totals, settings.tolerance),
    )


def reconcile(table: Table[TableFacts], rules: Rules) -> pd.DataFrame:
    """Change the table in place, and return every mismatch in it as it was read."""
    totals, order = rules.totals, rules.order
    if not totals:
        return pd.DataFrame(columns=MISMATCH_COLUMNS)

    def agrees(frame: pd.DataFrame, total: str) -> np.ndarray:
        return holds(frame[total].to_numpy(), frame[totals[total]].to_numpy(), rules.tolerance[total])

    as_read = table.frame[rules.columns]
    complete = _with_totals_filled(as_read, totals)
    failing = {total: as_read[total].notna().to_numpy() & ~agrees(complete, total) for total in totals}
    suspects = np.flatnonzero(np.any(list(failing.values()), axis=0))
    steps = np.zeros(len(as_read), dtype=int)
    steps[suspects] = find_slips(
        as_read.iloc[suspects], order, lambda rows: np.all([agrees(rows, total) for total in totals], axis=0)
    )

    found = []
    for total, fails in failing.items():
        rows = table.frame.loc[fails, [ID, LINE, total]].set_axis(["id", "line", "stated"], axis=1)
        rows["sum_of_parts"] = sum_of(complete.loc[fails, totals[total]].to_numpy())
        rows["difference"] = (rows["stated"] - rows["sum_of_parts"]).round(10)
        rows["repair"] = pd.Series(steps[fails], rows.index).map(REPAIRS).astype("str")
        found.append(rows.assign(total=total, applied=rows["repair"].notna() & rules.apply))

    if rules.apply:
        for step, repair in REPAIRS.items():
            rows = as_read[steps == step]
            _overwrite(table, shifted(rows, order, step), f"typed one column off: {repair}")
    _overwrite(table, _with_totals_filled(table.frame[rules.columns], totals), "the sum of its parts")
    return pd.concat(found).sort_index(kind="stable")[MISMATCH_COLUMNS]


def unrepaired(mismatches: pd.DataFrame) -> pd.DataFrame:
    """Those of `reconcile`'s mismatches that still stand."""
    return mismatches[~mismatches["applied"].astype(bool)]


def _with_totals_filled(frame: pd.DataFrame, totals: dict[str, list[str]]) -> pd.DataFrame:
    frame = frame.copy()
    for total, parts in totals.items():
        fillable = frame[total].isna() & frame[parts].notna().any(axis=1)
        frame.loc[fillable, total] = sum_of(frame.loc[fillable, parts].to_numpy())
    return frame


def _overwrite(table: Table[TableFacts], rows: pd.DataFrame, reason: str) -> None:
    for name, new in rows.items():
        old = table.frame.loc[rows.index, name]
        changed = rows.index[(old != new) & (old.notna() | new.notna())]
        table.record("change cell", reason, changed, column=name, old=old[changed].array, new=new[changed].array)
        table.frame.loc[changed, name] = new[changed]
