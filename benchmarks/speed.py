"""foldwise beside plain scikit-learn and beside release 0.1.0, on two cores: python -m benchmarks.speed DATA [PART]"""

import argparse
import shutil
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pandas as pd
import yaml
from sklearn.model_selection import cross_validate

from benchmarks import plain
from benchmarks.running import ROOT, Cost, run_study, timed

RELEASE = "a09b2c5"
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
    for title, classifiers in (("The grid without AdaBoost", light), ("The published grid", study["classifiers"])):
        shutil.rmtree(folder / "results", ignore_errors=True)
        ours = run_study(study | {"classifiers": classifiers}, folder).seconds
        theirs = sum(seconds for name, seconds in baseline.items() if name.split("-")[0] in classifiers)
        show(title, ours, theirs, "scikit-learn")
    found = rows.merge(pd.read_csv(folder / "results/published-grid/comparison.csv"))
    print(f"Rows with the reference counts: {len(found.query('tp == sklearn_tp and fp == sklearn_fp'))} of {len(rows)}")


def shapes(folder: Path) -> None:
    for rows, columns, splits in SHAPES:
        study = generated(folder, rows, columns, validation={"splits": splits}, **SEARCH)
        ours = run_study(study, folder, "tables", watch_memory=rows * columns > 10**7)
        theirs = timed([sys.executable, "-W", "ignore", "-c", PLAIN_SEARCH, str(splits)], folder)
        show(f"{rows:,} x {columns}, {splits} splits", ours.seconds, theirs.seconds, "scikit-learn")
        if ours.megabytes:
            print(f"  The largest process peaks at {ours.megabytes:.0f} MB", flush=True)


class BesideRelease:
    """Times the same work with this checkout and with the release, each in a folder of its own."""

    def __init__(self, folder: Path) -> None:
        release = folder / "release"
        release.mkdir()
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x"], cwd=release, input=archive, check=True)
        self.sides = [(ROOT, folder / "ours"), (release, folder / "theirs")]
        for checkout, place in self.sides:
            place.mkdir()
            timed([sys.executable, "-m", "compileall", "-q", str(checkout / "src")], place)

    def time(self, title: str, work: Callable[[Path, Path], Cost], repeats: int = 1) -> None:
        """`work` takes the checkout and the folder. The sides take turns, and each one's median counts."""
        turns = [[work(*side).seconds for side in self.sides] for _ in range(repeats)]
        show(title, *map(median, zip(*turns)), "0.1.0")

    def default_study(self, rows: int) -> None:
        def work(checkout: Path, folder: Path) -> Cost:
            return run_study(generated(folder, rows, 30), folder, checkout=checkout)

        self.time(f"The default study, {rows:,} x 30", work)

    def command(self, title: str, *words: str, repeats: int = 3) -> None:
        def work(checkout: Path, folder: Path) -> Cost:
            (folder / "table.yaml").unlink(missing_ok=True)
            return timed([sys.executable, "-m", "foldwise", *words], folder, checkout)

        self.time(title, work, repeats)


def everyday(folder: Path) -> None:
    beside = BesideRelease(folder)
    beside.default_study(150)
    beside.command("Nothing to do", "run", "study.yaml")
    beside.default_study(15_000)
    beside.command("foldwise init on those rows", "init", "table.csv", "--label", "label")
    beside.command("foldwise score on them, with reasons", "score", "results/generated/model.skops", "table.csv")


def enron_study(enron: Path, folder: Path) -> None:
    def run(checkout: Path, folder: Path, **classifiers: object) -> Cost:
        study = yaml.safe_load((checkout / "studies/enron.yaml").read_text()) | {"mirror": str(enron)}
        study["classifiers"] |= classifiers
        return run_study(study, folder, checkout=checkout)

    beside = BesideRelease(folder)
    beside.time("The Enron study", run)
    beside.time(
        "After editing its naive Bayes", lambda *side: run(*side, naive_bayes={"params": {"var_smoothing": 1e-8}})
    )


def show(title: str, ours: float, theirs: float, rival: str) -> None:
    print(f"{title}: {ours:.1f} s; {rival} {theirs:.1f} s: {theirs / ours:.2f}x", flush=True)


def generated(folder: Path, rows: int, columns: int, **keys: object) -> dict:
    shutil.rmtree(folder / "results", ignore_errors=True)
    program = f"""
import numpy as np, pyarrow as pa, pyarrow.csv
random = np.random.default_rng(0)
label = (random.random({rows}) < 0.1) * 1
table = {{f"x{{i}}": (random.normal(size={rows}) + 0.6 * label * (i < 5)).round(4) for i in range({columns})}}
pa.csv.write_csv(pa.table(table | {{"label": label}}), "table.csv")
"""
    timed([sys.executable, "-c", program], folder)
    return {"name": "generated", "data": {"path": "table.csv", "label": "label"}} | keys


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds enron/")
    parser.add_argument("part", nargs="?", choices=["everyday", "enron", "grid", "shapes"], help="default: all")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    enron = arguments.data.resolve() / "enron"
    parts = {"everyday": everyday, "enron": partial(enron_study, enron), "grid": partial(grid, enron), "shapes": shapes}
    for name in [arguments.part] if arguments.part else parts:
        with TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
