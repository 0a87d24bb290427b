import numpy as np
import pandas as pd
import pytest
from helpers import SMALL, Stages, claims
from sklearn.impute import SimpleImputer
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import OneHotEncoder

from foldwise.checks.leaks import find_leak
from foldwise.checks.variables import Variable
from foldwise.features.matrices import Encoder
from foldwise.messages import Problem
from foldwise.study.configuration import Selection


def test_matrices_equal_scikit_learns_imputer_and_encoder(tmp_path):
    random = np.random.default_rng(0)
    table = claims().assign(kind=random.choice(["a", "b", "c"], 120))
    numbers = ["x0", "x1", "x2", "x3"]
    table[numbers[1:]] = table[numbers[1:]].mask(random.random((120, 3)) < 0.2)
    table.loc[119, "kind"] = "unseen"
    data = Stages(tmp_path, table, split=False).data
    train, held_out = np.arange(100), np.arange(100, 120)
    encoding = Encoder(data.columns, data.may_have_gaps, indicator=True).fit(data.values[train])
    matrices = [encoding.apply(data.values[rows]) for rows in (train, held_out)]
    imputer = SimpleImputer(strategy="median", add_indicator=True).fit(table[numbers][:100])
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(table[["kind"]][:100])
    expected = np.hstack([imputer.transform(table[numbers]), encoder.transform(table[["kind"]])])
    np.testing.assert_array_equal(np.vstack(matrices), expected)
    assert encoding.names(data.columns)[-4:] == ["x3 is missing", "kind = a", "kind = b", "kind = c"]


def test_parts_of_a_total_fill_with_zero_and_a_zero_denominator_is_missing(tmp_path):
    table = claims().assign(a=5.0, b=np.arange(120) % 3 * 1.5).assign(total=lambda t: t["a"] + t["b"])
    table.loc[[0, 3], "a"] = 0, np.nan
    stages = Stages(tmp_path, table, totals={"total": ["a", "b"]}, ratios={"r": ["a", "b"]}, split=False)
    data = stages.data.selected(Selection(name="mine", method="manual", columns=("a", "r")))
    np.testing.assert_array_equal(data.values[[0, 1, 6], 1], [np.nan, 5 / 1.5, np.nan])
    encoding = Encoder(data.columns, data.may_have_gaps, indicator=False).fit(data.values[4:])
    assert encoding.apply(data.values)[3, 0] == 0


def test_by_default_the_model_can_learn_from_a_value_being_missing(tmp_path):
    table = claims(400, 80, signal=0)
    often_blank = np.random.default_rng(0).random(400) < np.where(table["fraud"], 0.7, 0.1)
    table["x0"] = table["x0"].mask(often_blank)

    def roc_auc(**keys):
        found = Stages(tmp_path, table, **SMALL | keys).evaluate("lda-all-on").predictions
        return roc_auc_score(found.label, found.score)

    assert roc_auc() > 0.75 and roc_auc(impute={"indicator": False}) < 0.6


def filled(statistic):
    def fill(table):
        gappy = table["x0"].where(np.arange(len(table)) % 3 > 0)
        return gappy.fillna(gappy.groupby(table["fraud"]).transform(statistic))

    return fill


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (lambda t: t["x2"] + 20 * t["fraud"], "by a threshold"),
        (lambda t: t["fraud"].map({1: "closed", 0: "open"}), "by its values"),
        (lambda t: t["x2"].where(t["fraud"] == 1), "by being empty"),
        (filled("median"), "mean or median of each class"),
        (filled("mean"), "mean or median of each class"),
    ],
)
def test_a_leak_stops_the_run_until_it_is_excluded_or_kept(tmp_path, column, message):
    table = claims().assign(leak=column)
    with pytest.raises(Problem, match=rf"'leak' .*{message}.*`exclude: \[leak\]`.*`keep: \[leak\]`"):
        Stages(tmp_path, table)
    assert "leak" not in Stages(tmp_path, table, {"exclude": ["leak"]}, split=False).features
    assert ("possible_leak", "leak") in Stages(tmp_path, table, {"keep": ["leak"]}, split=False).warnings
    Stages(tmp_path, table, checks=False, split=False)


def test_a_leak_is_found_in_a_large_table_with_very_few_positives(tmp_path):
    table = claims(40_000, 12, columns=2).assign(leak=lambda t: t["x1"] + 20 * t["fraud"])
    with pytest.raises(Problem, match="'leak' reproduces"):
        Stages(tmp_path, table)


def test_a_near_leak_is_a_warning(tmp_path):
    table = claims().assign(near=lambda t: t["x2"] + 20 * t["fraud"].where(t.index > 3, 1 - t["fraud"]))
    assert Stages(tmp_path, table, split=False).warnings == {("possible_leak", "near")}


def test_innocent_columns_of_tiny_tables_are_not_leaks():
    random = np.random.default_rng(0)
    for rows, positives in [(10, 2), (20, 2), (30, 3), (146, 18)] * 60:
        labels = (random.permutation(rows) < positives).astype(int)
        informative = random.normal(size=rows) + labels
        gaps = random.random(rows) < 0.4
        for values in (
            informative,
            informative.round(),
            np.where(gaps, 0, informative),
            np.where(gaps, np.nan, informative),
        ):
            finding = find_leak(Variable("x", values), labels, 20)
            assert not (finding and finding.certain)


def test_a_file_sorted_by_its_label_gains_nothing(tmp_path):
    table = claims().sort_values("fraud", ignore_index=True).reset_index(names="n")
    assert Stages(tmp_path, table, split=False).features == ["x0", "x1", "x2", "x3"]


def test_a_table_of_only_ids_has_nothing_to_learn_from(tmp_path):
    with pytest.raises(Problem, match="no column to learn from"):
        Stages(tmp_path, pd.DataFrame(claims()[["claim_id", "fraud"]]))


@pytest.mark.parametrize(("count", "ticked", "unticked"), [(2, "Y", None), (3, 1, 0)])
def test_flags_that_share_the_positives_between_them_are_a_leak(tmp_path, count, ticked, unticked):
    table, names = claims(), [f"reason{number}" for number in range(count)]
    for number, name in enumerate(names):
        table[name] = np.where((table["fraud"] == 1) & (table["fraud"].cumsum() % count == number), ticked, unticked)
    with pytest.raises(Problem, match=rf"together give the label away.*`exclude: \[{', '.join(names)}\]`"):
        Stages(tmp_path, table)
    assert ("possible_leak", *names) in Stages(tmp_path, table, {"keep": names}).warnings
    assert not Stages(tmp_path, table, {"exclude": names}).warnings
