"""What a rule's script is given."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from foldwise.folders import Folders
from foldwise.records import Record
from foldwise.study.study import Study

Param = TypeVar("Param", bound=Record)


class Files:
    """A rule's inputs or outputs, by the names that it gives them."""

    def __init__(self, named: Iterable[tuple[str, Any]]) -> None:
        self._paths = {
            name: [Path(str(path)) for path in ([value] if isinstance(value, str) else value)] for name, value in named
        }

    def __getitem__(self, name: str) -> Path:
        [path] = self._paths[name]
        return path

    def optional(self, name: str) -> Path | None:
        """None where the study has no such file."""
        return self[name] if self._paths.get(name) else None

    def each(self, name: str) -> list[Path]:
        return self._paths.get(name, [])

    def by_configuration(self, name: str) -> dict[str, Path]:
        """Files that are each named after a configuration."""
        return {path.stem: path for path in self.each(name)}

    def all(self) -> list[Path]:
        return [path for paths in self._paths.values() for path in paths]


@dataclass(frozen=True)
class Job:
    script: Path
    input: Files
    output: Files
    study: Study  # Only the keys that the rule lists.
    params: Mapping[str, Any]
    wildcards: Mapping[str, str]
    threads: int
    log: Path
    folders: Folders
    mirror: str | None  # Outside the params, since where the files came from must not rerun anything.
    # For a script to add a file that it keeps up and that is no output, since Snakemake deletes those before a job.
    kept_up: list[Path] = field(default_factory=list)

    def record(self, param: str, kind: type[Param]) -> Param:
        """A param that holds the plain data of a record."""
        return kind.model_validate(self.params[param])

    @property
    def part(self) -> tuple[int, int]:
        """Its number, from 0, among so many jobs that share one piece of work."""
        return int(self.wildcards.get("part", 0)), int(self.wildcards.get("parts", 1))


class RunMark(Record):
    """Says which run is working on a study."""

    token: str
    lineage: str  # Stands for the study and its files as that run found them.
