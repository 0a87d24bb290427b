import numpy as np
import pandas as pd
import pytest
from helpers import Stages, claims

from foldwise.clean.sum_row import find_subtotals, find_sum_row
from foldwise.messages import Problem
from foldwise.read.simulate import MONEY, simulate_company
from foldwise.spreadsheet import write_csv


@pytest.mark.parametrize("seed", range(20))
def test_a_sum_row_is_found_despite_a_shifted_row_and_never_invented(seed):
    company = simulate_company(rows=100 + 10 * seed, seed=seed)
    assert find_sum_row(company.table[MONEY].to_numpy(float)) == len(company.truth)
    assert find_sum_row(company.truth[MONEY].to_numpy(float)) is None
    random = np.random.default_rng(seed)
    for innocent in (random.lognormal(0, 3, (30, 4)), random.normal(size=(50, 2)), random.poisson(0.2, (40, 6))):
        assert find_sum_row(innocent.astype(float)) is None
        assert find_subtotals(innocent.astype(float)) == []


def test_dropped_rows_and_corrected_cells_are_logged(tmp_path):
    table = claims()
    table.loc[5, ["x0", "x1", "x2", "x3", "fraud"]] = np.nan
    clean = {"drop_rows": ["c00002"], "corrections": {"C00001": {"x0": 9.5}}}
    stages = Stages(tmp_path, table, clean=clean, split=False)
    changes = stages.table.all_changes().set_index("id")
    assert changes["reason"].to_dict() == {
        "C00001": "corrected in the study",
        "C00002": "named in the study",
        "C00005": "has no value",
    }
    assert changes.loc["C00001", ["old", "new"]].tolist() == [str(table["x0"][1]), "9.5"]
    assert (stages.facts.rows, stages.table.frame["x0"][1]) == (118, 9.5)


@pytest.mark.parametrize(
    ("yes", "no", "positive"),
    [
        ("Yes", " NO ", None),
        ("y", "N", None),
        ("TRUE", "false", None),
        ("1.0", "0", None),
        ("Y", "N", True),
        ("'1'", "'-1'", 1),
        ("Bad", "good", "bad"),
    ],
)
def test_label_spellings(tmp_path, yes, no, positive):
    table = claims().assign(fraud=lambda t: t["fraud"].map({1: yes, 0: no}))
    assert Stages(tmp_path, table, {"positive": positive}, split=False).facts.positives == 24


def test_other_labels_need_positive_and_are_one_against_the_rest(tmp_path):
    table = claims().assign(fraud=["a"] * 60 + ["b"] * 40 + ["c"] * 20)
    with pytest.raises(Problem, match=r"a \(60 rows\), b \(40 rows\), c \(20 rows\).*`positive"):
        Stages(tmp_path, table)
    assert Stages(tmp_path, table, {"positive": "c"}, split=False).facts.positives == 20


def test_blank_labels_are_asked_about(tmp_path):
    table = claims().assign(fraud=lambda t: t["fraud"].where(t.index < 80))
    with pytest.raises(Problem, match="blank in 40 rows.*blank_label: negative.*blank_label: unreviewed"):
        Stages(tmp_path, table)
    rows = [Stages(tmp_path, table, {"blank_label": blank}).facts.rows for blank in ("negative", "unreviewed")]
    assert rows == [120, 80]


def test_text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers(tmp_path):
    text = ["=1+1", "+a", "-b", "@c", "-5", "zoë"]
    write_csv(tmp_path / "t.csv", pd.DataFrame({"=name": text, "n": -1.5}))
    written = pd.read_csv(tmp_path / "t.csv")
    assert written["'=name"].tolist() == ["'=1+1", "'+a", "'-b", "'@c", "-5", "zoë"]
    assert (written["n"] == -1.5).all()


@pytest.mark.parametrize("layout", ["after each section", "at the end"])
def test_subtotals_and_a_grand_total_are_dropped(tmp_path, layout):
    table = claims().assign(x2=lambda t: (1000 * t["x2"].abs()).round(2))
    sections = [table[start : start + 40] for start in (0, 40, 80)]
    caption = "Region" if layout == "after each section" else "Subtotal"
    sums = [pd.DataFrame([{"claim_id": f"{caption} {i}", "x2": rows["x2"].sum()}]) for i, rows in enumerate(sections)]
    parts = [*sections, *sums] if layout == "at the end" else [part for pair in zip(sections, sums) for part in pair]
    grand = pd.DataFrame([{"claim_id": "All", "x2": table["x2"].sum()}])
    stages = Stages(tmp_path, pd.concat([*parts, grand]), {"blank_label": "negative"}, split=False)
    assert stages.table.frame["claim_id"].tolist() == table["claim_id"].tolist()


def test_several_positive_values_and_values_that_are_set_aside(tmp_path):
    table = claims().assign(fraud=["cleared"] * 70 + ["pending"] * 20 + ["confirmed"] * 20 + ["admitted"] * 10)
    about = Stages(tmp_path, table, {"positive": ["Confirmed", "admitted"], "unreviewed": "pending"}, split=False).facts
    assert (about.rows, about.positives, about.unreviewed) == (100, 30, 20)


def test_an_average_row_is_dropped_but_a_rating_of_average_is_not(tmp_path):
    table = claims().assign(rating=["Good", "Average", "Poor"] * 40, fraud=lambda t: t["fraud"].replace(0, None))
    footer = pd.DataFrame([{"rating": "Average", **table[["x0", "x1", "x2", "x3"]].mean()}])
    for saved in (pd.concat([table, footer]), table.drop(columns="claim_id")):
        assert Stages(tmp_path, saved, {"blank_label": "negative"}, split=False).facts.rows == 120


@pytest.mark.parametrize("mark", [1, 0, "x"])
def test_one_value_or_a_blank_is_a_flag_however_rare(tmp_path, mark):
    table = claims().assign(prior=lambda t: pd.Series(mark, t.index, dtype=object).where(t.index % 20 == 0))
    stages = Stages(tmp_path, table, split=False)
    numbers = stages.data.values[:, stages.features.index("prior")]
    assert sorted(np.unique(numbers, return_counts=True)[1]) == [6, 114] and not np.isnan(numbers).any()


def test_a_row_whose_flags_are_all_blank_is_a_record(tmp_path):
    table = claims().assign(**{f"x{i}": lambda t, i=i: np.where(t[f"x{i}"] > 1, "x", "") for i in range(4)})
    assert Stages(tmp_path, table, split=False).facts.rows == 120


def test_columns_that_cannot_help_are_listed_with_the_reason(tmp_path):
    table = claims().assign(year=2024, site="A", later=lambda t: t["x0"].where(t.index >= 60), none=np.nan)
    table["fraud"] = table["fraud"].where(table.index < 60)
    keys = {"selection": {"manual": ["x0", "year"]}, "classifiers": ["lda"], "scaling": ["on"]}
    stages = Stages(tmp_path, table, {"blank_label": "unreviewed"}, **keys)
    assert stages.facts.left_out == {
        "claim_id": "it is the id",
        **dict.fromkeys(["year", "site"], "it has one value in all labelled rows"),
        **dict.fromkeys(["later", "none"], "it is empty in all labelled rows"),
    }
    assert stages.facts.positions(stages.configurations["lda-manual-on"].selection) == [0]


def test_a_column_that_is_mostly_a_code_is_not_dropped_as_empty(tmp_path):
    stages = Stages(tmp_path, claims().assign(days=[3, 5, 9, 12] * 3 + [999] * 108), split=False)
    assert "days" in stages.features and ("missing_codes", "days") in stages.warnings


def test_repeated_forms_are_not_records_but_a_vendors_unreviewed_invoices_are(tmp_path):
    table = claims()
    forms = table[["claim_id"]].assign(pulse=np.arange(120) % 30 + 60)
    facts = Stages(tmp_path, pd.concat([table, forms, forms[:50]]).sort_values("claim_id"), split=False).facts
    assert (facts.rows, facts.unreviewed, facts.left_out["pulse"]) == (120, 0, "it is empty in all labelled rows")
    invoices = pd.concat([table, claims(seed=1).assign(fraud=None)])
    assert Stages(tmp_path, invoices, {"blank_label": "unreviewed"}, split=False).facts.unreviewed == 120


def test_a_study_names_rows_and_levels_in_any_spelling(tmp_path):
    table = claims().assign(claim_id=np.arange(120) + 40, urgent=["Yes", "No"] * 60)
    clean = {"drop_rows": ["0040"], "corrections": {"41.0": {"urgent": "yes"}}}
    frame = Stages(tmp_path, table, clean=clean, split=False).table.frame
    assert frame[["claim_id", "urgent"]].iloc[0].tolist() == ["41", "Yes"]
