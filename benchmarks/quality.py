"""How good is the shipped model on new rows, and is its report true? python -m benchmarks.quality DATA [PART ...]"""

import argparse
import os
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.metrics import brier_score_loss

from benchmarks.coverage import run
from benchmarks.draws import class_weights, corpus_tables, draw, real_scores
from benchmarks.rivals import RIVALS, rival_scores
from benchmarks.running import run_study
from foldwise.messages import Problem
from foldwise.model.model import Model
from foldwise.model.store import load_model

# The models were chosen on other seeds, and on the tables whose position in the corpus is not 2, 5, 8 and so on.
FIRST_SEED = 9000
SHARE = 1 / 8
LEAST_UNSEEN_POSITIVES, LEAST_UNSEEN_NEGATIVES = 80, 300
ROWS = {"144": 144, "insurance": 144, "600": 600, "3000": 3000}
INSURANCE_SAMPLES = 6  # For each sample of another table.
INSURANCE_IDS_AND_DATES = ["policy_number", "policy_bind_date", "insured_zip", "incident_date", "incident_location"]
# The model that the default search ships, without the time that its comparison takes.
ONLY_THE_BLEND = {
    "classifiers": ["blend"],
    "selection": ["all"],
    "scaling": ["off"],
}
FEW_SPLITS = {"validation": {"method": "kfold", "splits": 2}}


@dataclass(frozen=True)
class Trial:
    table: str
    is_kept_back: bool
    sample: pd.DataFrame
    unseen: pd.DataFrame
    judges_report: bool  # If not, only its model is needed.


def trials(data: Path, part: str, samples: int) -> Iterator[Trial]:
    """From each of the part's tables that leaves enough rows unseen."""
    if part == "insurance":
        claims = pd.read_csv(data / "tables/insurance_claims.csv", keep_default_na=False)
        claims["label"] = (claims.pop("fraud_reported") == "Y").astype(int)
        tables, samples = {part: claims.drop(columns=INSURANCE_IDS_AND_DATES)}, INSURANCE_SAMPLES * samples
    else:
        tables = {path.stem: pd.read_parquet(path) for path in corpus_tables(data)}
    for position, (name, table) in enumerate(tables.items()):
        for number in range(samples):
            seed = FIRST_SEED + number * len(tables) + position
            drawn = draw(table["label"].to_numpy(), seed, ROWS[part], round(SHARE * ROWS[part]))
            sample, unseen = (table.iloc[rows] for rows in drawn)
            positives = unseen["label"].sum()
            if positives >= LEAST_UNSEEN_POSITIVES and len(unseen) - positives >= LEAST_UNSEEN_NEGATIVES:
                yield Trial(name, position % 3 == 2, sample, unseen, judges_report=part == "144")


def shipped_model(trial: Trial, quick: bool) -> Model:
    """Through Snakemake, from the file to the saved model; or if `quick`, through its stages in this process."""
    if quick:
        return run(trial.sample, ONLY_THE_BLEND if trial.judges_report else ONLY_THE_BLEND | FEW_SPLITS)[1]
    study = {"name": "sample", "data": {"path": "sample.parquet", "label": "label"}}
    with TemporaryDirectory() as scratch:
        folder, model = Path(scratch), "results/sample/model.skops"
        trial.sample.to_parquet(folder / "sample.parquet", index=False)
        run_study(study if trial.judges_report else study | ONLY_THE_BLEND | FEW_SPLITS, folder, model, cores=1)
        return load_model(folder / model)


def measure(trial: Trial, quick: bool) -> dict[str, float]:
    """Empty if the study stopped with a question."""
    try:
        model = shipped_model(trial, quick)
        with warnings.catch_warnings(action="ignore"):
            scored = model.score(trial.unseen, reasons=False, accept_changes=True)
    except (RuntimeError, Problem) as error:
        print(f"A sample of {trial.table} stopped, and is left out: {str(error)[-400:]}", flush=True)
        return {}
    labels = trial.unseen["label"].to_numpy()
    real = real_scores(labels, scored["prediction"], scored["probability"], SHARE)
    found = {"Real F1": real["f1"], "Real average precision": real["average_precision"]}
    for rival in RIVALS:
        score = rival_scores(rival, trial.sample, trial.unseen)
        theirs = real_scores(labels, score > 0.5, score, SHARE)
        found[f"F1 over the {rival}"] = real["f1"] - theirs["f1"]
        found[f"Average precision over the {rival}"] = real["average_precision"] - theirs["average_precision"]
    brier = brier_score_loss(labels, scored["probability"], sample_weight=class_weights(labels, SHARE))
    found["Brier skill"] = 1 - brier / (SHARE * (1 - SHARE))
    if trial.judges_report:
        error, (low, high) = model.about["corrected"]["f1"] - real["f1"], model.about["interval"]["f1"]
        found["Reported - real F1"], found["Its root mean square"] = error, error**2
        found["The 95% interval covers"], found["Its width"] = float(low <= real["f1"] <= high), high - low
    return found


def summarised(found: pd.DataFrame) -> pd.Series:
    """Means with standard errors, of rows that are indexed by table. Where there are several, each counts once."""
    tables = found.index.nunique()
    units = found.groupby(level=0).mean() if tables > 1 else found
    means, errors = units.mean(), units.sem()
    if (squared := "Its root mean square") in means:
        means[squared] = np.sqrt(means[squared])
        errors[squared] /= 2 * means[squared]
    figures = {name: f"{means[name]:.3f} ({errors[name]:.3f})" for name in found}
    return pd.Series({"Tables; samples": f"{tables}; {len(found)}"} | figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/ and tables/")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(ROWS)}; default: all")
    parser.add_argument(
        "--samples", type=int, default=2, help="of 144 rows from each table; of more rows, half as many"
    )
    parser.add_argument("--quick", action="store_true", help="run only the blend, and without Snakemake")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(ROWS):
        parser.error(f"no part is named {unknown.pop()}")
    for part in arguments.parts or ROWS:
        samples = arguments.samples if ROWS[part] == 144 else max(1, arguments.samples // 2)
        tried = list(trials(arguments.data, part, samples))
        with ProcessPoolExecutor(os.cpu_count()) as pool:
            found = pd.DataFrame(
                pool.map(partial(measure, quick=arguments.quick), tried), index=[trial.table for trial in tried]
            )
        groups = {"The third kept back": found[[trial.is_kept_back for trial in tried]], "All": found}
        table = pd.DataFrame({name: summarised(rows.dropna()) for name, rows in groups.items() if len(rows)})
        print(f"\n{part}: mean (standard error)\n{table.to_string()}", flush=True)


if __name__ == "__main__":
    main()
