"""Admit a version of scikit-learn that the test suite has not seen, by holding the stand-ins to it."""

import importlib.metadata
from functools import cache
from typing import Any

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate import estimators, steps
from foldwise.evaluate.fast.base import Unsure
from foldwise.evaluate.fast.registry import STAND_INS, build_stand_in
from foldwise.evaluate.outcome import Training
from foldwise.study.configuration import Spec

TESTED_VERSIONS = ("1.9.1",)
PATHS = {path.rpartition(".")[2]: path for path in STAND_INS}


def example(name: str, **params: Any) -> Spec:
    """The estimator of this class name. An argument may be another example."""
    plain = {key: value.model_dump() if isinstance(value, Spec) else value for key, value in params.items()}
    return Spec(estimator=PATHS[name], params=plain)


WEIGHTS = {"0": 1, "1": 3.5}
LOGISTIC = example("LogisticRegression", solver="liblinear", class_weight="balanced", C=0.3)
FOREST = example("RandomForestClassifier", n_estimators=4, min_samples_split=6)
STUMP = example("DecisionTreeClassifier", max_depth=2, class_weight="balanced")
CLASSIFIERS = [
    example("GaussianNB"),
    example("LinearDiscriminantAnalysis"),
    example("KNeighborsClassifier", n_neighbors=1, p=1),
    example("KNeighborsClassifier", n_neighbors=2, p=1, weights="distance"),
    example("KNeighborsClassifier", n_neighbors=4),
    example("KNeighborsClassifier", n_neighbors=3, weights="distance", algorithm="brute"),
    LOGISTIC,
    example("LogisticRegression", solver="liblinear", C=1e4, class_weight=WEIGHTS, max_iter=5),
    example("SVC", class_weight="balanced"),
    example("SVC", kernel="poly", C=100, gamma=0.01, class_weight=WEIGHTS, max_iter=200),
    example("DecisionTreeClassifier"),
    example("DecisionTreeClassifier", max_depth=3, max_features=0.5, class_weight="balanced", random_state=7),
    FOREST,
    example("RandomForestClassifier", n_estimators=5, class_weight="balanced", min_samples_leaf=4),
    example("ExtraTreesClassifier", n_estimators=5, class_weight=WEIGHTS, min_samples_leaf=2),
    example("AdaBoostClassifier", n_estimators=12, learning_rate=0.5),
    example("AdaBoostClassifier", n_estimators=20, estimator=example("DecisionTreeClassifier", min_samples_split=20)),
    example("AdaBoostClassifier", n_estimators=6, estimator=STUMP),
    example("AdaBoostClassifier", n_estimators=8, estimator=FOREST, random_state=23),
    example("VotingClassifier", voting="soft", estimators=[["a", LOGISTIC.model_dump()], ["b", FOREST.model_dump()]]),
]
TRANSFORMERS = [
    steps.MIN_MAX,
    steps.STANDARD,
    steps.SIGNED_LOG,
    steps.pca(2),
    example("SelectKBest", k=2),
    example("RFE", estimator=steps.TREE, n_features_to_select=2, step=2),
]


@cache
def why_not_admitted() -> str | None:
    """One sentence if the stand-ins must stay off with this scikit-learn, and otherwise None. Takes under a second."""
    version = importlib.metadata.version("scikit-learn")
    if version in TESTED_VERSIONS:
        return None
    for spec in [*TRANSFORMERS, *CLASSIFIERS]:
        try:
            passed = all(agrees(spec, *awkward_rows(seed)) is not False for seed in (2, 3, 4))
        except Exception:  # A release can change its private modules in any way.
            passed = False
        if not passed:
            return (
                f"The fast paths are off, so runs are slower: {spec.estimator} of scikit-learn {version} differs from "
                f"its stand-in. To get them back, install scikit-learn {TESTED_VERSIONS[-1]} or a newer foldwise."
            )
    return None


def agrees(spec: Spec, training: Training, held_out: Array) -> bool | None:
    """Whether the stand-in gives what scikit-learn gives for these rows. None if it leaves them to scikit-learn."""
    quick = build_stand_in(spec)
    try:
        if hasattr(quick, "fit_transform"):
            return _transforms_alike(quick, spec, training, held_out)
        ours = quick.fit(training)(held_out)
    except Unsure:
        return None
    theirs = estimators.PlainClassifier.fit(spec, training).predict(held_out)
    is_close = np.allclose(ours.score, theirs.score, rtol=0, atol=0 if quick.exact_scores else 1e-6)
    return is_close and np.array_equal(ours.prediction, theirs.prediction) and ours.converged == theirs.converged


def awkward_rows(seed: int) -> tuple[Training, Array]:
    """Training rows and eight more, with ties, copies, a constant column or one positive, as the seed has it."""
    random = np.random.default_rng(seed)
    rows, columns = random.integers(20, 140), random.integers(3, 20)
    labels = (random.random(rows) < 0.2).astype(int)
    labels[:2] = 1, 0
    matrix = random.normal(size=(rows, columns)) + labels[:, None]
    if seed % 2:
        matrix = matrix.round()
    if seed % 3 == 0:
        matrix[rows // 2 :] = matrix[: rows - rows // 2]
    if seed % 4 == 0:
        matrix[:, 1] = random.choice([0, 0.1, 7])
    if seed % 5 == 0:
        labels[1:] = 0
    if seed % 7 == 0:
        matrix *= 10.0 ** random.integers(-3, 7, columns)
    in_order = np.asfortranarray if seed % 11 < 4 else np.ascontiguousarray
    return Training(in_order(matrix[:-8]), labels[:-8]), in_order(matrix[-8:])


def _transforms_alike(quick: Any, spec: Spec, training: Training, held_out: Array) -> bool:
    """The order in memory counts too, since later sums round by it."""
    with estimators.quietly():
        ours, theirs = (
            (step.fit_transform(training.matrix, training.labels), step.transform(held_out))
            for step in (quick, estimators.build(spec))
        )
    return all(np.array_equal(one, other) and one.strides == other.strides for one, other in zip(ours, theirs))
