"""The built-in classifiers `scorecard` and `blend`."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import Stages, claims

from foldwise.model.store import load_model, save_model
from foldwise.scorecard.base import CardClassifier

BOTH = ["scorecard", "blend"]
FEW_SPLITS = {"method": "kfold", "splits": 2}


def mixed(rows=120):
    table, random = claims(rows, rows // 5), np.random.default_rng(1)
    chances = 0.1 + 0.5 * table["fraud"]
    table["region"] = np.where(random.random(rows) < chances, "west", random.choice(["north", "south"], rows))
    table["x2"] = table["x2"].mask(random.random(rows) < chances)
    return table


def stages(folder, classifier, table=None, **keys):
    search = {"classifiers": [classifier], "selection": ["all"], "scaling": ["off"], "validation": FEW_SPLITS}
    return Stages(folder, mixed() if table is None else table, **search | keys)


@pytest.mark.parametrize("classifier", BOTH)
def test_every_selection_and_scaling_works_and_fast_changes_nothing(tmp_path, classifier):
    selections = {"all": None, "kbest": {"k": 3}, "tree": {"k": 3}, "mine": ["region", "x0"]}
    run = stages(tmp_path, classifier, selection=selections, scaling=["log", "on_pca"])
    for name in run.configurations:
        quick, plain = (run.evaluate(name, fast).predictions for fast in (True, False))
        np.testing.assert_array_equal(quick.score, plain.score)
        np.testing.assert_array_equal(quick.prediction, plain.prediction)
        assert quick.score[quick.label == 1].mean() > quick.score[quick.label == 0].mean()


def test_a_sampler_leaves_the_probabilities_true(tmp_path):
    settings = {"scorecard": {"sampler": {"estimator": "imblearn.over_sampling.SMOTE"}}}
    run = stages(tmp_path, "scorecard", mixed(400), classifiers=settings)
    assert run.evaluate("scorecard-all-off").predictions.score.mean() == pytest.approx(0.2, abs=0.05)


@pytest.mark.parametrize("indicator", [True, False])
def test_it_sees_levels_and_unless_told_not_to_gaps(tmp_path, indicator):
    run = stages(tmp_path, "scorecard", impute={"indicator": indicator})
    fitted = run.learner("scorecard-all-off").fit(run.data.all_rows())
    assert fitted.classifier.model.card_.cells.has_levels.tolist() == [name == "region" for name in run.features]
    assert np.isnan(fitted.preparation.transform(run.data.values)).any() == indicator


@pytest.mark.parametrize("classifier", BOTH)
def test_held_out_labels_change_nothing(tmp_path, classifier):
    run = stages(tmp_path, classifier, selection={"kbest": {"k": 3}})
    train, held_out = run.splits[0]
    outcomes = []
    for flip in (0, 1):
        labels = run.data.labels.copy()
        labels[held_out] ^= flip
        run.data = replace(run.data, labels=labels)
        training, rows = run.data.divide(train, held_out)
        outcomes.append(run.learner(f"{classifier}-kbest-off").fit(training).predict(rows.values))
    np.testing.assert_array_equal(outcomes[0].score, outcomes[1].score)
    np.testing.assert_array_equal(outcomes[0].prediction, outcomes[1].prediction)


@pytest.mark.parametrize("key", ["group", "time"])
def test_its_own_folds_respect_groups_and_time(tmp_path, monkeypatch, key):
    table = mixed().assign(day=np.arange(120) // 4)
    table["x3"] = table["day"] + np.random.default_rng(2).random(120).round(3) / 2
    run = stages(tmp_path, "blend", table, validation={key: "day"}, selection={"mine": ["x3", "x0"]})
    seen = []
    monkeypatch.setattr(CardClassifier, "fit_sample", lambda self, sample, folds, latest: seen.extend(folds))
    learner = run.learner("blend-mine-off")
    learner.fit(learner.data.all_rows())
    assert len(seen) > 1
    for fold in seen:
        trained, held_out = (set(side.values[:, 0].astype(int)) for side in fold)
        assert max(trained) < min(held_out) if key == "time" else trained.isdisjoint(held_out)


@pytest.mark.parametrize("classifier", BOTH)
def test_a_saved_model_opens_without_trust_and_scores_the_same(tmp_path, classifier):
    model = stages(tmp_path, classifier, selection={"kbest": {"k": 4}}).model()
    save_model(model, tmp_path / "model.skops")
    assert load_model(tmp_path / "model.skops").score(mixed()).equals(model.score(mixed()))


@pytest.mark.parametrize("classifier", BOTH)
def test_a_fall_in_the_share_of_positives_that_has_ended_is_not_carried_on(tmp_path, classifier):
    table = pd.concat([claims(300, 150, seed=2), claims(900, 90, seed=3)]).drop(columns="claim_id")
    run = stages(tmp_path, classifier, table.assign(day=np.arange(1200) // 4), validation={"time": "day", "splits": 3})
    assert run.model().predict_proba(claims(5000, 500, seed=4))[:, 1].mean() == pytest.approx(0.1, abs=0.015)
