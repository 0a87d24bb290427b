import pytest
import yaml
from helpers import ROOT

from foldwise.evaluate.check import check_estimators
from foldwise.messages import Problem
from foldwise.study.configurations import SCALINGS, SELECTIONS, configurations, reason_to_skip
from foldwise.study.load import load_study, packaged, read_study_file


def study(text=""):
    return load_study({"name": "s", "data": {"path": "t.csv", "label": "y"}} | (yaml.safe_load(text) or {}))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("clasifiers: {lda: }", "unknown key `clasifiers`. Did you mean 'classifiers'"),
        ("validation: {splts: 3}", "`validation.splts`. Did you mean 'splits'"),
        ("label: y", "belongs under `data:`"),
        ("classifiers: {naive_bays: }", "Did you mean 'naive_bayes'"),
        ("classifiers: {knn: {parms: {}}}", "`classifiers.knn.parms`. Did you mean 'params'"),
        ("classifiers: {knn: {params_for: {kbest-pcaa: {p: 1}}}}", "Did you mean 'kbest-pca'"),
        ("classifiers: {knn: {params: {n_neighbours: 3}}}", "Did you mean 'n_neighbors'"),
        ("classifiers: {m: {estimator: sklearn.svm.SCV}}", "sklearn.svm has no 'SCV'"),
        ("classifiers: {m: {estimator: nowhere.Model}}", "cannot import nowhere.Model"),
        ("selection: {kbset: {k: 3}}", "Did you mean 'kbest'"),
        ("scaling: [pcs]", "Did you mean 'pca'"),
        ("validation: {splits: many}", "`validation.splits` must be a whole number"),
        ("threshold: f3", "Use default, f1, f2"),
        ("ratios: {r: a / b}", r"\[numerator, denominator\]"),
        ("data: path:t.csv", "space after each colon"),
        ("name: ../up", "cannot be part of a file name"),
        ("selection: {'a;rm': [x]}", "cannot be part of a file name"),
        ("data: {path: t.csv}", "`data.label` is missing"),
        ("simulate: {rows: 50}", "cannot both be given"),
    ],
)
def test_a_mistake_names_its_key_and_the_fix(text, message):
    with pytest.raises(Problem, match=message):
        check_estimators(configurations(study(text), 150).values())


def test_what_yaml_makes_of_unquoted_words_is_undone():
    loaded = study(
        """
        data: {path: t.csv, label: 2019, positive: yes, exclude: one}
        scaling: [off, on]
        tuning: off
        classifiers: {logistic: {params: {C: 1e3}, params_for: {on: {C: 5}}}}
        """
    )
    assert (loaded["scaling"], loaded["tuning"]) == (["off", "on"], "off")
    assert (loaded["data"]["label"], loaded["data"]["exclude"]) == ("2019", ["one"])
    found = configurations(loaded)
    assert [found[f"logistic-all-{scaling}"]["params"]["C"] for scaling in ("off", "on")] == [1000.0, 5]


def test_a_fixed_parameter_leaves_the_built_in_grid():
    knn = configurations(study("classifiers: {knn: {params: {n_neighbors: 7}}}"))["knn-all-on"]
    assert knn["params"] == {"n_neighbors": 7, "p": 1}
    assert knn["grid"] == {"weights": ["uniform", "distance"]}


def test_the_default_search_is_short_and_covers_every_selection_and_scaling():
    chosen = configurations(study(), 150).values()
    assert 25 <= len(chosen) <= 35
    assert {body["selection"] for body in chosen} == set(SELECTIONS)
    assert {body["scaling"] for body in chosen} == set(SCALINGS)
    assert not any(map(reason_to_skip, chosen))
    assert len(configurations(study(), 100_000)) < len(chosen)
    assert len(configurations(study("search: full"), 150)) == len(packaged("classifiers.yaml")) * 15


def test_too_many_configurations_are_refused():
    lists = ", ".join(f"s{i}: [x]" for i in range(30))
    with pytest.raises(Problem, match="more than 2,000 configurations"):
        configurations(study(f"{{search: full, selection: {{{lists}}}}}"))


def test_the_published_grid_has_38_configurations():
    grid = configurations(load_study(read_study_file(ROOT / "studies/published/grid.yaml")))
    assert sum(not reason_to_skip(body) for body in grid.values()) == 38


def test_broken_yaml_names_its_line(tmp_path):
    (tmp_path / "s.yaml").write_text("name: a\ndata:\n\tpath: x\n")
    with pytest.raises(Problem, match="line 3"):
        read_study_file(tmp_path / "s.yaml")


def test_a_repeated_key_is_refused(tmp_path):
    (tmp_path / "s.yaml").write_text("validation:\n  time: t\nname: a\nvalidation:\n  group: false\n")
    with pytest.raises(Problem, match="`validation:` twice, on lines 1 and 4"):
        read_study_file(tmp_path / "s.yaml")


@pytest.mark.parametrize("line", ["drop_rows: [0017]", "corrections: {1:30: {x: 1}}", "corrections: {a: {x: 010}}"])
def test_a_number_that_yaml_would_change_is_refused(tmp_path, line):
    (tmp_path / "s.yaml").write_text(f"clean:\n  {line}\n")
    with pytest.raises(Problem, match="line 2: YAML reads .* as (15|90|8)"):
        read_study_file(tmp_path / "s.yaml")
