"""How rows relate to each other, and the tuning folds inside a training set."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from foldwise.arrays import Array, read_arrow, read_facts, write_arrow
from foldwise.messages import Note
from foldwise.records import Record
from foldwise.splits.protocol import Protocol

Split = tuple[Array, Array]
INNER_FOLDS = 3


class LayoutFacts(Record):
    protocol: Protocol
    groups: int | None = None  # None if each row is its own.
    positive_groups: int | None = None
    notes: list[Note] = []


@dataclass(frozen=True)
class Layout:
    """For each labelled row, its group, which stays on one side of every split, and its time if the study has one."""

    groups: Array
    times: Array | None
    facts: LayoutFacts

    def save(self, path: Path) -> None:
        arrays = {"group": self.groups} if self.times is None else {"group": self.groups, "time": self.times}
        write_arrow(path, pa.table(arrays), self.facts)

    @classmethod
    def load(cls, path: Path) -> Self:
        table = read_arrow(path)
        times = table["time"].to_numpy() if "time" in table.column_names else None
        return cls(table["group"].to_numpy(), times, read_facts(path, LayoutFacts))

    @property
    def seed(self) -> int:
        return self.facts.protocol.seed

    @cached_property
    def _lots(self) -> Array:
        return np.random.default_rng(self.seed).random(self.groups.max() + 1)

    def folds(self, rows: Array, labels: Array, count: int = INNER_FOLDS) -> list[Split]:
        """Folds of these rows alone, built like the reported splits. Those that cannot train are left out."""
        if self.times is not None:
            return self.forward(rows, labels, count)
        groups, codes = np.unique(self.groups[rows], return_inverse=True)
        negative = np.bincount(codes, labels[rows]) == 0
        fold_of = np.empty(len(groups), int)
        fold_of[np.lexsort((self._lots[groups], negative))] = np.arange(len(groups)) % count
        splits = [(rows[fold_of[codes] != fold], rows[fold_of[codes] == fold]) for fold in range(count)]
        return [split for split in splits if _usable(split, labels)]

    def forward(self, rows: Array, labels: Array, count: int) -> list[Split]:
        """Each split holds out one period and trains on all before it. Equal times stay together."""
        assert self.times is not None
        times = self.times[rows]
        if len(np.unique(labels[rows])) < 2:
            return []
        ordered = np.sort(times)
        both_seen = max(times[labels[rows] == label].min() for label in (0, 1))
        first = max(len(rows) // (count + 1), np.searchsorted(ordered, both_seen, side="right"))
        positions = np.linspace(first, len(rows), count, endpoint=False).astype(int)
        starts = np.unique(ordered[positions[positions < len(rows)]])
        splits = []
        for start, end in zip(starts, [*starts[1:], np.inf]):
            train, held_out = rows[times < start], rows[(times >= start) & (times < end)]
            splits.append((train[~np.isin(self.groups[train], self.groups[held_out])], held_out))
        return [split for split in splits if _usable(split, labels)]


def _usable(split: Split, labels: Array) -> bool:
    train, held_out = split
    return len(held_out) > 0 and 0 < labels[train].sum() < len(train)
