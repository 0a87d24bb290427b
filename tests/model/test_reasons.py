import itertools
import re

import numpy as np
import pandas as pd
import pytest
from helpers import SMALL, Stages, claims
from scipy.special import expit, logit

from foldwise.model.points import scorecard_of

QUICK = SMALL | {"checks": False, "validation": {"splits": 3}}
FOREST = {"forest": {"estimator": "balanced_forest", "params": {"n_estimators": 30}}}


def parsed(reasons):
    return {name: (value, float(times)) for name, value, times in re.findall(r"(\w+) is ([^:]+): ([\d.]+) ", reasons)}


def insurance(rows, seed=0):
    random = np.random.default_rng(seed)
    table = claims(rows, 0, columns=9, seed=seed)
    table["severity"] = random.choice(["Major Damage", "Minor", "Trivial", "Total Loss"], rows)
    chance = expit(-3.5 + 4 * (table["severity"] == "Major Damage") + 0.6 * table["x0"])
    return table.assign(fraud=(random.random(rows) < chance).astype(int))


def test_an_additive_models_effects_are_exactly_its_odds_against_all_rows(tmp_path):
    table = insurance(500).assign(x0=lambda t: t["x0"].mask(t["x1"] > 1))
    model = Stages(tmp_path, table, **QUICK | {"classifiers": ["scorecard"]}).model()
    top = model.score(table).nlargest(3, "probability")
    for row, reasons, probability in zip(top.index, top["reasons"], top["probability"]):
        assert reasons.startswith("severity is Major Damage: ")
        for name, (_, times) in parsed(reasons).items():
            others = table.loc[[row] * len(table)].assign(**{name: table[name].to_numpy()})
            mean = logit(model.predict_proba(others, accept_changes=True)[:, 1]).mean()
            assert times == pytest.approx(np.exp(logit(probability) - mean), rel=0.06)


@pytest.mark.parametrize("classifiers", [["blend"], FOREST, ["balanced_svc"]], ids=["blend", "forest", "svc"])
def test_resetting_the_named_columns_lowers_a_flagged_row_about_as_much_as_any_others(tmp_path, classifiers):
    table = insurance(300)
    model = Stages(tmp_path, table, **QUICK | {"classifiers": classifiers}).model()
    features = table.drop(columns=["claim_id", "fraud"])
    triples, others = list(itertools.combinations(features, 3)), features.sample(12, random_state=0)
    flagged = model.score(table).query("prediction == 1").head(8)
    named, best = [], []
    for row, reasons, probability in zip(flagged.index, flagged["reasons"], flagged["probability"]):
        variants = features.loc[[row] * (len(others) * (len(triples) + 1))].reset_index(drop=True)
        is_reset = np.repeat([features.columns.isin(reset) for reset in [list(parsed(reasons)), *triples]], 12, axis=0)
        variants = variants.mask(is_reset, pd.concat([others] * (len(triples) + 1), ignore_index=True))
        after = model.predict_proba(variants, accept_changes=True)[:, 1].reshape(-1, len(others)).mean(axis=1)
        named.append(probability - after[0])
        best.append(probability - after[1:].min())
    assert np.sum(named) > 0.85 * np.sum(best)


@pytest.mark.parametrize("classifiers", [["blend"], FOREST], ids=["blend", "forest"])
def test_the_deciding_column_still_leads_once_flagged_rows_are_fed_back(tmp_path, classifiers):
    table = insurance(1000)
    is_major = table["severity"] == "Major Damage"
    reviewed = (table.index < 120) | (is_major & (is_major.cumsum() <= 150))
    assert is_major[reviewed].mean() > 0.5
    table["fraud"] = table["fraud"].where(reviewed).astype("Int64")
    stages = Stages(tmp_path, table, {"blank_label": "unreviewed"}, **QUICK | {"classifiers": classifiers})
    top = stages.model().worklist(stages.table).head(30)
    assert top["reasons"].str.startswith("severity is Major Damage: ").all()
    assert top["probability"].is_monotonic_decreasing
    for reasons in top["reasons"]:
        times = [times for _, times in parsed(reasons).values()]
        assert times == sorted(times, reverse=True) and min(times) > 1


def test_columns_that_matter_only_together_are_named(tmp_path):
    table = claims(1500, 0, columns=12).assign(fraud=lambda t: ((t["x4"] > 0) != (t["x7"] > 0)).astype(int))
    tree = {"tree": {"estimator": "random_forest", "params": {"n_estimators": 15, "max_features": 8}}}
    scored = Stages(tmp_path, table, **QUICK | {"classifiers": tree}).model().score(table).query("prediction == 1")
    assert np.mean([set(list(parsed(reasons))[:2]) == {"x4", "x7"} for reasons in scored["reasons"]]) > 0.85


def test_the_points_table_adds_up_to_the_probability(tmp_path):
    table = insurance(300)
    model = Stages(tmp_path, table, {"population_share": 0.02}, **QUICK | {"classifiers": ["scorecard"]}).model()
    card = scorecard_of(model)
    assert card["column"].tolist()[:2] == ["(start)", "severity"] and (card["share_of_model"] == 1).all()
    points = np.full(len(table), card["points"][0])
    for line in card[1:].itertuples():
        cells = table[line.column]
        matches = cells == line.value if np.isnan(line.below) else cells.between(line.at_least, line.below, "left")
        points += line.points * matches
    np.testing.assert_allclose(points, logit(model.predict_proba(table)[:, 1]), atol=0.006)
