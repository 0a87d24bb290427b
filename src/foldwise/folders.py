"""Where a study's files are."""

from pathlib import Path


class Folders:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.summary = root / "summary.json"
        self.model = root / "model.skops"
        self.chance = root / "chance.json"
        self.report = root / "report.html"
        self.logs = root / "logs"
        # What the stages hand to each other. It is rebuilt as needed, and is no part of the results.
        self.work = work = root / "work"
        self.reconciled = work / "reconciled.parquet"
        self.graph = work / "graph.parquet"
        self.features = work / "features.parquet"
        self.splits = work / "splits.parquet"
        self.layout = work / "layout.parquet"
        self.resolved = work / "resolved.json"
        self.feature_scores = work / "feature_scores.json"
        self.importance = work / "importance.json"
        self.chart_library = work / "charts.js"
        self.closing_words = work / "closing_words.txt"
        self.problem = work / "problem.txt"
        self.run_token = work / "run.token"

    def evaluation(self, name: str, leaky: bool = False) -> tuple[Path, Path]:
        """A configuration's predictions and its record."""
        folder = self.work / "leaky" if leaky else self.root / "predictions"
        return folder / f"{name}.parquet", (folder if leaky else self.root / "records") / f"{name}.json"
