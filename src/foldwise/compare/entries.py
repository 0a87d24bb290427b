"""A configuration's results, condensed as they are loaded so that many fit in memory."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import median

from foldwise.arrays import Array
from foldwise.compare.bootstrap import Contest, Units, hold_contest
from foldwise.evaluate.loop import Evaluation
from foldwise.messages import Json

AXES = ("classifier", "selection", "scaling")


@dataclass
class Entry:
    configuration: Json
    status: str
    note: str = ""
    splits: list[Json] = field(default_factory=list)
    tally: Array | None = None

    @classmethod
    def of(cls, configuration: Json, evaluation: Evaluation, units: Units) -> "Entry":
        record = evaluation.record
        if record["status"] != "ok":
            return cls(configuration, record["status"], record["note"])
        unconverged = sum(not split["converged"] for split in record["splits"])
        note = f"Did not converge on {unconverged:,} of {len(record['splits']):,} splits." if unconverged else ""
        return cls(configuration, "ok", note, record["splits"], units.tally(evaluation.predictions))

    @property
    def name(self) -> str:
        return self.configuration["name"]

    @property
    def axes(self) -> Json:
        return {axis: self.configuration[axis] for axis in AXES}

    @property
    def seconds(self) -> float:
        """The median, so that a library's one-off import does not count."""
        return median(split["seconds"] for split in self.splits)

    @property
    def is_manual(self) -> bool:
        return self.configuration["select"]["method"] == "manual"

    def usual(self, key: str) -> int | None:
        return Counter(split[key] for split in self.splits).most_common(1)[0][0]


def rank(entries: list[Entry], units: Units, ranking: Json) -> tuple[list[Entry], Contest]:
    """The entries that ran, in the order of the contest's arrays, and the contest."""
    ran = [entry for entry in entries if entry.status == "ok"]
    ran.sort(key=lambda entry: (entry.seconds if ranking["ties"] == "time" else 0, entry.name))
    return ran, hold_contest([entry.tally for entry in ran if entry.tally is not None], units, ranking)
