"""The splits stage as a whole."""

from pathlib import Path

import numpy as np

from foldwise.arrays import Array, read_about, write_parquet
from foldwise.features.columns import as_numbers
from foldwise.features.dataset import Dataset
from foldwise.features.resolve import check_selections
from foldwise.messages import Json, Problem, listing, study_line
from foldwise.splits.groups import find_groups, settle_blank_groups
from foldwise.splits.outer import outer_splits, settle_validation
from foldwise.splits.rows import Layout
from foldwise.splits.store import ALL_ROWS, write_splits
from foldwise.table import LABEL, LINE, Table


def make_splits(table: Table, features: Path, settings: Json, splits_path: Path, layout_path: Path) -> None:
    settle_blank_groups(table, settings["validation"])
    table.frame = table.frame[table.frame[LABEL] >= 0].reset_index(drop=True)
    table.about["warnings"] = []
    data, validation = Dataset.load(features), settings["validation"]
    groups = find_groups(table, data.values, data.labels, validation, checks=settings["checks"])
    times = _times(table, validation["time"]) if "time" in validation else None
    layout = Layout(groups, times, validation["seed"])
    validation = settle_validation(validation, data.labels, layout)

    rows = {ALL_ROWS: np.arange(len(groups))}
    check_selections(settings["own_rows"], read_about(features))
    for name, selection in settings["own_rows"].items():
        values = Dataset.load(features, names=selection["from"]).values
        rows[name] = np.flatnonzero(np.nan_to_num(values).any(axis=1))
    splits = {name: outer_splits(kept, data.labels, layout, validation, table.source) for name, kept in rows.items()}
    write_splits(splits_path, dict(splits), len(groups))

    about = {"validation": validation, "groups": int(groups.max()) + 1, "warnings": table.about["warnings"]}
    write_parquet(layout_path, {"group": groups} | ({} if times is None else {"time": times}), about)


def _times(table: Table, name: str) -> Array:
    name = table.column(name, "validation.time")
    if table.types[name] not in ("date", "number"):
        raise Problem(
            f"{table.source}: `validation.time` needs dates or numbers, but '{name}' was read as "
            f"{table.types[name]}. Add {study_line('data.types', {name: 'date'})}, or number."
        )
    times = as_numbers(table.frame[name], {"kind": table.types[name]})
    if np.isnan(times).any():
        raise Problem(
            f"{table.source}, column '{name}' is empty on lines {listing(table.frame[LINE][np.isnan(times)], 5)}, "
            "so these rows have no place in time. Fill them in, or list them in `clean.drop_rows`."
        )
    return times
