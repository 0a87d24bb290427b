import itertools

import numpy as np
import pandas as pd
import pytest
from helpers import SMALL, Stages, claims
from sklearn.metrics import f1_score

from foldwise.baseline.conditions import Conditions
from foldwise.baseline.search import best_rule
from foldwise.baseline.stage import cross_validate_rule
from foldwise.compare.verdict import verdict

LDA = SMALL | {"classifiers": ["lda"], "checks": False}


@pytest.mark.parametrize("seed", range(10))
def test_each_condition_takes_in_the_rows_that_its_sum_counts(seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=(25, 6)).round(seed % 3) * 10.0 ** random.integers(-4, 7, 6)
    values[random.random(values.shape) < [0, 0.3, 1, 0.9, 0, 0]] = np.nan
    values[:, 4], values[:, 5] = random.integers(0, 4, 25), 2
    conditions, weights = Conditions(values, np.arange(6) >= 4), random.random(25)
    each = [conditions.at(position) for position in range(len(conditions.columns))]
    np.testing.assert_allclose(conditions.sums(weights), [weights @ one.holds(values[:, one.column]) for one in each])
    assert {one.test for one in each} == {"is at least", "is under", "is", "is not"}


def test_no_single_threshold_has_a_better_f1_on_the_training_rows():
    table = claims(60, 12, columns=3)
    values, labels, rows = table.filter(like="x").to_numpy(), table["fraud"].to_numpy(), np.arange(60)
    flags = [side * column >= side * cut for column, side in itertools.product(values.T, (1, -1)) for cut in column]
    best = max(2 * labels[flagged].sum() / (flagged.sum() + 12) for flagged in flags)
    assert f1_score(labels, best_rule(values, labels, rows, np.zeros(3, bool)).flags(values, rows)) >= best


@pytest.mark.parametrize(("rows", "columns"), [(300, 4), (9000, 60)])
@pytest.mark.parametrize("joined_by", ["and", "or"])
def test_a_planted_rule_is_found_and_a_linear_model_is_said_not_to_beat_it(tmp_path, rows, columns, joined_by):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(0, 10, (rows, columns))).add_prefix("x")
    table["kind"] = random.choice(["car", "home", "boat"], rows)
    if joined_by == "and":
        table["fraud"], words = (table["x2"] >= 6) & (table["kind"] == "boat"), {"x2 is at least 6", "kind is boat"}
    else:
        table.loc[table["x0"] == 3, "x0"] = np.nan
        table["fraud"], words = table["x0"].isna() | (table["x3"] < 2), {"x0 is blank", "x3 is under 2"}
    summary = Stages(tmp_path, table, **LDA).compare().summary
    rule = summary.simple_rule
    assert set(rule.words.removeprefix("flag a row if ").split(f" {joined_by} ")) == words
    assert rule.scores["f1"] == 1 and rule.standing == "not beaten"
    assert rule.words in verdict(summary)[-1] and "does not beat" in verdict(summary)[-1]


def test_a_model_that_adds_up_many_columns_beats_the_rule(tmp_path):
    table = claims(600, 120, columns=10, signal=0)
    table.iloc[:, 1:-1] += 0.7 * table[["fraud"]].to_numpy()
    assert Stages(tmp_path, table, **LDA).compare().summary.simple_rule.standing == "beaten"


def test_on_noise_it_flags_held_out_positives_no_more_than_negatives(tmp_path):
    stages = Stages(tmp_path, claims(400, 80, columns=200, signal=0), **LDA)
    assert cross_validate_rule(stages.data, stages.splits).predictions.metrics()["roc_auc"] < 0.57
