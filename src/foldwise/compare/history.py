"""Every configuration that was ever run on this data: each was a chance to get lucky."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd

from foldwise.compare.bootstrap import Contest
from foldwise.compare.entries import Entry
from foldwise.evaluate.metrics import METRICS
from foldwise.features.dataset import FeatureFacts
from foldwise.files import digest
from foldwise.splits.protocol import Protocol


def read_history(path: Path) -> pd.DataFrame | None:
    """The earlier runs, or None before the first. history.csv is their only record."""
    return pd.read_csv(path, dtype={"configuration": "str"}) if path.exists() else None


def extended_history(
    earlier: pd.DataFrame | None, ran: list[Entry], contest: Contest, facts: FeatureFacts, protocol: Protocol
) -> tuple[pd.DataFrame, list[str]]:
    """The history with this run, and the names of earlier configurations on the same data that this run lacks."""
    data = digest([facts.table.checksum, facts.table.label, facts.table.positive])
    rows = []
    for position, entry in enumerate(ran):
        # A new name alone does not make a new attempt.
        stored = entry.configuration.model_dump()
        tried = {key: value for key, value in stored.items() if key not in ("name", "classifier", "selection")}
        columns = entry.configuration.selection.columns or [column.name for column in facts.columns]
        rows.append(
            {
                "data": f"d{data}",
                "attempt": f"a{digest([tried, columns])}",
                "first_run": datetime.now(UTC).isoformat(timespec="seconds"),
                "configuration": entry.name,
                **{name: contest.metrics[name][position].round(9) for name in METRICS},
                "settings": json.dumps(tried | {"columns": columns, "validation": protocol.model_dump()}),
            }
        )
    current = pd.DataFrame(rows)
    history = pd.concat([earlier, current], ignore_index=True)
    history = history.drop_duplicates(["data", "configuration", "settings", "f1"])
    gone = history[(history["data"] == f"d{data}") & ~history["attempt"].isin(current["attempt"])]
    return history, gone.drop_duplicates("attempt")["configuration"].tolist()
