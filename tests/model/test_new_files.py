"""A new file is understood as the training table was, or the scoring stops and names the column."""

import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import ROOT, SMALL, Stages, claims
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from foldwise.cli.main import main
from foldwise.messages import Problem
from foldwise.model.store import load_model, save_model


def table(seed):
    random = np.random.default_rng(seed)
    return claims(seed=seed).assign(
        weight=[f"{value:.1f} kg" for value in random.uniform(10, 90, 120)],
        rate=random.uniform(1, 20, 120).round(1),
        share=random.uniform(0, 1, 120).round(2),
        branch=random.choice(["0010", "0020", "0040"], 120),
        prior=random.integers(0, 2, 120),
        police=random.choice(["yes", "no"], 120),
        ticked=random.choice(["x", None, None], 120),
        glucose=np.where(random.random(120) < 0.1, -999, random.normal(100, 10, 120).round()),
    )


NEW = table(1)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return Stages(tmp_path_factory.mktemp("model"), table(0), **SMALL | {"classifiers": ["lda"]}).model()


@pytest.mark.parametrize(
    "change",
    [
        {"branch": NEW["branch"].astype(float).astype(str)},
        {"branch": NEW["branch"].astype(int)},
        {"prior": NEW["prior"].map({1: "TRUE", 0: "FALSE"})},
        {"police": NEW["police"].map({"yes": 1, "no": 0})},
        {"ticked": NEW["ticked"].fillna("no")},
        {"weight": NEW["weight"].str.removesuffix(" kg")},
        {"share": [f"{100 * value:.0f}%" for value in NEW["share"]]},
        {"glucose": NEW["glucose"].replace(-999, np.nan)},
    ],
    ids=lambda change: next(iter(change)),
)
def test_another_spelling_gives_the_same_scores(model, tmp_path, change):
    NEW.assign(**change).to_csv(tmp_path / "new.csv", index=False)
    np.testing.assert_allclose(model.score_file(tmp_path / "new.csv")["score"], model.score(NEW)["score"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"police": None}, "'police' is blank in 120 of 120 rows, but never in training"),
        ({"weight": NEW["weight"].str.replace("kg", "lb")}, "'weight' is in lb, but was in kg"),
        ({"rate": NEW["rate"].astype(str) + "%"}, "'rate' is in %, but was a plain number"),
        ({"rate": NEW["rate"] * 1000}, "'rate' is usually about .* another unit"),
        ({"rate": NEW["rate"].mask(NEW.index < 9, -999)}, "'rate' holds -999"),
        ({"prior": NEW["prior"] + 1}, "'prior' holds 2 in many rows, but ran from 0 to 1"),
        ({"rate": "high"}, "'rate' cannot be read as a number in 120"),
        ({"rate": "#REF!"}, "'rate' cannot be read as a number in 120"),
        ({"branch": "Leeds"}, "'branch' has levels not seen in training"),
    ],
)
def test_a_changed_column_stops_the_scoring_unless_that_is_accepted(model, change, message):
    with pytest.raises(Problem, match=f"{message}.*--accept-changes"):
        model.score(NEW.assign(**change))
    notes = model.score(NEW.assign(**change), accept_changes=True)["note"]
    assert notes.str.contains(next(iter(change))).all()


def test_a_few_rows_like_those_of_training_are_never_refused(model):
    for size in (1, 3, 12):
        for start in range(0, 120, 12):
            assert len(model.score(NEW[start : start + size], reasons=False)) == size


def test_an_odd_row_gets_a_note(model):
    new = NEW.copy()
    new.loc[2, "weight"] = "31 lb"
    new["rate"] = new["rate"].astype(str).mask(new.index == 3, "12%")
    assert model.score(new)["note"][1:4].tolist() == ["", "weight: not a number", "rate: in another unit"]


@pytest.mark.parametrize("name", ["new.csv", "new.xlsx"])
def test_an_empty_row_keeps_its_place(model, tmp_path, name):
    new = NEW.drop(columns="claim_id").mask(pd.Series(NEW.index.isin([0, 3])), axis=0)
    (new.to_csv if name.endswith("csv") else new.to_excel)(tmp_path / name, index=False)
    scored = model.score_file(tmp_path / name)
    assert scored["id"].tolist() == [str(row) for row in range(1, 121)]
    np.testing.assert_allclose(scored["score"][4:], model.score(NEW)["score"][4:])


def test_the_command_writes_a_workbook_in_which_text_stays_text(model, tmp_path, monkeypatch):
    save_model(model, tmp_path / "model.skops")
    NEW[:4].assign(claim_id=["007", "=1+1", "#NAME", "a\x07"], police=None).to_csv(tmp_path / "new.csv", index=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["foldwise", "score", "model.skops", "new.csv", "-o", "s.xlsx", "--accept-changes"])
    main()
    rows = list(openpyxl.load_workbook("s.xlsx").active.iter_rows(min_row=2))
    assert [(row[0].value, row[0].data_type) for row in rows[:3]] == [("007", "s"), ("=1+1", "s"), ("#NAME", "s")]
    expected = model.score_file("new.csv", accept_changes=True)["score"].round(4)
    assert [row[1].value for row in rows] == expected.tolist()


def test_a_model_in_format_1_still_takes_a_limit_for_missing():
    model = load_model(ROOT / "tests/model/format_1.skops", any_version=True)
    is_low = claims()["x0"] < 0.5
    with_limits, with_gaps = (
        claims().assign(x0=lambda t, c=c: t["x0"].astype(str).mask(is_low, c)) for c in ("<0.5", "")
    )
    assert model.score(with_limits)["score"].equals(model.score(with_gaps)["score"])


def test_a_model_stored_in_format_2_still_opens():
    path = ROOT / "tests/model/format_2.skops"
    assert json.loads(zipfile.ZipFile(path).read("foldwise.json"))["format"] == 2
    stored, trained = load_model(path, any_version=True), claims(signal=1.5)
    # It was fitted to these rows, with x0 in kg, and x1 as a flag that is ticked where it is positive.
    numbers = trained.filter(like="x").assign(x1=trained["x1"] > 0)
    plain = make_pipeline(MinMaxScaler(), LinearDiscriminantAnalysis()).fit(numbers, trained["fraud"])
    new = trained.assign(x1=np.where(trained["x1"] > 0, 1, np.nan))
    scored = stored.score(new)
    np.testing.assert_allclose(scored["score"], plain.predict_proba(numbers)[:, 1])
    # Its study asked for a recall of 0.9.
    assert scored["prediction"][trained["fraud"] == 1].mean() >= 0.9
    assert scored["probability"].mean() == pytest.approx(0.2, abs=0.02)
    assert scored["reasons"].str.contains("times the odds").all() and stored.probe.is_reproduced_by(stored.fitted)
    with pytest.raises(Problem, match="'x0' is in lb, but was in kg"):
        stored.score(new.assign(x0=new["x0"].astype(str) + " lb"))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_the_command_overwrites_nothing_but_earlier_scores(model, tmp_path, monkeypatch, suffix):
    save_model(model, tmp_path / "model.skops")
    NEW[:4].to_csv(tmp_path / "new.csv", index=False)
    output = tmp_path / f"output{suffix}"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["foldwise", "score", "model.skops", "new.csv", "-o", output.name])
    main()
    main()
    for precious in (table(0), model.score(NEW[:4]).assign(reviewed="yes")):
        (precious.to_csv if suffix == ".csv" else precious.to_excel)(output, index=False)
        before = output.read_bytes()
        with pytest.raises(SystemExit, match="other than earlier scores.*--output"):
            main()
        assert output.read_bytes() == before


@pytest.mark.parametrize("repeat", ["x0", "X0 "])
def test_a_repeated_name_stops_the_scoring_unless_the_columns_are_equal(model, tmp_path, repeat):
    different, equal = (pd.concat([NEW[name].rename(repeat), NEW], axis=1) for name in ("x1", "x0"))
    different.to_csv(tmp_path / "new.csv", index=False)
    with pytest.raises(Problem, match="more than one column named 'x0'"):
        model.score_file(tmp_path / "new.csv")
    with pytest.raises(Problem, match="more than one column named 'x0'"):
        model.score(different)
    assert model.score(equal).equals(model.score(NEW))


def test_a_name_may_be_repeated_as_it_was_in_training(tmp_path):
    repeated = claims().rename(columns={"x1": "x0"})
    model = Stages(tmp_path, repeated, **SMALL | {"classifiers": ["lda"]}).model()
    assert model.score(repeated).equals(model.score(claims().rename(columns={"x1": "x0_2"})))
