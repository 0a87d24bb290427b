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
from foldwise.messages import match_name
from foldwise.study.search_keys import Ranking

TUNING_COLUMNS = [*AXES, "tuning", "metric", "params", "score", "wins", "win_share"]


def comparison_table(
    entries: list[Entry], ran: list[Entry], contest: Contest, winner: int, ranking: Ranking
) -> pd.DataFrame:
    """The content of comparison.csv: those that `ran`, best first, and then the other `entries`.

    `winner` is the position in `ran` of the one that is shipped.
    """
    table = pd.DataFrame([entry.axes | {"status": entry.status} for entry in ran])
    table[COUNTS] = contest.sums[:, : len(COUNTS)].round()
    table = table.assign(**{name: contest.metrics[name] for name in METRICS})
    table["seconds_per_split"] = [entry.seconds for entry in ran]
    for name in sorted({"f1", ranking.metric}):
        table[f"{name}_low"], table[f"{name}_high"] = contest.intervals[name]
    table["passes_gate"] = passes_gate(contest.metrics, ranking)
    table["close_to_winner"] = contest.close_to(winner)
    table["k"] = [entry.usual_k for entry in ran]
    table["pca_components"] = [entry.usual_components for entry in ran]
    table["note"] = [" ".join(filter(None, [entry.note, *_cautions(entry)])) for entry in ran]
    table["winner"] = np.arange(len(ran)) == winner
    others = [e.axes | {"status": e.status, "note": e.note} for e in entries if e.status != "ok"]
    rest = pd.DataFrame(others, columns=[*AXES, "status", "note"], dtype="str").sort_values(["status", *AXES])
    table = pd.concat([table.iloc[contest.order], rest], ignore_index=True)
    whole = dict.fromkeys([*COUNTS, "k", "pca_components"], "Int64")
    return table.astype(whole | dict.fromkeys(["passes_gate", "close_to_winner", "winner"], "boolean"))


def _cautions(entry: Entry) -> list[str]:
    cautions = []
    if entry.is_manual:
        cautions.append("Manual list: possibly optimistic.")
    if entry.configuration.tuning == "once":
        cautions.append("Tuned on the reported splits: optimistic.")
    return cautions


def tuning_table(entries: list[Entry]) -> pd.DataFrame:
    """The content of tuning.csv: a row for each candidate of each grid."""
    rows = []
    for entry in entries:
        configuration = entry.configuration
        if not configuration.grid:
            continue
        scores = pd.DataFrame([split.scores for split in entry.splits], dtype=float).mean()
        wins = Counter(json.dumps(split.params) for split in entry.splits)
        for position, candidate in enumerate(configuration.candidates):
            params = json.dumps(candidate)
            how = {"tuning": configuration.tuning, "metric": configuration.tuning_metric, "params": params}
            won = {"wins": wins[params], "win_share": wins[params] / len(entry.splits)}
            rows.append(entry.axes | how | {"score": scores.get(position, np.nan)} | won)
    return pd.DataFrame(rows, columns=TUNING_COLUMNS)


def tuned_study(entries: list[Entry]) -> str:
    """The parameters that `tuning: once` chose, as study keys."""
    keys = {
        "caveat": "Parameters were chosen on the reported splits, so the scores are optimistic.",
        "tuning": "off",
        "tuned": {entry.name: dict(entry.splits[0].params) for entry in entries if entry.configuration.grid},
    }
    return "# To reuse these, give this file after your study: foldwise run STUDY THIS_FILE\n" + yaml.safe_dump(keys)


def feature_table(scores: pd.DataFrame, entries: list[Entry]) -> pd.DataFrame:
    """Beside the scores, the share of splits in which each of the study's selections had the feature."""
    table = scores.copy()
    for selection, entry in sorted({entry.configuration.selection.name: entry for entry in entries}.items()):
        if entry.is_manual:
            listed = [
                match_name(name, table["column"].unique()) for name in entry.configuration.selection.columns or ()
            ]
            table[f"listed_in_{selection}"] = table["column"].isin(listed)
        elif entry.configuration.selection.is_learned:
            chosen = Counter(name for split in entry.splits for name in split.features or [])
            table[f"chosen_by_{selection}"] = [chosen[name] / len(entry.splits) for name in table["feature"]]
    return table.sort_values("kbest_score", ascending=False, kind="stable")


def markdown(table: pd.DataFrame) -> str:
    """The table in Markdown, with three decimals."""

    def cell(value: object) -> str:
        text = "" if pd.isna(value) else f"{value:.3f}" if isinstance(value, float) else str(value)
        return escape_markdown(text)

    rows = [list(table.columns), ["---"] * table.shape[1], *(map(cell, row) for row in table.astype(object).values)]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def escape_markdown(text: str) -> str:
    """The text on one line, with nothing that Markdown would take for markup."""
    return " ".join(text.split()).translate({ord(mark): f"\\{mark}" for mark in "\\`*[]<>|"})
