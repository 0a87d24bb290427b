"""Does the corrected score hold on new rows? python -m benchmarks.honesty DATA [draws|null]"""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks.draws import TABLES, draw, population, real_scores
from benchmarks.running import run_study
from foldwise.files import read_json
from foldwise.model.store import load_model

# The default search was chosen on seeds 0 to 13.
FIRST_SEED = 1000
DRAWS_PER_TABLE, SHUFFLES = 12, 200
STUDY = {"name": "draw", "data": {"path": "sample.csv", "label": "label"}}
FIXED = {
    "forest": partial(RandomForestClassifier, 300, min_samples_leaf=4, class_weight="balanced", random_state=0),
    "logistic": partial(LogisticRegression, class_weight="balanced", max_iter=1000),
}


def one_draw(tables: Path, name: str, seed: int) -> dict:
    table = population(tables, name)
    sample, unseen = (table.iloc[rows] for rows in draw(table["label"].to_numpy(), seed))
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sample.to_csv(folder / "sample.csv", index=False)
        run_study(STUDY, folder, "results/draw/model.skops", cores=1)
        summary = read_json(folder / "results/draw/summary.json")
        scored = load_model(folder / "results/draw/model.skops").score(unseen, reasons=False)
    truth = unseen["label"].to_numpy()
    f1, precision = real_scores(truth, scored["prediction"], scored["score"])
    low, high = summary["interval"]["f1"]
    result = {
        "table": name,
        "apparent - real F1": summary["apparent"]["f1"] - f1,
        "corrected - real F1": summary["corrected"]["f1"] - f1,
        "interval covers": low <= f1 <= high,
        "interval width": high - low,
        "real F1": f1,
        "real AP": precision,
    }
    for rival, classifier in FIXED.items():
        encode = make_column_transformer(
            (
                make_pipeline(SimpleImputer(strategy="median"), StandardScaler()),
                make_column_selector(dtype_include="number"),
            ),
            remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        )
        model = make_pipeline(encode, classifier()).fit(sample.drop(columns="label"), sample["label"])
        score = model.predict_proba(unseen.drop(columns="label"))[:, 1]
        theirs = real_scores(truth, score > 0.5, score)
        result |= {f"F1 over fixed {rival}": f1 - theirs[0], f"AP over fixed {rival}": precision - theirs[1]}
    return result


def one_shuffle(tables: Path, seed: int) -> dict:
    table = population(tables, "bank")
    sample = table.iloc[draw(table["label"].to_numpy(), seed)[0]]
    search = {"classifiers": ["naive_bayes", "balanced_logistic"], "selection": ["kbest"], "scaling": ["on"]}
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shuffled = np.random.default_rng([seed, 1]).permutation(sample["label"])
        sample.assign(label=shuffled).to_csv(folder / "sample.csv", index=False)
        run_study(STUDY | search, folder, "results/draw/summary.json", "results/draw/chance.json", cores=1)
        summary, chance = (read_json(folder / f"results/draw/{name}.json") for name in ("summary", "chance"))
    return {
        "corrected ROC AUC": summary["corrected"]["roc_auc"],
        "p": chance["p_value"],
        "p < 0.05": chance["p_value"] < 0.05,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds tables/")
    parser.add_argument("part", nargs="?", choices=["draws", "null"], help="default: both")
    arguments = parser.parse_args()
    tables = arguments.data / "tables"
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        if arguments.part != "null":
            cases = [(name, FIRST_SEED + i) for name in TABLES for i in range(DRAWS_PER_TABLE)]
            draws = pd.DataFrame(pool.map(lambda case: one_draw(tables, *case), cases)).set_index("table")
            overall = draws.agg(["mean", "sem"]).T
            print(
                f"{len(draws)} draws\n{overall.join(draws.groupby('table').mean().T).round(3).to_string()}", flush=True
            )
        if arguments.part != "draws":
            shuffles = pd.DataFrame(pool.map(partial(one_shuffle, tables), FIRST_SEED + np.arange(SHUFFLES)))
            for count in (40, SHUFFLES):
                print(f"{count} shuffles\n{shuffles.head(count).agg(['mean', 'sem', 'sum']).T.round(3).to_string()}")


if __name__ == "__main__":
    main()
