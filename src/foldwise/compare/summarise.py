"""Make the summary from the contest."""

from collections import Counter

import numpy as np

from foldwise.compare.bootstrap import Contest, Units
from foldwise.compare.entries import Entry, rank
from foldwise.compare.population import restate, restate_interval
from foldwise.compare.ranking import passes_gate
from foldwise.compare.summary import Baselines, Counts, Inferred, Result, Summary, number_or_none
from foldwise.evaluate.metrics import COUNTS, METRICS, count_metrics
from foldwise.features.dataset import FeatureFacts
from foldwise.messages import Note, listing, warning
from foldwise.splits.folds import Layout
from foldwise.study.study import Study

FEW_POSITIVES = 10


def summarise(
    entries: list[Entry],
    ran: list[Entry],
    contest: Contest,
    units: Units,
    facts: FeatureFacts,
    layout: Layout,
    study: Study,
) -> Summary:
    """The summary, still without its warnings. `ran` and `contest` are what `rank` made of the `entries`."""
    population_share = study.data.population_share or layout.facts.record_share
    best, result, table = contest.order[0], _result(ran, contest, population_share), facts.table
    winner, counts = ran[best], _counts(contest)
    share = population_share or counts.share
    baselines = Baselines(flag_everyone=_baseline(share, 1), flag_at_random=_baseline(share, share))
    automatic = [entry for entry in ran if not entry.is_manual]
    without_manual_lists = None
    if 0 < len(automatic) < len(ran):
        without_manual_lists = _result(*rank(automatic, units, study.ranking), population_share)
    return Summary(
        **dict(result),
        name=study.name,
        source=table.source,
        rows=facts.rows,
        positives=facts.positives,
        groups=layout.facts.groups,
        positive_groups=layout.facts.positive_groups,
        unreviewed=facts.unreviewed,
        features=[column.name for column in facts.columns],
        inferred=Inferred(
            label=table.label,
            positive=table.positive,
            id=table.id,
            types=table.types,
            left_out=facts.left_out,
            layout=table.file_format,
            totals=table.rules.totals,
        ),
        checksum=table.checksum,
        validation=layout.facts.protocol,
        counts=counts,
        passes_gate=bool(passes_gate(contest.metrics, study.ranking)[best]),
        close_to_winner=[ran[i].name for i in contest.order[1:] if contest.close_to_winner[i]],
        baselines=baselines,
        ranking=study.ranking,
        configurations=Counter(entry.status for entry in entries),
        winner_settings=winner.configuration,
        winner_params=winner.splits[0].params if winner.configuration.tuning == "once" else None,
        beats_baselines=(result.interval["f1"][0] or 0) > baselines.flag_everyone["f1"],
        without_manual_lists=without_manual_lists,
        at_held_out_share=_result(ran, contest, None) if population_share else None,
    )


def search_warnings(summary: Summary, entries: list[Entry]) -> list[Note]:
    """What qualifies the search's result."""
    notes = []

    def warn(code: str, message: str) -> None:
        notes.append(warning(code, message))

    if not summary.passes_gate:
        gate = summary.ranking.gate
        warn(
            "gate_not_passed",
            f"No configuration passes the gate: precision over {gate.precision:g} and recall over {gate.recall:g}.",
        )
    if failed := [entry.name for entry in entries if entry.status == "failed"]:
        warn("failed", f"Failed, and not ranked: {listing(failed)}. comparison.csv has the reasons.")
    if unconverged := next(entry.note for entry in entries if entry.name == summary.winner):
        warn("not_converged", f"The winner: {unconverged} Scale its features, or allow more iterations.")
    if any(entry.is_manual for entry in entries):
        warn(
            "manual_list",
            "Scores with a manual list are possibly optimistic: whoever chose it could look at all rows. "
            "The correction cannot undo that.",
        )
    if any(entry.configuration.tuning == "once" for entry in entries):
        warn(
            "tuned_once",
            "Parameters were chosen on the reported splits, so the scores are optimistic, even when corrected. "
            "Use `tuning: nested` for scores that hold.",
        )
    if (summary.positive_groups or summary.positives) < FEW_POSITIVES:
        few = f"{summary.positive_groups} groups with positives" if summary.groups else f"{summary.positives} positives"
        warn("few_positives", f"With {few}, even the intervals are rough. Label more rows if you can.")
    held_out_share, share = summary.counts.share, summary.positives / summary.rows
    if abs(held_out_share / share - 1) > 0.2 and not summary.at_held_out_share:
        warn(
            "held_out_share",
            f"{held_out_share:.1%} of held-out rows are positive, against {share:.1%} of the table. "
            "Precision and F1 hold for new rows at the held-out share, unless `data.population_share` gives another.",
        )
    return notes


def _result(ran: list[Entry], contest: Contest, share: float | None) -> Result:
    """The winner's scores: restated for this `share` of positives, or with None as they were held out."""
    best, bounds = contest.order[0], contest.corrected_interval
    scores = {name: np.array([values[best], contest.corrected[name]]) for name, values in contest.metrics.items()}
    if share is not None:
        held_out_share = _counts(contest).share
        scores, bounds = restate(scores, held_out_share, share), restate_interval(bounds, held_out_share, share)
    return Result(
        winner=ran[best].name,
        apparent={name: number_or_none(scores[name][0]) for name in METRICS},
        corrected={name: number_or_none(scores[name][1]) for name in METRICS},
        interval={name: (number_or_none(bounds[name][0]), number_or_none(bounds[name][1])) for name in METRICS},
    )


def _counts(contest: Contest) -> Counts:
    tp, fp, fn, tn = map(round, contest.sums[contest.order[0], : len(COUNTS)])
    return Counts(tp=tp, fp=fp, fn=fn, tn=tn)


def _baseline(share: float, flagged: float) -> dict[str, float]:
    expected = np.outer([flagged, 1 - flagged], [share, 1 - share]).ravel()
    return {name: float(value) for name, value in count_metrics(*expected).items()} | {"roc_auc": 0.5}
