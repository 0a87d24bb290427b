"""Installed outside the checkout, and run in an empty folder whose path has a space."""

import json
import os
import shutil
import sys

import pytest
from helpers import ROOT, Project, assert_same_predictions, call, claims

pytestmark = pytest.mark.slow
PINNED = ["--constraint", str(ROOT / "constraints.txt")]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call([sys.executable, "-m", "pip", "wheel", "--no-deps", str(ROOT)], folder)
    return str(next(folder.glob("*.whl")))


@pytest.fixture
def install(tmp_path):
    environments = tmp_path / "environments"

    def install(python, *requirements, name="an environment"):
        folder = environments / name
        call([python, "-m", "venv", str(folder)], tmp_path)
        call([str(folder / "bin/python"), "-m", "pip", "install", *requirements], tmp_path)
        return str(folder / "bin/foldwise")

    yield install
    shutil.rmtree(environments, ignore_errors=True)


@pytest.mark.parametrize("versions", ["pinned", "newest"])
@pytest.mark.parametrize("python", ["python3.11", "python3.12", "python3.13"])
def test_the_default_and_a_bundled_study(tmp_path, real_data, wheel, install, python, versions):
    source = f"git+{ROOT.as_uri()}" if (python == "python3.12") == (versions == "pinned") else wheel
    command = install(shutil.which(python) or pytest.skip(f"needs {python}"), source, *PINNED * (versions == "pinned"))
    folder = tmp_path / "my studies"
    folder.mkdir()
    output = call([command, "run"], folder)
    assert "simulated: no row is a real person" in output and output.endswith("Report: results/simulated/report.html\n")
    call([command, "run", "published/naive-bayes", "--config", f"mirror={real_data / 'enron'}"], folder)
    counts = json.loads((folder / "results/published-naive-bayes/summary.json").read_text())["counts"]
    assert (counts["tp"], counts["fp"]) == (650, 695)


CANCELLING = """
"$0" run study.yaml --slurm > run.log 2>&1 &
for _ in $(seq 600); do
    job=$(squeue --noheader --states running --format %i | head -n 1)
    [ -n "$job" ] && scancel "$job" && break
    sleep 0.2
done
wait $! || { cat run.log; exit 1; }
squeue --noheader --states all --format '%T %N' > jobs.txt
"""


@pytest.mark.skipif(os.geteuid() != 0 or not shutil.which("slurmctld"), reason="needs root and Debian's slurm-wlm")
def test_slurm_gives_the_local_predictions_and_retries_a_cancelled_job(tmp_path, wheel, install):
    command = install(sys.executable, f"{wheel}[slurm]", *PINNED, name="shared")
    keys = {
        "classifiers": ["lda", "naive_bayes", "random_forest"],
        "selection": ["all", "kbest"],
        "validation": {"splits": 300},
    }
    projects = []
    for name in ("local", "the cluster"):
        (tmp_path / name).mkdir()
        projects.append(Project(tmp_path / name))
    local, cluster = projects
    local.write(claims(), **keys).run("tables")
    cluster.write(claims(), job_seconds=1, **keys)
    call(["bash", str(ROOT / "tests/system/slurm.sh"), "bash", "-c", CANCELLING, command], cluster.folder)

    assert_same_predictions(cluster.predictions(), local.predictions())
    assert (cluster.results / "report.html").exists()
    jobs = (cluster.folder / "jobs.txt").read_text()
    assert all(words in jobs for words in ("CANCELLED", "COMPLETED node1", "COMPLETED node2")), jobs
    # Short jobs share a submission.
    assert len(jobs.splitlines()) < len(list(cluster.results.glob("logs/cross_validate/*")))
