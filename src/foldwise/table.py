"""The table that the first stages hand on, with what is known about it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from foldwise.arrays import read_about, write_table
from foldwise.messages import Json, Problem, find_column, study_line, warning

# Columns of our own, beside the user's.
ID, LINE, LABEL = "__id__", "__line__", "__label__"
CHANGE_COLUMNS = ["action", "id", "line", "column", "old", "new", "reason"]


@dataclass
class Table:
    frame: pd.DataFrame
    about: Json
    changes: list[pd.DataFrame] = field(default_factory=list)

    @property
    def source(self) -> str:
        return self.about["source"]

    @property
    def types(self) -> dict[str, str]:
        return self.about["types"]

    def of_type(self, *types: str) -> list[str]:
        return [name for name, kind in self.types.items() if kind in types]

    def column(self, name: str, key: str) -> str:
        return find_column(name, self.types, key=key, source=self.source)

    def number_column(self, name: str, key: str) -> str:
        name = self.column(name, key)
        if self.types[name] != "number":
            raise Problem(
                f"{self.source}: `{key}` needs numbers, but '{name}' was read as {self.types[name]}. "
                f"If it holds numbers, add {study_line('data.types', {name: 'number'})}."
            )
        return name

    def text(self, name: str) -> pd.Series:
        return as_text(self.frame[name])

    def warn(self, code: str, message: str, columns: Iterable[str] = ()) -> None:
        self.about["warnings"].append(warning(code, message, columns))

    def record(self, action: str, reason: str, rows: Any = None, **cells: Any) -> None:
        """Log a change to these rows (by position), or to a whole column."""
        entry = pd.DataFrame(index=[0])
        if rows is not None:
            entry = self.frame[[ID, LINE]].iloc[rows].set_axis(["id", "line"], axis=1).reset_index(drop=True)
        if len(entry):
            entry = entry.assign(action=action, reason=reason, **cells).reindex(columns=CHANGE_COLUMNS)
            self.changes.append(entry.apply(as_text))

    def all_changes(self) -> pd.DataFrame:
        return pd.concat([pd.DataFrame(columns=CHANGE_COLUMNS, dtype="str"), *self.changes], ignore_index=True)

    def save(self, path: Path, changes_path: Path) -> None:
        write_table(path, pa.Table.from_pandas(self.frame, preserve_index=False), self.about)
        write_table(changes_path, pa.Table.from_pandas(self.all_changes(), preserve_index=False))

    @classmethod
    def load(cls, path: Path, changes_path: Path | None = None) -> "Table":
        changes = [pd.read_parquet(changes_path)] if changes_path else []
        return cls(pd.read_parquet(path), read_about(path), changes)


def as_text(values: pd.Series) -> pd.Series:
    """Values as people write them: 12, not 12.0."""
    text = values.astype("str")
    if values.dtype == np.float64:
        return text.str.removesuffix(".0")
    return text
