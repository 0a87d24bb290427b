import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, SMALL, Stages, claims, foldwise
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler

from foldwise.messages import Problem
from foldwise.model.course import course_files
from foldwise.model.explain import permutation_importance
from foldwise.model.store import load_model, save_model
from foldwise.read.simulate import TOTALS, simulate_company
from foldwise.study.built_in import built_in_classifiers
from foldwise.study.search import SCALINGS, SELECTIONS

LDA = SMALL | {"classifiers": ["lda"]}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return Stages(tmp_path_factory.mktemp("model"), claims(signal=1.5), **LDA).model()


def test_scores_are_those_of_a_plain_pipeline_whatever_the_column_order(model):
    table, new = claims(signal=1.5), claims(seed=1)
    plain = make_pipeline(MinMaxScaler(), LinearDiscriminantAnalysis()).fit(table.filter(like="x"), table["fraud"])
    scored = model.score(new.drop(columns="fraud").iloc[:, ::-1].rename(columns=str.upper))
    np.testing.assert_allclose(scored["score"], plain.predict_proba(new.filter(like="x"))[:, 1])
    assert scored["id"].tolist() == new["claim_id"].tolist()
    assert scored.nlargest(1, "score")["reasons"].str.match(r"x[01] is [\d.]+: \d+ times the odds").all()


def test_every_row_is_scored_and_a_missing_column_is_named(model, tmp_path):
    (tmp_path / "new.csv").write_text("claim_id;x0;x1;x2;x3\nA;1,5;oops;;0\nNo Values;;;;\n")
    scored = model.score_file(tmp_path / "new.csv")
    assert scored["score"].notna().all() and scored["note"].tolist() == ["x1: not a number", "has hardly any values"]
    with pytest.raises(Problem, match="lacks columns that the model needs: x2"):
        model.score(claims().drop(columns="x2"))


@pytest.mark.parametrize(("number", "classifier"), list(enumerate(built_in_classifiers())))
def test_every_built_in_model_loads_without_extra_trust(tmp_path, number, classifier):
    selection = {"s": {"method": SELECTIONS[number % 3], "k": 3}}
    scaling = ["log" if "svc" in classifier else SCALINGS[number % 5]]
    keys = {"classifiers": [classifier], "selection": selection, "scaling": scaling, "tuning": "off"}
    model = Stages(tmp_path, claims(), **SMALL | keys).model()
    save_model(model, tmp_path / "model.skops")
    pd.testing.assert_frame_equal(load_model(tmp_path / "model.skops").score(claims()), model.score(claims()))


def test_a_fresh_process_gives_exactly_the_scores_in_memory(tmp_path):
    company = simulate_company()
    company.messages.to_csv(tmp_path / "messages.csv", index=False)
    keys = {
        "graph": {"path": str(tmp_path / "messages.csv"), "key": "email_address", "message": "message"},
        "totals": {total: list(parts) for total, parts in TOTALS.items()},
        "reconcile": {"slips": "apply"},
        "ratios": {"bonus_share": ["bonus", "total_payments"]},
        "classifiers": ["logistic"],
        "threshold": "f2",
    }
    company.table.to_csv(tmp_path / "all.csv", index=False)
    newcomers = company.truth.drop(company.truth.index[company.truth["name"] == company.shifted]).tail(20)
    model = Stages(tmp_path, company.table.drop([*newcomers.index, 146]), {"label": "poi"}, **SMALL | keys).model()
    save_model(model, tmp_path / "model.skops")
    foldwise(tmp_path, "score", "model.skops", "all.csv")
    fresh = pd.read_csv(tmp_path / "scored.csv", converters={"score": float})
    assert fresh["score"].tolist() == model.score_file(tmp_path / "all.csv")["score"].tolist()
    is_over = fresh["score"] >= model.fitted.choice.threshold
    assert (fresh["prediction"] == (is_over & (fresh["id"] != "TOTAL"))).all()
    # The shifted row is repaired as in training, and people who are new but in the graph have contacts.
    np.testing.assert_allclose(fresh["score"][:146], model.score(company.truth)["score"])
    unlinked = model.score(newcomers.assign(email_address="nobody"))["score"]
    linked = newcomers["email_address"].notna()
    assert (~np.isclose(unlinked, fresh["score"][newcomers.index], rtol=1e-9, atol=0) == linked).all()


def test_another_scikit_learn_must_reproduce_the_scores_of_made_up_rows(model, tmp_path, monkeypatch):
    path, table = tmp_path / "model.skops", claims(signal=1.5)
    save_model(model, path)
    assert not np.isin(model.probe.values, table.filter(like="x")).any()
    monkeypatch.setattr("sklearn.__version__", "9.9")
    assert load_model(path).score(table).equals(model.score(table))
    with pytest.raises(Problem, match=r"could be wrong.*--any-version"):
        load_model(ROOT / "tests/model/format_1.skops")

    plain = LinearDiscriminantAnalysis.decision_function
    monkeypatch.setattr(LinearDiscriminantAnalysis, "decision_function", lambda *both: 1.001 * plain(*both))
    with pytest.raises(Problem, match=r"no longer gives.*Refit it with `foldwise run"):
        load_model(path)
    assert load_model(path, any_version=True).predict(table).any()
    monkeypatch.setattr(LinearDiscriminantAnalysis, "decision_function", lambda lda, _: lda.renamed_)
    with pytest.raises(Problem, match=r"no longer works.*renamed_"):
        load_model(path)


def test_from_python_it_predicts_like_an_estimator_and_prints_briefly(model):
    new = claims(seed=1).set_axis(range(500, 620))
    scored, probabilities = model.score(new), model.predict_proba(new)
    assert probabilities.shape == (120, 2) and np.allclose(probabilities.sum(axis=1), 1)
    assert (probabilities[:, 1] == scored["probability"]).all() and (model.predict(new) == scored["prediction"]).all()
    assert model.predict_proba(new[:0]).shape == (0, 2) and model.score(new[:0]).empty
    assert len(repr(model).splitlines()) < 10 and f"{model.about['corrected']['f1']:.2f}" in str(model)


def test_a_model_that_holds_an_unknown_function_is_refused(tmp_path):
    model = Stages(tmp_path, claims(), **LDA).model()
    model.fitted.preparation.steps.append(FunctionTransformer(json.dumps))
    save_model(model, tmp_path / "model.skops")
    with pytest.raises(Problem, match=r"json\.dumps.*--trust"):
        load_model(tmp_path / "model.skops")


def first_tree(forest):
    return forest.estimators_[0].tree_.__getstate__()["nodes"]


@pytest.mark.parametrize(
    ("classifier", "indices"),
    [
        ("random_forest", lambda forest: first_tree(forest)["left_child"]),
        ("random_forest", lambda forest: first_tree(forest)["feature"]),
        ("gradient_boosting", lambda boosted: boosted._predictors[0][0].nodes["right"]),
        ("knn", lambda knn: knn._tree.get_arrays()[1]),
    ],
)
def test_a_model_whose_trees_point_outside_themselves_is_refused(tmp_path, classifier, indices):
    keys = {"classifiers": [classifier], "validation": {"splits": 1}, "tuning": "off"}
    model = Stages(tmp_path, claims(), **SMALL | keys).model()
    indices(model.fitted.classifier.model)[0] = 10**6
    save_model(model, tmp_path / "model.skops")
    with pytest.raises(Problem, match="points outside itself"):
        load_model(tmp_path / "model.skops")


def test_a_model_stored_in_format_1_still_opens():
    path = ROOT / "tests/model/format_1.skops"
    assert json.loads(zipfile.ZipFile(path).read("foldwise.json"))["format"] == 1
    table = claims(signal=1.5)
    plain = make_pipeline(MinMaxScaler(), LinearDiscriminantAnalysis()).fit(table.filter(like="x"), table["fraud"])
    scored = load_model(path, any_version=True).score(table)
    np.testing.assert_allclose(scored["score"], plain.predict_proba(table.filter(like="x"))[:, 1])
    assert scored["probability"].isna().all() and scored["reasons"].str.match(r"x\d \([+-]").all()
    with pytest.raises(Problem, match="before models had probabilities"):
        load_model(path, any_version=True).predict_proba(table)


def test_permutation_importance_finds_the_planted_columns(tmp_path):
    stages = Stages(tmp_path, claims(400, 80), **LDA)
    record = stages.evaluate("lda-all-on").record
    found = permutation_importance(stages.learner("lda-all-on"), stages.splits, record)
    assert (found["importance"] > 0.04).tolist() == [True, True, False, False]


def test_yes_and_no_may_be_spelt_otherwise_and_strange_values_get_a_note(tmp_path):
    table = claims().assign(urgent=lambda t: np.where(t["x0"] > 0, "Yes", "No"), region=["n", "s", "e"] * 40)
    model = Stages(tmp_path, table, **LDA | {"threshold": 0.2}).model()
    scored = model.score(table)
    assert scored.equals(model.score(table.assign(urgent=table["urgent"] == "Yes")))
    assert (scored["prediction"] == (scored["score"] >= 0.2)).all() and (scored["note"] == "").all()
    notes = model.score(table[:2].assign(region=["w", "n"], x3=[0, 500]))["note"]
    assert notes.tolist() == ["region: not seen in training", "x3: far outside the training range"]


def test_a_new_files_total_row_is_not_flagged_but_a_case_as_large_is(tmp_path):
    table = claims()
    model = Stages(tmp_path, table, **LDA).model()
    new = table[model.predict(table) == 1].drop(columns="fraud")
    for name, flag in (("Total", 0), ("C9999", 1)):
        total = new.sum(numeric_only=True).to_frame().T.assign(claim_id=name)
        assert model.score(pd.concat([new, total], ignore_index=True))["prediction"].iloc[-1] == flag


def test_a_model_that_was_set_aside_is_pointed_to(tmp_path):
    (tmp_path / "previous").mkdir()
    (tmp_path / "previous/model.skops").touch()
    with pytest.raises(Problem, match="use the last one: .*previous"):
        load_model(tmp_path / "model.skops")


def test_a_new_row_whose_total_does_not_add_up_gets_a_note(tmp_path):
    table = claims().assign(total=lambda t: (t["x0"] + t["x1"]).round(4))
    model = Stages(tmp_path, table, **LDA | {"totals": {"total": ["x0", "x1"]}}).model()
    new = table[:3].copy()
    new.loc[1, "x0"] = np.nan
    assert model.score(new)["note"].tolist() == ["", "total: is not the sum of its parts", ""]


def test_the_courses_files_hold_another_configuration_in_place_of_a_scorecard(tmp_path):
    keys = {"classifiers": {"scorecard": None, "guess": {"estimator": "sklearn.dummy.DummyClassifier"}}}
    stages = Stages(tmp_path, claims(), **SMALL | keys)
    found = stages.compare()
    files = course_files(stages.data, stages.layout, found.summary, found.table, stages.study)
    assert found.summary.winner == "scorecard-all-on" and "hold guess-all-on" in files.testers_output
    assert b"DummyClassifier" in files.classifier and b"foldwise" not in files.classifier
