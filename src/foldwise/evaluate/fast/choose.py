"""Pick the stand-in for an estimator, if there is one that supports all of its settings."""

from typing import Any

from foldwise.evaluate.fast import boosting, gaussian, neighbours, scaling, selection, solvers, trees, voting
from foldwise.evaluate.fast.base import Unsure
from foldwise.evaluate.fast.private import is_tested_version
from foldwise.messages import Json
from foldwise.study.configurations import is_estimator

STAND_INS: dict[str, Any] = {
    "sklearn.decomposition.PCA": scaling.Pca,
    "sklearn.discriminant_analysis.LinearDiscriminantAnalysis": gaussian.Lda,
    "sklearn.ensemble.AdaBoostClassifier": boosting.AdaBoost,
    "sklearn.ensemble.ExtraTreesClassifier": trees.ExtraTrees,
    "sklearn.ensemble.RandomForestClassifier": trees.RandomForest,
    "sklearn.ensemble.VotingClassifier": voting.SoftVote,
    "sklearn.feature_selection.RFE": selection.Elimination,
    "sklearn.feature_selection.SelectKBest": selection.KBest,
    "sklearn.linear_model.LogisticRegression": solvers.Logistic,
    "sklearn.naive_bayes.GaussianNB": gaussian.NaiveBayes,
    "sklearn.neighbors.KNeighborsClassifier": neighbours.Neighbours,
    "sklearn.preprocessing.FunctionTransformer": scaling.SignedLog,
    "sklearn.preprocessing.MinMaxScaler": scaling.MinMax,
    "sklearn.preprocessing.StandardScaler": scaling.Standard,
    "sklearn.svm.SVC": solvers.Svc,
    "sklearn.tree.DecisionTreeClassifier": trees.DecisionTree,
}


def stand_in(spec: Json, *, exact_scores: bool = False) -> Any:
    try:
        quick = _build(spec) if is_tested_version() else None
    except Unsure:
        return None
    return quick if not exact_scores or getattr(quick, "exact_scores", False) else None


def _build(value: Any) -> Any:
    if isinstance(value, list):
        return [_build(item) for item in value]
    if not is_estimator(value):
        return value
    params = {name: _build(item) for name, item in value.get("params", {}).items()}
    try:
        return STAND_INS[value["estimator"]](**params)
    except (KeyError, TypeError, ValueError):  # No stand-in, or a parameter that it does not take.
        raise Unsure from None
