"""Fixed scikit-learn models, which a person might fit in place of running a study."""

from functools import partial

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from foldwise.arrays import Array
from foldwise.study.built_in import built_in_classifiers

RIVALS = {
    "forest": partial(RandomForestClassifier, 300, min_samples_leaf=4, class_weight="balanced", random_state=0),
    "boosting": partial(
        HistGradientBoostingClassifier, **built_in_classifiers()["gradient_boosting"].params, random_state=0
    ),
}


def rival_scores(name: str, sample: pd.DataFrame, unseen: pd.DataFrame) -> Array:
    """For the `unseen` rows, by the rival fitted to the `sample`. It flags those over 0.5."""
    numbers = make_pipeline(SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler())
    encode = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    model = make_pipeline(encode, RIVALS[name]()).fit(_plain_features(sample), sample["label"])
    return model.predict_proba(_plain_features(unseen))[:, 1]


def _plain_features(table: pd.DataFrame) -> pd.DataFrame:
    """Floats and text, without the kinds of missing value that scikit-learn refuses."""
    features = table.drop(columns="label")
    numbers = features.select_dtypes("number").astype(float)
    return numbers.join(features.drop(columns=numbers.columns).astype(object).map(str))
