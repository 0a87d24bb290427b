"""How rows relate to each other, and the tuning folds inside a training set."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from foldwise.arrays import Array, read_about, read_parquet, to_numpy

Split = tuple[Array, Array]
INNER_FOLDS = 3


@dataclass
class Layout:
    groups: Array
    times: Array | None
    seed: int

    @classmethod
    def load(cls, path: Path) -> "Layout":
        table = read_parquet(path)
        times = to_numpy(table["time"]) if "time" in table.column_names else None
        return cls(to_numpy(table["group"]), times, read_about(path)["validation"]["seed"])

    def group_labels(self, labels: Array) -> Array:
        return (np.bincount(self.groups, labels) > 0).astype(int)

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
