"""The final model: from raw rows to scores, through the same code as in training."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.clean.labels import UNREVIEWED
from foldwise.columns.base import Column
from foldwise.decide.calibrator import Calibrator, scores_or_flags
from foldwise.evaluate.fitted import Fitted
from foldwise.evaluate.outcome import Outcome
from foldwise.features.dataset import row_counts, with_contacts
from foldwise.features.ratios import terms_of, with_ratios
from foldwise.features.variables import variables_of
from foldwise.messages import Problem
from foldwise.model.background import Background
from foldwise.model.description import described
from foldwise.model.facts import ModelFacts
from foldwise.model.new_rows import cells_of_file, cells_of_frame, new_table
from foldwise.model.notes import note_mismatches, row_notes, stated_sums
from foldwise.model.plain_reasons import plain_reasons
from foldwise.model.probe import Probe
from foldwise.model.reasons import find_effects
from foldwise.model.variants import Variants
from foldwise.read.cells import Cells
from foldwise.read.edges import node_names
from foldwise.reconcile.totals import reconcile
from foldwise.study.load import load_section
from foldwise.study.table_keys import Spelling
from foldwise.table import ID, LABEL, Table
from foldwise.table_facts import TableFacts


@dataclass(frozen=True, repr=False)
class Model:
    """A study's winner, fitted to all labelled rows. Get one from `foldwise.api.fit` or `load_model`."""

    facts: ModelFacts
    fitted: Fitted
    typical: Array  # Per column: its median or commonest level in training.
    contacts: dict[str, Array]  # Counts for every node of the graph, with all training labels known; or their changes.
    nodes: Array  # Their names.
    # A model of format 1 has neither.
    background: Background | None = None
    probe: Probe | None = None

    def __repr__(self) -> str:
        return described(self.facts, self._needed())

    @property
    def about(self) -> dict[str, Any]:
        """The facts as plain data, among them the summary's `winner`, `apparent`, `corrected` and `interval`."""
        return self.facts.model_dump(mode="json")

    def predict_proba(self, frame: pd.DataFrame, *, accept_changes: bool = False) -> Array:
        """Each row's probability of being negative and of being positive, of shape (rows, 2). See `score`."""
        if self.facts.decision is None:
            raise Problem(
                f"The model of the study '{self.facts.name}' was saved before models had probabilities. "
                "Refit it with `foldwise run STUDY`, or use its `score`."
            )
        positive = self.score(frame, reasons=False, accept_changes=accept_changes)["probability"].to_numpy()
        return np.column_stack([1 - positive, positive])

    def predict(self, frame: pd.DataFrame, *, accept_changes: bool = False) -> Array:
        """1 for each row that the model flags, and 0 for any other, of shape (rows,). See `score`."""
        return self.score(frame, reasons=False, accept_changes=accept_changes)["prediction"].to_numpy()

    def score(self, frame: pd.DataFrame, *, reasons: bool = True, accept_changes: bool = False) -> pd.DataFrame:
        """A row for each of the frame's, with its index: id, score, probability, prediction, reasons and note.

        Raises a Problem if a column that the model uses is unreadable, in another unit, mostly unseen, or blank where
        it seldom was. With `accept_changes` that is a note on every row instead.
        """
        cells = cells_of_frame(frame, self.facts)
        return self._score_cells(cells, Spelling(), reasons, accept_changes).set_axis(frame.index)

    def score_file(
        self, path: str | Path, *, accept_changes: bool = False, **options: str | int | bool
    ) -> pd.DataFrame:
        """Like `score`, for a file. `options` are the study's keys for reading, such as `sheet` or `decimal`."""
        defaults: dict[str, str | bool] = {"encoding": self.facts.text_encoding}
        if self.facts.file_format.header is False:
            defaults["header"] = False
        spelling = load_section(Spelling, defaults | options, "the options")
        cells = cells_of_file(Path(path), spelling, self.facts, self._needed())
        return self._score_cells(cells, spelling, reasons=True, accept_changes=accept_changes)

    def worklist(self, table: Table[TableFacts]) -> pd.DataFrame:
        """The unreviewed rows of the study's own, already reconciled, table: likeliest first."""
        unreviewed = with_ratios(table.with_rows(table.frame[LABEL] == UNREVIEWED), self.facts.ratios)
        ranked = self._score_table(unreviewed).sort_values(["probability", "score"], ascending=False, kind="stable")
        return ranked.assign(rank=np.arange(1, len(ranked) + 1))

    @property
    def _used(self) -> dict[int, Column]:
        """By position, the columns that the selection kept."""
        return {position: self.facts.columns[position] for position in self.fitted.preparation.columns_used}

    def _needed(self) -> list[str]:
        """The columns that a new file must have."""
        facts, names = self.facts, []
        for column in self._used.values():
            names += [term for source in column.sources for term in terms_of(source, facts.ratios)]
            if column.from_graph and facts.graph:
                names += filter(None, [facts.graph.key, facts.graph.time])
        if set(names) & set(facts.rules.columns):
            names += facts.rules.columns
        return [name for name in dict.fromkeys(names) if name != ID]

    def _score_cells(self, cells: Cells, spelling: Spelling, reasons: bool, accept_changes: bool) -> pd.DataFrame:
        facts, needed = self.facts, self._needed()
        table = new_table(cells, spelling, facts, needed, accept_changes=accept_changes)
        if set(facts.rules.columns) <= set(needed):
            note_mismatches(table, reconcile(table, facts.rules))
        table = with_ratios(table, facts.ratios)
        scored = self._score_table(table, reasons).assign(note=row_notes(table, facts))
        scored.loc[stated_sums(table), "prediction"] = 0
        return scored

    def _score_table(self, table: Table[TableFacts], reasons: bool = True) -> pd.DataFrame:
        values, decision = self.values_of(table), self.facts.decision
        outcome = self.fitted.predict(values) if len(values) else Outcome(np.empty(0, bool), np.empty(0))
        probabilities, flags = np.full(len(values), np.nan), outcome.prediction
        if decision:
            probabilities = decision.probabilities(outcome.score, outcome.prediction)
            flags = decision.flags(probabilities, outcome.prediction)
        scored = pd.DataFrame(
            {
                "id": table.frame[ID],
                "score": outcome.score,
                "probability": probabilities,
                "prediction": flags.astype(int),
            }
        )
        return scored.assign(reasons=pd.array(self._reasons(values, outcome, flags), "str") if reasons else "")

    def _reasons(self, values: Array, outcome: Outcome, flags: Array) -> Array | list[str]:
        scores, columns = scores_or_flags(outcome.score, outcome.prediction), self.facts.columns
        if self.facts.decision is None or self.background is None:
            names = [column.name for column in columns]
            return plain_reasons(Variants(self.fitted, Calibrator()), values, scores, self.typical, names)
        variants = Variants(self.fitted, self.facts.decision.calibration)
        effects = find_effects(variants, self.background, values, variants.calibration.log_odds(scores), flags)
        return effects.in_words(values, columns)

    def values_of(self, table: Table[TableFacts]) -> Array:
        """A table's rows as `fitted` takes them. Columns that the selection dropped take their typical value."""
        values = np.tile(self.typical, (len(table.frame), 1))
        for position, column in self._used.items():
            values[:, position] = column.numbers(table.frame)
        if self.facts.graph and any(column.from_graph for column in self._used.values()):
            nodes = pd.Index(self.nodes).get_indexer(node_names(table.frame[self.facts.graph.key]))
            time = self.facts.graph.time
            counts = row_counts(self.contacts, nodes, variables_of(table, [time])[0].values if time else None)
            values = with_contacts(values, self.facts.columns, counts)
        return values
