"""One configuration's job: its inputs, its share of the splits, and its two files."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from foldwise.arrays import read_about, read_parquet, to_arrow, to_numpy, write_parquet
from foldwise.evaluate.guard import guarded
from foldwise.evaluate.learner import Learner
from foldwise.evaluate.loop import PREDICTION_TYPES, Evaluation, cross_validate
from foldwise.features.dataset import ID, Dataset
from foldwise.features.resolve import sizes
from foldwise.files import read_json, write_json
from foldwise.folders import Folders
from foldwise.messages import Json
from foldwise.splits.rows import Layout
from foldwise.splits.store import read_splits
from foldwise.study.configurations import seconds_per_split

LEAST_TIME_LIMIT = 600


@dataclass
class Inputs:
    features: Path
    splits: Path
    layout: Path
    graph: Path | None = None

    @classmethod
    def of(cls, folders: Folders, graph: Path | None) -> "Inputs":
        return cls(folders.features, folders.splits, folders.layout, graph)

    def learner(self, configuration: Json, *, fast: bool, precomputed: bool = False) -> Learner:
        data = Dataset.load(self.features, self.graph, configuration["select"]["from"], precomputed=precomputed)
        return Learner(configuration, data, fast=fast)

    def time_limit(self, settings: Json, configuration: Json, splits: int, parts: int = 1) -> float:
        if settings["time_limit"]:
            return settings["time_limit"] / parts
        size = sizes(read_about(self.features))
        estimate = splits * seconds_per_split(configuration, size["rows"], size["columns"])
        return max(LEAST_TIME_LIMIT, round(5 * estimate))


def evaluate(inputs: Inputs, settings: Json) -> Evaluation:
    configuration = settings["configuration"]
    part, parts = settings.get("part", (0, 1))
    count = read_about(inputs.layout)["validation"]["count"]
    first, end = part * count // parts, (part + 1) * count // parts

    def work() -> Evaluation:
        learner = inputs.learner(configuration, fast=settings["fast"], precomputed=settings["precomputed"])
        return cross_validate(
            learner,
            lambda: itertools.islice(read_splits(inputs.splits, configuration["selection"]), first, end),
            Layout.load(inputs.layout),
            first,
        )

    return guarded(work, inputs.time_limit(settings, configuration, end - first, parts))


def join_parts(parts: list[Evaluation]) -> Evaluation:
    for part in parts:
        if part.record["status"] != "ok":
            return part
    record = {"status": "ok", "splits": [entry for part in parts for entry in part.record["splits"]]}
    return Evaluation(record, {name: np.concatenate([p.predictions[name] for p in parts]) for name in PREDICTION_TYPES})


def save_evaluation(evaluation: Evaluation, features: Path, predictions: Path, record: Path) -> None:
    columns = evaluation.predictions
    ids = read_parquet(features, [ID])[ID].combine_chunks().take(to_arrow(columns["row"]))
    order = ["label", "prediction", "score", "row"]
    write_parquet(predictions, {"split": columns["split"], "id": ids} | {name: columns[name] for name in order})
    write_json(record, evaluation.record)


def load_evaluation(predictions: Path, record: Path) -> Evaluation:
    table = read_parquet(predictions, list(PREDICTION_TYPES))
    return Evaluation(read_json(record), {name: to_numpy(table[name]) for name in PREDICTION_TYPES})
