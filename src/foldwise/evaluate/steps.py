"""The selection and scaling steps of a configuration, as scikit-learn estimators."""

from foldwise.messages import Json

MIN_MAX = {"estimator": "sklearn.preprocessing.MinMaxScaler"}
# arcsinh is a signed log that is defined at 0, and NumPy has it, so saved models need no code of ours.
SIGNED_LOG = {"estimator": "sklearn.preprocessing.FunctionTransformer", "params": {"func": "numpy.arcsinh"}}
STANDARD = {"estimator": "sklearn.preprocessing.StandardScaler"}
TREE = {"estimator": "sklearn.tree.DecisionTreeClassifier"}
ONE_AT_A_TIME = 30  # With more features than this, each round of elimination drops a fifth.


def selector(select: Json, features: int) -> Json | None:
    if select["method"] == "kbest":
        return {"estimator": "sklearn.feature_selection.SelectKBest", "params": {"k": min(select["k"], features)}}
    if select["method"] == "tree" and select["k"] < features:
        step = 1 if features <= ONE_AT_A_TIME else features // 5
        params = {"estimator": TREE, "n_features_to_select": select["k"], "step": step}
        return {"estimator": "sklearn.feature_selection.RFE", "params": params}
    return None


def scalers(scaling: str, components: int | None) -> list[Json]:
    pca: Json = {"estimator": "sklearn.decomposition.PCA", "params": {"n_components": components}}
    by_name: dict[str, list[Json]] = {
        "off": [],
        "on": [MIN_MAX],
        "pca": [pca],
        "on_pca": [MIN_MAX, pca],
        "log": [SIGNED_LOG, STANDARD],
    }
    return by_name[scaling]
