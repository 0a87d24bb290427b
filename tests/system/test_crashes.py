"""After a kill, Ctrl-C or a full disk, the same command finishes the work."""

import os
import random
import re
import shlex
import signal
import subprocess
import time

import psutil
import pytest
from helpers import Project, assert_same_predictions, call, claims

pytestmark = pytest.mark.slow
KEYS = {
    "classifiers": ["lda", "knn", "random_forest"],
    "scaling": ["on", "pca"],
    "validation": {"splits": 100},
    "job_seconds": 0.4,
}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("undisturbed")).write(claims(), **KEYS)
    started = time.monotonic()
    project.run()
    return project.predictions(), time.monotonic() - started


@pytest.mark.parametrize("seed", range(15))
def test_two_interruptions_at_random_moments(tmp_path, undisturbed, seed):
    """Seeds in turn: kill -9 for every process, kill -9 for Snakemake alone (its jobs live on), Ctrl-C."""
    expected, seconds = undisturbed
    chance, project, finished = random.Random(seed), Project(tmp_path).write(claims(), **KEYS), {}
    share = chance.uniform(0.1, 0.85)
    for wait in (share * seconds, chance.uniform(0.5, 1 + (0.85 - share) * seconds)):
        with (tmp_path / "log").open("w") as log:
            # A shell that starts a command in the background has it ignore Ctrl-C.
            run = subprocess.Popen(
                project.command(),
                cwd=tmp_path,
                stderr=log,
                start_new_session=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        time.sleep(wait)
        if seed % 3 == 1:
            run.kill()
        else:
            os.killpg(run.pid, signal.SIGINT if seed % 3 else signal.SIGKILL)
        run.wait(60)
        text = (tmp_path / "log").read_text()
        started = re.findall(r"jobid: (\d+)\n    reason: .*\n    wildcards: configuration=([\w-]+)\n", text)
        for job, name in started:
            if f"Finished jobid: {job} " in text:
                path = project.results / f"predictions/{name}.parquet"
                finished.setdefault(path, path.stat().st_mtime_ns)
    project.run()
    assert_same_predictions(project.predictions(), expected)
    assert {path: path.stat().st_mtime_ns for path in finished} == finished
    assert (project.results / "report.html").read_text().endswith("</html>")
    assert project.run() == set()


def test_a_configuration_killed_from_outside_runs_again(tmp_path):
    project = Project(tmp_path).write(claims(), classifiers=["random_forest"], validation={"splits": 1000})
    run = subprocess.Popen(project.command("tables"), cwd=tmp_path)
    log, fitting = str(project.results / "logs/cross_validate/random_forest-all-on.log"), []
    # The job and the process that it fits in both write to its log.
    while len(fitting) < 2 and run.poll() is None:
        time.sleep(0.3)
        try:
            mine = psutil.Process(run.pid).children(recursive=True)
            fitting = [process for process in mine if log in [file.path for file in process.open_files()]]
        except psutil.NoSuchProcess:
            continue
    max(fitting, key=lambda process: len(process.parents())).kill()
    assert run.wait() != 0
    assert "random_forest-all-on" in project.run("tables")
    assert project.csv("comparison")["status"].tolist() == ["ok"]


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to mount a small disk")
@pytest.mark.parametrize("kilobytes", [100, 300, 600, 1500])
def test_a_full_disk(tmp_path, undisturbed, kilobytes):
    project = Project(tmp_path).write(claims(), **KEYS)
    command = shlex.join(project.command())
    script = f"""
        mkdir disk && mount -t tmpfs -o size={kilobytes}k tmpfs disk && cp table.csv study.yaml disk && cd disk
        ! {command} > ../first.log 2>&1 || exit 1
        mount -o remount,size=100m . && {command} && cp -r results ..
    """
    call(["unshare", "--mount", "bash", "-ec", script], tmp_path)
    assert "is full" in (tmp_path / "first.log").read_text().splitlines()[-1]
    assert_same_predictions(project.predictions(), undisturbed[0])
