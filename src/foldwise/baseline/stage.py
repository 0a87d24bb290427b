"""The baseline's job as a whole."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from foldwise.arrays import read_arrow, read_facts, write_arrow
from foldwise.baseline.search import best_rule
from foldwise.evaluate.evaluation import Predictions
from foldwise.features.dataset import Dataset
from foldwise.records import Record
from foldwise.splits.folds import Split

# Further splits of the same rows would change little, and cost more than a quick classifier's whole job.
LEAST_SPLITS, MOST_SPLITS, MOST_CELLS = 20, 100, 2_000_000


class RuleFacts(Record):
    words: str


@dataclass(frozen=True)
class RuleEvaluation:
    words: str  # Of the rule that is best on all rows. Each split found its own.
    predictions: Predictions

    def save(self, path: Path) -> None:
        write_arrow(path, pa.table(vars(self.predictions)), RuleFacts(words=self.words))

    @classmethod
    def load(cls, path: Path) -> Self:
        table = read_arrow(path)
        arrays = {name: table[name].to_numpy() for name in table.column_names}
        return cls(read_facts(path, RuleFacts).words, Predictions(**arrays))


def cross_validate_rule(data: Dataset, splits: Iterable[Split]) -> RuleEvaluation:
    """Search the training rows of each split for the best rule, and apply it to the held-out rows.

    Of many splits, only the first are used.
    """
    has_levels = np.array([column.has_levels for column in data.columns])
    affordable = int(np.clip(MOST_CELLS // data.values.size, LEAST_SPLITS, MOST_SPLITS))
    parts = []
    for number, (train, held_out) in enumerate(itertools.islice(splits, affordable)):
        values = data.values_knowing(train)
        flags = best_rule(values, data.labels, train, has_levels).flags(values, held_out)
        parts.append(Predictions(np.full(len(held_out), number), data.labels[held_out], flags, flags, held_out))
    rows = np.arange(len(data.labels))
    rule = best_rule(data.values_knowing(rows), data.labels, rows, has_levels)
    return RuleEvaluation(f"flag a row {rule.in_words(data.columns)}", Predictions.joined(parts))
