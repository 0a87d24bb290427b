import math

import pytest
import yaml
from helpers import ROOT

from foldwise.evaluate.check import check_estimators
from foldwise.files import read_record, write_json
from foldwise.messages import Problem
from foldwise.study.built_in import built_in_classifiers
from foldwise.study.configuration import Configuration
from foldwise.study.file import read_study_file
from foldwise.study.load import load_study, load_study_files
from foldwise.study.search import SCALINGS, SELECTIONS, configurations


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
    assert (loaded.scaling, loaded.tuning) == (("off", "on"), "off")
    assert (loaded.data.label, loaded.data.exclude) == ("2019", ("one",))
    found = configurations(loaded)
    assert [found[f"logistic-all-{scaling}"].params["C"] for scaling in ("off", "on")] == [1000.0, 5]


def test_a_fixed_parameter_leaves_the_built_in_grid():
    knn = configurations(study("classifiers: {knn: {params: {n_neighbors: 7}}}"))["knn-all-on"]
    assert knn.params == {"n_neighbors": 7, "p": 1}
    assert knn.grid == {"weights": ["uniform", "distance"]}


def test_the_default_search_is_short_and_covers_every_selection_and_scaling():
    chosen = configurations(study(), 150).values()
    assert 8 <= len(chosen) <= 15
    assert {body.selection.name for body in chosen} == set(SELECTIONS)
    assert {body.scaling for body in chosen} == set(SCALINGS)
    assert not any(body.reason_to_skip for body in chosen)
    assert len(configurations(study(), 100_000)) < len(chosen)
    assert len(configurations(study("search: full"), 150)) == len(built_in_classifiers()) * 15


def test_too_many_configurations_are_refused():
    lists = ", ".join(f"s{i}: [x]" for i in range(30))
    with pytest.raises(Problem, match="more than 2,000 configurations"):
        configurations(study(f"{{search: full, selection: {{{lists}}}}}"))


def test_the_published_grid_has_38_configurations():
    grid = configurations(load_study(read_study_file(ROOT / "studies/published/grid.yaml")))
    assert sum(not body.reason_to_skip for body in grid.values()) == 38


def test_broken_yaml_names_its_line(tmp_path):
    (tmp_path / "s.yaml").write_text("name: a\ndata:\n\tpath: x\n")
    with pytest.raises(Problem, match="line 3"):
        read_study_file(tmp_path / "s.yaml")


def test_a_repeated_key_is_refused(tmp_path):
    (tmp_path / "s.yaml").write_text("validation:\n  time: t\nname: a\nvalidation:\n  group: false\n")
    with pytest.raises(Problem, match="`validation:` twice, on lines 1 and 4"):
        read_study_file(tmp_path / "s.yaml")


def typed(tmp_path, *texts, **overrides):
    paths = [tmp_path / f"{number}.yaml" for number in range(len(texts) + 1)]
    for path, text in zip(paths, ["{name: s, data: {path: t.csv, label: y}}", *texts]):
        path.write_text(text)
    return load_study_files(paths, overrides)


def test_ids_and_names_are_taken_as_typed(tmp_path):
    loaded = typed(
        tmp_path,
        """
        data: {id: No, positive: 01, exclude: [2024-01-01, on]}
        clean: {drop_rows: [1.10, 0017, 1:30, 1e3], corrections: {NO: {country: NO, x: 010, y: null}}}
        validation: {seed: 010}
        """,
    )
    assert (loaded.data.id, loaded.data.positive, loaded.data.exclude) == ("No", ("01",), ("2024-01-01", "on"))
    assert loaded.clean.drop_rows == ("1.10", "0017", "1:30", "1e3")
    assert loaded.clean.corrections == {"NO": {"country": "NO", "x": "010", "y": None}}
    assert loaded.validation.seed == 10


def test_parameters_keep_their_types_from_a_file_the_command_line_and_stored_results(tmp_path):
    from_command_line = {"m": {"params": {"bootstrap": "false", "max_depth": "null", "max_features": "1.0"}}}
    text = "classifiers: {m: {estimator: a.B, params: {C: .inf, warm: yes, word: 'no', n: 1_000}}}"
    configuration = configurations(typed(tmp_path, text, classifiers=from_command_line))["m-all-on"]
    expected = {"C": math.inf, "bootstrap": False, "max_depth": None, "max_features": 1.0, "n": 1000, "warm": True}
    assert repr(configuration.params) == repr(expected | {"word": "no"})
    write_json(tmp_path / "stored.json", configuration)
    assert repr(read_record(tmp_path / "stored.json", Configuration)) == repr(configuration)


def test_a_second_file_adds_to_a_section_or_empties_it(tmp_path):
    assert typed(tmp_path, "totals: {t: [a, b]}", "totals: {u: [c]}").totals == {"t": ("a", "b"), "u": ("c",)}
    assert typed(tmp_path, "totals: {t: [a, b]}", "totals: {}").totals == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60)), "fewer aliases"),
        ("ratios: &r {r: *r}", "line 1: the alias .r is inside what it stands for"),
        ("caveat: " + "[" * 900 + "]" * 900, "nested over 40 deep"),
    ],
    ids=["aliases", "cycle", "deep"],
)
def test_a_small_file_that_unpacks_to_a_huge_study_is_refused(tmp_path, text, message):
    with pytest.raises(Problem, match=message):
        typed(tmp_path, text)


def test_a_job_can_read_only_the_keys_that_its_rule_lists():
    part = study().only(["data.label", "validation", "graph.path"])
    assert (part.data.label, part.validation.seed, part.graph) == ("y", 42, None)
    for unlisted in (lambda: part.fast, lambda: part.data.path):
        with pytest.raises(AttributeError):
            unlisted()
