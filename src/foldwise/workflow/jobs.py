"""The jobs that depend on the table's size, and what each asks of a cluster."""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from foldwise.files import read_json
from foldwise.messages import Json, match_name
from foldwise.study.configurations import configurations, reason_to_skip, seconds_per_split
from foldwise.workflow.plan import Plan, estimator_modules

MOST_PARTS = 64
SHORT_JOB_SECONDS = 30


class Jobs:
    """Most methods are Snakemake's input, params and resources functions."""

    def __init__(self, plan: Plan, await_checkpoint: Callable[[], Any]) -> None:
        self.plan, self.folders, self._await_checkpoint = plan, plan.folders, await_checkpoint
        self._read = cache(lambda modified: read_json(self.folders.resolved))

    @property
    def sizes(self) -> Json:
        """As last noted. Snakemake cannot make resources, priorities or groups wait for a checkpoint."""
        path = self.folders.resolved
        return self._read(path.stat().st_mtime_ns) if path.exists() else {"rows": 0, "columns": 0, "splits": 1}

    def runnable(self) -> dict[str, Json]:
        self._await_checkpoint()
        return self._planned()

    def evaluations(self, wildcards: Any) -> list[Path]:
        return [path for name in self.runnable() for path in self.folders.evaluation(name)]

    def with_contacts(self) -> list[str]:
        self._await_checkpoint()
        contacts = self.sizes["contacts"]
        lists = {name: body["select"]["from"] or contacts for name, body in self.runnable().items()}
        return [name for name, columns in lists.items() if any(match_name(column, contacts) for column in columns)]

    def leak_pairs(self, wildcards: Any) -> list[Path]:
        names = self.with_contacts()
        return [path for name in names for leaky in (False, True) for path in self.folders.evaluation(name, leaky)]

    def evaluation_settings(self, *, leaky: bool = False) -> Callable[[Any], str]:
        def settings(wildcards: Any) -> str:
            configuration = self.plan.configurations[wildcards.configuration]
            part = [int(wildcards.get("part", 0)), int(wildcards.get("parts", 1))]
            modules = estimator_modules(configuration)
            return self.plan.settings(
                "cross_validate", modules, configuration=configuration, precomputed=leaky, part=part
            )

        return settings

    def parts(self, wildcards: Any) -> list[Path]:
        """For a long configuration, the files of the jobs that share its splits; otherwise none."""
        self._await_checkpoint()
        name = wildcards.configuration
        count = min(self._jobs_for(self._seconds(name)), self.sizes["splits"])
        if count == 1 or self.plan.configurations[name].get("tuning") == "once":
            return []
        stems = [self.folders.work / "parts" / name / f"{part}of{count}" for part in range(count)]
        return [stem.with_suffix(suffix) for stem in stems for suffix in (".parquet", ".json")]

    def permutation_parts(self, wildcards: Any) -> list[Path]:
        self._await_checkpoint()
        rounds = self.plan.study["chance"]["permutations"] + 1
        count = min(rounds, max(4, self._jobs_for(self._permutation_seconds())))
        return [self.folders.work / "permutations" / f"{part}of{count}.json" for part in range(count)]

    def permutation_settings(self, wildcards: Any) -> str:
        modules = estimator_modules(list(self.plan.configurations.values()))
        return self.plan.settings("permute", modules, part=[int(wildcards.part), int(wildcards.parts)])

    def seconds(self, wildcards: Any) -> float:
        """A rough estimate for any job after the checkpoint."""
        parts = int(wildcards.get("parts", 1))
        if name := wildcards.get("configuration"):
            return self._seconds(name) / parts
        if "parts" in wildcards.keys():  # noqa: SIM118
            return self._permutation_seconds() / parts
        return 10 * max(map(self._seconds_per_split, self._planned()), default=0)

    def priority(self, wildcards: Any) -> int:
        """The longest jobs start first."""
        return round(10 * self.seconds(wildcards))

    def group(self, wildcards: Any) -> str | None:
        return "short" if self.seconds(wildcards) < SHORT_JOB_SECONDS else None

    def minutes(self, wildcards: Any, attempt: int) -> int:
        """More than the job's own time limit, so that a slow model is reported and not killed."""
        limit = self.plan.study.get("time_limit") or max(600, 5 * self.seconds(wildcards))
        return attempt * (5 + math.ceil(limit / 60))

    def megabytes(self, wildcards: Any, attempt: int) -> int:
        return attempt * (600 + self.sizes["rows"] * (50 * self.sizes["columns"] + 2000) // 10**6)

    def _planned(self) -> dict[str, Json]:
        planned = configurations(self.plan.study, self.sizes["rows"])
        return {name: body for name, body in planned.items() if not reason_to_skip(body)}

    def _seconds_per_split(self, name: str) -> float:
        sizes = self.sizes
        return seconds_per_split(self.plan.configurations[name], sizes["rows"], sizes["columns"])

    def _seconds(self, name: str) -> float:
        return self.sizes["splits"] * self._seconds_per_split(name)

    def _permutation_seconds(self) -> float:
        return 5 * sum(map(self._seconds_per_split, self._planned())) * self.plan.study["chance"]["permutations"]

    def _jobs_for(self, seconds: float) -> int:
        return min(MOST_PARTS, math.ceil(seconds / self.plan.study["job_seconds"]))


def preparing_megabytes(plan: Plan) -> Callable[[Any, int], int]:
    return lambda wildcards, attempt: attempt * (600 + 25 * plan.input_megabytes)


def preparing_minutes(plan: Plan) -> Callable[[Any, int], int]:
    return lambda wildcards, attempt: attempt * (10 + plan.input_megabytes // 20)
