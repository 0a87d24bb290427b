"""The reconciling stage as a whole."""

import pandas as pd

from foldwise.messages import Json, listing, match_name, study_line
from foldwise.reconcile.totals import reconcile, rule_columns, settle_rules, unrepaired
from foldwise.table import ID, Table


def reconcile_table(table: Table, settings: Json) -> pd.DataFrame:
    """Reconcile, and only then drop sparse columns: they may be parts of a total. Returns the mismatches."""
    rules = table.about["rules"] = settle_rules(table, settings["totals"], settings["reconcile"])
    mismatches = reconcile(table, rules)
    remaining = unrepaired(mismatches)
    if len(remaining):
        counts = remaining["total"].value_counts()
        message = f"Totals differ from their parts: {listing(f'{t} in {n:,} rows' for t, n in counts.items())}."
        if remaining["repair"].notna().any():
            message += f" To make the repairs proposed, add {study_line('reconcile.slips', 'apply')}."
        table.warn("mismatches", f"{message} See mismatches.csv.", counts.index)

    keep = [match_name(name, table.types) for name in settings["keep"]]
    table.about["sparse"] = {}
    for name in table.of_type("number", "category", "date"):
        share = table.frame[name].isna().mean()
        if share > settings["max_missing"] and name not in keep:
            reason = table.about["sparse"][name] = f"{share:.0%} empty, over `clean.max_missing`"
            table.record("drop column", reason, column=name)
    return mismatches


def for_spreadsheet(table: Table) -> pd.DataFrame:
    """Sparse parts of totals stay here, so that the sums can be checked."""
    dropped = set(table.about["sparse"]) - set(rule_columns(table.about["rules"]))
    frame = table.frame[[name for name in table.types if name not in dropped]]
    if table.about["id"] is None and "id" not in frame:
        frame.insert(0, "id", table.frame[ID].astype(int))
    return frame
