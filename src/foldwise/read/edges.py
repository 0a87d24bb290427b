"""Read who sent which message to whom."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.files import visible_files
from foldwise.messages import Problem, find_column, loose, study_line
from foldwise.read.cells import Cells, read_cells
from foldwise.read.fetch import fetch_file, fetch_folder
from foldwise.read.spellings import whole_ids
from foldwise.study.table_keys import GraphKeys
from foldwise.table import ID, Table, as_text
from foldwise.table_facts import TableFacts

SENDER, RECIPIENT = 0, 1
USUAL_NAMES = {"sender": ("from", "sender", "source"), "recipient": ("to", "recipient", "receiver", "target")}
TimeReader = Callable[[Cells, str], Array]  # From a file's cells and a column's name to a time for each row.


def node_names(cells: pd.Series) -> pd.Series:
    """Without case, and without what a spreadsheet may have done to the digits of one file only."""
    return whole_ids(as_text(cells).str.strip()).str.lower().str.replace(r"^0+(\d+)$", r"\1", regex=True)


def graph_key(table: Table[TableFacts], graph: GraphKeys) -> str:
    """The table's column that edge ends refer to."""
    return table.column(graph.key, "graph.key") if graph.key else table.facts.id or ID


def read_messages(
    path: Path, table: Table[TableFacts], graph: GraphKeys, read_times: TimeReader, mirror: str | None = None
) -> pd.DataFrame:
    """One row per message and participant: `message`, `name`, `role`, and `time`, which is 0 without `graph.date`."""
    if graph.date is True or (graph.date and graph.lists):
        raise Problem("`graph.date` must name a column of the edge table, or be false. `graph.lists` have no dates.")
    if graph.lists:
        patterns = {SENDER: graph.lists.sent, RECIPIENT: graph.lists.received}
        files = visible_files(path) if path.is_dir() else []
        if graph.download:
            people = [*table.text(graph_key(table, graph)).dropna(), *graph.known_positives]
            names = [pattern.replace("*", person) for person in people for pattern in patterns.values()]
            files = fetch_folder(path, names, graph.download, mirror)
        messages = _from_lists(path, files, patterns).assign(time=0.0)
    else:
        if graph.download:
            fetch_file(path, graph.download, mirror)
        messages = _from_edges(path, graph, read_times)
    return messages.assign(name=node_names(messages["name"])).drop_duplicates()


def _from_lists(folder: Path, files: list[Path], patterns: dict[int, str]) -> pd.DataFrame:
    lists = []
    for path in sorted(files):
        for role, pattern in patterns.items():
            before, _, after = pattern.partition("*")
            if path.name.startswith(before) and path.name.endswith(after):
                name = path.name.removeprefix(before).removesuffix(after)
                identifiers = list(filter(None, map(bytes.strip, path.read_bytes().splitlines())))
                lists.append(pd.DataFrame({"message": identifiers, "name": name, "role": role}))
    if not lists:
        raise Problem(f"{folder} has no file named like {patterns[SENDER]}. Check `graph.path` and `graph.lists`.")
    return pd.concat(lists, ignore_index=True)


def _from_edges(path: Path, graph: GraphKeys, read_times: TimeReader) -> pd.DataFrame:
    stated = {"sender": graph.sender, "recipient": graph.recipient, "message": graph.message, "date": graph.date}
    named = {key: name for key, name in stated.items() if name and isinstance(name, str)}
    cells = read_cells(path, graph, named.values(), "graph")
    columns = {key: find_column(name, cells.frame, key=f"graph.{key}", source=str(path)) for key, name in named.items()}
    for key, usual in USUAL_NAMES.items():
        alike = [name for name in cells.frame if loose(name) in usual and name not in columns.values()]
        if key not in columns and len(alike) == 1:
            columns[key] = alike[0]
    others = [name for name in cells.frame if name not in columns.values()]
    for key in ("sender", "recipient"):
        if key not in columns and not others:
            raise Problem(f"{path} has no column left for the {key}. Add {study_line(f'graph.{key}', 'COLUMN')}.")
        columns[key] = columns.get(key) or others.pop(0)
    senders, recipients = (node_names(cells.frame[columns[key]]) for key in ("sender", "recipient"))
    message = np.arange(len(senders))
    times = read_times(cells, columns["date"]) if "date" in columns else np.zeros(len(senders))
    if not graph.directed:
        pairs = pd.DataFrame({"a": senders, "b": recipients, "time": times}).dropna().query("a != b")
        pairs = pd.concat([pairs, pairs.rename(columns={"a": "b", "b": "a"})])
        pairs = pairs.sort_values("time", kind="stable").drop_duplicates(["a", "b"])  # A contact dates from the first.
        senders, recipients, message, times = pairs["a"], pairs["b"], np.arange(len(pairs)), pairs["time"].to_numpy()
    elif "message" in columns:
        codes = pd.factorize(cells.frame[columns["message"]])[0]
        message = np.where(codes < 0, -1 - message, codes)  # A row without one is a message of its own.
        if "date" in columns:  # One that was sent again later is another.
            message = pd.MultiIndex.from_arrays([message, times]).factorize()[0]
    ends = {SENDER: senders, RECIPIENT: recipients}
    frames = [
        pd.DataFrame({"message": message, "name": names.array, "role": role, "time": times})
        for role, names in ends.items()
    ]
    return pd.concat(frames, ignore_index=True).dropna()
