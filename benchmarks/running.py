"""Time whole processes."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil
import yaml

ROOT = Path(__file__).parents[1]
SECONDS_BETWEEN_LOOKS = 0.1


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # The peak of the largest single process, if it was watched.


def timed(command: list[str], folder: Path, checkout: Path = ROOT, watch_memory: bool = False) -> Cost:
    """Run the command in the folder, with the foldwise of that checkout."""
    environment, peak = os.environ | {"PYTHONPATH": str(checkout / "src")}, 0
    with TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output, env=environment)
        while watch_memory and process.poll() is None:
            with suppress(psutil.Error):
                family = psutil.Process(process.pid).children(recursive=True)
                peak = max([peak, *(child.memory_info().rss for child in family)])
            time.sleep(SECONDS_BETWEEN_LOOKS)
        failed = process.wait()
        seconds = time.perf_counter() - started
        if failed:
            output.seek(0)
            raise RuntimeError(output.read().decode()[-2000:])
    return Cost(seconds, peak / 1e6)


def run_study(
    study: dict, folder: Path, *targets: str, cores: int = 2, checkout: Path = ROOT, watch_memory: bool = False
) -> Cost:
    """Run Snakemake on a study with these keys."""
    (folder / "study.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
    options = ["--configfile", "study.yaml", "--cores", str(cores), "--snakefile", str(checkout / "Snakefile")]
    return timed([sys.executable, "-m", "snakemake", *options, *targets], folder, checkout, watch_memory)
