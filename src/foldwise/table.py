"""The table that the first stages hand on, with what is known about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Generic, Self, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from foldwise.arrays import Array, read_facts, read_frame, write_arrow, write_frame
from foldwise.messages import Note, Problem, find_column, study_line, warning
from foldwise.records import Record
from foldwise.table_facts import TableFacts, TypeOrLabel

# Columns of our own, beside the user's.
ID, LINE, LABEL = "__id__", "__line__", "__label__"
CHANGE_COLUMNS = ["action", "id", "line", "column", "old", "new", "reason"]

Facts = TypeVar("Facts", bound=TableFacts, covariant=True)
Other = TypeVar("Other", bound=TableFacts)


@dataclass
class Journal:
    """The warnings and changes so far. It is the one part of a table that grows."""

    notes: list[Note] = field(default_factory=list)
    changes: list[pd.DataFrame] = field(default_factory=list)


class _Stored(Record, Generic[Other]):
    facts: Other
    notes: list[Note]


@dataclass(frozen=True)
class Table(Generic[Facts]):
    """The user's columns, with ID and LINE, and after cleaning LABEL. A stage works on a `copy` and returns that."""

    frame: pd.DataFrame
    facts: Facts
    journal: Journal = field(default_factory=Journal)

    @property
    def source(self) -> str:
        return self.facts.source

    @property
    def types(self) -> dict[str, TypeOrLabel]:
        return self.facts.types

    def copy(self) -> Self:
        """One that can be edited and warned about without changing this one. Cells are copied only when written to."""
        journal = Journal(list(self.journal.notes), list(self.journal.changes))
        return replace(self, frame=self.frame.copy(deep=False), journal=journal)

    def with_rows(self, kept: pd.Series | Array) -> Self:
        """Only the rows where `kept` is true, numbered again from 0."""
        return self if kept.all() else replace(self, frame=self.frame[kept].reset_index(drop=True))

    def with_facts(self, facts: Other) -> "Table[Other]":
        """The same cells and journal, with what a later stage knows."""
        return Table(self.frame, facts, self.journal)

    def of_type(self, *types: str) -> list[str]:
        """The names of the columns of these types, in the file's order."""
        return [name for name, kind in self.types.items() if kind in types]

    def column(self, name: str, key: str) -> str:
        """The column that the study's `key` means by `name`, in the table's own spelling."""
        return find_column(name, self.types, key=key, source=self.source)

    def number_column(self, name: str, key: str) -> str:
        """Like `column`, for a key that needs numbers."""
        name = self.column(name, key)
        if self.types[name] != "number":
            raise Problem(
                f"{self.source}: `{key}` needs numbers, but '{name}' was read as {self.types[name]}. "
                f"If it holds numbers, add {study_line('data.types', {name: 'number'})}."
            )
        return name

    def text(self, name: str) -> pd.Series:
        """A column's values as people write them."""
        return as_text(self.frame[name])

    def warn(self, code: str, message: str, columns: Iterable[str] = ()) -> None:
        """Add a warning, which travels with the results."""
        self.journal.notes.append(warning(code, message, columns))

    def record(
        self, action: str, reason: str, rows: Sequence[int] | Array | pd.Index | None = None, **cells: object
    ) -> None:
        """Log a change to these rows (by position), or to a whole column. `cells` are among CHANGE_COLUMNS."""
        if rows is None:
            entry = pd.DataFrame(index=[0])
        elif len(rows):
            entry = self.frame[[ID, LINE]].iloc[rows].set_axis(["id", "line"], axis=1).reset_index(drop=True)
        else:
            return
        entry = entry.assign(action=action, reason=reason, **cells).reindex(columns=CHANGE_COLUMNS)
        self.journal.changes.append(entry.apply(as_text))

    def all_changes(self) -> pd.DataFrame:
        """A row of CHANGE_COLUMNS, as text, for each change."""
        return pd.concat([pd.DataFrame(columns=CHANGE_COLUMNS, dtype="str"), *self.journal.changes], ignore_index=True)

    def save(self, path: Path, changes_path: Path) -> None:
        """Write the cells, facts and warnings to one file, and the changes to another."""
        cells = pa.Table.from_pandas(self.frame, preserve_index=False, nthreads=1)
        write_arrow(path, cells, _stored(type(self.facts))(facts=self.facts, notes=self.journal.notes))
        write_frame(changes_path, self.all_changes())


def load_table(path: Path, facts: type[Other], changes_path: Path | None = None) -> Table[Other]:
    """What `Table.save` wrote, with facts of this kind. Without `changes_path`, earlier changes are left out."""
    stored = read_facts(path, _stored(facts))
    changes = [read_frame(changes_path)] if changes_path else []
    return Table(read_frame(path), stored.facts, Journal(stored.notes, changes))


def _stored(facts: type[Other]) -> type[_Stored[Other]]:
    return _Stored[facts]  # type: ignore[valid-type]


def as_text(values: pd.Series) -> pd.Series:
    """Values as people write them: 12, not 12.0."""
    if values.dtype != np.float64:
        return values.astype("str")
    numbers = values.to_numpy()
    if not ((np.floor(numbers) < numbers) | (np.abs(numbers) >= 1e15)).any():  # Ids and codes, at the speed of Arrow.
        text = pa.array(numbers, from_pandas=True).cast(pa.int64()).cast(pa.large_string())
        return pd.Series(pd.array(text, dtype="str"), values.index, name=values.name)
    return values.astype("str").str.removesuffix(".0")
