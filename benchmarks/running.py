"""Time whole processes."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import yaml

ROOT = Path(__file__).parents[1]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # The peak of the largest single process.


def timed(command: list[str], folder: Path) -> Cost:
    with TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            output.seek(0)
            raise RuntimeError(output.read().decode()[-2000:])
    return Cost(seconds, usage.ru_maxrss / 1024)


def run_study(study: dict, folder: Path, *targets: str, cores: int = 2) -> Cost:
    (folder / "study.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
    options = ["--configfile", "study.yaml", "--cores", str(cores), "--snakefile", str(ROOT / "Snakefile")]
    return timed([sys.executable, "-m", "snakemake", *options, *targets], folder)
