"""Reconcile a table's totals: report mismatches, repair slips, fill what is missing."""

from graphlib import CycleError, TopologicalSorter

import numpy as np
import pandas as pd

from foldwise.messages import Json, Problem, listing
from foldwise.reconcile.slips import REPAIRS, find_slips, shifted
from foldwise.reconcile.sums import holds, sum_of, tolerance_for
from foldwise.table import ID, LINE, Table

MISMATCH_COLUMNS = ["id", "line", "total", "stated", "sum_of_parts", "difference", "repair", "applied"]


def settle_rules(table: Table, totals: Json | None, settings: Json) -> Json:
    """The study's totals, or discovered ones, in the table's own spelling and with inner totals first."""
    if totals is None:
        from foldwise.reconcile.discover import discover_totals  # SciPy is slow to import.

        totals = discover_totals(table.frame[table.of_type("number")])
    totals = {
        table.number_column(total, "totals"): [table.number_column(part, f"totals.{total}") for part in parts]
        for total, parts in totals.items()
    }
    try:
        inner_first = TopologicalSorter({t: [p for p in parts if p in totals] for t, parts in totals.items()})
        totals = {total: totals[total] for total in inner_first.static_order()}
    except CycleError as error:
        raise Problem(f"`totals` makes {listing(error.args[1][1:])} a part of itself. Remove that part.") from None
    order = settings.get("order") or [name for total, parts in totals.items() for name in (*parts, total)]
    return {
        "totals": totals,
        "order": list(dict.fromkeys(table.number_column(name, "reconcile.order") for name in order)),
        "apply": settings["slips"] == "apply",
        "tolerance": {
            total: settings.get("tolerance", tolerance_for(table.frame[[total, *parts]].to_numpy()))
            for total, parts in totals.items()
        },
    }


def reconcile(table: Table, rules: Json) -> pd.DataFrame:
    """Change the table in place, and return every mismatch in it as it was read."""
    totals, order = rules["totals"], rules["order"]
    if not totals:
        return pd.DataFrame(columns=MISMATCH_COLUMNS)

    def agrees(frame: pd.DataFrame, total: str) -> np.ndarray:
        return holds(frame[total].to_numpy(), frame[totals[total]].to_numpy(), rules["tolerance"][total])

    as_read = table.frame[rule_columns(rules)]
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
        found.append(rows.assign(total=total, applied=rows["repair"].notna() & rules["apply"]))

    if rules["apply"]:
        for step, repair in REPAIRS.items():
            rows = as_read[steps == step]
            _overwrite(table, shifted(rows, order, step), f"typed one column off: {repair}")
    _overwrite(table, _with_totals_filled(table.frame[rule_columns(rules)], totals), "the sum of its parts")
    return pd.concat(found).sort_index(kind="stable")[MISMATCH_COLUMNS]


def unrepaired(mismatches: pd.DataFrame) -> pd.DataFrame:
    return mismatches[~mismatches["applied"].astype(bool)]


def rule_columns(rules: Json) -> list[str]:
    in_sums = [name for total, parts in rules["totals"].items() for name in (*parts, total)]
    return list(dict.fromkeys([*rules["order"], *in_sums]))


def _with_totals_filled(frame: pd.DataFrame, totals: Json) -> pd.DataFrame:
    frame = frame.copy()
    for total, parts in totals.items():
        fillable = frame[total].isna() & frame[parts].notna().any(axis=1)
        frame.loc[fillable, total] = sum_of(frame.loc[fillable, parts].to_numpy())
    return frame


def _overwrite(table: Table, rows: pd.DataFrame, reason: str) -> None:
    for name, new in rows.items():
        old = table.frame.loc[rows.index, name]
        changed = rows.index[(old != new) & (old.notna() | new.notna())]
        table.record("change cell", reason, changed, column=name, old=old[changed].array, new=new[changed].array)
        table.frame.loc[changed, name] = new[changed]
