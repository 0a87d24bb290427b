"""A study's stages, called one after another in this process: for tests and benchmarks that run hundreds."""

from functools import cache
from pathlib import Path

from foldwise.baseline.stage import cross_validate_rule
from foldwise.clean.stage import clean_table
from foldwise.columns.typed import read_table
from foldwise.compare.history import History
from foldwise.compare.stage import Comparison, compare
from foldwise.evaluate.evaluation import Evaluation
from foldwise.evaluate.feature_scores import score_features
from foldwise.evaluate.learner import Learner
from foldwise.evaluate.loop import cross_validate
from foldwise.features.graph import read_graph
from foldwise.features.stage import make_features
from foldwise.files import file_checksum
from foldwise.model.fit import fit_model
from foldwise.model.model import Model
from foldwise.reconcile.stage import reconcile_table
from foldwise.splits.stage import make_layout, make_splits
from foldwise.splits.store import ALL_ROWS
from foldwise.study.search import configurations
from foldwise.study.study import Study


class InProcess:
    """Runs every stage up to the features, or with `split` up to the splits, and the later ones on request."""

    def __init__(self, study: Study, *, split: bool = True) -> None:
        self.study, path = study, Path(study.data.path)
        read = read_table(path, self.seen_by("read").data)
        read = read.with_facts(read.facts.model_copy(update={"checksum": file_checksum(path)}))
        graph = read_graph(Path(study.graph.path), read, study.graph) if study.graph else None
        clean = clean_table(read, self.seen_by("clean"))
        self.table, self.mismatches = reconcile_table(clean, self.seen_by("reconcile"))
        self.data = make_features(self.table, graph, self.seen_by("features"))
        self.facts = self.data.facts
        self.configurations = configurations(study, self.facts.rows)
        if split:
            self.layout = make_layout(self.table, self.data, self.seen_by("splits"))
            self._splits = {name: list(splits) for name, splits in make_splits(self.data, self.layout, study).items()}
            self.splits = self._splits[ALL_ROWS]

    def seen_by(self, rule: str) -> Study:
        """The study as that rule's stage is given it."""
        return self.study

    def learner(self, name: str, fast: bool = True) -> Learner:
        return Learner(self.configurations[name], self.data, self.layout, fast=fast)

    def evaluate(self, name: str, fast: bool = True) -> Evaluation:
        splits = self._splits.get(self.configurations[name].selection.name, self.splits)
        return cross_validate(self.learner(name, fast), lambda: splits)

    def compare(self, history: History | None = None) -> Comparison:
        scores = score_features(self.data, self.splits[:5], k=10, indicator=self.study.impute.marks_gaps, fast=True)
        rule = cross_validate_rule(self.data, self.splits)
        return compare(
            cache(self.evaluate), rule, self.data, self.layout, scores, history or History(), self.seen_by("compare")
        )

    def model(self, comparison: Comparison | None = None) -> Model:
        return fit_model(
            self.table, self.data, self.layout, (comparison or self.compare()).summary, self.seen_by("final_model")
        )
