"""The reconciling stage as a whole."""

import pandas as pd

from foldwise.clean.stage import CleanFacts
from foldwise.messages import listing, match_name, study_line
from foldwise.reconcile.totals import Rules, reconcile, settle_rules, unrepaired
from foldwise.study.study import Study
from foldwise.table import ID, Table


class ReconciledFacts(CleanFacts):
    rules: Rules
    sparse: dict[str, str]  # Why each column that is too empty is no feature.


def reconcile_table(table: Table[CleanFacts], study: Study) -> tuple[Table[ReconciledFacts], pd.DataFrame]:
    """The table with its totals filled and repaired, and the mismatches that it had.

    Only then are sparse columns set aside, since they may be parts of a total.
    """
    table = table.copy()
    rules = settle_rules(table, study.totals, study.reconcile)
    mismatches = reconcile(table, rules)
    _warn_of(unrepaired(mismatches), table)
    kept = [match_name(name, table.types) for name in study.data.keep]
    sparse = {}
    for name in table.of_type("number", "category", "date"):
        share, written = table.frame[name].isna().mean(), table.facts.written[name]
        # A flag's blank is a value, and a code that was only found to mean missing may be one.
        if share - written.coded_share > study.clean.max_missing and not written.is_flag and name not in kept:
            sparse[name] = f"{share:.0%} empty, over `clean.max_missing`"
            table.record("drop column", sparse[name], column=name)
    return table.with_facts(ReconciledFacts(**dict(table.facts), rules=rules, sparse=sparse)), mismatches


def for_spreadsheet(table: Table[ReconciledFacts]) -> pd.DataFrame:
    """The content of cleaned.csv. Sparse parts of totals stay in it, so that the sums can be checked."""
    dropped = set(table.facts.sparse) - set(table.facts.rules.columns)
    frame = table.frame[[name for name in table.types if name not in dropped]]
    if table.facts.id is None and "id" not in frame:
        return pd.concat([table.frame[ID].astype(int).rename("id"), frame], axis=1)
    return frame


def _warn_of(mismatches: pd.DataFrame, table: Table[CleanFacts]) -> None:
    if mismatches.empty:
        return
    counts = mismatches["total"].value_counts()
    places = listing(f"{total} in {count:,} rows" for total, count in counts.items())
    message = f"Totals differ from their parts: {places}."
    if mismatches["repair"].notna().any():
        message += f" To make the repairs proposed, add {study_line('reconcile.slips', 'apply')}."
    table.warn("mismatches", f"{message} See mismatches.csv.", counts.index)
