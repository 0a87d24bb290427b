"""How often the checks stop a sample of a clean real table, and how long they take.

    python -m benchmarks.false_alarms DATA [--samples 4]

DATA is a folder with corpus/index.csv and a Parquet file for each table in it.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.in_process import InProcess
from foldwise.features.stage import make_features
from foldwise.messages import Problem
from foldwise.splits.stage import make_layout
from foldwise.study.load import load_study
from foldwise.study.study import Study

SIZES = (150, 1500)
FEW_POSITIVES = 0.12
TIMED = [(150, 30), (150, 500), (1500, 30), (15_000, 100), (15_000, 500), (150_000, 100)]


def draw(table: pd.DataFrame, rows: int, seed: int) -> pd.DataFrame:
    """Every other sample has few positives, and the rest the table's share. Every third gets a meaningless date."""
    random = np.random.default_rng(seed)
    share = table["label"].mean() if seed % 2 else FEW_POSITIVES
    positives, negatives = (table[table["label"] == label] for label in (1, 0))
    count = min(len(positives), max(8, round(rows * share)))
    parts = [
        positives.sample(count, random_state=random),
        negatives.sample(min(len(negatives), rows - count), random_state=random),
    ]
    sample = pd.concat(parts).sample(frac=1, random_state=random)
    if seed % 3 == 2:
        sample["entered"] = pd.to_datetime(random.integers(19_000, 19_700, len(sample)), unit="D")
    return sample


def study_of(table: pd.DataFrame, folder: Path, *, checks: bool = True) -> Study:
    """The default study of a table, which is saved in the folder."""
    table.to_parquet(folder / "table.parquet", index=False)
    return load_study(
        {"name": "s", "data": {"path": str(folder / "table.parquet"), "label": "label"}, "checks": checks}
    )


def report_stops(corpus: Path, samples: int, folder: Path) -> None:
    """Print every stop, and the rates. Thresholds were chosen without every third table."""
    drawn: Counter[tuple[int, str]] = Counter()
    stopped: Counter[tuple[int, str]] = Counter()
    for position, name in enumerate(pd.read_csv(corpus / "index.csv")["name"]):
        table = pd.read_parquet(corpus / f"{name}.parquet")
        for rows in SIZES:
            keys = [(rows, "all"), *([(rows, "held-out")] if position % 3 == 2 else [])]
            for seed in range(samples):
                drawn.update(keys)
                try:
                    InProcess(study_of(draw(table, rows, 1000 * position + 900 + seed), folder))
                except Problem as problem:
                    stopped.update(keys)
                    print(f"{name}, {rows} rows: {str(problem).partition(': ')[2].split('. ')[0]}", flush=True)
    print("\n| Rows | Tables | Samples | Stopped |\n|---|---|---|---|")
    for (rows, tables), count in sorted(drawn.items()):
        print(f"| {rows:,} | {tables} | {count} | {stopped[rows, tables]} ({stopped[rows, tables] / count:.1%}) |")


def report_times(folder: Path) -> None:
    """Print the CPU time that all checks together add to the features and splits stages."""
    print("\n| Rows | Columns | CPU seconds |\n|---|---|---|")
    for rows, columns in TIMED:
        random = np.random.default_rng(0)
        table = pd.DataFrame(random.lognormal(5, 1, (rows, columns - 1)).round(2)).add_prefix("x")
        table["entered"] = pd.to_datetime(random.integers(19_000, 19_700, rows), unit="D")
        table["label"] = (random.random(rows) < FEW_POSITIVES).astype(int)
        study = study_of(table, folder, checks=False)
        read, seconds = InProcess(study, split=False).table, []
        for variant in (study, study.model_copy(update={"checks": True})):
            start = time.process_time()
            make_layout(read, make_features(read, None, variant), variant)
            seconds.append(time.process_time() - start)
        print(f"| {rows:,} | {columns} | {seconds[1] - seconds[0]:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--samples", type=int, default=4, help="of each table at each size; 0 only times the checks")
    parser.add_argument("data", type=Path, metavar="DATA")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        report_stops(arguments.data / "corpus", arguments.samples, Path(folder))
        report_times(Path(folder))


if __name__ == "__main__":
    main()
