"""Against the published counts, the court exhibit and plain scikit-learn."""

import pickle

import numpy as np
import pandas as pd
import pytest
import yaml
from helpers import ROOT, Project
from sklearn.base import clone

from benchmarks import plain
from foldwise.features.dataset import Dataset
from foldwise.study.configuration import Selection

GRID = yaml.safe_load(plain.STUDY.read_text())


def run(tmp_path, real_data, file, *targets, **changes):
    study = yaml.safe_load((ROOT / "studies" / file).read_text()) | changes
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
    project = Project(tmp_path, name=study["name"])
    project.run(*targets, "--config", f"mirror={real_data / 'enron'}")
    return project


@pytest.mark.parametrize(("file", "counts"), [("naive-bayes", [650, 695]), ("decision-tree", [352, 628])])
def test_published_write_ups(tmp_path, real_data, file, counts):
    project = run(tmp_path, real_data, f"published/{file}.yaml", "tables")
    assert project.csv("comparison")[["tp", "fp"]].values.tolist() == [counts]
    assert "faults included" in (project.results / "comparison.md").read_text()


@pytest.mark.slow
def test_the_26_light_rows_of_the_grid_and_the_courses_pickles(tmp_path, real_data):
    light = {name: body for name, body in GRID["classifiers"].items() if "adaboost" not in name}
    project = run(tmp_path, real_data, "published/grid.yaml", "course", classifiers=light)
    rows = plain.published_rows(real_data / "enron").merge(project.csv("comparison"))
    assert len(rows) == 26
    np.testing.assert_array_equal(rows[["tp", "fp"]], rows[["sklearn_tp", "sklearn_fp"]])
    assert "True positives:  767\tFalse positives:  385" in project.output

    files = [(project.results / f"my_{name}.pkl").read_bytes() for name in ("classifier", "dataset", "feature_list")]
    assert not any(b"foldwise" in content for content in files)
    classifier, dataset, features = map(pickle.loads, files)
    table = np.array([[dataset[name][feature] for feature in features] for name in sorted(dataset)], float)
    table = table[table[:, 1:].any(axis=1)]
    x, y = table[:, 1:], table[:, 0]
    flagged = [
        y[out][classifier.fit(x[train], y[train]).predict(x[out]) == 1]
        for train, out in plain.course_splits(1000).split(x, y)
    ]
    assert np.bincount(np.concatenate(flagged).astype(int)).tolist() == [385, 767]


@pytest.mark.slow
def test_the_adaboost_rows_equal_a_plain_pipeline(tmp_path, real_data):
    changes = {"classifiers": ["adaboost_tree", "adaboost_forest"], "validation": GRID["validation"] | {"splits": 6}}
    predictions = run(tmp_path, real_data, "published/grid.yaml", "tables", **changes).predictions()
    rows, matrices = plain.published_rows(real_data / "enron"), plain.matrices(real_data / "enron", GRID)
    assert len(predictions) == 12
    for name, found in predictions.items():
        (x, y), pipeline = matrices[rows["selection"][name]], plain.pipeline(rows.loc[name])
        fitted = [
            (clone(pipeline).fit(x[train], y[train]), x[out]) for train, out in plain.course_splits(6).split(x, y)
        ]
        expected = np.concatenate([model.predict_proba(out)[:, 1] for model, out in fitted])
        np.testing.assert_allclose(found["score"], expected, atol=1e-12)
        np.testing.assert_array_equal(found["prediction"], expected > 0.5)


def test_the_sound_study_repairs_the_table_and_rebuilds_the_email_counts(tmp_path, real_data):
    project = run(tmp_path, real_data, "enron.yaml", classifiers=["lda"], scaling=["on"])
    profile, summary = project.json("profile"), project.json("summary")
    assert [profile[key] for key in ("rows", "columns", "missing_cells")] == [146, 21, 1358]
    assert (summary["rows"], summary["positives"]) == (143, 18)
    assert not [name for name in summary["features"] if "poi" in name]
    assert set(project.csv("mismatches")["id"]) == {"BELFER ROBERT", "BHATNAGAR SANJAY"}
    assert project.csv("changes")["reason"].str.contains("one column off").sum() == 17
    exhibit, cleaned = (
        pd.read_csv(real_data / "enron/insider_pay.csv", index_col="name"),
        project.csv("cleaned", index_col="name"),
    )
    np.testing.assert_array_equal(cleaned[exhibit.columns].fillna(0), exhibit.loc[cleaned.index].fillna(0))
    # Only the course's counts differ between the two sides of leak.csv, and the sound side is the comparison's.
    leak = project.csv("leak").merge(project.csv("comparison"), on="selection", suffixes=("", "_ranked"))
    assert len(leak) == 3 and (leak["roc_auc_gain"] != 0).all()
    np.testing.assert_allclose(leak[["f1", "roc_auc"]], leak[["f1_ranked", "roc_auc_ranked"]])
    np.testing.assert_allclose(leak["f1_gain"], leak["f1_with_leak"] - leak["f1"], atol=1e-12)

    names = ["messages_sent", "messages_received", "from_positive", "to_positive", "with_positive"]
    data = Dataset.load(project.results / "work/features.arrow", project.results / "work/graph.arrow")
    data = data.selected(Selection(name="counts", method="manual", columns=names))
    counts = dict(zip(data.ids.to_pylist(), data.values_knowing(np.arange(143)).tolist()))
    assert counts["ALLEN PHILLIP K"] == [2195, 3108, 47, 65, 1369]
    assert counts["LAY KENNETH L"] == [36, 4396, 112, 15, 2317]
    assert counts["SKILLING JEFFREY K"] == [108, 3745, 81, 19, 1953]


def test_the_blend_study_differs_from_the_sound_one_only_in_its_search():
    sound, blend = (yaml.safe_load((ROOT / f"studies/{name}.yaml").read_text()) for name in ("enron", "enron-blend"))
    search = ("name", "selection", "scaling", "classifiers")
    assert blend == {key: value for key, value in sound.items() if key not in search} | {"name": "enron-blend"}
