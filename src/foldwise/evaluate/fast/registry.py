"""Every stand-in, by the import path of the estimator that it stands for."""

from typing import Any

from pydantic import JsonValue

from foldwise.evaluate.fast import boosting, gaussian, neighbours, scaling, selection, solvers, trees, voting
from foldwise.evaluate.fast.base import Unsure
from foldwise.study.configuration import Spec, as_spec

STAND_INS: dict[str, type] = {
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


def build_stand_in(spec: Spec) -> Any:
    """Raises Unsure if the estimator has no stand-in, or one that does not take these arguments."""
    arguments = {name: _argument(value) for name, value in spec.params.items()}
    try:
        return STAND_INS[spec.estimator](**arguments)
    except (KeyError, TypeError, ValueError):
        raise Unsure from None


def _argument(value: JsonValue) -> object:
    if isinstance(value, list):
        return [_argument(item) for item in value]
    spec = as_spec(value)
    return build_stand_in(spec) if spec else value
