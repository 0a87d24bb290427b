import numpy as np
import pandas as pd
import pytest
from helpers import Stages, claims

from foldwise.read.simulate import MONEY, TOTALS, simulate_company
from foldwise.reconcile.discover import discover_totals

COMPANY = {"totals": {total: list(parts) for total, parts in TOTALS.items()}, "split": False, "checks": False}


@pytest.mark.parametrize("seed", range(6))
def test_a_shifted_row_is_repaired_to_the_truth(tmp_path, seed):
    company = simulate_company(seed=seed)
    stages = Stages(tmp_path, company.table, {"label": "poi"}, reconcile={"slips": "apply"}, **COMPANY)
    assert set(stages.mismatches["id"]) == {company.shifted}
    np.testing.assert_array_equal(stages.table.frame[MONEY], company.truth[MONEY])
    assert "loan_advances" not in stages.features


def test_by_default_a_shift_is_only_proposed(tmp_path):
    company = simulate_company()
    stages = Stages(tmp_path, company.table, {"label": "poi"}, **COMPANY)
    assert set(stages.mismatches["repair"]) == {"shift one column to the right"}
    assert not stages.mismatches["applied"].any()
    np.testing.assert_array_equal(stages.table.frame["bonus"], company.table["bonus"][:-1])


def test_decimals_add_up_a_cent_does_not_and_a_missing_total_is_filled(tmp_path):
    table = claims().assign(a=0.1, b=0.2, total=0.3)
    table.loc[[3, 4], "total"] = 0.31, np.nan
    stages = Stages(tmp_path, table, totals={"total": ["a", "b"]}, split=False)
    assert stages.mismatches[["id", "difference"]].values.tolist() == [["C00003", 0.01]]
    assert stages.mismatches["repair"].isna().all()
    assert stages.table.all_changes()[["id", "column", "new"]].values.tolist() == [["C00004", "total", "0.3"]]


@pytest.mark.parametrize("seed", range(5))
def test_totals_are_discovered_despite_bad_rows_and_never_invented(seed):
    people = simulate_company(rows=400, seed=seed).table[:-1]
    assert discover_totals(people[MONEY].astype(float)) == COMPANY["totals"]
    random = np.random.default_rng(seed)
    assert discover_totals(pd.DataFrame(random.integers(0, 6, (60, 12)).astype(float))) == {}
