"""foldwise beside plain scikit-learn, on two cores: python -m benchmarks.speed DATA [grid|width|large]"""

import argparse
import shutil
import sys
import time
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import yaml
from sklearn.model_selection import cross_validate

from benchmarks import plain
from benchmarks.running import ROOT, run_study, timed

ADABOOST_SHARE = 0.1
SCORING = ["precision", "recall", "roc_auc"]
# Rows, columns, splits.
SHAPES = [
    (150, 10, 200),
    (150, 500, 200),
    (1500, 100, 50),
    (15_000, 10, 10),
    (15_000, 500, 10),
    (150_000, 10, 3),
    (150_000, 100, 3),
    (150_000, 500, 3),
]
SEARCH = {
    "classifiers": {
        "naive_bayes": None,
        "lda": None,
        "balanced_logistic": None,
        "random_forest": {"params": {"n_estimators": 20, "max_depth": 8}},
    },
    "selection": {"kbest": {"k": 10}},
    "scaling": ["on", "pca"],
}
PLAIN_SEARCH = f"""
import sys, pandas as pd
sys.path.insert(0, {str(ROOT)!r})
from benchmarks.plain import *
from sklearn.model_selection import cross_validate
table = pd.read_csv("table.csv")
x, y = table.drop(columns="label").to_numpy(), table["label"].to_numpy()
logistic = LogisticRegression(solver="liblinear", class_weight="balanced")
for model in GaussianNB(), LinearDiscriminantAnalysis(), logistic, RandomForestClassifier(20, max_depth=8):
    for scaler in MinMaxScaler(), PCA(5):
        pipeline = make_pipeline(SelectKBest(k=10), scaler, model)
        cross_validate(pipeline, x, y, cv=course_splits(int(sys.argv[1])), scoring={SCORING}, n_jobs=2)
"""


def grid(enron: Path, folder: Path) -> None:
    study = yaml.safe_load(plain.STUDY.read_text()) | {"mirror": str(enron)}
    rows, matrices = plain.published_rows(enron), plain.matrices(enron, study)
    baseline = {}
    for name, row in rows.iterrows():
        share = ADABOOST_SHARE if "adaboost" in name else 1
        started = time.perf_counter()
        splits = plain.course_splits(round(1000 * share))
        cross_validate(plain.pipeline(row), *matrices[row["selection"]], cv=splits, scoring=SCORING, n_jobs=2)
        baseline[name] = (time.perf_counter() - started) / share

    light = {name: body for name, body in study["classifiers"].items() if "adaboost" not in name}
    for title, classifiers in (("26 light configurations", light), ("38 configurations", study["classifiers"])):
        shutil.rmtree(folder / "results", ignore_errors=True)
        ours = run_study(study | {"classifiers": classifiers}, folder).seconds
        theirs = sum(seconds for name, seconds in baseline.items() if name.split("-")[0] in classifiers)
        print(f"{title}: {ours:.1f} s, plain {theirs:.0f} s: {theirs / ours:.1f}x", flush=True)
    found = rows.merge(pd.read_csv(folder / "results/published-grid/comparison.csv"))
    print(f"Rows with the reference counts: {len(found.query('tp == sklearn_tp and fp == sklearn_fp'))} of {len(rows)}")
    print(f"Nothing to do: {run_study(study, folder).seconds:.1f} s")
    study["classifiers"]["naive_bayes"] = {"params": {"var_smoothing": 1e-8}}
    print(f"After editing naive Bayes: {run_study(study, folder).seconds:.1f} s", flush=True)


def generated(folder: Path, rows: int, columns: int, **keys: object) -> dict:
    shutil.rmtree(folder / "results", ignore_errors=True)
    program = f"""
import numpy as np, pyarrow as pa, pyarrow.csv
random = np.random.default_rng(0)
label = (random.random({rows}) < 0.1) * 1
table = {{f"x{{i}}": (random.normal(size={rows}) + 0.6 * label * (i < 5)).round(4) for i in range({columns})}}
pa.csv.write_csv(pa.table(table | {{"label": label}}), "table.csv")
"""
    timed([sys.executable, "-c", program], folder)  # In this process, it would count in every later peak.
    return {"name": "generated", "data": {"path": "table.csv", "label": "label"}} | keys


def width(folder: Path) -> None:
    for rows, columns, splits in SHAPES:
        ours = run_study(generated(folder, rows, columns, validation={"splits": splits}, **SEARCH), folder, "tables")
        theirs = timed([sys.executable, "-W", "ignore", "-c", PLAIN_SEARCH, str(splits)], folder)
        print(
            f"{rows:,} x {columns}, {splits} splits: {ours.seconds:.1f} s, plain {theirs.seconds:.1f} s: "
            f"{theirs.seconds / ours.seconds:.1f}x; peak {ours.megabytes:.0f} MB",
            flush=True,
        )


def large(folder: Path) -> None:
    for rows in (150, 15_000):
        cost = run_study(generated(folder, rows, 30), folder)
        size = (folder / "results/generated/report.html").stat().st_size / 1e6
        print(f"Default study, {rows:,} x 30: {cost.seconds:.0f} s; report {size:.1f} MB", flush=True)
    score = [sys.executable, "-m", "foldwise", "score", "results/generated/model.skops", "table.csv"]
    print(f"Scoring those rows, with reasons: {timed(score, folder).seconds:.1f} s")
    init = [sys.executable, "-m", "foldwise", "init", "table.csv", "--label", "label"]
    print(f"foldwise init on them: {timed(init, folder).seconds:.1f} s")
    one = {"classifiers": ["naive_bayes"], "selection": ["all"], "scaling": ["on"], "job_seconds": 1e6}
    cost = run_study(generated(folder, 15_000, 100, validation={"splits": 1000}, **one), folder)
    print(f"15,000 x 100, 1,000 splits: the largest job peaks at {cost.megabytes:.0f} MB", flush=True)
    for rows in (100_000, 1_000_000):
        cost = run_study(generated(folder, rows, 20), folder, "results/generated/work/resolved.json")
        print(f"Preparing {rows:,} x 20: {cost.seconds:.1f} s; peak {cost.megabytes:.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds enron/")
    parser.add_argument("part", nargs="?", choices=["grid", "width", "large"], help="default: all")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    parts = {"grid": lambda folder: grid(arguments.data.resolve() / "enron", folder), "width": width, "large": large}
    for name in [arguments.part] if arguments.part else parts:
        with TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
