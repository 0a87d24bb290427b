"""Make the summary from the contest."""

from collections import Counter

import numpy as np

from foldwise.baseline.stage import RuleEvaluation
from foldwise.compare.bootstrap import Contest, hold_contest
from foldwise.compare.entries import Entry, position_of
from foldwise.compare.ranking import passes_gate
from foldwise.compare.results import chance_p_value, counts_of, result_of, simple_rule
from foldwise.compare.shipping import BLEND, Shipped, Shipper
from foldwise.compare.summary import Baselines, Inferred, Pick, Summary
from foldwise.compare.verdict import cut_out_of_reach
from foldwise.evaluate.metrics import count_metrics
from foldwise.features.dataset import FeatureFacts
from foldwise.messages import Note, listing, warning
from foldwise.splits.folds import Layout
from foldwise.study.study import Study

FEW_POSITIVES = 10


def summarise(
    entries: list[Entry],
    ran: list[Entry],
    contest: Contest,
    shipper: Shipper,
    shipped: Shipped,
    rule: RuleEvaluation,
    facts: FeatureFacts,
    layout: Layout,
) -> Summary:
    """The summary, still without its warnings.

    `ran` and `contest` are what `rank` made of the `entries`, and `shipped` what the `shipper` made of those that ran.
    """
    study, winner, table = shipper.study, shipped.entry, facts.table
    population_share = shipper.population_share
    result, counts = result_of(winner.name, shipped.contest, population_share), counts_of(shipped.contest)
    share = population_share or counts.share
    baselines = Baselines(flag_everyone=_baseline(share, 1), flag_at_random=_baseline(share, share))
    automatic = [entry for entry in ran if not entry.is_manual]
    without_manual_lists = None
    if 0 < len(automatic) < len(ran):
        other = shipper.ship(automatic)
        without_manual_lists = result_of(other.entry.name, other.contest, population_share)
    best = position_of(winner, ran)
    is_close = contest.close_to(best)
    pick = Pick(
        by="default" if shipped.is_default else "ranking",
        rivals=shipped.rivals,
        leader=ran[contest.winner].name,
        leads_beyond_luck=not contest.keeps_up[best, contest.winner],
    )
    rule_contest = hold_contest([shipper.units.tally(rule.predictions)], shipper.units, study.ranking)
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
        pick=pick,
        decision=shipped.decision,
        counts=counts,
        passes_gate=bool(passes_gate(contest.metrics, study.ranking)[best]),
        close_to_winner=[ran[i].name for i in contest.order if is_close[i] and i != best],
        baselines=baselines,
        ranking=study.ranking,
        configurations=Counter(entry.status for entry in entries),
        winner_settings=winner.configuration,
        winner_params=winner.splits[0].params if winner.configuration.tuning == "once" else None,
        beats_baselines=(result.interval["f1"][0] or 0) > baselines.flag_everyone["f1"],
        chance_p_value=chance_p_value(shipped.contest),
        simple_rule=simple_rule(rule.words, rule_contest, shipped.contest, population_share),
        without_manual_lists=without_manual_lists,
        at_held_out_share=result_of(winner.name, shipped.contest, None) if population_share else None,
    )


def search_warnings(summary: Summary, entries: list[Entry], contest: Contest, study: Study) -> list[Note]:
    """What qualifies the search's result. `contest` is that of all the `entries` that ran."""
    notes = []

    def warn(code: str, message: str) -> None:
        notes.append(warning(code, message))

    if study.is_default_search and summary.pick.by == "ranking":
        why = next(entry.note for entry in entries if entry.configuration.classifier == BLEND)
        warn(
            "blend_failed",
            f"The blend, which is shipped by default, failed ({why.rstrip('.')}). The ranking picked the winner.",
        )
    if summary.decision.cut and not summary.decision.cut.within_reach:
        warn("cut_out_of_reach", cut_out_of_reach(summary.decision.cut))
    if not passes_gate(contest.metrics, summary.ranking).any():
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


def _baseline(share: float, flagged: float) -> dict[str, float]:
    expected = np.outer([flagged, 1 - flagged], [share, 1 - share]).ravel()
    return {name: float(value) for name, value in count_metrics(*expected).items()} | {"roc_auc": 0.5}
