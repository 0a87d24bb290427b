"""Small samples from large tables, and the true score of a model on the rows that were not drawn."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, f1_score

from foldwise.read.simulate import MONEY, simulate_company

ROWS, POSITIVES, MOST_UNSEEN = 144, 18, 4000
# File, how to read it, label, positive, and columns that are ids, dates or known leaks.
TABLES = {
    "telco": ("Telco-Customer-Churn.csv", {"na_values": " "}, "Churn", "Yes", ["customerID"]),
    "bank": ("bank-additional.csv", {"sep": ";"}, "y", "yes", ["duration"]),
    "mammography": ("mammography.csv", {"header": None}, 6, "'1'", []),
    "german": ("german.csv", {"header": None}, 20, 2, []),
    "insurance": (
        "insurance_claims.csv",
        {"keep_default_na": False},
        "fraud_reported",
        "Y",
        ["policy_number", "policy_bind_date", "insured_zip", "incident_date", "incident_location"],
    ),
}


@cache
def population(folder: Path, name: str) -> pd.DataFrame:
    """The features, and a 0/1 column `label`."""
    if name == "simulated":
        people = simulate_company(rows=4000, seed=1).truth
        return people[MONEY].assign(label=people["poi"].astype(int))
    file, options, label, positive, unused = TABLES[name]
    table = pd.read_csv(folder / file, **options)
    features = table.drop(columns=[label, *unused]).rename(columns=lambda c: f"v{c}" if isinstance(c, int) else c)
    return features.assign(label=(table[label] == positive).astype(int))


def draw(labels: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the sample, and of unseen rows."""
    random = np.random.default_rng(seed)
    positives, negatives = (random.permutation(np.flatnonzero(labels == label)) for label in (1, 0))
    sample = np.concatenate([positives[:POSITIVES], negatives[: ROWS - POSITIVES]])
    unseen = np.concatenate([positives[POSITIVES:][: MOST_UNSEEN // 4], negatives[ROWS - POSITIVES :][:MOST_UNSEEN]])
    return random.permutation(sample), unseen


def real_scores(labels: np.ndarray, prediction: np.ndarray, score: np.ndarray) -> tuple[float, float]:
    """F1 and average precision, with the classes weighted to the sample's share."""
    share = POSITIVES / ROWS
    weights = np.where(labels == 1, share / labels.mean(), (1 - share) / (1 - labels.mean()))
    return (
        f1_score(labels, prediction, sample_weight=weights),
        average_precision_score(labels, score, sample_weight=weights),
    )
