"""Refit the winner, with its tuning and threshold, on all labelled rows."""

from dataclasses import replace

import numpy as np

from foldwise.arrays import Array
from foldwise.compare.summary import Summary
from foldwise.decide.calibrator import scores_or_flags
from foldwise.evaluate.learner import Learner
from foldwise.features.dataset import Dataset
from foldwise.features.ratios import with_ratios
from foldwise.model.background import fit_background
from foldwise.model.facts import ModelFacts
from foldwise.model.model import Model
from foldwise.model.probe import Probe
from foldwise.model.variants import Variants
from foldwise.splits.folds import Layout
from foldwise.study.study import Study
from foldwise.table import Table
from foldwise.table_facts import TableFacts, Written

BACKGROUND_ROWS = 2000


def fit_model(table: Table[TableFacts], data: Dataset, layout: Layout, summary: Summary, study: Study) -> Model:
    """The summary's winner, with all that scoring and explaining new rows needs.

    `table` is the reconciled one, with the unreviewed rows that `data` lacks.
    """
    model = fit_winner(data, layout, summary, study)
    random = np.random.default_rng(0)
    sample = table.with_rows(random.permutation(len(table.frame)) < BACKGROUND_ROWS)
    values = random.permutation(model.values_of(with_ratios(sample, model.facts.ratios)))
    variants, outcome = Variants(model.fitted, summary.decision.calibration), model.fitted.predict(values)
    log_odds = variants.calibration.log_odds(scores_or_flags(outcome.score, outcome.prediction))
    background = fit_background(variants, values, log_odds, model.facts.columns)
    return replace(model, background=background, probe=Probe.made_up(model.fitted, background, model.typical))


def fit_winner(data: Dataset, layout: Layout, summary: Summary, study: Study) -> Model:
    """The summary's winner, with all that scoring new rows needs."""
    winner = summary.winner_settings
    learner = Learner(winner, data, layout, fast=study.fast)
    data, rows = learner.data, learner.data.all_rows()
    settled = winner.position_of(summary.winner_params) if summary.winner_params else None
    fitted = learner.fit(rows, candidate=settled, to_keep=True)

    contacts: dict[str, Array] = {}
    nodes, known_positives = np.empty(0, str), []
    if data.counter and data.graph:
        positives = data.positive_nodes(rows.positions)
        contacts, nodes = data.contacts_knowing(rows.positions), data.graph.names.to_numpy(str)
        known_positives = nodes[np.unique(positives[positives >= 0])].tolist()
    table = data.facts.table
    facts = ModelFacts(
        winner=summary.winner,
        apparent=summary.apparent,
        corrected=summary.corrected,
        interval=summary.interval,
        name=summary.name,
        checksum=summary.checksum,
        id=table.id,
        label=table.label,
        positive=table.positive,
        types=table.types,
        written=_written(table),
        layout=table.file_format,
        encoding=study.data.encoding,
        rules=table.rules,
        ratios=data.facts.ratios,
        graph=data.facts.graph,
        known_positives=known_positives,
        columns=data.columns,  # type: ignore[arg-type]
        ranges={
            column.name: (np.nanmin(values), np.nanmax(values))
            for column, values in zip(data.columns, data.values.T)
            if not np.isnan(values).all()
        },
        winner_settings=winner,
        params=learner.candidates[fitted.choice.candidate],
        decision=summary.decision,
    )
    typical = np.array([column.typical(values) for column, values in zip(data.columns, rows.values.T)])
    return Model(facts, fitted, typical, contacts, nodes)


def _written(table: TableFacts) -> dict[str, Written]:
    """A column that showed no decimal mark of its own takes the file's."""
    return {
        name: written.model_copy(update={"decimal": written.decimal or table.file_format.decimal})
        for name, written in table.written.items()
        if name != table.label
    }
