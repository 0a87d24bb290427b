"""A cell gives the value that it means, or is named, or is asked about."""

import numpy as np
import pandas as pd
import pytest
import yaml
from helpers import Stages, claims, read

from foldwise.cli.init import init
from foldwise.messages import Problem
from foldwise.table import ID

ROWS = 120
MEASURED = np.random.default_rng(0).normal(100, 10, ROWS).round(1)


def saved(tmp_path, **columns):
    filled = {name: (list(cells) * ROWS)[:ROWS] for name, cells in columns.items()}
    claims(ROWS).assign(**filled).to_csv(tmp_path / "t.csv", index=False)
    return tmp_path / "t.csv"


def measured(*first):
    return [*first, *MEASURED[len(first) :]]


def told(table):
    return " ".join(note.message for note in table.journal.notes)


@pytest.mark.parametrize(
    ("cell", "value"),
    [("<3", 3), (">= 140", 140), ("200+", 200), ("'-700.47", -700.47), ("−5", -5), ('="12"', 12), (".", np.nan)],
)
def test_numbers_as_laboratories_and_exports_write_them(tmp_path, cell, value):
    table = read(saved(tmp_path, v=measured(*[cell] * 40)))
    np.testing.assert_array_equal(table.frame["v"], measured(*[value] * 40))


def test_a_lone_point_is_missing_among_few_numbers_and_bands_stay_levels(tmp_path):
    table = read(saved(tmp_path, children=[0, 1, ".", 2], band=["<30", "30", ">30"]))
    assert (table.types["children"], table.types["band"]) == ("number", "category")


def test_many_words_among_numbers_are_a_question_with_its_answer(tmp_path):
    path = saved(tmp_path, v=measured(*["trace"] * 20), w=measured(*["Not recorded"] * 20))
    with pytest.raises(Problem, match=r"column 'v'.*'trace' on line 2.*`missing: \{v: \[trace\]\}`"):
        read(path)
    for answer in ({"missing": {"v": ["Trace"]}}, {"types": {"v": "number"}}):
        assert read(path, **answer).frame[["v", "w"]].count().tolist() == [100, 100]


def test_a_pile_of_codes_is_missing_unless_the_study_says_otherwise(tmp_path):
    income = [-999] * 5 + list(np.random.default_rng(0).integers(0, 200_000, ROWS))
    path = saved(tmp_path, v=measured(*[-999, 9999] * 6), income=income, near=measured(99, 99, 99), score=[1, 2, 4, -1])
    table = read(path)
    assert table.frame[["v", "income", "near", "score"]].isna().sum().tolist() == [12, 5, 0, 0]
    assert "`missing: {v: []}`" in told(table) and (table.all_changes()["column"] == "v").sum() == 12
    assert read(path, missing={"v": []}).frame["v"].notna().all()
    assert read(path, missing=[-1]).frame["score"].isna().sum() == 30


def test_marks_for_missing_that_are_levels(tmp_path):
    frame = read(saved(tmp_path, country=["NA", "ZA", "BW"], sign="+---", town=["NA", "Rome", "Oslo", "-"])).frame
    assert frame[["country", "sign", "town"]].count().tolist() == [120, 120, 60]


def test_spellings_are_merged_and_logged_but_real_levels_are_not(tmp_path):
    table = read(saved(tmp_path, gene=["AA", "Aa", "aa"], town=["Oslo", "Oslo", "OSLO", "Rome"], ok=["Y", "yes", "no"]))
    assert table.frame[["gene", "town", "ok"]].nunique().tolist() == [3, 2, 2]
    assert table.all_changes()[["old", "new"]].to_numpy().tolist() == [["OSLO", "Oslo"], ["yes", "Y"]]


def test_lists_of_options_and_codes_are_not_quantities(tmp_path):
    columns = {"symptoms": ["1", "4", "1,4", "4,10", "10"], "height": ["1,75", "1,8", "2"]}
    types = read(saved(tmp_path, **columns, **{"ZIP Code": [90210, 10001, 60601], "lines_of_code": [5, 9, 70]})).types
    assert [types[name] for name in (*columns, "ZIP Code", "lines_of_code")] == ["category", "number"] * 2


@pytest.mark.parametrize("spelling", ["{}.0", "{:,}", "{:_}"])
def test_ids_are_the_same_however_they_were_saved(tmp_path, spelling):
    ids = np.random.default_rng(0).permutation(800_000)[:ROWS] + 100_000
    table = claims(ROWS).drop(columns="claim_id").assign(policy_no=[spelling.format(i).replace("_", ".") for i in ids])
    table.to_csv(tmp_path / "t.csv", index=False)
    assert read(tmp_path / "t.csv").frame[ID].tolist() == list(map(str, ids))


@pytest.mark.parametrize(
    ("name", "cells", "first", "data"),
    [
        ("d", ["05MAR2021", "23nov2021"], "2021-03-05", {}),
        ("d", ["05MAR2021:10:30:00"], "2021-03-05 10:30", {}),
        ("d", ["Jan-24", "Feb-24"], "2024-01-01", {}),
        ("d", ["March 5th, 2021"], "2021-03-05", {}),
        ("d", ["5-Mar-21"], "2021-03-05", {}),
        ("d", ["3/25/2021 1:05 PM"], "2021-03-25 13:05", {}),
        ("d", ["01.02.2024"], "2024-02-01", {}),
        ("d", ["01.02.2024"], "2024-01-02", {"day_first": False}),
        ("d", ["07/28/66", "01/01/40", "01/01/85", "01/01/04"], "1966-07-28", {}),
        ("birth_date", ["07/28/35"], "1935-07-28", {}),
        ("expires", ["07/28/31", "01/01/25"], "2031-07-28", {}),
        ("claim_date", [45300, 45310], "2024-01-09", {}),
        ("filed", [20240109, 20240230 - 100], "2024-01-09", {}),
    ],
)
def test_dates(tmp_path, name, cells, first, data):
    dates = read(saved(tmp_path, **{name: cells}), **data).frame[name]
    assert dates[0] == pd.Timestamp(first) and dates.notna().all()


@pytest.mark.parametrize("cell", ["#REF!", "#N/A", "=B2*2"])
def test_errors_and_formulas_without_a_value_are_named_and_stop_in_the_label(tmp_path, cell):
    for column in ("x0", "fraud"):
        table = claims().astype({column: object})
        table.loc[1, column] = cell
        table.to_excel(tmp_path / f"{column}.xlsx", index=False)
    assert "in B3" in told(read(tmp_path / "x0.xlsx"))
    with pytest.raises(Problem, match="column 'fraud' has cells.* in F3.*`missing: "):
        read(tmp_path / "fraud.xlsx", blank_label="negative")
    assert read(tmp_path / "fraud.xlsx", missing={"fraud": [cell, "#NO VALUE!"]}).frame["fraud"].isna().sum() == 1


def test_a_very_long_cell_is_shortened_in_messages(tmp_path):
    assert 0 < len(told(read(saved(tmp_path, v=measured("9" * 100_000))))) < 300


@pytest.mark.parametrize(
    ("cells", "data", "positives"),
    [
        ("NNNNVF", {"positive": "F"}, 20),
        ("NNNF", {"positive": "F"}, 30),
        (["AA", "Aa", "aa"], {"positive": "aa"}, 40),
        (["Fraud", "fraud ", "ok", "ok"], {"positive": "fraud"}, 60),
        (["1.1", "1.10", "2"], {"positive": "1.10"}, 40),
        (["Y", "yes", "N", "no", "pending"], {"positive": "yes"}, 48),
        (["Y", "N", "?"], {"unreviewed": "?"}, 40),
        ("+--", {"positive": "+"}, 40),
        (["1.000000e+00", "0.000000e+00"], {}, 60),
    ],
)
def test_the_positive_class_is_the_one_that_the_study_names(tmp_path, cells, data, positives):
    assert Stages(tmp_path, saved(tmp_path, fraud=cells), data, split=False).facts.positives == positives


@pytest.mark.parametrize("data", [{}, {"positive": 1}, {"positive": "died"}])
def test_a_labelled_label_is_named_by_its_code_or_its_label(tmp_path, data):
    claims().to_stata(tmp_path / "t.dta", value_labels={"fraud": {0: "Alive", 1: "Died"}}, write_index=False)
    assert Stages(tmp_path, tmp_path / "t.dta", data, split=False).facts.positives == 24


def test_init_writes_the_study_in_which_a_question_about_cells_is_answered(tmp_path):
    data = {"path": str(saved(tmp_path, fraud=[0, 1, "#REF!"])), "label": "fraud"}
    assert "Before it can run" in init(data, "t", tmp_path / "t.yaml")
    assert yaml.safe_load((tmp_path / "t.yaml").read_text())["data"] == data


def test_na_in_the_label_is_a_blank_and_mixed_percentages_are_named(tmp_path):
    table = read(saved(tmp_path, fraud=["OK", "KO", "NA"], rate=["12%", "30%", "12"]))
    assert table.frame["fraud"].count() == 80 and "'rate' mixes %" in told(table)
