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

from foldwise.arrays import read_about
from foldwise.clean.rows import clean_table
from foldwise.compare.stage import compare
from foldwise.evaluate.feature_scores import score_features
from foldwise.evaluate.job import Inputs, save_evaluation
from foldwise.evaluate.loop import cross_validate
from foldwise.features.graph import write_graph
from foldwise.features.stage import write_features
from foldwise.files import read_json, write_json
from foldwise.folders import Folders
from foldwise.model.fit import fit_model
from foldwise.read.edges import read_messages
from foldwise.read.typed import read_table
from foldwise.reconcile.stage import reconcile_table
from foldwise.splits.rows import Layout
from foldwise.splits.stage import make_splits
from foldwise.splits.store import read_splits
from foldwise.study.configurations import configurations, reason_to_skip
from foldwise.study.load import load_study
from foldwise.table import Table
from foldwise.workflow.settings import rule_settings

ROOT = Path(__file__).parents[1]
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
    return read_table(load_study(study_for(path, data))["data"])


class Stages:
    """Every stage up to the splits, and the later ones on request."""

    def __init__(self, folder, table, data=None, *, split=True, **keys):
        if isinstance(table, pd.DataFrame):
            table.to_csv(folder / "table.csv", index=False)
            table = folder / "table.csv"
        self.study = load_study(study_for(table, data, **keys))
        self.folders = folders = Folders(folder / "results")
        self.settings = settings = rule_settings(self.study, folders)
        self.table = table = read_table(settings["read"])
        graph = folders.graph if "graph" in keys else None
        if graph:
            write_graph(graph, read_messages(table, settings["graph"]), settings["graph"])
        clean_table(table, **settings["clean"])
        self.mismatches = reconcile_table(table, settings["reconcile"])
        table.save(folders.reconciled, folders.work / "changes.parquet")
        write_features(Table.load(folders.reconciled), graph, settings["features"], folders.features)
        self.about, self.inputs = read_about(folders.features), Inputs.of(folders, graph)
        self.features = [column["name"] for column in self.about["columns"]]
        self.warnings = {(item["code"], *item["columns"]) for item in self.about["warnings"]}
        self.configurations = configurations(self.study, self.about["rows"])
        if split:
            table = Table.load(folders.reconciled)
            make_splits(table, folders.features, settings["splits"], folders.splits, folders.layout)
            self.layout, self.splits = Layout.load(folders.layout), list(read_splits(folders.splits))

    def evaluate(self, name, fast=True):
        configuration = self.configurations[name]
        splits = list(read_splits(self.folders.splits, configuration["selection"]))
        return cross_validate(self.inputs.learner(configuration, fast=fast), lambda: splits, self.layout)

    def compare(self):
        for name, configuration in self.configurations.items():
            if not reason_to_skip(configuration):
                save_evaluation(self.evaluate(name), self.folders.features, *self.folders.evaluation(name))
        write_json(self.folders.feature_scores, score_features(self.inputs, self.settings["feature_scores"]))
        compare(self.folders, self.settings["compare"])
        return read_json(self.folders.summary)

    def model(self):
        return fit_model(self.inputs, self.compare(), self.settings["final_model"])

    def csv(self, name):
        return pd.read_csv(self.folders.root / f"{name}.csv")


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
