"""`foldwise.Scorecard` and the blend, as estimators."""

import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

import foldwise
from foldwise.scorecard.blend import Blend


def patients(rows, seed=0):
    """A table of every kind of column, its labels, and each row's true probability."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "dose": random.lognormal(size=rows).round(3),
            "ward": random.choice(["north", "south", "east", None], rows),
            "smokes": random.random(rows) < 0.3,
            "visits": pd.array(random.poisson(2, rows), "Int64"),
            "waited": pd.to_timedelta(random.integers(0, 900, rows), "D"),
            "noise": random.normal(size=rows) * 1e-7,
        }
    )
    table["visits"] = table["visits"].mask(random.random(rows) < 0.2)
    truth = expit(-3 + np.log(table["dose"]) + 1.5 * (table["ward"] == "east") + 1.5 * table["visits"].isna())
    return table, (random.random(rows) < truth).astype(int), truth.to_numpy()


@pytest.mark.parametrize("kind", [foldwise.Scorecard, Blend])
def test_it_passes_scikit_learns_checks(kind):
    results = check_estimator(kind(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40
    check_dataframe_column_names_consistency(kind.__name__, kind())


def test_importing_foldwise_loads_no_library():
    code = "import sys, foldwise; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def matches(line, value):
    """As a person would read the line, from its words alone."""
    if pd.isna(value) or line.value == "(missing)":
        return pd.isna(value) and line.value == "(missing)"
    if isinstance(value, pd.Timedelta):
        value = value.days
    match line.value.split():
        case ["under", high]:
            return value < float(high)
        case [low, "or", "more"]:
            return value >= float(low)
        case [low, "to", "under", high]:
            return float(low) <= value < float(high)
    return line.value in ("any number", str(value))


@pytest.mark.parametrize("seed", range(3))
def test_the_table_adds_up_by_hand_to_the_log_odds(seed):
    table, labels, _ = patients(150, seed)
    model = foldwise.Scorecard().fit(table, labels)
    new = patients(30, seed + 10)[0]
    new.loc[0, "ward"], new.loc[1, "dose"] = "a new ward", np.nan
    new = pd.concat([new, table.head(30)])
    start, *lines = model.table().itertuples()
    by_hand = [
        start.points + sum(line.points for line in lines if matches(line, row[line.column]))
        for row in new.to_dict("records")
    ]
    np.testing.assert_allclose(by_hand, model.decision_function(new), atol=1e-9)
    np.testing.assert_allclose(start.points + model.points(new).sum(axis=1), by_hand, atol=1e-9)
    assert all(line.points == round(line.points, 2) for line in [start, *lines])
    assert (model.table().groupby("column")["rows"].sum() == 150).all()


@pytest.mark.parametrize("kind", [foldwise.Scorecard, Blend])
def test_it_recovers_known_probabilities_from_gaps_levels_and_numbers(kind):
    table, labels, _ = patients(3000)
    new, _, truth = patients(2000, seed=1)
    model = kind().fit(table, labels)
    assert np.abs(model.predict_proba(new)[:, 1] - truth).mean() < 0.03
    assert set(model.table()["column"].unique()[1:4]) == {"dose", "ward", "visits"}


def test_noise_gets_probabilities_near_the_base_rate():
    random, labels = np.random.default_rng(0), np.arange(144) < 18
    models = [foldwise.Scorecard().fit(random.normal(size=(144, 30)), labels) for _ in range(10)]
    probabilities = np.array([model.predict_proba(random.normal(size=(300, 30)))[:, 1] for model in models])
    assert probabilities.mean() == pytest.approx(0.125, abs=0.02)
    assert np.sqrt(np.mean((probabilities - 0.125) ** 2)) < 0.07


def test_codes_are_levels_when_named_so_whatever_their_type():
    random = np.random.default_rng(0)
    codes = random.integers(0, 40, (2000, 1))
    labels = random.random(2000) < np.where(codes[:, 0] % 2, 0.5, 0.05)
    model = foldwise.Scorecard(categorical=[0]).fit(codes, labels)
    assert roc_auc_score(codes[:, 0] % 2, model.decision_function(codes)) == 1
    np.testing.assert_array_equal(model.decision_function(codes.astype(float)), model.decision_function(codes))
    named = pd.DataFrame(codes, columns=["code"])
    by_name = foldwise.Scorecard(categorical=["code"]).fit(named, labels)
    np.testing.assert_array_equal(by_name.decision_function(named), model.decision_function(codes))
    with pytest.raises(ValueError, match="lists 'kode', which is neither"):
        foldwise.Scorecard(categorical=["kode"]).fit(named, labels)


def test_decimals_are_numbers_and_dates_are_refused():
    table, labels, _ = patients(150)
    as_objects = table.assign(dose=table["dose"].astype(str).map(Decimal))
    usual, other = (foldwise.Scorecard().fit(each, labels).table() for each in (table, as_objects))
    pd.testing.assert_frame_equal(usual, other)
    dates = pd.Timestamp("2020-01-01") + table["waited"]
    for column in (dates, dates.dt.date):
        with pytest.raises(ValueError, match="'seen' holds dates"):
            foldwise.Scorecard().fit(table.assign(seen=column), labels)


def test_the_f1_cut_flags_rare_positives():
    table, labels, _ = patients(400)
    words = labels.map({0: "no", 1: "yes"})
    model = foldwise.Scorecard(cut="f1").fit(table, words)
    assert 0.1 < model.cut_ < 0.4
    np.testing.assert_array_equal(model.predict(table) == "yes", model.predict_proba(table)[:, 1] > model.cut_)
    with pytest.raises(ValueError, match="`cut` must be a probability"):
        foldwise.Scorecard(cut=30).fit(table, words)
    with pytest.raises(ValueError, match="'dose' held numbers in training"):
        model.predict(table.assign(dose="high"))


@pytest.mark.parametrize("kind", [foldwise.Scorecard, Blend])
def test_odd_columns_and_one_positive_give_finite_probabilities(kind):
    huge = np.linspace(-1, 1, 40) * 1e300
    table = pd.DataFrame({"empty": np.nan, "same": 3.0, "huge": huge, "id": list(map(str, range(40)))})
    for columns in (["empty"], ["same"], list(table)):
        probabilities = kind().fit(table[columns], np.arange(40) == 7).predict_proba(table[columns])[:, 1]
        assert 0.005 < probabilities.mean() < 0.1


def test_one_deciding_level_is_not_drowned_by_many_idle_columns():
    random, rows = np.random.default_rng(0), 144
    shares = []
    for _ in range(10):
        table = pd.DataFrame(random.normal(size=(rows, 30))).rename(columns=str)
        table["severity"] = random.choice(["major", "minor", "none", "total", "trivial"], rows)
        labels = random.random(rows) < np.where(table["severity"] == "major", 0.5, 0.03)
        variances = foldwise.Scorecard().fit(table, labels).points(table).var(axis=0)
        shares.append(variances[-1] / variances.sum())
    assert np.median(shares) > 0.85


def test_swapping_the_classes_mirrors_the_card():
    table, labels, _ = patients(150)
    one, other = (foldwise.Scorecard().fit(table, truth).points(table) for truth in (labels, 1 - labels))
    np.testing.assert_allclose(one, -other, atol=0.05)
