"""Each stand-in is held to scikit-learn on awkward generated tables."""

import subprocess
import sys

import numpy as np
import pytest

from foldwise.evaluate import estimators, steps
from foldwise.evaluate.fast import private
from foldwise.evaluate.fast.base import Unsure
from foldwise.evaluate.fast.choose import STAND_INS, stand_in
from foldwise.evaluate.outcome import Prepared

needs_stand_ins = pytest.mark.skipif(not private.is_tested_version(), reason="another scikit-learn version")
PATHS = {path.rpartition(".")[2]: path for path in STAND_INS}


def spec(name, **params):
    return {"estimator": PATHS[name], "params": params}


WEIGHTS = {"0": 1, "1": 3.5}
LOGISTIC = spec("LogisticRegression", solver="liblinear", class_weight="balanced", C=0.3)
FOREST = spec("RandomForestClassifier", n_estimators=4, min_samples_split=6)
CLASSIFIERS = [
    spec("GaussianNB"),
    spec("LinearDiscriminantAnalysis"),
    spec("KNeighborsClassifier", n_neighbors=1, p=1),
    spec("KNeighborsClassifier", n_neighbors=2, p=1, weights="distance"),
    spec("KNeighborsClassifier", n_neighbors=4),
    spec("KNeighborsClassifier", n_neighbors=3, weights="distance", algorithm="brute"),
    LOGISTIC,
    spec("LogisticRegression", solver="liblinear", C=1e4, class_weight=WEIGHTS, max_iter=5),
    spec("SVC", class_weight="balanced"),
    spec("SVC", kernel="poly", C=100, gamma=0.01, class_weight=WEIGHTS, max_iter=200),
    spec("DecisionTreeClassifier"),
    spec("DecisionTreeClassifier", max_depth=3, max_features=0.5, class_weight="balanced", random_state=7),
    FOREST,
    spec("RandomForestClassifier", n_estimators=5, class_weight="balanced", min_samples_leaf=4),
    spec("ExtraTreesClassifier", n_estimators=5, class_weight=WEIGHTS, min_samples_leaf=2),
    spec("AdaBoostClassifier", n_estimators=12, learning_rate=0.5),
    spec("AdaBoostClassifier", n_estimators=20, estimator=spec("DecisionTreeClassifier", min_samples_split=20)),
    spec(
        "AdaBoostClassifier",
        n_estimators=6,
        estimator=spec("DecisionTreeClassifier", max_depth=2, class_weight="balanced"),
    ),
    spec("AdaBoostClassifier", n_estimators=8, estimator=FOREST, random_state=23),
    spec("VotingClassifier", voting="soft", estimators=[["a", LOGISTIC], ["b", FOREST], ["c", FOREST]]),
]
TRANSFORMERS = [
    steps.MIN_MAX,
    steps.STANDARD,
    steps.SIGNED_LOG,
    spec("PCA", n_components=2),
    spec("SelectKBest", k=2),
    spec("RFE", estimator=steps.TREE, n_features_to_select=2, step=2),
]


def awkward_split(seed):
    random = np.random.default_rng(seed)
    rows, columns = random.integers(20, 140), random.integers(3, 20)
    labels = (random.random(rows) < 0.2).astype(int)
    labels[:2] = 1, 0
    matrix = random.normal(size=(rows, columns)) + labels[:, None]
    if seed % 2:
        matrix = matrix.round()  # Ties.
    if seed % 3 == 0:
        matrix[rows // 2 :] = matrix[: rows - rows // 2]  # Duplicate rows, with either label.
    if seed % 4 == 0:
        matrix[:, 1] = random.choice([0, 0.1, 7])  # A constant column.
    if seed % 5 == 0:
        labels[1:] = 0  # One positive.
    if seed % 7 == 0:
        matrix *= 10.0 ** random.integers(-3, 7, columns)
    layout = np.asfortranarray if seed % 11 < 4 else np.ascontiguousarray
    return Prepared(layout(matrix[:-8]), labels[:-8], layout(matrix[-8:]))


@needs_stand_ins
@pytest.mark.parametrize("classifier", CLASSIFIERS, ids=lambda s: s["estimator"].rpartition(".")[2])
def test_classifier_predicts_as_scikit_learn_does(classifier):
    quick, answered = stand_in(classifier), 0
    for seed in range(45):
        split = awkward_split(seed)
        try:
            outcome = quick.fit_predict(split)
        except Unsure:
            continue
        answered += 1
        expected = estimators.fit_predict(classifier, split)
        np.testing.assert_array_equal(outcome.prediction, expected.prediction)
        exact = getattr(quick, "exact_scores", False)
        np.testing.assert_allclose(outcome.score, expected.score, rtol=0, atol=0 if exact else 1e-6)
        assert outcome.converged == expected.converged
    assert answered >= 20


@needs_stand_ins
@pytest.mark.parametrize("step", TRANSFORMERS, ids=lambda s: s["estimator"].rpartition(".")[2])
def test_transformer_is_equal_to_the_last_bit_and_in_memory_order(step):
    for seed in range(45):
        split = awkward_split(seed)
        results = []
        for transformer in (stand_in(step), estimators.build(step)):
            with estimators.quietly():
                fitted = transformer.fit_transform(split.x_train, split.y_train)
                results.append((fitted, transformer.transform(split.x_held_out)))
        for ours, theirs in zip(*results):
            np.testing.assert_array_equal(ours, theirs)
            assert ours.strides == theirs.strides


@needs_stand_ins
@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_forest_too_large_to_remember_its_draws(class_weight):
    random = np.random.default_rng(0)
    split = Prepared(random.normal(size=(7000, 3)), random.integers(2, size=7000), random.normal(size=(50, 3)))
    forest = spec("RandomForestClassifier", n_estimators=10, max_depth=3, class_weight=class_weight)
    assert (stand_in(forest).fit_predict(split).score == estimators.fit_predict(forest, split).score).all()


@pytest.mark.parametrize(
    "unsupported",
    [
        spec("LogisticRegression"),
        spec("SVC", probability=True),
        spec("DecisionTreeClassifier", criterion="entropy"),
        spec("KNeighborsClassifier", n_neighbors=-1),
        spec("RandomForestClassifier", class_weight="balanced_subsample"),
        spec("AdaBoostClassifier", estimator=spec("GaussianNB")),
        {"estimator": "sklearn.dummy.DummyClassifier"},
    ],
)
def test_other_settings_have_no_stand_in(unsupported):
    assert stand_in(unsupported) is None


def test_an_untested_version_has_no_stand_in(monkeypatch):
    monkeypatch.setattr("foldwise.evaluate.fast.choose.is_tested_version", lambda: False)
    assert stand_in(spec("GaussianNB")) is None


@needs_stand_ins
def test_scikit_learn_still_imports_whole_after_its_compiled_parts():
    program = f"""
import sys, numpy as np
from foldwise.evaluate import estimators, job
from foldwise.evaluate.fast.choose import stand_in
from foldwise.evaluate.outcome import Prepared
x = np.random.default_rng(0).normal(size=(40, 3))
split = Prepared(x[:30], (x[:30, 0] > 0) * 1, x[30:])
specs = {[FOREST, LOGISTIC, spec("SVC")]}
quick = [stand_in(spec).fit_predict(split).score for spec in specs]
assert not {{"sklearn.base", "pandas"}} & set(sys.modules)
assert np.array_equal(quick, [estimators.fit_predict(spec, split).score for spec in specs])
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
