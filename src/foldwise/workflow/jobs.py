"""The jobs that depend on the table's size, and what each asks of a cluster."""

import math
from collections.abc import Callable
from functools import cache
from typing import Protocol

from foldwise.files import read_record
from foldwise.messages import match_name
from foldwise.study.configuration import Configuration
from foldwise.study.cost import LEAST_TIME_LIMIT, Sizes, seconds_per_split
from foldwise.study.search import configurations
from foldwise.workflow.plan import Plain, Plan

MOST_PARTS = 64
SHORT_JOB_SECONDS = 30


class Wildcards(Protocol):
    """Snakemake's."""

    configuration: str

    def get(self, name: str, default: str = ...) -> str: ...


class Jobs:
    """Most methods serve as Snakemake's input, params and resources functions.

    `await_checkpoint` makes Snakemake put off the function that calls it until the table's size is known.
    """

    def __init__(self, plan: Plan, await_checkpoint: Callable[[], object]) -> None:
        self.plan, self._await_checkpoint = plan, await_checkpoint
        self.sizes_file = plan.folders.work / "sizes.json"
        self._sizes_as_of = cache(lambda changed: read_record(self.sizes_file, Sizes))
        self._planned_for = cache(self._plan_for)

    @property
    def sizes(self) -> Sizes:
        """As last noted. Snakemake cannot make resources, priorities or groups wait for a checkpoint."""
        try:
            return self._sizes_as_of(self.sizes_file.stat().st_ctime_ns)
        except (FileNotFoundError, ValueError):
            return Sizes()

    def configurations(self, wildcards: object = None) -> list[str]:
        """The names of those that get a job."""
        self._await_checkpoint()
        return list(self._planned_for(self.sizes.rows))

    def with_contacts(self, wildcards: object) -> list[str]:
        """The names of those that can use a contact feature."""
        names, contacts = self.configurations(), self.sizes.contacts
        columns = {name: self.plan.configurations[name].selection.columns or contacts for name in names}
        return [name for name in names if any(match_name(column, contacts) for column in columns[name])]

    def configuration(self, wildcards: Wildcards) -> Plain:
        """A cross-validation job's `configuration` param."""
        return self.plan.configurations[wildcards.configuration].model_dump()

    def script(self, wildcards: Wildcards) -> Plain:
        """A cross-validation job's `script` param."""
        return self.plan.script("cross_validate.py", fitting=[self.plan.configurations[wildcards.configuration]])

    def parts(self, wildcards: Wildcards) -> list[str]:
        """For a long configuration, the jobs that share its splits, as `<configuration>/0of3`; otherwise none."""
        self._await_checkpoint()
        configuration = self.plan.configurations[wildcards.configuration]
        count = min(self._jobs_for(self._seconds(configuration)), self.sizes.splits)
        if count <= 1 or configuration.tuning == "once":
            return []
        return [f"{configuration.name}/{part}of{count}" for part in range(count)]

    def permutation_parts(self, wildcards: object) -> list[str]:
        """The jobs that share the permutations, as `0of4`."""
        self._await_checkpoint()
        rounds = self.plan.study.chance.permutations + 1
        count = min(rounds, max(4, self._jobs_for(self._permutation_seconds())))
        return [f"{part}of{count}" for part in range(count)]

    def seconds(self, wildcards: Wildcards) -> float:
        """A rough estimate for any job after the checkpoint."""
        parts = int(wildcards.get("parts", "1"))
        if name := wildcards.get("configuration"):
            return self._seconds(self.plan.configurations[name]) / parts
        if wildcards.get("parts"):
            return self._permutation_seconds() / parts
        return 10 * max(self._seconds_per_split_of_each(), default=0)

    def priority(self, wildcards: Wildcards) -> int:
        """The longest jobs start first."""
        return round(10 * self.seconds(wildcards))

    def group(self, wildcards: Wildcards) -> str | None:
        return "short" if self.seconds(wildcards) < SHORT_JOB_SECONDS else None

    def minutes(self, wildcards: Wildcards, attempt: int) -> int:
        """More than the job's own time limit, so that a slow model is reported and not killed."""
        limit = max(self.plan.study.time_limit or LEAST_TIME_LIMIT, 5 * self.seconds(wildcards))
        return attempt * (5 + math.ceil(limit / 60))

    def megabytes(self, wildcards: Wildcards, attempt: int) -> int:
        sizes = self.sizes
        return attempt * (600 + sizes.rows * (50 * sizes.columns + 2000) // 10**6)

    def _plan_for(self, rows: int) -> dict[str, Configuration]:
        planned = configurations(self.plan.study, rows)
        return {name: configuration for name, configuration in planned.items() if not configuration.reason_to_skip}

    def _seconds(self, configuration: Configuration) -> float:
        sizes = self.sizes
        return sizes.splits * seconds_per_split(configuration, sizes)

    def _seconds_per_split_of_each(self) -> list[float]:
        sizes = self.sizes
        return [seconds_per_split(configuration, sizes) for configuration in self._planned_for(sizes.rows).values()]

    def _permutation_seconds(self) -> float:
        return 5 * sum(self._seconds_per_split_of_each()) * self.plan.study.chance.permutations

    def _jobs_for(self, seconds: float) -> int:
        return min(MOST_PARTS, math.ceil(seconds / self.plan.study.job_seconds))
