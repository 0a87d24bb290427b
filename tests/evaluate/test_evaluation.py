import os
import signal
import time
import warnings
from dataclasses import replace

import numpy as np
import pytest
from helpers import Stages, claims
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import RFE, SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from foldwise.evaluate.guard import Stopped, guarded
from foldwise.evaluate.learner import Learner
from foldwise.evaluate.loop import cross_validate
from foldwise.evaluate.metrics import all_terms, auc_by_split, metrics_of
from foldwise.evaluate.tuning import best_threshold
from foldwise.read.simulate import simulate_company
from foldwise.study.built_in import built_in_classifiers
from foldwise.study.search import SCALINGS, SELECTIONS
from foldwise.study.search_keys import LeastPrecision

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
        sampler = [SMOTE(random_state=0)] if body.sampler else []
        steps = [*SELECTORS[body.selection.name], *SCALERS[body.scaling], *sampler]
        pipeline = make_pipeline(*steps, LogisticRegression(solver="liblinear"))
        found = stages.evaluate(name, fast).predictions
        expected = cross_val_predict(pipeline, x, y, cv=stages.splits, method="predict_proba")[found.row, 1]
        np.testing.assert_allclose(found.score, expected, atol=1e-9)
        np.testing.assert_array_equal(found.prediction, expected > 0.5)


def test_every_built_in_classifier_gives_the_same_with_fast_paths_off(tmp_path):
    small_grid = {"svc": {"grid": {"C": [1, 1000], "gamma": [0.01, 0.1]}}}
    classifiers = dict.fromkeys(built_in_classifiers()) | small_grid
    validation = {"splits": 1, "test_size": 0.4}
    stages = Stages(
        tmp_path, claims(), classifiers=classifiers, selection=["all"], scaling=["log"], validation=validation
    )
    for name in stages.configurations:
        quick, plain = (stages.evaluate(name, fast).predictions for fast in (True, False))
        assert len(quick.prediction) == 48
        np.testing.assert_array_equal(quick.prediction, plain.prediction)
        np.testing.assert_allclose(quick.score, plain.score, atol=1e-9)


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
        flipped = stages.data.labels.copy()
        flipped[held_out] ^= 1
        tables = stages.data, replace(stages.data, labels=flipped)
        learners = [Learner(configuration, data, stages.layout, fast=True) for data in tables]
        for first, second in zip(*(learner.data.divide(train, held_out) for learner in learners)):
            np.testing.assert_array_equal(first.values, second.values)
        first, second = (cross_validate(learner, lambda: stages.splits).predictions for learner in learners)
        assert len(first.score) == len(held_out) and (first.label != second.label).all()
        np.testing.assert_array_equal(first.score, second.score)
        np.testing.assert_array_equal(first.prediction, second.prediction)


@pytest.mark.parametrize("tuning", ["nested", "once"])
def test_tuning_picks_what_scikit_learn_scores_best(tmp_path, tuning):
    table, grid = claims(), [1, 3, 9]
    x, y = table.filter(like="x").to_numpy(), table["fraud"].to_numpy()
    knn = {"estimator": "sklearn.neighbors.KNeighborsClassifier", "grid": {"n_neighbors": grid}}
    stages = Stages(tmp_path, table, classifiers={"knn": knn}, tuning=tuning, tuning_metric="f2", validation=FOLDS)
    for (train, _), entry in zip(stages.splits, stages.evaluate("knn-all-off").record.splits, strict=True):
        folds = stages.splits if tuning == "once" else stages.layout.folds(train, y)
        truth = np.concatenate([y[out] for _, out in folds])
        scores = []
        for k in grid:
            predicted = [KNeighborsClassifier(k).fit(x[inside], y[inside]).predict(x[out]) for inside, out in folds]
            scores.append(metrics.fbeta_score(truth, np.concatenate(predicted), beta=2))
        assert len(folds) == 3 and entry.scores == pytest.approx(scores)
        assert entry.params == {"n_neighbors": grid[np.argmax(scores)]}


def test_thresholds_are_the_best_there_are():
    random = np.random.default_rng(0)
    label = random.integers(2, size=60)
    score = (label + random.normal(size=60)).round(1)
    best = max(metrics.f1_score(label, score >= cut) for cut in score)
    assert metrics.f1_score(label, score >= best_threshold(label, score, "f1")) == pytest.approx(best)
    flagged = score >= best_threshold(label, score, LeastPrecision(precision=0.8))
    assert label[flagged].mean() >= 0.8
    assert label[flagged].sum() == max(label[score >= c].sum() for c in score if label[score >= c].mean() >= 0.8)


@pytest.mark.parametrize("seed", range(5))
def test_metrics_equal_scikit_learns_and_roc_auc_never_compares_scores_across_splits(seed):
    random = np.random.default_rng(seed)
    split, label = np.repeat(np.arange(6), 30), random.integers(2, size=180)
    score = (label + random.normal(size=180)).round(seed % 2)
    found = metrics_of(all_terms(split, label, score > 0.5, score + 100 * split).sum(axis=0))
    for name in ("accuracy", "precision", "recall", "f1"):
        assert found[name] == pytest.approx(getattr(metrics, f"{name}_score")(label, score > 0.5))
    each = [metrics.roc_auc_score(label[split == s], score[split == s]) for s in range(6)]
    assert found["roc_auc"] == pytest.approx(np.mean(each))
    np.testing.assert_allclose(auc_by_split(split, label, score), each)


def test_sizes_are_capped_at_what_exists(tmp_path):
    stages = Stages(tmp_path, claims(columns=3), classifiers=["lda"], validation=FOLDS)
    entry = stages.evaluate("lda-kbest-pca", fast=False).record.splits[0]
    assert (entry.k, entry.components, entry.features) == (3, 3, ["x0", "x1", "x2"])


def test_a_warning_in_a_fit_is_not_printed_but_one_of_convergence_is_recorded(tmp_path):
    """As an error, any warning that got out would fail the configuration."""
    table, slow = claims(), {"estimator": "logistic", "params": {"max_iter": 1, "C": 1}}
    stages = Stages(tmp_path, table, classifiers={"slow": slow}, validation=FOLDS)
    with pytest.warns(ConvergenceWarning):
        LogisticRegression(solver="liblinear", max_iter=1).fit(table.filter(like="x"), table["fraud"])
    with warnings.catch_warnings(action="error"):
        record = stages.evaluate("slow-all-off", fast=False).record
    assert [split.converged for split in record.splits] == [False] * 3


@pytest.mark.parametrize("fast", [True, False])
def test_pca_that_keeps_every_component_is_a_rotation_even_where_columns_are_redundant(tmp_path, fast):
    table = claims(columns=2).assign(total=lambda t: (t["x0"] + t["x1"]).round(4), twice=lambda t: 2 * t["x0"])
    stages = Stages(tmp_path, table, classifiers=["lda"], validation=FOLDS)
    rotated, plain = (stages.evaluate(f"lda-all-{scaling}", fast) for scaling in ("on_pca", "on"))
    assert {split.components for split in rotated.record.splits} == {2}
    np.testing.assert_allclose(rotated.predictions.score, plain.predictions.score, atol=1e-6)


def test_smote_makes_do_with_few_positives_unless_its_neighbours_are_stated(tmp_path):
    stated = {"sampler": SMOTED["sampler"] | {"params": {"k_neighbors": 5}}}
    classifiers = {"lda": SMOTED, "stated": {"estimator": "lda"} | stated}
    stages = Stages(tmp_path, claims(positives=6), classifiers=classifiers, validation=FOLDS)
    assert stages.evaluate("lda-all-on").record.status == "ok"
    assert "only 4 rows of the rarer class" in stages.evaluate("stated-all-on").record.note


def test_a_settled_1_point_0_is_not_taken_for_1(tmp_path):
    tree = {"estimator": "sklearn.tree.DecisionTreeClassifier", "params": {"max_depth": 1}}
    classifiers = {"tree": tree | {"grid": {"max_features": [1, 1.0]}}}
    keys = {"classifiers": classifiers, "selection": ["all"], "scaling": ["off"], "tuning": "once"}
    table = claims(columns=12, signal=0).assign(x5=lambda t: t["x5"] + 2 * t["fraud"])
    model = Stages(tmp_path, table, validation=FOLDS, **keys).model()
    assert model.fitted.classifier.model.max_features_ == 12


def test_running_out_of_memory_is_no_failure_of_the_model(tmp_path):
    learner = Stages(tmp_path, claims(), classifiers=["lda"]).learner("lda-all-on")

    def wrapped():
        raise RuntimeError("a worker failed") from MemoryError()

    for splits in (lambda: np.empty(2**55), wrapped):
        with pytest.raises(MemoryError):
            cross_validate(learner, splits)


@pytest.mark.filterwarnings("ignore:This process")
def test_a_slow_or_crashing_model_fails_alone_but_one_killed_from_outside_is_not_remembered():
    with pytest.raises(Stopped, match="time limit of 0.1 s"):
        guarded(lambda: time.sleep(30), 0.1)
    with pytest.raises(Stopped, match="crashed"):
        guarded(lambda: os._exit(3), 30)
    with pytest.raises(InterruptedError, match="SIGKILL"):
        guarded(lambda: os.kill(os.getpid(), signal.SIGKILL), 30)
