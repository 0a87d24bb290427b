"""The selection and scaling steps of a configuration, as scikit-learn estimators."""

from functools import cache

from foldwise.study.configuration import Selection, Spec
from foldwise.study.values import Scaling

MIN_MAX = Spec(estimator="sklearn.preprocessing.MinMaxScaler")
# arcsinh is a signed log that is defined at 0, and NumPy has it, so saved models need no code of ours.
SIGNED_LOG = Spec(estimator="sklearn.preprocessing.FunctionTransformer", params={"func": "numpy.arcsinh"})
STANDARD = Spec(estimator="sklearn.preprocessing.StandardScaler")
TREE = Spec(estimator="sklearn.tree.DecisionTreeClassifier")
ONE_AT_A_TIME = 30  # With more features than this, each round of elimination drops a fifth.
# Of each scaling, the steps that come before any PCA.
SCALERS: dict[Scaling, list[Spec]] = {
    "off": [],
    "on": [MIN_MAX],
    "pca": [],
    "on_pca": [MIN_MAX],
    "log": [SIGNED_LOG, STANDARD],
}


@cache
def selector(selection: Selection, features: int) -> Spec | None:
    """The step that chooses among so many `features`, if there is anything to choose."""
    if selection.method == "kbest":
        return Spec(estimator="sklearn.feature_selection.SelectKBest", params={"k": min(selection.k, features)})
    if selection.method == "tree" and selection.k < features:
        step = 1 if features <= ONE_AT_A_TIME else features // 5
        return Spec(
            estimator="sklearn.feature_selection.RFE",
            params={"estimator": TREE.model_dump(), "n_features_to_select": selection.k, "step": step},
        )
    return None


@cache
def pca(components: int) -> Spec:
    """The step that keeps so many principal components."""
    return Spec(estimator="sklearn.decomposition.PCA", params={"n_components": components})
