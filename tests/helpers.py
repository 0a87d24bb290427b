"""A study run through the library in this process, or through Snakemake itself."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from benchmarks.in_process import InProcess
from foldwise.columns.typed import read_table
from foldwise.study.load import load_study
from foldwise.study.search import SEARCH_KEYS

ROOT = Path(__file__).parents[1]
RULES = "".join(path.read_text() for path in ROOT.glob("rules/*.smk"))
SMALL = {
    "classifiers": {"naive_bayes": None, "lda": None},
    "selection": {"all": None},
    "scaling": ["on"],
    "validation": {"method": "kfold", "splits": 4},
}


def claims(rows=120, positives=24, columns=4, signal=1.0, seed=0):
    random = np.random.default_rng(seed)
    label = (random.permutation(rows) < positives).astype(int)
    values = random.normal(size=(rows, columns))
    values[:, :2] += signal * label[:, None]
    table = pd.DataFrame(values.round(4), columns=[f"x{i}" for i in range(columns)])
    table.insert(0, "claim_id", [f"C{i:05}" for i in range(rows)])
    return table.assign(fraud=label)


def study_for(path, data=None, **keys):
    return {"name": "test", "data": {"path": str(path), "label": "fraud"} | (data or {})} | keys


def read(path, **data):
    return read_table(path, load_study(study_for(path, data)).data)


class Stages(InProcess):
    """Of a DataFrame, which is saved as CSV in the folder, or of a file."""

    def __init__(self, folder, table, data=None, *, split=True, **keys):
        if isinstance(table, pd.DataFrame):
            table.to_csv(folder / "table.csv", index=False)
            table = folder / "table.csv"
        super().__init__(load_study(study_for(table, data, **keys)), split=split)
        self.features = [column.name for column in self.facts.columns]
        self.warnings = {(note.code, *note.columns) for note in self.facts.notes}

    def seen_by(self, rule):
        """Only the keys that the rule lists, so that a stage that reads another fails here as it would in a run."""
        listed = re.search(rf"^rule {rule}:.*?plan\.keys\((.*?)\),\n", RULES, re.DOTALL | re.MULTILINE)[1]
        return self.study.only([*re.findall(r'"([\w.]+)"', listed), *(SEARCH_KEYS if "SEARCH_KEYS" in listed else [])])


class Project:
    """A folder in which Snakemake runs."""

    def __init__(self, folder, workflow=ROOT, name="test"):
        self.folder, self.workflow, self.results = folder, workflow, folder / "results" / name

    def write(self, table=None, data=None, **keys):
        if table is not None:
            table.to_csv(self.folder / "table.csv", index=False)
        study = study_for("table.csv", data, **SMALL | keys)
        (self.folder / "study.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
        return self

    def command(self, *words, study="study.yaml", cores=2):
        snakefile = str(self.workflow / "Snakefile")
        options = ["--configfile", str(study), "--cores", str(cores), "-s", snakefile]
        return [sys.executable, "-m", "snakemake", *options, *map(str, words)]

    def run(self, *words, fails=False, env=None, **options):
        """Returns the jobs that ran: a rule's name, or a configuration's."""
        self.output = call(self.command(*words, **options), self.folder, fails=fails, env=env)
        jobs = re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):\n((?:    .*\n)*)", self.output, re.MULTILINE)
        named = [(rule, re.search(r"wildcards: configuration=([\w.-]+)", body)) for rule, body in jobs]
        return {found[1] if found else rule for rule, found in named} - {"all", "tables"}

    @property
    def last_line(self):
        return self.output.strip().splitlines()[-1]

    def csv(self, name, **options):
        return pd.read_csv(self.results / f"{name}.csv", **options)

    def json(self, name):
        return json.loads((self.results / f"{name}.json").read_text())

    def predictions(self):
        return {path.stem: pd.read_parquet(path) for path in sorted(self.results.glob("predictions/*.parquet"))}


def call(command, folder, *, fails=False, env=None):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "check": False}
    finished = subprocess.run(command, cwd=folder, env=os.environ | (env or {}), timeout=1200, **options)
    assert bool(finished.returncode) == fails, finished.stdout[-6000:]
    return finished.stdout


def foldwise(folder, *words, fails=False):
    return call([sys.executable, "-m", "foldwise", *map(str, words)], folder, fails=fails)


def assert_same_predictions(ours, theirs):
    assert ours and ours.keys() == theirs.keys()
    for name, predictions in ours.items():
        pd.testing.assert_frame_equal(predictions, theirs[name], check_exact=True)
