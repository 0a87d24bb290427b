"""Columns with a few different values, their levels."""

from collections.abc import Callable, Iterable
from typing import ClassVar, Literal, Self

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.clean.labels import TRUTH, class_of
from foldwise.columns.base import Column, Fill, Plotted, Typed
from foldwise.messages import loose
from foldwise.read.parsed import Parsed
from foldwise.study.table_keys import Spelling
from foldwise.table import as_text
from foldwise.table_facts import FileFormat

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
    def read(cls, parsed: Parsed, names: list[str], stated: Spelling, usual: FileFormat) -> Typed:
        return Typed({name: as_text(parsed.cells.frame[name]) for name in names}, parsed.cells.file_format)

    @classmethod
    def describe(cls, name: str, values: pd.Series, fill: Fill) -> Self:
        """Each level is named by its first spelling."""
        spellings = values.dropna().unique()
        level_of = _spelling_rule(spellings)
        first_spellings = {level_of(spelling): spelling for spelling in reversed(spellings)}
        return cls(name=name, levels=(MISSING_LEVEL, *(first_spellings[level] for level in sorted(first_spellings))))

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
        level_of = _spelling_rule(self.levels[1:])
        known = {level_of(level): code for code, level in enumerate(self.levels)}
        positions, spellings = pd.factorize(frame[self.name])
        codes = [known.get(level_of(spelling), UNSEEN) for spelling in spellings]
        # A gap has position -1, and so takes the last code.
        return np.array([*codes, MISSING], float)[positions]

    def gaps(self, numbers: Array) -> Array:
        return numbers == MISSING

    def typical(self, numbers: Array) -> float:
        return float(np.bincount(numbers.astype(int)).argmax())

    def oddities(self, numbers: Array, seen: tuple[float, float] | None) -> dict[str, Array]:
        return {"not seen in training": numbers == UNSEEN}


def _spelling_rule(levels: Iterable[str]) -> Callable[[str], str]:
    """In a column of only yes and no, Y and true are yes. Elsewhere N may be north."""
    return class_of if all(loose(level) in TRUTH for level in levels) else loose
