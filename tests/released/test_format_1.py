"""format_1.tar.gz holds a made-up table, its study, and the results of release 0.1.0 for them, less the report."""

import json
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import Project

from foldwise.api import load_model
from foldwise.compare.chance import ChanceTest
from foldwise.compare.summary import SummaryOfAnyFormat
from foldwise.evaluate.evaluation import Evaluation
from foldwise.files import read_record


@pytest.fixture
def project(tmp_path):
    with tarfile.open(Path(__file__).with_name("format_1.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return Project(tmp_path)


def holds_all_of(ours, stored):
    if isinstance(stored, dict):
        return all(key in ours and holds_all_of(ours[key], value) for key, value in stored.items())
    return ours == stored


def test_its_results_open_whole(project):
    for name, kind in (("summary", SummaryOfAnyFormat), ("chance", ChanceTest)):
        opened = read_record(project.results / f"{name}.json", kind)
        assert holds_all_of(json.loads(opened.model_dump_json()), project.json(name))
    for name, predictions in project.predictions().items():
        opened = Evaluation.load(
            project.results / f"predictions/{name}.parquet", project.results / f"records/{name}.json"
        )
        assert opened.record.model_dump() == project.json(f"records/{name}")
        np.testing.assert_array_equal(opened.predictions.score, predictions["score"])


def test_its_model_gives_the_scores_that_it_gave(project):
    model = load_model(project.results / "model.skops", any_version=True)
    scored, stored = model.score_file(project.folder / "table.csv"), project.csv("scored")
    np.testing.assert_allclose(scored["score"], stored["score"], rtol=1e-9)
    assert scored[["id", "prediction"]].values.tolist() == stored[["id", "prediction"]].values.tolist()
    assert scored["reasons"].tolist() == stored["reasons"].fillna("").tolist()
    assert model.about["corrected"] == project.json("summary")["corrected"]


def test_its_study_runs_over_its_results_and_loses_none(project):
    history = project.csv("history")
    kept = {name: (project.results / name).read_bytes() for name in ("summary.json", "model.skops", "worklist.csv")}
    (project.folder / ".snakemake/foldwise").mkdir(parents=True)
    (project.folder / ".snakemake/foldwise/test").touch()  # The release leaves this file too.
    project.run("tables")
    assert set(project.csv("comparison")["status"]) == {"ok"}
    assert {name: (project.results / "previous" / name).read_bytes() for name in kept} == kept
    pd.testing.assert_frame_equal(project.csv("history").head(len(history))[history.columns], history)
