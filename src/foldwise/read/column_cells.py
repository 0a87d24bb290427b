"""One column while it is read: its cells, what was changed in them, and what the user is told."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from foldwise.messages import Problem, listing, loose, study_line
from foldwise.read.cells import Cells
from foldwise.read.declared import Declared
from foldwise.read.missing import UNCALCULATED
from foldwise.read.numbers import readings
from foldwise.read.spellings import plain
from foldwise.table import as_text

LONGEST_SHOWN = 60
LEAST_ROWS = 3  # Fewer are odd rows, and say nothing of their column.
CHANCE = 1e-4


class CellQuestion(Problem):
    """A question about a column's cells, which only a line in the study file can answer."""


@dataclass(frozen=True)
class Change:
    """A line of the log: for these rows, or with None for the column as a whole."""

    reason: str
    rows: np.ndarray | None
    old: Sequence[str] | str
    new: Sequence[object] | str | None = None


@dataclass
class ColumnCells:
    """`cells` are text or floats. Each kind's reader turns them into values."""

    file: Cells
    name: str
    cells: pd.Series
    missing: tuple[str, ...] = ()  # The codes that have been blanked.
    changes: list[Change] = field(default_factory=list)
    warnings: list[tuple[str, str]] = field(default_factory=list)  # The code and the message of each.
    unread: dict[int, str] = field(default_factory=dict)  # By row: cells that hold something, but gave no value.

    @property
    def declared(self) -> Declared | None:
        """What the file itself says that the column is."""
        return self.file.declared.get(self.name)

    @property
    def is_declared_category(self) -> bool:
        """Whether the file lists the column's levels."""
        return self.declared is not None and self.declared.kind == "category"

    @property
    def place(self) -> str:
        """The file and the column, to begin a message."""
        return f"{self.file.source}, column '{self.name}'"

    def texts(self, rows: np.ndarray) -> list[str]:
        """The cells of these rows, shortened for a message."""
        return [shortened(text) for text in as_text(self.cells.iloc[rows])]

    def examples(self, cells: dict[int, str]) -> str:
        """The first few of these cells, by row, each with its place."""
        return listing((f"'{text}' {self.file.place(self.name, row)}" for row, text in cells.items()), 5)

    def blank_codes(self, codes: Iterable[str]) -> None:
        """Empty the cells that hold one of these codes for missing, however its number is spelt."""
        self.missing = tuple(codes)
        if not self.missing:
            return
        numbers = {readings(code)[0] for code in self.missing} - {None}
        if self.cells.dtype == np.float64:
            is_code = self.cells.isin(numbers)
        else:
            words = set(map(plain, self.missing))
            distinct = self.cells.dropna().unique().tolist()
            is_code = self.cells.isin([cell for cell in distinct if plain(cell) in words or _is_one_of(cell, numbers)])
        if is_code.any():
            rows = np.flatnonzero(is_code)
            self.changes.append(Change("a code for missing", rows, self.texts(rows)))
            self.cells = self.cells.mask(is_code)

    def restore_codes(self) -> None:
        """Put the file's codes in place of their labels, for a column that is wanted as numbers."""
        if self.declared and self.declared.levels:
            self.cells = self.cells.replace({label: code for code, label in self.declared.levels.items()})

    def errors(self) -> dict[int, str]:
        """A spreadsheet's errors, by row, but for those that are stated to mean missing."""
        stated = set(map(loose, self.missing))
        return {row: text for row, text in self.file.errors.get(self.name, {}).items() if loose(text) not in stated}

    def report_errors(self, *, is_label: bool = False) -> None:
        """Name the cells that a spreadsheet could not work out. In the label they stop the run."""
        errors = self.errors()
        if not errors:
            return
        found = f"cells that a spreadsheet could not work out: {self.examples(errors)}."
        if UNCALCULATED in errors.values():
            found += (
                f" '{UNCALCULATED}' is a formula with no stored result: open the file in a spreadsheet and save it."
            )
        if is_label:
            line = study_line("data.missing", {self.name: sorted(set(errors.values()))})
            raise CellQuestion(
                f"{self.place} has {found} Repair all {len(errors):,}. To take them for blanks, add {line}."
            )
        self.unread |= errors
        self.changes.append(Change("an error in the spreadsheet", np.array(list(errors)), list(errors.values())))
        self.warnings.append(("error_cells", f"'{self.name}' has {found} They count as missing."))

    def mark_unread(self, has_value: np.ndarray, kind: str) -> dict[int, str]:
        """Log the cells that hold something but gave no value of this kind, and return them by row."""
        if has_value.all():
            return {}
        rows = np.flatnonzero(self.cells.notna().to_numpy() & ~has_value)
        unread = dict(zip(rows.tolist(), self.texts(rows))) if len(rows) else {}
        if unread:
            self.changes.append(Change(f"not a {kind}", rows, list(unread.values())))
            self.unread |= unread
        return unread


def is_beyond_chance(count: int, rows: int, usual_share: float) -> bool:
    """Whether `count` odd cells in `rows` are too many for a column in which they had the `usual_share`."""
    from scipy.special import bdtrc  # Only scoring needs it, and it is slow to import.

    return count >= LEAST_ROWS and bdtrc(count - 1, rows, max(usual_share, 0.01)) < CHANCE


def shortened(text: str, longest: int = LONGEST_SHOWN) -> str:
    """A cell as a message shows it."""
    return text if len(text) <= longest else f"{text[: longest - 20]}... ({len(text):,} characters)"


def _is_one_of(cell: str, numbers: set[float | None]) -> bool:
    # A limit such as >99 is not the code 99.
    return bool(numbers) and cell[-1].isdigit() and cell[0] not in "<>≤≥" and _value(cell) in numbers


def _value(cell: str) -> float | None:
    with_point, with_comma = readings(cell)
    return with_comma if with_point is None else with_point
