"""Every configuration that was ever run on this data: each was a chance to get lucky."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd

from foldwise.compare.bootstrap import Contest
from foldwise.compare.entries import Entry
from foldwise.evaluate.metrics import METRICS
from foldwise.files import digest
from foldwise.messages import Json
from foldwise.spreadsheet import write_csv


def update_history(path: Path, ran: list[Entry], contest: Contest, about: Json, settings: Json) -> list[str]:
    """Add this run, and return the names of earlier configurations on the same data that it lacks."""
    data = digest([settings["checksum"], about["label"], about["positive"]])
    rows = []
    for position, entry in enumerate(ran):
        # A new name alone does not make a new attempt.
        tried = {k: v for k, v in entry.configuration.items() if k not in ("name", "classifier", "selection")}
        columns = tried["select"]["from"] or [column["name"] for column in about["columns"]]
        rows.append(
            {
                "data": f"d{data}",
                "attempt": f"a{digest([tried, columns])}",
                "first_run": datetime.now(UTC).isoformat(timespec="seconds"),
                "configuration": entry.name,
                **{name: contest.metrics[name][position].round(9) for name in METRICS},
                "settings": json.dumps(tried | {"columns": columns, "validation": settings["validation"]}),
            }
        )
    history = current = pd.DataFrame(rows)
    if path.exists():
        earlier = pd.read_csv(path, dtype={"configuration": "str"})
        history = pd.concat([earlier, current], ignore_index=True)
    history = history.drop_duplicates(["data", "configuration", "settings", "f1"])
    write_csv(path, history)
    gone = history[(history["data"] == f"d{data}") & ~history["attempt"].isin(current["attempt"])]
    return gone.drop_duplicates("attempt")["configuration"].tolist()
