import pandas as pd
import pytest
from helpers import SMALL, Stages, claims

from foldwise.compare.history import read_history
from foldwise.files import write_json
from foldwise.messages import Problem
from foldwise.spreadsheet import write_csv

# As release 0.1.0 wrote it, for `claims()` and SMALL.
FORMAT_1 = """\
data,attempt,first_run,configuration,accuracy,precision,recall,f1,f2,roc_auc,average_precision,settings
"d01ffde20e83c083d","a79acfde4fbb5a87d","2027-01-04T14:42:24+00:00","lda-all-on",0.841666667,0.647058824,0.458\
333333,0.536585366,0.486725664,0.855902778,0.696728445,"{""scaling"": ""on"", ""estimator"": ""sklearn.discrim\
inant_analysis.LinearDiscriminantAnalysis"", ""params"": {}, ""grid"": {}, ""sampler"": null, ""threshold"": "\
"default"", ""select"": {""method"": ""all"", ""k"": 10, ""from"": null}, ""pca_components"": null, ""indicato\
r"": false, ""columns"": [""x0"", ""x1"", ""x2"", ""x3""], ""validation"": {""splits"": 4, ""repeats"": 1, ""m\
ethod"": ""kfold"", ""seed"": 42, ""drop_zero_rows"": false, ""count"": 4}}"
"""


def warning_of(folder, table, **keys):
    """Run the comparison, keep its history in the folder, and return what it says about earlier tries."""
    record, spreadsheet = folder / "history.json", folder / "history.csv"
    found = Stages(folder, table, **SMALL | keys).compare(read_history(record, spreadsheet))
    write_json(record, found.history)
    write_csv(spreadsheet, found.history.table())
    return "".join(note.message for note in found.summary.warnings if note.code == "removed_configurations")


def test_configurations_that_were_removed_are_remembered_for_their_data(tmp_path):
    assert not warning_of(tmp_path, claims())
    assert "naive_bayes-all-on" in warning_of(tmp_path, claims(), classifiers=["lda"])
    assert not warning_of(tmp_path, claims(seed=1), classifiers=["lda"])


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ({"validation": {"method": "kfold", "splits": 4, "seed": 7}}, "seed 7"),
        ({"validation": {"method": "kfold", "splits": 5}}, "splits 5"),
        ({"clean": {"drop_rows": ["C00001"]}}, "119 rows"),
    ],
)
def test_other_splits_count_as_tries(tmp_path, other, words):
    assert not warning_of(tmp_path, claims(), **other)
    assert not warning_of(tmp_path, claims(), **other)
    assert f"1 other way of validating it ({words})" in warning_of(tmp_path, claims())
    assert len(pd.read_csv(tmp_path / "history.csv")) == 4


def test_marking_gaps_is_another_try_only_where_there_are_gaps(tmp_path):
    with_gaps = claims().assign(x0=lambda table: table["x0"].mask(table.index < 9))
    for table, warned in ((claims(), False), (with_gaps, True)):
        warning_of(tmp_path, table, impute={"indicator": False})
        assert bool(warning_of(tmp_path, table, impute={"indicator": True})) == warned


def test_a_history_of_format_1_opens_whole_and_then_survives_a_spreadsheet(tmp_path):
    spreadsheet = tmp_path / "history.csv"
    spreadsheet.write_text(FORMAT_1)
    old = pd.read_csv(spreadsheet)
    assert not warning_of(tmp_path, claims(), classifiers=["lda"])
    spreadsheet.write_text("data;attempt\nsaved;again\n")
    assert "lda-all-on" in warning_of(tmp_path, claims(), classifiers=["naive_bayes"])
    new = pd.read_csv(spreadsheet)
    pd.testing.assert_frame_equal(new.loc[new["format"] == 1, old.columns], old)


def test_configurations_of_format_1_do_not_count_against_the_default_blend(tmp_path):
    (tmp_path / "history.csv").write_text(FORMAT_1.replace("LinearDiscriminant", "QuadraticDiscriminant"))
    assert not warning_of(tmp_path, claims(), classifiers=None, scaling=["on"])
    assert "removed or changed" in warning_of(tmp_path, claims())


def test_a_history_that_cannot_be_read_is_not_overwritten(tmp_path):
    (tmp_path / "history.csv").write_text("data;attempt\nsaved;again\n")
    with pytest.raises(Problem, match=r"history\.csv .* Restore it"):
        warning_of(tmp_path, claims())
