"""How often does the `chance` test find something in shuffled labels? python -m benchmarks.honesty DATA"""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.draws import draw
from benchmarks.running import run_study
from foldwise.files import read_json

FIRST_SEED, SHUFFLES = 1000, 200
STUDY = {
    "name": "draw",
    "data": {"path": "sample.csv", "label": "label"},
    "classifiers": ["naive_bayes", "balanced_logistic"],
    "selection": ["kbest"],
    "scaling": ["on"],
}


def p_value_of_shuffle(table: pd.DataFrame, seed: int) -> float:
    """Of a sample of the table whose labels are shuffled."""
    sample = table.iloc[draw(table["label"].to_numpy(), seed)[0]]
    shuffled = np.random.default_rng([seed, 1]).permutation(sample["label"])
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sample.assign(label=shuffled).to_csv(folder / "sample.csv", index=False)
        run_study(STUDY, folder, "results/draw/chance.json", cores=1)
        return read_json(folder / "results/draw/chance.json")["p_value"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds tables/")
    bank = pd.read_csv(parser.parse_args().data / "tables/bank-additional.csv", sep=";")
    # A call's duration is known only after its outcome.
    table = bank.drop(columns=["y", "duration"]).assign(label=(bank["y"] == "yes").astype(int))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        p_values = list(pool.map(partial(p_value_of_shuffle, table), range(FIRST_SEED, FIRST_SEED + SHUFFLES)))
    print(f"p < 0.05 in {sum(p < 0.05 for p in p_values)} of {SHUFFLES} shuffles")


if __name__ == "__main__":
    main()
