"""Columns with a few different values, their levels."""

from typing import ClassVar, Literal, Self

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.columns.base import BLANK, Column, Fill, Plotted, Typed
from foldwise.messages import listing, loose
from foldwise.read.category_column import read_levels, read_new_levels
from foldwise.read.column_cells import is_beyond_chance, shortened
from foldwise.read.parsed import Parsed
from foldwise.read.spellings import truths

MISSING_LEVEL = "(missing)"
MISSING, UNSEEN = 0, -1
MOST_PLOTTED_LEVELS = 25


class Category(Column):
    """Its numbers are positions among `levels`, of which the first stands for a gap. Any other value is UNSEEN."""

    kind: Literal["category"] = "category"
    levels: tuple[str, ...]
    heading: ClassVar[str] = "Categories"
    has_levels: ClassVar[bool] = True

    @classmethod
    def read(cls, parsed: Parsed, names: list[str]) -> Typed:
        """Each level gets one spelling: for a file to be scored, that of training."""
        typed = Typed({}, {}, parsed.cells.file_format)
        for name in names:
            if known := parsed.known.get(name):
                typed.values[name] = read_new_levels(parsed.columns[name], known.levels, known.written)
            else:
                typed.values[name], typed.written[name] = read_levels(parsed.columns[name])
        return typed

    @classmethod
    def change(cls, parsed: Parsed, name: str, values: pd.Series) -> str:
        known, filled = parsed.known[name], values.dropna()
        unseen, usual = filled[~filled.isin(known.levels)], known.written.rare_share
        is_mostly = len(unseen) > len(filled) * max(0.5, usual + 0.3)
        if not known.levels or not is_mostly or not is_beyond_chance(len(unseen), len(filled), usual):
            return ""
        now, before = listing(map(shortened, unseen.unique()), 4), listing(map(shortened, known.levels), 4)
        return f"has levels not seen in training in {len(unseen):,} of {len(values):,} rows ({now}; it had {before})"

    @classmethod
    def describe(cls, name: str, values: pd.Series, fill: Fill) -> Self:
        """Levels are in alphabetical order, but no comes before yes."""
        levels = values.dropna().unique().tolist()
        truth = truths(levels)
        levels.sort(key=truth.__getitem__ if len(truth) == len(levels) else lambda level: (loose(level), level))
        return cls(name=name, levels=(MISSING_LEVEL, *levels))

    @classmethod
    def plotted(cls, values: pd.Series) -> Plotted:
        levels = values.value_counts().index[:MOST_PLOTTED_LEVELS]
        other, missing = len(levels), len(levels) + 1
        codes = pd.Series(levels.get_indexer(values)).replace(-1, other).mask(values.isna().to_numpy(), missing)
        return Plotted(codes, (*levels.str[:60], "(other)", MISSING_LEVEL))

    @property
    def level_names(self) -> tuple[str, ...]:
        return self.levels

    def numbers(self, frame: pd.DataFrame) -> Array:
        known = {level: code for code, level in enumerate(self.levels)}
        positions, spellings = pd.factorize(frame[self.name])
        codes = [known.get(spelling, UNSEEN) for spelling in spellings]
        # A gap has position -1, and so takes the last code.
        return np.array([*codes, MISSING], float)[positions]

    def in_words(self, number: float) -> str:
        return {MISSING: BLANK, UNSEEN: "a level not seen in training"}.get(int(number)) or self.levels[int(number)]

    def gaps(self, numbers: Array) -> Array:
        return numbers == MISSING

    def typical(self, numbers: Array) -> float:
        return float(np.bincount(numbers.astype(int)).argmax())

    def oddities(self, numbers: Array, seen: tuple[float, float] | None) -> dict[str, Array]:
        return {"not seen in training": numbers == UNSEEN}
