"""The published grid in plain scikit-learn, sharing no code with foldwise: the baseline and the truth."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

STUDY = Path(__file__).parents[1] / "studies/published/grid.yaml"
CLASSIFIERS = {
    "naive_bayes": GaussianNB,
    "lda": LinearDiscriminantAnalysis,
    "knn": lambda: KNeighborsClassifier(p=1),
    "logistic": lambda: LogisticRegression(solver="liblinear"),
    "svc": lambda: SVC(class_weight="balanced"),
    "adaboost_tree": lambda: AdaBoostClassifier(DecisionTreeClassifier(min_samples_split=20), random_state=23),
    "adaboost_forest": lambda: AdaBoostClassifier(
        RandomForestClassifier(4, min_samples_split=20, random_state=42), random_state=23
    ),
}


def published_rows(enron: Path) -> pd.DataFrame:
    rows = pd.read_csv(enron / "published_grid.csv")
    return rows.set_index(rows["classifier"] + "-" + rows["selection"] + "-" + rows["scaling"])


def pipeline(row: pd.Series) -> Pipeline:
    steps = [SelectKBest(k=10)] if row["selection"] == "kbest" else []
    steps += {"on": [MinMaxScaler()], "pca": [PCA(5)], "off": []}[row["scaling"]]
    return make_pipeline(*steps, CLASSIFIERS[row["classifier"]]().set_params(**json.loads(row["params"])))


def matrices(enron: Path, study: dict) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Features and labels for each of the two selections."""
    people = pickle.loads((enron / "final_project_dataset.pkl").read_bytes())
    table = pd.DataFrame(people).T.drop(columns="email_address").astype(float)
    table = table.drop(study["clean"]["drop_rows"]).sort_index()
    for total, parts in study["totals"].items():
        table[total] = table[total].fillna(table[parts].sum(axis=1))
    for person, cells in study["clean"]["corrections"].items():
        table.loc[person, list(cells)] = np.array(list(cells.values()), float)
    table = table.assign(**{name: table[a] / table[b] for name, (a, b) in study["ratios"].items()}).fillna(0)
    lists = {"manual": study["selection"]["manual"], "kbest": study["selection"]["kbest"]["from"]}
    kept = {name: table[table[columns].any(axis=1)] for name, columns in lists.items()}
    return {name: (np.ascontiguousarray(rows[lists[name]]), rows["poi"].to_numpy(int)) for name, rows in kept.items()}


def course_splits(count: int) -> StratifiedShuffleSplit:
    return StratifiedShuffleSplit(count, test_size=0.1, random_state=42)
