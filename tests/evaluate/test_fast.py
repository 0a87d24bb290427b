"""Each stand-in is held to scikit-learn on awkward generated tables."""

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import _tree

from foldwise.evaluate.fast import self_check
from foldwise.evaluate.fast.choose import stand_in
from foldwise.evaluate.fast.registry import STAND_INS
from foldwise.evaluate.fast.self_check import CLASSIFIERS, TRANSFORMERS, agrees, awkward_rows, example, why_not_admitted
from foldwise.evaluate.outcome import Training
from foldwise.study.configuration import Spec


@pytest.fixture
def untested_version(monkeypatch):
    monkeypatch.setattr(self_check, "TESTED_VERSIONS", ("0.0",))
    why_not_admitted.cache_clear()
    yield
    why_not_admitted.cache_clear()


@pytest.mark.parametrize("spec", CLASSIFIERS + TRANSFORMERS, ids=lambda spec: spec.estimator.rpartition(".")[2])
def test_a_stand_in_gives_what_scikit_learn_gives(spec):
    verdicts = [agrees(spec, *awkward_rows(seed)) for seed in range(45)]
    assert False not in verdicts and verdicts.count(True) >= (45 if spec in TRANSFORMERS else 20)


@pytest.mark.parametrize("seed", range(12))
def test_selection_from_a_wide_table_with_ties_and_huge_offsets(seed):
    random = np.random.default_rng(seed)
    labels = (random.random(150) < 0.15).astype(int)
    matrix = random.normal(size=(150, 300)) + 10.0 ** (seed % 4 * 2)
    if seed % 3 == 1:
        matrix[:, 150:] = 3 * matrix[:, :150]
    if seed % 3 == 2:
        matrix[:, 7] = 0.1
    assert agrees(example("SelectKBest", k=9), Training(matrix, labels), matrix[:5])


def test_the_self_check_tries_every_stand_in():
    assert {spec.estimator for spec in CLASSIFIERS + TRANSFORMERS} == set(STAND_INS)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_forest_too_large_to_remember_its_draws(class_weight):
    random = np.random.default_rng(0)
    training = Training(random.normal(size=(7000, 3)), random.integers(2, size=7000))
    forest = example("RandomForestClassifier", n_estimators=10, max_depth=3, class_weight=class_weight)
    assert agrees(forest, training, random.normal(size=(50, 3)))


@pytest.mark.parametrize(
    "unsupported",
    [
        example("LogisticRegression"),
        example("SVC", probability=True),
        example("DecisionTreeClassifier", criterion="entropy"),
        example("KNeighborsClassifier", n_neighbors=-1),
        example("RandomForestClassifier", class_weight="balanced_subsample"),
        example("AdaBoostClassifier", estimator=example("GaussianNB")),
        Spec(estimator="sklearn.dummy.DummyClassifier"),
    ],
)
def test_other_settings_have_no_stand_in(unsupported):
    assert stand_in(unsupported) is None


def test_an_untested_version_that_behaves_the_same_is_admitted(untested_version):
    assert why_not_admitted() is None and stand_in(example("GaussianNB")) is not None


def test_a_version_with_other_arithmetic_switches_the_stand_ins_off(untested_version, monkeypatch):
    monkeypatch.setattr(GaussianNB, "predict_proba", lambda self, rows: np.full((len(rows), 2), 0.5))
    assert "fast paths are off" in why_not_admitted() and "GaussianNB" in why_not_admitted()
    assert stand_in(example("LinearDiscriminantAnalysis")) is None


def test_a_version_with_other_private_modules_switches_them_off(untested_version, monkeypatch):
    monkeypatch.delattr(_tree, "DepthFirstTreeBuilder")
    assert "fast paths are off" in why_not_admitted()
