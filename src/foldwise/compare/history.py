"""Every try that was ever scored under a study's name: each was a chance to get lucky."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
from pydantic import JsonValue

from foldwise.compare.bootstrap import Contest
from foldwise.compare.entries import Entry
from foldwise.compare.summary import FORMAT, Scores, number_or_none
from foldwise.evaluate.metrics import METRICS
from foldwise.features.dataset import FeatureFacts
from foldwise.files import digest, read_record
from foldwise.messages import Problem
from foldwise.records import Record
from foldwise.splits.protocol import Protocol

Settings = dict[str, JsonValue]


class Try(Record):
    """One configuration, scored under one validation."""

    data: str  # Stands for the file's content, its label and its positive class.
    attempt: str  # Stands for the settings.
    first_run: str
    configuration: str
    scores: Scores
    settings: Settings  # The configuration's, with the columns that it had.
    validation: Settings
    rows: int | None  # How many were labelled and kept. Format 1 did not say.
    format: int  # Of the results, which says what the scores mean.


class History(Record):
    """history.json, oldest first."""

    tries: list[Try] = []

    def with_tries(self, new: list[Try]) -> "History":
        """This history, and those of the `new` tries that it lacks."""
        first_seen: dict[str, Try] = {}
        for one in [*self.tries, *new]:
            key = [one.data, one.configuration, one.settings, one.validation, one.scores["f1"]]
            first_seen.setdefault(json.dumps(key, sort_keys=True), one)
        return History(tries=list(first_seen.values()))

    def table(self) -> pd.DataFrame:
        """The content of history.csv."""
        rows = []
        for one in self.tries:
            names = one.model_dump(include={"data", "attempt", "first_run", "configuration"})
            settings = json.dumps(one.settings | {"validation": one.validation})
            rows.append(names | one.scores | {"settings": settings, "rows": one.rows, "format": one.format})
        return pd.DataFrame(rows).astype(dict.fromkeys(METRICS, float) | {"rows": "Int64"})


def read_history(record: Path, table: Path) -> History:
    """The earlier tries, from history.json. Format 1 kept only history.csv, which is read until there is a `record`."""
    source = record if record.exists() else table
    if not source.exists():
        return History()
    try:
        return read_record(record, History) if source == record else _from_table(table)
    except (ValueError, KeyError, TypeError):
        raise Problem(
            f"{source} is the record of earlier runs, but is no longer as foldwise wrote it. "
            "Restore it, or move it away to go on without it."
        ) from None


def tries_of(ran: list[Entry], contest: Contest, facts: FeatureFacts, protocol: Protocol) -> list[Try]:
    """This run's tries, one for each entry that `ran`."""
    tries, now = [], datetime.now(UTC).isoformat(timespec="seconds")
    for position, entry in enumerate(ran):
        # A new name alone does not make a new attempt.
        stored = entry.configuration.model_dump()
        tried = {key: value for key, value in stored.items() if key not in ("name", "classifier", "selection")}
        columns = entry.configuration.selection.columns or [column.name for column in facts.columns]
        tries.append(
            Try(
                data=f"d{digest([facts.table.checksum, facts.table.label, facts.table.positive])}",
                attempt=f"a{digest([tried, columns])}",
                first_run=now,
                configuration=entry.name,
                scores={name: number_or_none(contest.metrics[name][position].round(9)) for name in METRICS},
                settings=json.loads(json.dumps(tried | {"columns": columns})),
                validation=protocol.model_dump(),
                rows=facts.rows,
                format=FORMAT,
            )
        )
    return tries


def _from_table(path: Path) -> History:
    tries = []
    for row in pd.read_csv(path, dtype="str", keep_default_na=False).to_dict("records"):
        settings = json.loads(row["settings"])
        validation = settings.pop("validation")
        parsed = {
            "scores": {name: row[name] or None for name in METRICS},
            "settings": settings,
            "validation": validation,
            "rows": row.get("rows") or None,
            "format": row.get("format", 1),
        }
        tries.append(Try.model_validate(row | parsed))
    return History(tries=tries)
