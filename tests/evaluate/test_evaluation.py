import os
import signal
import time

import numpy as np
import pytest
from helpers import Stages, claims
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.feature_selection import RFE, SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from foldwise.evaluate.guard import guarded
from foldwise.evaluate.learner import Learner
from foldwise.evaluate.loop import cross_validate
from foldwise.evaluate.metrics import all_terms, metrics_of
from foldwise.evaluate.tuning import best_threshold
from foldwise.read.simulate import simulate_company
from foldwise.study.configurations import SCALINGS, SELECTIONS
from foldwise.study.load import packaged

FOLDS = {"method": "kfold", "splits": 3}
SMOTED = {"sampler": {"estimator": "imblearn.over_sampling.SMOTE"}}
SELECTORS = {
    "all": [],
    "mine": [FunctionTransformer(lambda x: x[:, [5, 0, 1, 2]])],
    "kbest": [SelectKBest(k=4)],
    "tree": [RFE(DecisionTreeClassifier(random_state=0), n_features_to_select=4)],
}
SCALERS = {
    "off": [],
    "on": [MinMaxScaler()],
    "pca": [PCA(3)],
    "on_pca": [MinMaxScaler(), PCA(3)],
    "log": [FunctionTransformer(np.arcsinh), StandardScaler()],
}


@pytest.mark.parametrize("fast", [True, False])
def test_every_selection_and_scaling_equals_a_plain_pipeline(tmp_path, fast):
    table = claims(columns=7)
    x, y = table.filter(like="x").to_numpy(), table["fraud"].to_numpy()
    selection = {"all": None, "mine": ["x5", "X0", "x1", "x2"], "kbest": {"k": 4}, "tree": {"k": 4}}
    classifiers = {"logistic": None, "smoted": {"estimator": "logistic"} | SMOTED}
    stages = Stages(
        tmp_path, table, selection=selection, classifiers=classifiers, pca_components=3, tuning="off", validation=FOLDS
    )
    for name, body in stages.configurations.items():
        sampler = [SMOTE(random_state=0)] if body["sampler"] else []
        steps = [*SELECTORS[body["selection"]], *SCALERS[body["scaling"]], *sampler]
        pipeline = make_pipeline(*steps, LogisticRegression(solver="liblinear"))
        found = stages.evaluate(name, fast).predictions
        expected = cross_val_predict(pipeline, x, y, cv=stages.splits, method="predict_proba")[found["row"], 1]
        np.testing.assert_allclose(found["score"], expected, atol=1e-9)
        np.testing.assert_array_equal(found["prediction"], expected > 0.5)


def test_every_built_in_classifier_gives_the_same_with_fast_paths_off(tmp_path):
    small_grid = {"svc": {"grid": {"C": [1, 1000], "gamma": [0.01, 0.1]}}}
    classifiers = dict.fromkeys(packaged("classifiers.yaml")) | small_grid
    validation = {"splits": 1, "test_size": 0.4}
    stages = Stages(
        tmp_path, claims(), classifiers=classifiers, selection=["all"], scaling=["log"], validation=validation
    )
    for name in stages.configurations:
        quick, plain = (stages.evaluate(name, fast).predictions for fast in (True, False))
        assert len(quick["prediction"]) == 48
        np.testing.assert_array_equal(quick["prediction"], plain["prediction"])
        np.testing.assert_allclose(quick["score"], plain["score"], atol=1e-9)


@pytest.mark.parametrize(
    ("tuning", "threshold"), [("off", "default"), ("off", {"precision": 0.5}), ("nested", "default"), ("nested", "f2")]
)
def test_held_out_labels_change_no_feature_and_no_prediction(tmp_path, tuning, threshold):
    company = simulate_company(rows=90, positive_share=0.25)
    company.messages.to_csv(tmp_path / "messages.csv", index=False)
    table = company.truth.assign(team=np.random.default_rng(0).choice(list("abc"), 90))
    stages = Stages(
        tmp_path,
        table,
        {"label": "poi"},
        graph={"path": str(tmp_path / "messages.csv"), "key": "email_address", "message": "message"},
        selection={**dict.fromkeys(SELECTIONS), "mine": ["from_positive_share", "with_positive", "team"]},
        classifiers={"knn": None, "logistic": SMOTED},
        tuning=tuning,
        threshold=threshold,
        validation={"splits": 1, "test_size": 0.3},
    )
    [(train, held_out)] = stages.splits
    assert len(stages.configurations) == 2 * 4 * len(SCALINGS)
    for configuration in stages.configurations.values():
        honest = stages.inputs.learner(configuration, fast=True)
        flipped = honest.data.labels.copy()
        flipped[held_out] ^= 1
        learners = honest, Learner(configuration, honest.data.relabelled(flipped), fast=True)
        first, second = (learner.prepare(train, held_out)[0] for learner in learners)
        np.testing.assert_array_equal(first.x_train, second.x_train)
        np.testing.assert_array_equal(first.x_held_out, second.x_held_out)
        first, second = (
            cross_validate(learner, lambda: stages.splits, stages.layout).predictions for learner in learners
        )
        assert len(first["score"]) == len(held_out) and (first["label"] != second["label"]).all()
        np.testing.assert_array_equal(first["score"], second["score"])
        np.testing.assert_array_equal(first["prediction"], second["prediction"])


@pytest.mark.parametrize("tuning", ["nested", "once"])
def test_tuning_picks_what_scikit_learn_scores_best(tmp_path, tuning):
    table, grid = claims(), [1, 3, 9]
    x, y = table.filter(like="x").to_numpy(), table["fraud"].to_numpy()
    knn = {"estimator": "sklearn.neighbors.KNeighborsClassifier", "grid": {"n_neighbors": grid}}
    stages = Stages(tmp_path, table, classifiers={"knn": knn}, tuning=tuning, tuning_metric="f2", validation=FOLDS)
    for (train, _), entry in zip(stages.splits, stages.evaluate("knn-all-off").record["splits"], strict=True):
        folds = stages.splits if tuning == "once" else stages.layout.folds(train, y)
        truth = np.concatenate([y[out] for _, out in folds])
        scores = []
        for k in grid:
            predicted = [KNeighborsClassifier(k).fit(x[inside], y[inside]).predict(x[out]) for inside, out in folds]
            scores.append(metrics.fbeta_score(truth, np.concatenate(predicted), beta=2))
        assert len(folds) == 3 and entry["scores"] == pytest.approx(scores)
        assert entry["params"] == {"n_neighbors": grid[np.argmax(scores)]}


def test_thresholds_are_the_best_there_are():
    random = np.random.default_rng(0)
    label = random.integers(2, size=60)
    score = (label + random.normal(size=60)).round(1)
    best = max(metrics.f1_score(label, score >= cut) for cut in score)
    assert metrics.f1_score(label, score >= best_threshold(label, score, "f1")) == pytest.approx(best)
    flagged = score >= best_threshold(label, score, {"precision": 0.8})
    assert label[flagged].mean() >= 0.8
    assert label[flagged].sum() == max(label[score >= c].sum() for c in score if label[score >= c].mean() >= 0.8)


@pytest.mark.parametrize("seed", range(5))
def test_metrics_equal_scikit_learns_and_never_compare_scores_across_splits(seed):
    random = np.random.default_rng(seed)
    split, label = np.repeat(np.arange(6), 30), random.integers(2, size=180)
    score = (label + random.normal(size=180)).round(seed % 2)
    found = metrics_of(all_terms(split, label, score > 0.5, score + 100 * split).sum(axis=0))
    for name in ("accuracy", "precision", "recall", "f1"):
        assert found[name] == pytest.approx(getattr(metrics, f"{name}_score")(label, score > 0.5))
    for name in ("roc_auc", "average_precision"):
        each = [getattr(metrics, f"{name}_score")(label[split == s], score[split == s]) for s in range(6)]
        assert found[name] == pytest.approx(np.mean(each))


def test_sizes_are_capped_and_a_constant_column_warns_of_nothing(tmp_path, recwarn):
    stages = Stages(tmp_path, claims(columns=3).assign(same=7), classifiers=["lda"], validation=FOLDS)
    entry = stages.evaluate("lda-kbest-pca", fast=False).record["splits"][0]
    assert (entry["k"], entry["components"], entry["features"]) == (4, 4, ["x0", "x1", "x2", "same"])
    assert not recwarn


@pytest.mark.filterwarnings("ignore:This process")
def test_a_slow_or_crashing_model_fails_alone_but_one_killed_from_outside_is_not_remembered():
    assert "time limit of 0.1 s" in guarded(lambda: time.sleep(30), 0.1).record["note"]
    assert "crashed" in guarded(lambda: os._exit(3), 30).record["note"]
    with pytest.raises(RuntimeError, match="SIGKILL"):
        guarded(lambda: os.kill(os.getpid(), signal.SIGKILL), 30)
