"""Do the 95% intervals cover the final model's real scores? python -m benchmarks.coverage DATA [PART]"""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from benchmarks.draws import corpus_tables, draw, real_scores
from benchmarks.in_process import InProcess
from foldwise.compare.bootstrap import Units, hold_contest
from foldwise.compare.results import chance_p_value, result_of
from foldwise.compare.summary import CHANCE_LEVEL, Result, Summary
from foldwise.evaluate.metrics import METRICS
from foldwise.messages import Problem
from foldwise.model.model import Model
from foldwise.study.load import load_study

# The method was chosen on other seeds, and on the tables whose position in the corpus is not 2, 5, 8 and so on.
FIRST_SEED = 5000
SAMPLES, FRESH_ROWS, LEAST_COVERAGE = 200, 10_000, 0.9


@dataclass(frozen=True)
class Simulation:
    """Normal columns. In the first three together, the classes lie `distance` standard deviations apart."""

    rows: int
    positives: int
    distance: float
    columns: int = 10
    group_size: int = 1

    def table(self, random: np.random.Generator) -> pd.DataFrame:
        """Rows of one group have one label, and share 64% of each column's variance."""
        label, group = np.arange(self.rows) < self.positives, np.arange(self.rows) // self.group_size
        values = random.normal(size=(self.rows, self.columns))
        if self.group_size > 1:
            values = 0.6 * values + 0.8 * random.normal(size=values.shape)[group]
        values[:, :3] += self.distance / np.sqrt(3) * label[:, None]
        table = pd.DataFrame(values).add_prefix("x").assign(label=label.astype(int))
        if self.group_size > 1:
            table["group"] = [f"g{number}" for number in group]
        return table.sample(frac=1, random_state=random)


NARROW = {
    "6 of 120, no signal": Simulation(120, 6, 0),
    "6 of 120, strong": Simulation(120, 6, 3),
    "12 of 120, no signal": Simulation(120, 12, 0),
    "12 of 120, strong": Simulation(120, 12, 3),
    "100 of 1,000, no signal": Simulation(1000, 100, 0),
    "100 of 1,000, strong": Simulation(1000, 100, 3),
    "12 of 60 groups of 4, medium": Simulation(240, 48, 1.5, group_size=4),
}
WIDE = Simulation(60, 12, 0, columns=1500)


def prepared(sample: pd.DataFrame, keys: dict[str, Any]) -> InProcess:
    """The stages of a study with these keys, up to the splits."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "sample.parquet"
        sample.to_parquet(path, index=False)
        return InProcess(load_study({"name": "sample", "data": {"path": str(path), "label": "label"}} | keys))


def run(sample: pd.DataFrame, keys: dict[str, Any]) -> tuple[Summary, Model]:
    """Every stage of a study with these keys, up to the final model."""
    stages = prepared(sample, keys)
    comparison = stages.compare()
    return comparison.summary, stages.model(comparison)


def judged(summary: Result, chance_p: float, real: dict[str, float]) -> pd.DataFrame:
    """A row for each metric that both the summary and the real scores define."""
    table = pd.DataFrame(
        [[summary.apparent[name], summary.corrected[name], *summary.interval[name], real[name]] for name in METRICS],
        index=pd.Index(METRICS, name="metric"),
        columns=["apparent", "corrected", "low", "high", "real"],
        dtype=float,
    )
    return table.dropna().reset_index().assign(beats_chance=chance_p < CHANCE_LEVEL)


def simulated(samples: int, classifier: str) -> Iterator[pd.DataFrame]:
    """One classifier on each sample. The real scores come from fresh rows, half of them positive."""
    for name, setting in NARROW.items():
        keys = {"classifiers": [classifier], "selection": ["all"], "scaling": ["on"], "checks": False}
        if setting.group_size > 1:
            keys["validation"] = {"group": "group"}
        for seed in range(FIRST_SEED, FIRST_SEED + samples):
            random = np.random.default_rng([seed, setting.rows, setting.positives, round(10 * setting.distance)])
            summary, model = run(setting.table(random), keys)
            fresh = replace(setting, rows=FRESH_ROWS, positives=FRESH_ROWS // 2, group_size=1).table(random)
            outcome = model.fitted.predict(fresh[summary.features].to_numpy())
            real = real_scores(fresh["label"].to_numpy(), outcome.prediction, outcome.score, summary.assumed_share)
            yield judged(summary, summary.chance_p_value, real).assign(setting=name)


def wide_noise(samples: int, classifier: str) -> Iterator[pd.DataFrame]:
    """Reading 1,500 columns takes far longer than judging them, so each sample only replaces one table's values."""
    random = np.random.default_rng(FIRST_SEED)
    stages = prepared(
        WIDE.table(random),
        {"classifiers": [classifier], "selection": ["all", "kbest"], "scaling": ["on"], "checks": False},
    )
    fresh, labels = random.normal(size=(2000, WIDE.columns)), np.arange(2000) % 2
    units = Units(stages.layout.groups, stages.data.labels, stages.layout.seed, WIDE.columns)
    for _ in range(samples):
        stages.data = replace(stages.data, values=random.normal(size=stages.data.values.shape))
        for name in stages.configurations:
            contest = hold_contest([units.tally(stages.evaluate(name).predictions)], units, stages.study.ranking)
            outcome = stages.learner(name).fit(stages.data.all_rows()).predict(fresh)
            real = real_scores(labels, outcome.prediction, outcome.score, WIDE.positives / WIDE.rows)
            result = result_of(name, contest, None)
            yield judged(result, chance_p_value(contest), real).assign(setting=f"12 of 60 x 1,500 noise, {name}")


def real_samples(data: Path) -> Iterator[pd.DataFrame]:
    """The default study on a sample of 144 rows, 18 of them positive, from each table."""
    for position, path in enumerate(corpus_tables(data)):
        table = pd.read_parquet(path)
        sample, unseen = (table.iloc[rows] for rows in draw(table["label"].to_numpy(), FIRST_SEED + position))
        try:
            summary, model = run(sample, {})
            scored = model.score(unseen, reasons=False, accept_changes=True)
        except Problem as problem:
            print(f"{path.stem} stopped, and is left out: {problem}", flush=True)
            continue
        share, labels = sample["label"].mean(), unseen["label"].to_numpy()
        found = judged(
            summary, summary.chance_p_value, real_scores(labels, scored["prediction"], scored["score"], share)
        )
        yield found.assign(setting="all real tables")
        if position % 3 == 2:
            yield found.assign(setting="the third kept back")


def print_tables(samples: Iterable[pd.DataFrame]) -> None:
    """Settings by metrics: coverage, width, bias and more."""
    found = pd.concat(samples)
    found["covered"] = found["real"].between(found["low"], found["high"])

    def show(title: str, values: pd.Series, how: Any = "mean") -> None:
        table = found.assign(value=values).groupby(["setting", "metric"], sort=False)["value"].agg(how).unstack()
        print(f"\n{title}\n{table[METRICS].round(3).to_string()}", flush=True)

    show("Samples", found["covered"], "size")
    show(f"Coverage; * is significantly under {LEAST_COVERAGE:.0%}", found["covered"], _coverage)
    show("Mean width", found["high"] - found["low"])
    show("Corrected - real", found["corrected"] - found["real"])
    show("Its standard error", found["corrected"] - found["real"], "sem")
    show("Apparent - real", found["apparent"] - found["real"])
    beats_chance = found.query("metric == 'recall'").groupby("setting", sort=False)["beats_chance"].mean()
    print(f"\nSaid to be better than chance\n{beats_chance.round(3).to_string(header=False)}", flush=True)


def _coverage(covered: pd.Series) -> str:
    too_low = binomtest(covered.sum(), len(covered), LEAST_COVERAGE, alternative="less").pvalue < 0.05
    return f"{covered.mean():.1%}*" if too_low else f"{covered.mean():.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/")
    parser.add_argument("part", nargs="?", choices=["narrow", "wide", "real"], help="default: all")
    parser.add_argument("--samples", type=int, default=SAMPLES, help="of each simulated setting")
    parser.add_argument("--classifier", default="regularised_logistic", help="for the simulated settings")
    arguments = parser.parse_args()
    parts = {
        "narrow": simulated(arguments.samples, arguments.classifier),
        "wide": wide_noise(arguments.samples, arguments.classifier),
        "real": real_samples(arguments.data),
    }
    for name, samples in parts.items():
        if arguments.part in (None, name):
            print_tables(samples)


if __name__ == "__main__":
    main()
