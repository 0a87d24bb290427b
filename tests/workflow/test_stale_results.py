"""What is in results/ is current or is made again, wherever it came from, and nothing is lost on the way."""

import os
import shutil

import pytest
from helpers import Project, claims, foldwise

SWAPS_THE_TABLE = """
import shutil
from sklearn.naive_bayes import GaussianNB
class Swaps(GaussianNB):
    def fit(self, X, y):
        shutil.copy("other.csv", "table.csv")
        return super().fit(X, y)
"""
LACKS_MEMORY = """
from pathlib import Path
from sklearn.naive_bayes import GaussianNB
class Hungry(GaussianNB):
    def fit(self, X, y):
        if shortage := next(Path().glob("shortage*"), None):
            shortage.unlink()
            raise MemoryError
        return super().fit(X, y)
"""


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("finished")).write(claims())
    project.run()
    return project.folder


@pytest.fixture
def project(finished, tmp_path):
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    return Project(tmp_path)


def test_saving_the_comparison_in_a_spreadsheet_loses_neither_the_model_nor_the_edit(project):
    comparison = project.results / "comparison.csv"
    before = {name: (project.results / name).read_bytes() for name in ("model.skops", "report.html", "comparison.csv")}
    comparison.write_bytes(edited := before["comparison.csv"].replace(b",", b";"))
    assert project.run("tables") == {"compare"}
    assert {name: (project.results / name).read_bytes() for name in before} == before
    assert (project.results / "previous/comparison.csv").read_bytes() == edited


def test_notes_in_a_result_outlast_later_notes(project):
    comparison, edits = project.results / "comparison.csv", set()
    for note in (b"ask Ann", b"ask Bob"):
        comparison.write_bytes(edited := comparison.read_bytes() + note)
        edits.add(edited)
        project.run("tables")
    assert {path.read_bytes() for path in project.results.glob("edited/comparison-*.csv")} == edits


def test_a_deleted_result_is_made_again(project):
    deleted = [project.results / name for name in ("cleaned.csv", "changes.csv", "flag_rates.csv", "figures/kbest.svg")]
    deleted += [project.results / "predictions/lda-all-on.parquet", project.results / "history.csv"]
    for path in deleted:
        path.unlink()
    project.run()
    assert all(path.exists() for path in deleted)
    assert project.run() == set()


def test_results_restored_from_another_table_are_not_up_to_date_whatever_their_dates(project):
    shutil.move(project.results, project.folder / "january")
    project.write(claims(positives=30)).run("tables")
    february = project.predictions()["lda-all-on"]
    shutil.rmtree(project.results)
    shutil.move(project.folder / "january", project.results)
    for path in project.results.rglob("*"):
        os.utime(path, (4e9, 4e9))
    project.run("tables")
    assert project.json("summary")["positives"] == 30 and project.predictions()["lda-all-on"].equals(february)
    assert not (project.results / "model.skops").exists() and (project.results / "previous/model.skops").exists()


def test_after_a_failed_run_older_results_are_neither_in_place_nor_lost(project):
    older = {name: (project.results / name).read_bytes() for name in ("report.html", "summary.json", "model.skops")}
    project.write(claims().assign(leak=lambda t: t["x2"] + 20 * t["fraud"]))
    for _ in range(2):
        project.run(fails=True)
        assert not any((project.results / name).exists() for name in older)
        assert {name: (project.results / "previous" / name).read_bytes() for name in older} == older


def test_a_table_that_changes_during_the_run_is_noticed(tmp_path):
    (tmp_path / "odd.py").write_text(SWAPS_THE_TABLE)
    claims(positives=30).to_csv(tmp_path / "other.csv", index=False)
    project = Project(tmp_path).write(claims(), classifiers={"swaps": {"estimator": "odd.Swaps"}})
    project.run("tables", fails=True)
    assert "table.csv changed during the run" in project.last_line
    project.run("tables")
    assert project.json("summary")["positives"] == 30


def test_a_table_that_changes_before_it_is_read_stops_the_run(tmp_path):
    """An estimator that the study names is imported after the run is planned, and before any job."""
    (tmp_path / "odd.py").write_text(SWAPS_THE_TABLE + 'shutil.copy("other.csv", "table.csv")')
    claims(positives=30).to_csv(tmp_path / "other.csv", index=False)
    project = Project(tmp_path).write(claims(), classifiers={"swaps": {"estimator": "odd.Swaps"}})
    assert project.run("tables", fails=True) == {"read"}
    assert "table.csv changed during the run" in project.last_line


def test_running_out_of_memory_is_tried_again_and_never_stored(tmp_path):
    (tmp_path / "odd.py").write_text(LACKS_MEMORY)
    for number in range(3):
        (tmp_path / f"shortage{number}").touch()
    project = Project(tmp_path).write(claims(), classifiers={"hungry": {"estimator": "odd.Hungry"}})
    project.run("tables", fails=True)
    assert "ran out of memory twice" in project.last_line and not project.predictions()
    project.run("tables")
    assert project.csv("comparison")["status"].tolist() == ["ok"] and not list(tmp_path.glob("shortage*"))


def test_a_folder_named_default_is_no_profile_and_unused_columns_are_listed(tmp_path):
    (tmp_path / "default").mkdir()
    Project(tmp_path).write(claims(), {"exclude": ["x3"]})
    output = foldwise(tmp_path, "run", "study.yaml", "tables")
    assert "Columns not used:\n  claim_id: it is the id\n  x3: it is in `data.exclude`\n" in output
