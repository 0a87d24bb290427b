"""The comparison's tables."""

import json
from collections import Counter

import numpy as np
import pandas as pd
import yaml

from foldwise.compare.bootstrap import Contest
from foldwise.compare.entries import AXES, Entry
from foldwise.compare.ranking import passes_gate
from foldwise.evaluate.metrics import COUNTS, METRICS
from foldwise.messages import Json, match_name
from foldwise.study.configurations import candidates

TUNING_COLUMNS = [*AXES, "tuning", "metric", "params", "score", "wins", "win_share"]


def comparison_table(entries: list[Entry], ran: list[Entry], contest: Contest, ranking: Json) -> pd.DataFrame:
    table = pd.DataFrame([entry.axes | {"status": entry.status} for entry in ran])
    table[COUNTS] = contest.sums[:, : len(COUNTS)].round()
    table = table.assign(**{name: contest.metrics[name] for name in METRICS})
    table["seconds_per_split"] = [entry.seconds for entry in ran]
    for name, (low, high) in sorted(contest.intervals.items()):
        table[f"{name}_low"], table[f"{name}_high"] = low, high
    table["passes_gate"] = passes_gate(contest.metrics, ranking)
    table["close_to_winner"] = contest.close_to_winner
    table["k"] = [entry.usual("k") for entry in ran]
    table["pca_components"] = [entry.usual("components") for entry in ran]
    table["note"] = [" ".join(filter(None, [entry.note, *_cautions(entry)])) for entry in ran]
    others = [e.axes | {"status": e.status, "note": e.note} for e in entries if e.status != "ok"]
    rest = pd.DataFrame(others, columns=[*AXES, "status", "note"], dtype="str").sort_values(["status", *AXES])
    table = pd.concat([table.iloc[contest.order], rest], ignore_index=True)
    whole = dict.fromkeys([*COUNTS, "k", "pca_components"], "Int64")
    return table.astype(whole | {"passes_gate": "boolean", "close_to_winner": "boolean"})


def _cautions(entry: Entry) -> list[str]:
    return [
        "Manual list: possibly optimistic." * entry.is_manual,
        "Tuned on the reported splits: optimistic." * (entry.configuration.get("tuning") == "once"),
    ]


def tuning_table(entries: list[Entry]) -> pd.DataFrame:
    rows = []
    for entry in entries:
        configuration = entry.configuration
        if not configuration["grid"]:
            continue
        scores = pd.DataFrame([split["scores"] for split in entry.splits], dtype=float).mean()
        wins = Counter(json.dumps(split["params"]) for split in entry.splits)
        for position, candidate in enumerate(candidates(configuration)):
            params = json.dumps(candidate)
            how = {"tuning": configuration["tuning"], "metric": configuration["tuning_metric"], "params": params}
            won = {"wins": wins[params], "win_share": wins[params] / len(entry.splits)}
            rows.append(entry.axes | how | {"score": scores.get(position, np.nan)} | won)
    return pd.DataFrame(rows, columns=TUNING_COLUMNS)


def tuned_study(entries: list[Entry]) -> str:
    """The parameters that `tuning: once` chose, as study keys."""
    keys = {
        "caveat": "Parameters were chosen on the reported splits, so the scores are optimistic.",
        "tuning": "off",
        "tuned": {entry.name: dict(entry.splits[0]["params"]) for entry in entries if entry.configuration["grid"]},
    }
    return "# To reuse these, give this file after your study: foldwise run STUDY THIS_FILE\n" + yaml.safe_dump(keys)


def feature_table(scores: list[Json], entries: list[Entry]) -> pd.DataFrame:
    """Beside the scores, the share of splits in which each of the study's selections had the feature."""
    table = pd.DataFrame(scores).astype({"kbest_score": float})
    for selection, entry in sorted({entry.configuration["selection"]: entry for entry in entries}.items()):
        if entry.is_manual:
            listed = [match_name(name, table["column"].unique()) for name in entry.configuration["select"]["from"]]
            table[f"listed_in_{selection}"] = table["column"].isin(listed)
        elif "features" in entry.splits[0]:
            chosen = Counter(name for split in entry.splits for name in split["features"])
            table[f"chosen_by_{selection}"] = [chosen[name] / len(entry.splits) for name in table["feature"]]
    return table.sort_values("kbest_score", ascending=False, kind="stable")


def markdown(table: pd.DataFrame) -> str:
    def cell(value: object) -> str:
        text = "" if pd.isna(value) else f"{value:.3f}" if isinstance(value, float) else str(value)
        return escape_markdown(text)

    rows = [list(table.columns), ["---"] * table.shape[1], *(map(cell, row) for row in table.astype(object).values)]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def escape_markdown(text: str) -> str:
    return " ".join(text.split()).translate({ord(mark): f"\\{mark}" for mark in "\\`*[]<>|"})
