"""The final model: from raw rows to scores, through the same code as in training."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.clean.labels import UNREVIEWED
from foldwise.columns.base import Column
from foldwise.columns.typed import report_unread_cells, typed_table, with_ids
from foldwise.evaluate.fitted import Fitted
from foldwise.evaluate.outcome import Outcome
from foldwise.features.dataset import with_contacts
from foldwise.features.ratios import terms_of, with_ratios
from foldwise.messages import Problem, listing, match_name, nearest
from foldwise.model.facts import ModelFacts
from foldwise.model.notes import note_mismatches, row_notes
from foldwise.model.reasons import explain_rows
from foldwise.read.cells import Cells, frame_cells, read_cells
from foldwise.read.edges import node_names
from foldwise.reconcile.totals import reconcile
from foldwise.study.load import load_section
from foldwise.study.table_keys import Spelling
from foldwise.table import ID, LABEL, Table
from foldwise.table_facts import TableFacts


@dataclass(frozen=True)
class Model:
    """A study's winner, fitted to all labelled rows. Get one from `foldwise.api.fit` or `load_model`."""

    facts: ModelFacts
    fitted: Fitted
    typical: Array  # Per column: its median or commonest level in training.
    contacts: dict[str, Array]  # Counts for every node of the graph, with all training labels known.
    nodes: Array  # Their names.

    @property
    def about(self) -> dict[str, Any]:
        """The facts as plain data, among them the summary's `winner`, `apparent`, `corrected` and `interval`."""
        return self.facts.model_dump(mode="json")

    def score(self, frame: pd.DataFrame, *, reasons: bool = True) -> pd.DataFrame:
        """A row for each of the frame's, in its order and with its index: id, score, prediction, reasons and note."""
        return self._score_cells(frame_cells(frame, "The table"), Spelling(), reasons).set_axis(frame.index)

    def score_file(self, path: str | Path, **options: str | int | bool) -> pd.DataFrame:
        """Like `score`, for a file. `options` are the study's keys for reading, such as `sheet` or `decimal`."""
        facts = self.facts
        defaults: dict[str, str | bool] = {"encoding": facts.text_encoding}
        if facts.file_format.header is False:
            defaults["header"] = False
        spelling, id_column = load_section(Spelling, defaults | options, "the options"), facts.id or "id"
        cells = read_cells(Path(path), spelling, self._needed() or [id_column], id_column=id_column, every_row=True)
        unlabelled = [name for name in facts.types if name not in (facts.label, *facts.ratios)]
        if cells.file_format.header is False and cells.frame.shape[1] == len(unlabelled):
            cells.frame.columns = unlabelled
        return self._score_cells(cells, spelling)

    def worklist(self, table: Table[TableFacts]) -> pd.DataFrame:
        """The unreviewed rows of the study's own, already reconciled, table: likeliest first."""
        unreviewed = with_ratios(table.with_rows(table.frame[LABEL] == UNREVIEWED), self.facts.ratios)
        ranked = self._score_table(unreviewed).sort_values("score", ascending=False, kind="stable")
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
                names.append(facts.graph.key)
        if set(names) & set(facts.rules.columns):
            names += facts.rules.columns
        return [name for name in dict.fromkeys(names) if name != ID]

    def _score_cells(self, cells: Cells, spelling: Spelling, reasons: bool = True) -> pd.DataFrame:
        facts, needed = self.facts, self._needed()
        found = {name: match_name(name, cells.frame) for name in (*needed, facts.id) if name}
        if missing := [name for name in needed if found[name] is None]:
            unknown = [name for name in cells.frame if not match_name(name, facts.types)]
            hint = nearest(missing[0], unknown) if unknown else ""
            raise Problem(
                f"{cells.source} lacks columns that the model needs: {listing(missing, 20)}. "
                f"Add them; cells may be empty. {hint if hint.startswith('Did') else ''}".strip()
            )
        cells.frame = pd.DataFrame({name: cells.frame[own] for name, own in found.items() if own})
        table = typed_table(cells, {name: facts.types[name] for name in cells.frame}, spelling, facts.file_format)
        table = with_ids(table, facts.id if facts.id in cells.frame else None)
        report_unread_cells(table, cells)
        if set(facts.rules.columns) <= set(needed):
            note_mismatches(table, reconcile(table, facts.rules))
        table = with_ratios(table, facts.ratios)
        return self._score_table(table, reasons).assign(note=row_notes(table, facts))

    def _score_table(self, table: Table[TableFacts], reasons: bool = True) -> pd.DataFrame:
        values = self._values(table)
        outcome = self.fitted.predict(values) if len(values) else Outcome(np.empty(0), np.empty(0))
        scored = pd.DataFrame(
            {"id": table.frame[ID], "score": outcome.score, "prediction": outcome.prediction.astype(int)}
        )
        if not reasons:
            return scored.assign(reasons="")
        names = [column.name for column in self.facts.columns]
        return scored.assign(reasons=explain_rows(self.fitted, values, outcome.score, self.typical, names))

    def _values(self, table: Table[TableFacts]) -> Array:
        """Columns that the selection dropped may be absent, and take their typical value."""
        values = np.tile(self.typical, (len(table.frame), 1))
        for position, column in self._used.items():
            values[:, position] = column.numbers(table.frame)
        if self.facts.graph and any(column.from_graph for column in self._used.values()):
            nodes = pd.Index(self.nodes).get_indexer(node_names(table.frame[self.facts.graph.key]))
            counts = {name: by_node[nodes] for name, by_node in self.contacts.items()}
            values = with_contacts(values, self.facts.columns, counts)
        return values
