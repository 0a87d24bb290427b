"""Each promise about reruns, by running Snakemake and looking at which jobs ran."""

import os
import shutil

import numpy as np
import pytest
from helpers import ROOT, Project, assert_same_predictions, claims, foldwise
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

FIRST = {"naive_bayes-all-on", "lda-all-on"}
FITTING = {*FIRST, "feature_scores", "simple_rule", "compare"}
PREPARING = {"read", "clean", "reconcile", "features", "splits", "resolve"}
EVERYTHING = {*PREPARING, "cleaned_table", *FITTING}


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path).write(claims())
    assert project.run("tables") == EVERYTHING
    return project


def test_changing_adding_and_removing_a_classifier(project):
    assert project.run("tables") == set()
    assert "Everything is up to date" in project.output
    smoothed = {"params": {"var_smoothing": 0.5}}
    assert project.write(classifiers={"lda": None, "naive_bayes": smoothed}).run("tables") == {
        "naive_bayes-all-on",
        "compare",
    }
    assert project.write(classifiers={"lda": None, "naive_bayes": smoothed, "knn": None}).run("tables") == {
        "knn-all-on",
        "compare",
    }
    assert project.write(classifiers=["lda"]).run("tables") == {"compare"}
    assert project.csv("comparison")["classifier"].tolist() == ["lda"]
    assert list(project.predictions()) == ["lda-all-on"]
    assert project.write(classifiers=["lda"], ranking={"metric": "roc_auc"}).run("tables") == {"compare"}
    assert project.write(classifiers=["lda"], cut={"recall": 0.95}).run("tables") == {"compare"}
    assert project.json("summary")["corrected"]["recall"] > project.csv("comparison")["recall"][0] + 0.2


@pytest.mark.parametrize("target", ["all", "chance"])
def test_a_dry_run_in_an_empty_folder_lists_the_jobs_and_writes_no_results(tmp_path, target):
    project = Project(tmp_path).write(claims())
    assert project.run(target, "--dry-run") >= PREPARING | {"final_model", "report"}
    assert not project.results.exists()


def test_one_predictions_file_can_be_the_target(tmp_path):
    assert Project(tmp_path).write(claims()).run("results/test/predictions/lda-all-on.parquet") == PREPARING | {
        "lda-all-on"
    }


def test_changing_a_manual_list_reruns_its_own_jobs(project):
    mine = {"naive_bayes-mine-on", "lda-mine-on", "resolve", "compare"}
    assert project.write(selection={"all": None, "mine": ["x0"]}).run("tables") == mine
    assert project.write(selection={"all": None, "mine": ["x1"]}).run("tables") == mine


def test_new_data_is_seen_by_its_content_not_its_date(project):
    path = project.folder / "table.csv"
    path.touch()
    assert project.run("tables") == set()
    assert "up to date" in foldwise(project.folder, "run", "study.yaml", "tables")
    claims(positives=30).to_csv(path, index=False)
    os.utime(path, (0, 0))
    assert project.run("tables") == EVERYTHING
    assert project.json("summary")["positives"] == 30


def test_losing_snakemakes_records_serves_nothing_stale(project):
    shutil.rmtree(project.folder / ".snakemake")
    project.write(classifiers={"lda": None, "naive_bayes": {"params": {"var_smoothing": 0.5}}})
    assert project.run("tables") >= FIRST


def test_changed_code_reruns_the_stages_that_use_it(tmp_path):
    copy = tmp_path / "a checkout"
    for name in ("rules", "scripts", "profiles", "src"):
        shutil.copytree(ROOT / name, copy / name)
    shutil.copy(ROOT / "Snakefile", copy)
    project = Project(tmp_path, copy).write(claims())
    project.run("tables")

    def after_adding(line, module):
        with (copy / "src/foldwise" / module).open("a") as source:
            source.write(f"\n{line}\n")
        return project.run("tables")

    assert after_adding("# Only a comment.", "evaluate/loop.py") == set()
    assert after_adding("CHANGED = 1", "compare/ranking.py") == {"compare"}
    assert after_adding("CHANGED = 1", "evaluate/fast/gaussian.py") == FITTING - {"simple_rule"}


def test_another_scikit_learn_version_reruns_the_fits_and_passes_the_self_check(project):
    record = project.folder / "other/scikit_learn-9.9.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Name: scikit-learn\nVersion: 9.9\n")
    # One of the checks in `features` fits trees.
    using_scikit_learn = FITTING | {"features", "splits", "resolve"}
    assert project.run("tables", env={"PYTHONPATH": str(record.parent)}) == using_scikit_learn
    assert "fast paths" not in project.output
    table = claims()
    plain = make_pipeline(MinMaxScaler(), GaussianNB())
    folds = RepeatedStratifiedKFold(n_splits=4, n_repeats=1, random_state=42)
    expected = cross_val_predict(plain, table.filter(like="x"), table["fraud"], cv=folds, method="predict_proba")[:, 1]
    np.testing.assert_allclose(project.predictions()["naive_bayes-all-on"].sort_values("row")["score"], expected)


def test_editing_ones_own_estimator_reruns_it(tmp_path):
    source = "from sklearn.neighbors import KNeighborsClassifier\nclass Mine(KNeighborsClassifier):\n    edition = {}\n"
    project = Project(tmp_path).write(claims(), classifiers={"lda": None, "mine": {"estimator": "my_models.Mine"}})
    (tmp_path / "my_models.py").write_text(source.format(1))
    project.run("tables")
    (tmp_path / "my_models.py").write_text(source.format(22))
    assert project.run("tables") == {"mine-all-on", "compare"}
    assert set(project.csv("comparison")["status"]) == {"ok"}


def test_predictions_are_the_same_for_any_cores_and_when_divided_into_parts(tmp_path):
    project = Project(tmp_path).write(claims(), classifiers=["random_forest", "knn"])
    project.run("tables", cores=1)
    whole = project.predictions()
    shutil.rmtree(project.results)
    project.write(classifiers=["random_forest", "knn"], job_seconds=0.01).run("tables", cores=3)
    assert len(list(project.results.glob("work/parts/random_forest-all-on/*.parquet"))) > 1
    assert_same_predictions(project.predictions(), whole)
    assert project.run("tables") == set()
