"""A study as the rules see it: its keys, its files and its code, as params that rerun a rule when they change."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from foldwise.files import digest, read_json
from foldwise.folders import Folders
from foldwise.limits import check_system
from foldwise.messages import Problem, nearest
from foldwise.study.configuration import Configuration
from foldwise.study.load import load_study_files
from foldwise.study.search import configurations, study_selections
from foldwise.study.search_keys import SelectionKeys
from foldwise.study.table_keys import Data, GraphKeys
from foldwise.workflow.fingerprint import Fingerprints
from foldwise.workflow.sources import Source, source_at

BEFORE_CHANCE = (
    "simulate.py",
    "read.py",
    "clean.py",
    "reconcile.py",
    "graph.py",
    "features.py",
    "splits.py",
    "permute.py",
)
NOT_FOR_CHANCE = {"name", "caveat", "mirror", "score", "cut", "time_limit", "job_seconds"}
SMALL_MEGABYTES = 10

Plain = dict[str, JsonValue]  # Snakemake compares only plain data.


class Plan:
    """From the study `files`, the command line's `overrides`, and the folder that holds the Snakefile."""

    def __init__(self, files: Sequence[str | Path], overrides: Mapping[str, Any], workflow_folder: Path) -> None:
        check_system()
        paths = list(dict.fromkeys(map(Path, files)))
        self.study = study = load_study_files(paths, overrides)
        self.folders = Folders(study.name)
        self.scripts = workflow_folder / "scripts"
        try:
            self.configurations = configurations(study)
            self._check_tuned()
        except Problem as problem:
            raise Problem(f"{' with '.join(map(str, paths))}: {problem}") from None
        self.sources = {"table": self._source(study.data, "company.csv")}
        if study.graph:
            self.sources["graph"] = self._source(study.graph, "messages.csv")
        if study.score:
            self.sources["score"] = source_at(study.score)
        self._check_sources_are_safe()
        self._keys = study.model_dump()
        self._fingerprints = Fingerprints(self.folders.receipts.parent / ".syntax")

    def keys(self, *dotted: str) -> Plain:
        """A rule's `study` param: these keys with their values. Its script can read no others."""
        found = {}
        for key in dotted:
            value: Any = self._keys
            for name in key.split("."):
                value = value and value[name]
            found[key] = value
        return found

    def keys_but(self, *left_out: str) -> Plain:
        """Like `keys`, for the whole study without these keys."""
        return self.keys(*(key for key in self._keys if key not in left_out))

    def file(self, name: str) -> Plain:
        """A rule's `file` param: the path and checksum of the user's table, graph, or rows to score."""
        return self.sources[name].model_dump(mode="json") if name in self.sources else {}

    def script(self, file: str, fitting: Iterable[Configuration] = (), reads: str | None = None) -> Plain:
        """A rule's `script` param: its file in scripts/, and a hash of all the code that it runs.

        That includes the estimators of the configurations that it is `fitting`, and the package's files that it
        `reads` without importing them, given as a pattern.
        """
        modules = {spec.estimator.rpartition(".")[0] for configuration in fitting for spec in configuration.specs()}
        return {"file": file, "code": self._fingerprints.of(self.scripts / file, frozenset(modules), reads)}

    @property
    def kbest_size(self) -> int:
        """How many features the study's first SelectKBest keeps."""
        selections = study_selections(self.study).values()
        return next((selection.k for selection in selections if selection.method == "kbest"), SelectionKeys().k)

    @property
    def has_scorecard(self) -> bool:
        """Whether any configuration is a scorecard, or holds one."""
        return any(configuration.holds_scorecard for configuration in self.configurations.values())

    @cached_property
    def lineage(self) -> str:
        """Stands for the study and the content of its files."""
        return digest([self._keys, *map(self.file, self.sources)])

    @cached_property
    def chance_lineage(self) -> str:
        """Stands for all that the permutation test depends on."""
        code = [self.script(file, self.configurations.values()) for file in BEFORE_CHANCE]
        keys = self.keys_but(*NOT_FOR_CHANCE) | {"data": self.study.data.model_dump(exclude={"population_share"})}
        return digest([keys, self.file("table"), self.file("graph"), code])

    @cached_property
    def chance_is_current(self) -> bool:
        """Whether the run started with a permutation test of this very study."""
        try:
            return read_json(self.folders.results / "chance.json")["lineage"] == self.chance_lineage
        except (OSError, ValueError, KeyError):
            return False

    @cached_property
    def input_megabytes(self) -> int:
        """Before the table is read, the files' size is all there is to go by."""
        return sum(source.path.stat().st_size for source in self.sources.values() if source.path.is_file()) // 10**6

    @property
    def threads(self) -> int:
        """For reading the table. Fits use one each, and are divided by splits instead."""
        return min(4, 1 + self.input_megabytes // 20)

    @property
    def is_small(self) -> bool:
        """Whether the steps around the cross-validation are quicker than a cluster's queue."""
        return self.input_megabytes < SMALL_MEGABYTES

    def megabytes(self, wildcards: object, attempt: int) -> int:
        """Memory for a job that works on the whole table."""
        return attempt * (600 + 25 * self.input_megabytes)

    def minutes(self, wildcards: object, attempt: int) -> int:
        """Time for a job that works on the whole table."""
        return attempt * (10 + self.input_megabytes // 20)

    def _source(self, section: Data | GraphKeys, simulated_name: str) -> Source:
        if self.study.simulate:
            return Source(path=self.folders.work / simulated_name, checksum=self.study.simulate.model_dump())
        return source_at(section.path, section.download)

    def _check_tuned(self) -> None:
        for name in self.study.tuned:
            if name not in self.configurations:
                raise Problem(
                    f"`tuned` names '{name}', which is none of the study's configurations. "
                    f"{nearest(name, self.configurations)} If it is no longer wanted, remove it from `tuned`."
                )

    def _check_sources_are_safe(self) -> None:
        results, work = self.folders.results.resolve(), self.folders.work.resolve()
        for path in (source.path for source in self.sources.values()):
            if path.resolve().is_relative_to(results) and path.resolve().parent != work:
                raise Problem(
                    f"{path} is among this study's own results, which a run overwrites. "
                    "Copy it elsewhere, or give the study another `name`."
                )
