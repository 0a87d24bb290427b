"""A configuration's results, condensed as they are loaded so that many fit in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median, mode
from typing import Literal, Self

from foldwise.compare.bootstrap import Contest, Tally, Units, hold_contest
from foldwise.evaluate.evaluation import Evaluation, SplitRecord
from foldwise.study.configuration import Configuration
from foldwise.study.search_keys import Ranking

AXES = ("classifier", "selection", "scaling")


@dataclass(frozen=True)
class Entry:
    configuration: Configuration
    status: Literal["ok", "failed", "skipped"]
    note: str = ""
    splits: Sequence[SplitRecord] = ()
    tally: Tally | None = None

    @classmethod
    def of(cls, configuration: Configuration, evaluation: Evaluation, units: Units) -> Self:
        record = evaluation.record
        if record.status != "ok":
            return cls(configuration, record.status, record.note)
        unconverged = sum(not split.converged for split in record.splits)
        note = f"Did not converge on {unconverged:,} of {len(record.splits):,} splits." if unconverged else ""
        return cls(configuration, "ok", note, record.splits, units.tally(evaluation.predictions))

    @property
    def name(self) -> str:
        return self.configuration.name

    @property
    def axes(self) -> dict[str, str]:
        configuration = self.configuration
        return dict(zip(AXES, (configuration.classifier, configuration.selection.name, configuration.scaling)))

    @property
    def seconds(self) -> float:
        """The median, so that a library's one-off import does not count."""
        return median(split.seconds for split in self.splits)

    @property
    def is_manual(self) -> bool:
        return self.configuration.selection.is_manual

    @property
    def usual_k(self) -> int:
        return mode(split.k for split in self.splits)

    @property
    def usual_components(self) -> int | None:
        return mode(split.components for split in self.splits)


def rank(entries: list[Entry], units: Units, ranking: Ranking) -> tuple[list[Entry], Contest]:
    """The entries that ran, in the order of the contest's arrays, and the contest."""
    ran = [entry for entry in entries if entry.status == "ok"]
    ran.sort(key=lambda entry: (entry.seconds if ranking.ties == "time" else 0, entry.name))
    return ran, hold_contest([entry.tally for entry in ran if entry.tally is not None], units, ranking)


def position_of(entry: Entry, entries: list[Entry]) -> int:
    """Its place among the `entries`."""
    return [other.name for other in entries].index(entry.name)
