"""The comparing stage as a whole."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from foldwise.baseline.stage import RuleEvaluation
from foldwise.compare import tables
from foldwise.compare.bootstrap import Units
from foldwise.compare.earlier_tries import history_warnings
from foldwise.compare.entries import Entry, position_of, rank
from foldwise.compare.history import History, tries_of
from foldwise.compare.shipping import Shipper
from foldwise.compare.summarise import search_warnings, summarise
from foldwise.compare.summary import Summary
from foldwise.evaluate.evaluation import Evaluation
from foldwise.evaluate.fast.self_check import why_not_admitted
from foldwise.features.dataset import Dataset
from foldwise.features.matrices import most_features
from foldwise.messages import Note, Problem, warning
from foldwise.splits.folds import Layout
from foldwise.study.search import configurations
from foldwise.study.study import Study

SIMULATED = "The data is simulated: no row is a real person."


@dataclass(frozen=True)
class Comparison:
    summary: Summary
    table: pd.DataFrame  # A row per configuration, best first.
    held_out: pd.DataFrame  # The winner's predictions at the shipped cut, each with its `id` and `probability`.
    tuning: pd.DataFrame
    features: pd.DataFrame
    history: History
    tuned_study: str


def compare(
    evaluation_of: Callable[[str], Evaluation],
    rule: RuleEvaluation,
    data: Dataset,
    layout: Layout,
    feature_scores: pd.DataFrame,
    history: History,
    study: Study,
) -> Comparison:
    """Rank the study's configurations, and correct the winner's score. Raises a Problem if none of them ran.

    `evaluation_of` gives a configuration's evaluation by its name, and is asked for one at a time.
    `rule` is the baseline's. `history` holds the earlier runs of this study.
    """
    units = Units(layout.groups, data.labels, layout.seed, most_features(data.columns))
    entries = []
    for name, configuration in configurations(study, data.facts.rows).items():
        if configuration.reason_to_skip:
            entries.append(Entry(configuration, "skipped", configuration.reason_to_skip))
        else:
            entries.append(Entry.of(configuration, evaluation_of(name), units))
    if not any(entry.status == "ok" for entry in entries):
        reasons = {entry.note: entry.name for entry in entries}
        raise Problem(
            "No configuration could be evaluated. Correct `classifiers` in the study.\n"
            + "\n".join(f"  {name}: {reason}" for reason, name in list(reasons.items())[:8])
        )
    ran, contest = rank(entries, units, study.ranking)
    protocol = layout.facts.protocol
    tries = tries_of(ran, contest, data.facts, protocol)
    shipper = Shipper(evaluation_of, data.labels, layout, units, study, study.data.population_share)
    shipped = shipper.ship(ran)
    summary = summarise(entries, ran, contest, shipper, shipped, rule, data.facts, layout)
    found = [*data.facts.notes, *layout.facts.notes, *search_warnings(summary, entries, contest, study)]
    if history.tries:
        has_gaps = bool(np.isnan(data.values.min()))
        found += history_warnings(history, tries, has_gaps=has_gaps, was_picked=not shipped.is_default)
    notes = _caveats(study) + sorted(found, key=lambda note: note.code != "possible_leak")
    return Comparison(
        summary=summary.model_copy(update={"warnings": notes}),
        table=tables.comparison_table(entries, ran, contest, position_of(shipped.entry, ran), study.ranking),
        held_out=pd.DataFrame(vars(shipped.predictions)).assign(
            id=data.ids.take(shipped.predictions.row).to_pandas(), probability=shipped.probabilities
        ),
        tuning=tables.tuning_table(ran),
        features=tables.feature_table(feature_scores, ran),
        history=history.with_tries(tries),
        tuned_study=tables.tuned_study(ran),
    )


def _caveats(study: Study) -> list[Note]:
    caveats = {
        "simulated": SIMULATED if study.simulate else None,
        "caveat": study.caveat,
        "fast_paths_off": why_not_admitted() if study.fast else None,
    }
    return [warning(code, message) for code, message in caveats.items() if message]
