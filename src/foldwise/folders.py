"""Where a study's files are, and the targets that make them."""

from dataclasses import dataclass
from pathlib import Path

PREVIOUS = "previous"
TARGETS = ("all", "tables", "chance", "course")


@dataclass(frozen=True)
class Folders:
    name: str

    @property
    def results(self) -> Path:
        return Path("results", self.name)

    @property
    def work(self) -> Path:
        """What the stages hand to each other. It is rebuilt as needed, and is no part of the results."""
        return self.results / "work"

    @property
    def previous(self) -> Path:
        """Results that a later run has replaced or outdated."""
        return self.results / PREVIOUS

    @property
    def edited(self) -> Path:
        """Copies of results that were changed by hand. No run replaces them."""
        return self.results / "edited"

    @property
    def receipts(self) -> Path:
        """Beside Snakemake's own record of each job's settings: if one is lost, so is the other."""
        return Path(".snakemake", "receipts", self.name)

    @property
    def problem(self) -> Path:
        """Why the current run's job failed."""
        return self.work / "problem.txt"

    @property
    def current_run(self) -> Path:
        return self.work / "run.json"

    def log(self, job: str) -> Path:
        return self.results / "logs" / f"{job}.log"

    def receipt(self, job: str) -> Path:
        return self.receipts / f"{job}.json"
