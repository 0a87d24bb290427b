"""summary.json: the winner, its corrected score, and all that qualifies it."""

from collections import Counter

import numpy as np

from foldwise.compare.bootstrap import Contest, Units
from foldwise.compare.entries import Entry, rank
from foldwise.compare.ranking import passes_gate
from foldwise.evaluate.metrics import COUNTS, METRICS, count_metrics
from foldwise.messages import Json, listing, warning

FORMAT = 1
FEW_POSITIVES = 10


def summarise(entries: list[Entry], ran: list[Entry], contest: Contest, units: Units, ranking: Json) -> Json:
    best = contest.order[0]
    tp, fp, fn, tn = counts = contest.sums[best, : len(COUNTS)]
    share = (tp + fn) / counts.sum()
    summary: Json = _result(ran, contest) | {
        "counts": dict(zip(COUNTS, map(round, (tp, fp, fn, tn)))),
        "passes_gate": bool(passes_gate(contest.metrics, ranking)[best]),
        "close_to_winner": [ran[i].name for i in contest.order[1:] if contest.close_to_winner[i]],
        "baselines": {"flag_everyone": _baseline(share, 1), "flag_at_random": _baseline(share, share)},
        "ranking": ranking,
        "configurations": dict(Counter(entry.status for entry in entries)),
        "winner_settings": ran[best].configuration,
        "winner_params": ran[best].splits[0]["params"] if ran[best].configuration.get("tuning") == "once" else None,
    }
    summary["beats_baselines"] = (summary["interval"]["f1"][0] or 0) > summary["baselines"]["flag_everyone"]["f1"]
    automatic = [entry for entry in ran if not entry.is_manual]
    if 0 < len(automatic) < len(ran):
        summary["without_manual_lists"] = _result(*rank(automatic, units, ranking))
    return summary


def search_warnings(summary: Json, entries: list[Entry], removed: list[str]) -> list[Json]:
    winner = next(entry for entry in entries if entry.name == summary["winner"])
    gate = summary["ranking"]["gate"]
    failed = [entry.name for entry in entries if entry.status == "failed"]
    held_out_share = summary["baselines"]["flag_everyone"]["precision"]
    share = summary["positives"] / summary["rows"]
    messages = {
        "gate_not_passed": not summary["passes_gate"]
        and f"No configuration passes the gate: precision over {gate['precision']} and recall over {gate['recall']}.",
        "failed": failed and f"Failed, and not ranked: {listing(failed)}. comparison.csv has the reasons.",
        "not_converged": winner.note and f"The winner: {winner.note} Scale its features, or allow more iterations.",
        "manual_list": any(entry.is_manual for entry in entries)
        and "Scores with a manual list are possibly optimistic: whoever chose it could look at all rows. "
        "The correction cannot undo that.",
        "tuned_once": any(entry.configuration.get("tuning") == "once" for entry in entries)
        and "Parameters were chosen on the reported splits, so the scores are optimistic, even when corrected. "
        "Use `tuning: nested` for scores that hold.",
        "removed_configurations": removed
        and f"The correction leaves out {len(removed)} configurations that were run on this data and since "
        f"removed or changed ({listing(dict.fromkeys(removed), 3)}), so it may be too small. See history.csv.",
        "few_positives": summary["positives"] < FEW_POSITIVES
        and f"With {summary['positives']} positives, even the intervals are rough. Label more rows if you can.",
        "held_out_share": abs(held_out_share / share - 1) > 0.2
        and f"{held_out_share:.1%} of held-out rows are positive, against {share:.1%} of the table. "
        "Precision and F1 hold for new rows at the held-out share.",
    }
    return [warning(code, message) for code, message in messages.items() if message]


def _result(ran: list[Entry], contest: Contest) -> Json:
    best = contest.order[0]
    return {
        "winner": ran[best].name,
        "apparent": {name: _number(contest.metrics[name][best]) for name in METRICS},
        "corrected": {name: _number(contest.corrected[name]) for name in METRICS},
        "interval": {name: list(map(_number, contest.corrected_interval[name])) for name in METRICS},
    }


def _baseline(share: float, flagged: float) -> Json:
    expected = np.outer([flagged, 1 - flagged], [share, 1 - share]).ravel()
    return {name: _number(value) for name, value in count_metrics(*expected).items()} | {"roc_auc": 0.5}


def _number(value: float | np.ndarray) -> float | None:
    return None if np.isnan(value) else float(value)
