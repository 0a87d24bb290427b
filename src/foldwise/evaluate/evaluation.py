"""What cross-validating a configuration leaves: its held-out predictions, and a record of each split."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import Field

from foldwise.arrays import Array
from foldwise.evaluate.metrics import all_terms, metrics_of
from foldwise.files import atomic, read_record, write_json
from foldwise.records import Record
from foldwise.study.values import Parameters

PREDICTION_TYPES = {"split": np.int32, "label": np.int8, "prediction": np.int8, "score": np.float64, "row": np.int32}


def _is_none(value: object) -> bool:
    return value is None


class SplitRecord(Record):
    seconds: float
    params: Parameters
    threshold: float | None
    converged: bool
    k: int
    components: int | None
    scores: list[float | None] | None = Field(default=None, exclude_if=_is_none)  # Of each candidate of a grid.
    features: list[str] | None = Field(default=None, exclude_if=_is_none)  # Those that a selection chose.


class JobRecord(Record):
    """records/<configuration>.json."""

    status: Literal["ok", "failed"]
    note: str = Field(default="", exclude_if=lambda note: not note)
    splits: list[SplitRecord] = Field(default=[], exclude_if=lambda splits: not splits)


@dataclass(frozen=True)
class Predictions:
    """Arrays with an entry for each time that a row was held out."""

    split: Array
    label: Array
    prediction: Array
    score: Array
    row: Array

    @classmethod
    def joined(cls, parts: Sequence["Predictions"]) -> Self:
        """One after another, in the types that are stored."""
        arrays = {}
        for name, kind in PREDICTION_TYPES.items():
            arrays[name] = np.concatenate([np.empty(0, kind), *(getattr(part, name) for part in parts)]).astype(kind)
        return cls(**arrays)

    def terms(self) -> Array:
        """What every metric is summed from, as (predictions, TERMS)."""
        return all_terms(self.split, self.label, self.prediction, self.score, self.row)

    def metrics(self) -> dict[str, Array]:
        """Each metric over all the splits, by name."""
        return metrics_of(self.terms().sum(axis=0))


@dataclass(frozen=True)
class Evaluation:
    record: JobRecord
    predictions: Predictions

    @classmethod
    def failed(cls, reason: str) -> Self:
        return cls(JobRecord(status="failed", note=reason), Predictions.joined([]))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Of jobs that each took some of the splits. If one failed, so has the whole."""
        for part in parts:
            if part.record.status != "ok":
                return part
        splits = [split for part in parts for split in part.record.splits]
        return cls(JobRecord(status="ok", splits=splits), Predictions.joined([part.predictions for part in parts]))

    def save(self, predictions: Path, record: Path, ids: pa.Array) -> None:
        """`ids` has one for each labelled row."""
        table = pa.table(vars(self.predictions)).add_column(1, "id", ids.take(self.predictions.row))
        with atomic(predictions) as scratch:
            pq.write_table(table, scratch, use_dictionary=["split", "id", "label", "prediction"])
        write_json(record, self.record)

    @classmethod
    def load(cls, predictions: Path, record: Path) -> Self:
        table = pq.ParquetFile(predictions).read(list(PREDICTION_TYPES), use_threads=False)
        arrays = {name: table[name].to_numpy() for name in PREDICTION_TYPES}
        return cls(read_record(record, JobRecord), Predictions(**arrays))
