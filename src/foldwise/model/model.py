"""The final model: from raw rows to scores, through the same code as in training."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.clean.labels import UNREVIEWED
from foldwise.evaluate import estimators
from foldwise.features.columns import add_ratios, as_numbers
from foldwise.features.dataset import with_contacts
from foldwise.features.matrices import Encoding
from foldwise.messages import Json, Problem, listing, match_name, nearest
from foldwise.model.notes import note_mismatches, row_notes
from foldwise.read.cells import Cells, frame_cells, read_cells
from foldwise.read.edges import node_names
from foldwise.read.typed import report_unread_cells, set_ids, typed_table
from foldwise.reconcile.totals import reconcile, rule_columns
from foldwise.table import ID, LABEL, Table

REASONS = 3
CELLS_PER_BLOCK = 4_000_000
# Explaining a row costs one prediction per column. Past this many, only the highest scores are explained.
MOST_EXPLAINING = 3_000_000


@dataclass
class Model:
    about: Json  # How the table was read, reconciled and turned into columns; the winner and its scores.
    encoding: Encoding
    pipeline: Any  # scikit-learn's: selection, scaling and the classifier.
    threshold: float | None
    typical: Array  # Per column: its median or commonest level in training.
    influential: Array  # The columns that the selection kept.
    contacts: dict[str, Array]  # Counts for every node of the graph, with all training labels known.
    nodes: Array

    def score(self, frame: pd.DataFrame, *, reasons: bool = True) -> pd.DataFrame:
        """A row for each of the frame's, in its order: id, score, prediction, reasons and note."""
        return self._score_cells(frame_cells(frame, "The table"), {}, reasons).set_axis(frame.index)

    def score_file(self, path: str | Path, **options: Any) -> pd.DataFrame:
        """`options` are the study's keys for reading: sheet, header, separator, encoding, decimal, day_first."""
        about = self.about
        defaults = {"encoding": about["encoding"], "every_row": True, "id": about["id"] or "id"}
        if about["layout"].get("header") is False:
            defaults["header"] = False
        cells = read_cells(Path(path), defaults | options, self._needed() or [about["id"] or "id"])
        unlabelled = [name for name in about["types"] if name not in (about["label"], *about["ratios"])]
        if cells.layout.get("header") is False and cells.frame.shape[1] == len(unlabelled):
            cells.frame.columns = unlabelled
        return self._score_cells(cells, options)

    def worklist(self, table: Table) -> pd.DataFrame:
        """The unreviewed rows of the study's own, already reconciled, table: likeliest first."""
        table.frame = table.frame[table.frame[LABEL] == UNREVIEWED].reset_index(drop=True)
        ranked = self._score_table(table).sort_values("score", ascending=False, kind="stable")
        return ranked.assign(rank=np.arange(1, len(ranked) + 1))

    def _needed(self) -> list[str]:
        about = self.about
        names: list[str] = []
        for position in self.influential:
            column = about["columns"][position]
            names += [about["graph"]["key"]] if column["kind"] == "contact" else _terms(column["name"], about["ratios"])
        in_sums = rule_columns(about["rules"])
        names += in_sums if set(names) & set(in_sums) else []
        return [name for name in dict.fromkeys(names) if name != ID]

    def _score_cells(self, cells: Cells, options: Json, reasons: bool = True) -> pd.DataFrame:
        about, needed = self.about, self._needed()
        found = {name: match_name(name, cells.frame) for name in (*needed, about["id"]) if name}
        if missing := [name for name in needed if found[name] is None]:
            unknown = [name for name in cells.frame if not match_name(name, about["types"])]
            hint = nearest(missing[0], unknown) if unknown else ""
            raise Problem(
                f"{cells.source} lacks columns that the model needs: {listing(missing, 20)}. "
                f"Add them; cells may be empty. {hint if hint.startswith('Did') else ''}".strip()
            )
        cells.frame = pd.DataFrame({name: cells.frame[own] for name, own in found.items() if own})
        usual = {f"usual_{key}": about["layout"][key] for key in ("decimal", "day_first")}
        table = typed_table(cells, {name: about["types"][name] for name in cells.frame}, usual | options)
        set_ids(table, about["id"] if about["id"] in cells.frame else None)
        cells.skipped = []
        report_unread_cells(table, cells)
        if set(rule_columns(about["rules"])) <= set(needed):
            note_mismatches(table, reconcile(table, about["rules"]))
        scored = self._score_table(table, reasons)
        return scored.assign(note=row_notes(table, about))

    def _score_table(self, table: Table, reasons: bool = True) -> pd.DataFrame:
        values = self._values(table)
        score: Array = np.empty(0)
        prediction: Array = np.empty(0)
        if len(values):
            matrix = self.encoding.apply(values)
            score = estimators.scores(self.pipeline, matrix)
            prediction = self.pipeline.predict(matrix) if self.threshold is None else score >= self.threshold
        scored = pd.DataFrame({"id": table.frame[ID], "score": score, "prediction": prediction.astype(int)})
        return scored.assign(reasons=self._reasons(values, score) if reasons else "")

    def _values(self, table: Table) -> Array:
        """Columns that the selection dropped may be absent, and take their typical value."""
        about, columns = self.about, self.about["columns"]
        for name, terms in about["ratios"].items():
            if set(terms) <= set(table.types):
                add_ratios(table, {name: terms})
        values = np.tile(self.typical, (len(table.frame), 1))
        for position in self.influential:
            if columns[position]["kind"] != "contact":
                values[:, position] = as_numbers(table.frame[columns[position]["name"]], columns[position])
        if any(columns[position]["kind"] == "contact" for position in self.influential):
            nodes = pd.Index(self.nodes).get_indexer(node_names(table.frame[about["graph"]["key"]]))
            values = with_contacts(values, columns, {name: counts[nodes] for name, counts in self.contacts.items()})
        return values

    def _reasons(self, values: Array, score: Array) -> pd.Series:
        """How far each score is from what it would be if one column had its typical value."""
        names = [self.about["columns"][position]["name"] for position in self.influential]
        reasons = pd.Series("", range(len(values)), dtype="str")
        explained = np.argsort(-score, kind="stable")[: MOST_EXPLAINING // len(names)]
        size = max(1, CELLS_PER_BLOCK // (len(names) * len(self.encoding.sources)))
        for start in range(0, len(explained), size):
            rows = explained[start : start + size]
            variants = np.tile(values[rows], (len(names), 1, 1))
            variants[np.arange(len(names)), :, self.influential] = self.typical[self.influential, None]
            without = estimators.scores(self.pipeline, self.encoding.apply(variants.reshape(-1, values.shape[1])))
            moves = (score[rows] - without.reshape(len(names), -1)).T
            largest = np.argsort(-np.abs(moves), axis=1, kind="stable")[:, :REASONS]
            reasons[rows] = [
                "; ".join(f"{names[i]} ({move[i]:+.2g})" for i in top if abs(move[i]) > 1e-9)
                for move, top in zip(moves, largest)
            ]
        return reasons


def _terms(name: str, ratios: Json) -> list[str]:
    return [source for term in ratios[name] for source in _terms(term, ratios)] if name in ratios else [name]
