import fcntl
import subprocess

import numpy as np
import pandas as pd
import pytest
from helpers import SMALL, Project, assert_same_predictions, claims, foldwise
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import f1_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from foldwise import api

ODD_MODELS = """
import time
from sklearn.dummy import DummyClassifier
class Sleeps(DummyClassifier):
    def fit(self, X, y): time.sleep(600)
class Raises(DummyClassifier):
    def fit(self, X, y): raise ValueError("=no good")
"""


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"scalling": ["on"]}, "study.yaml: unknown key `scalling`. Did you mean 'scaling'?"),
        ({"classifiers": {"knn": {"params": {"wieghts": "distance"}}}}, "Did you mean 'weights'?"),
        ({"data": {"label": "fruad"}}, "Did you mean 'fraud'?"),
        ({"selection": {"mine": ["x0", "xx1"]}}, "Did you mean 'x1'?"),
    ],
)
def test_a_mistake_ends_with_its_own_message_before_any_fit(tmp_path, keys, message):
    project = Project(tmp_path).write(claims(), **keys)
    project.run(fails=True)
    assert project.last_line.startswith("Error: ") and project.last_line.endswith(message)
    assert "Traceback" not in project.output and not project.predictions()


def test_an_input_among_the_results_is_refused_and_left_whole(tmp_path):
    project = Project(tmp_path).write(data={"path": "results/test/cleaned.csv"})
    project.results.mkdir(parents=True)
    claims().to_csv(project.results / "cleaned.csv", index=False)
    project.run(fails=True)
    assert "Copy it elsewhere" in project.last_line and project.csv("cleaned").equals(claims())


def test_one_bad_model_does_not_sink_the_run(tmp_path):
    (tmp_path / "odd.py").write_text(ODD_MODELS)
    classifiers = {"lda": None, "sleeps": {"estimator": "odd.Sleeps"}, "raises": {"estimator": "odd.Raises"}}
    project = Project(tmp_path).write(claims(), classifiers=classifiers, time_limit=8)
    project.run("tables")
    table = project.csv("comparison")
    assert table["status"].tolist() == ["ok", "failed", "failed"]
    assert table["note"][1] == "ValueError: =no good" and "time limit" in table["note"][2]


def test_the_model_scores_new_and_unreviewed_rows_and_a_new_file_refits_nothing(tmp_path):
    table = claims(160, 32).assign(fraud=lambda t: t["fraud"].where(t.index < 120))
    name = "new $(touch ran) {rows}.csv"
    claims(seed=1).to_csv(tmp_path / name, index=False)
    project = Project(tmp_path).write(table, {"blank_label": "unreviewed"}, score=name, chance={"permutations": 19})
    project.run()
    assert project.last_line == "Report: results/test/report.html" and not (tmp_path / "ran").exists()
    assert project.csv("scored")["id"].tolist() == claims()["claim_id"].tolist()
    worklist = project.csv("worklist")
    assert set(worklist["id"]) == set(table["claim_id"][120:]) and worklist["score"].is_monotonic_decreasing
    claims(30, 5, seed=2).to_csv(tmp_path / name, index=False)
    assert project.run() == {"score"}
    assert len(project.csv("scored")) == 30

    assert project.run("chance") == {"permute", "p_value", "report", "chance"}
    assert project.json("chance")["p_value"] == 0.05
    assert "p = 0.05" in (project.results / "report.html").read_text()
    assert project.run() == set()
    project.write(data={"blank_label": "unreviewed"}, classifiers=["lda"]).run()
    assert "p = 0.05" not in (project.results / "report.html").read_text()
    assert not any((project.results / stale).exists() for stale in ("chance.json", "scored.csv"))


def test_a_second_run_is_refused_while_another_study_shares_the_folder(tmp_path):
    project = Project(tmp_path).write(claims())
    (project.results / "work").mkdir(parents=True)
    with (project.results / "work/run.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        project.run(fails=True)
    assert "Another run is already working on results/test" in project.last_line
    runs = [subprocess.Popen(project.command("tables", "--config", f"name={name}"), cwd=tmp_path) for name in "ab"]
    assert [run.wait() for run in runs] == [0, 0]
    first, second = (pd.read_csv(tmp_path / f"results/{name}/comparison.csv") for name in "ab")
    assert first["f1"].equals(second["f1"])


def test_init_shows_what_it_inferred_and_overwrites_nothing(tmp_path):
    table = claims().assign(total=lambda t: (t["x0"] + t["x1"]).round(4), kind=["a", "b"] * 60)
    table.to_excel(tmp_path / "My claims.xlsx", index=False)
    assert "24 of 120 rows" in foldwise(tmp_path, "init", "My claims.xlsx", "--label", "FRAUD")
    text = (tmp_path / "My_claims.yaml").read_text()
    assert all(line in text for line in ("total: [x0, x1]", "# Categories: kind", "id: claim_id"))
    assert "already exists" in foldwise(tmp_path, "init", "My claims.xlsx", "--label", "fraud", fails=True)
    output = foldwise(tmp_path, "run", "My_claims.yaml", "tables", "--config", "classifiers=[lda]", "scaling=[log]")
    assert "] cross_validate lda-kbest-log" in output and "localrule" not in output


def test_the_python_interface(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = api.fit(claims(signal=2), label="fraud", name="mine", **SMALL)
    new = claims(signal=2, seed=1)
    classifier = {"lda": LinearDiscriminantAnalysis, "naive_bayes": GaussianNB}[model.about["winner"].split("-")[0]]
    plain = make_pipeline(MinMaxScaler(), classifier()).fit(claims(signal=2).filter(like="x"), claims()["fraud"])
    scored = model.score(new)
    np.testing.assert_allclose(scored["score"], plain.predict_proba(new.filter(like="x"))[:, 1])
    assert f1_score(new["fraud"], scored["prediction"]) > 0.7
    with pytest.raises(api.Problem, match="Did you mean 'fraud'"):
        api.fit(claims(), label="fruad", name="other")


def test_keys_are_overridden_by_a_second_file_or_by_dotted_name(tmp_path):
    project = Project(tmp_path).write(claims(), classifiers=["knn", "lda"], tuning="once")
    foldwise(tmp_path, "run", "study.yaml", "tables", "--config", "validation.splits=3")
    once = project.predictions()
    assert once["knn-all-on"]["split"].nunique() == 3
    foldwise(tmp_path, "run", "study.yaml", "results/test/tuned.yaml", "tables", "--config", "validation.splits=3")
    assert_same_predictions(project.predictions(), once)
    assert project.csv("tuning").empty
