"""The frame around every rule's script: `script.py RESULTS SETTINGS INPUTS... -- OUTPUTS...`."""

import base64
import json
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from foldwise import files
from foldwise.folders import Folders
from foldwise.messages import Json, Problem

# Outside the settings, since where the files came from must not trigger a rerun.
MIRROR_VARIABLE = "FOLDWISE_MIRROR"


def pack(settings: Json) -> str:
    """Settings as one shell-safe word, so that nothing a user wrote reaches a shell."""
    return base64.urlsafe_b64encode(zlib.compress(json.dumps(settings).encode())).decode()


@dataclass
class Job:
    folders: Folders
    settings: Json
    inputs: list[Path]
    outputs: list[Path]

    @property
    def graph(self) -> Path | None:
        return self.folders.graph if self.folders.graph in self.inputs else None

    @property
    def mirror(self) -> str | None:
        return os.environ.get(MIRROR_VARIABLE) or None


@contextmanager
def current_job() -> Iterator[Job]:
    root, packed, *paths = sys.argv[1:]
    folders, divide = Folders(Path(root)), paths.index("--")
    settings = json.loads(zlib.decompress(base64.urlsafe_b64decode(packed)))
    sys.path.append(str(Path.cwd()))  # For the study's own estimators.
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # Or an estimator with n_jobs=-1 would take every core.
    token = folders.run_token.read_text()

    def still_wanted() -> None:
        # A job can outlive a killed Snakemake, and must not write over its successor's files.
        if folders.run_token.read_text() != token:
            sys.exit("A newer run has taken over.")

    files.before_publishing.append(still_wanted)
    try:
        yield Job(folders, settings, list(map(Path, paths[:divide])), list(map(Path, paths[divide + 1 :])))
    except (Problem, OSError) as error:
        if isinstance(error, OSError) and error.errno not in files.DISK_FULL:
            raise
        message = str(error) if isinstance(error, Problem) else disk_full()
        with suppress(OSError):
            files.write_text(folders.problem, message)
        sys.exit(message)


def disk_full() -> str:
    return f"The disk that holds {Path.cwd()} is full. Free some space; the same command continues the run."
