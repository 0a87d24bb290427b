"""What is settled before any job starts."""

import subprocess
import sys
import time

import pytest
from helpers import ROOT, SMALL, Project, Stages, claims

from foldwise.cli.run import snakemake_command
from foldwise.compare.chance import best_scores
from foldwise.messages import Problem
from foldwise.workflow import slurm
from foldwise.workflow.plan import Plan

PRINTS_A_FINGERPRINT = """
import sys
from pathlib import Path
from foldwise.workflow.plan import Plan
plan = Plan(["study.yaml"], {}, Path(sys.argv[1]))
print(plan.script("cross_validate.py", fitting=plan.configurations.values()))
assert not {"numpy", "pandas"} & set(sys.modules), "these would slow every run, even one with nothing to do"
"""


def test_upgrading_a_library_that_ones_own_estimator_imports_changes_its_code(tmp_path, monkeypatch):
    Project(tmp_path).write(claims(), classifiers={"mine": {"estimator": "my_models.Mine"}})
    (tmp_path / "my_models.py").write_text("import boosting\n")
    site = tmp_path / "site-packages"
    (site / "Boosted_Trees-1.dist-info").mkdir(parents=True)
    (site / "boosting.py").touch()
    (site / "Boosted_Trees-1.dist-info/top_level.txt").write_text("boosting\n")
    monkeypatch.setenv("PYTHONPATH", f"{ROOT / 'src'}:{site}")

    def fingerprint(version):
        (site / "Boosted_Trees-1.dist-info/METADATA").write_text(f"Name: Boosted_Trees\nVersion: {version}\n")
        return subprocess.check_output([sys.executable, "-P", "-c", PRINTS_A_FINGERPRINT, ROOT], cwd=tmp_path)

    assert fingerprint(1) == fingerprint(1) != fingerprint(2)


def test_a_misspelt_name_under_tuned_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Project(tmp_path).write(claims(), tuned={"lda-all-onn": {"tol": 1}})
    with pytest.raises(Problem, match="`tuned` names 'lda-all-onn'.*Did you mean 'lda-all-on'"):
        Plan(["study.yaml"], {}, ROOT)


@pytest.mark.filterwarnings("ignore:This process")
def test_the_permutation_test_has_a_time_limit(tmp_path, monkeypatch):
    stages = Stages(tmp_path, claims(), **SMALL, time_limit=0.05)
    monkeypatch.setattr("foldwise.compare.chance.cross_validate", lambda *arguments: time.sleep(30))
    with pytest.raises(Problem, match="needs naive_bayes-all-on.*time limit"):
        best_scores(stages.configurations.values(), stages.data, stages.layout, range(2), stages.study)


@pytest.mark.parametrize(
    ("accounting", "age", "command"),
    [("slurmdbd", 60, "sacct"), ("none", 300, "squeue"), ("none", 0, "squeue"), ("none", 120, None)],
)
def test_slurm_is_asked_in_a_way_that_cannot_miss_the_end_of_a_job(tmp_path, monkeypatch, accounting, age, command):
    settings = f"AccountingStorageType   = accounting_storage/{accounting}\nMinJobAge               = {age} sec"
    (tmp_path / "scontrol").write_text(f"#!/bin/sh\necho '{settings}'\n")
    (tmp_path / "scontrol").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    if command:
        assert slurm.status_command() == command
    else:
        with pytest.raises(Problem, match="MinJobAge of 200"):
            slurm.status_command()


def test_windows_and_a_read_only_folder_get_plain_messages(monkeypatch):
    monkeypatch.setattr("os.access", lambda path, mode: False)
    with pytest.raises(Problem, match="is read-only"):
        snakemake_command([])
    monkeypatch.setattr("sys.platform", "win32")
    with pytest.raises(Problem, match="inside WSL"):
        snakemake_command([])
