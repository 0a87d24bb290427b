"""Dates mean the same in a new file as in training."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, SMALL, Stages, claims, read

from foldwise.messages import Problem
from foldwise.model.formats import facts_of
from foldwise.model.new_rows import cells_of_frame, new_table
from foldwise.model.store import load_model
from foldwise.study.table_keys import Spelling


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%dT%H:%M:%S+01:00",
        "%Y-%m-%d %H:%M:%S.000-0800",
        "%Y-%m-%dT%H:%MZ",
        "%d/%m/%Y %I:%M %p +02",
        "%a, %d %b %Y %H:%M:%S +0100",
    ],
)
def test_a_time_with_an_offset_is_read_as_it_is_written(tmp_path, spelling):
    local = pd.date_range("2024-01-01", periods=120, freq="25h")
    claims().assign(filed=local.strftime(spelling)).to_csv(tmp_path / "table.csv", index=False)
    assert read(tmp_path / "table.csv").frame["filed"].tolist() == local.tolist()


def test_a_model_in_format_1_still_turns_times_to_utc():
    about = json.loads(load_model(ROOT / "tests/model/format_1.skops", any_version=True).facts.model_dump_json())
    facts = facts_of(json.dumps(about | {"types": about["types"] | {"filed": "date"}}), 1)
    cells = cells_of_frame(pd.DataFrame({"filed": ["2024-01-01T00:00:00+01:00"]}), facts)
    table = new_table(cells, Spelling(), facts, ["filed"], accept_changes=False)
    assert table.frame["filed"].tolist() == [pd.Timestamp("2023-12-31 23:00")]


def dated(seed):
    random = np.random.default_rng(seed + 10)  # Not the stream that drew the labels.
    injured = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(0, 700, 120), "D")
    delays = random.integers(0, 60, 120) * (random.random(120) < 0.7)
    return claims(seed=seed).assign(injured=injured, filed=injured + pd.to_timedelta(delays, "D"))


def test_swapped_dates_stop_the_scoring_and_one_such_row_gets_a_note(tmp_path):
    model = Stages(tmp_path, dated(0), **SMALL | {"classifiers": ["lda"]}).model()
    new = dated(1)
    assert (model.score(new)["note"] == "").all()
    swapped = new.rename(columns={"injured": "filed", "filed": "injured"})
    with pytest.raises(Problem, match="'days from injured to filed' is usually about -.*swapped.*--accept-changes"):
        model.score(swapped)
    assert model.score(swapped, accept_changes=True)["note"].str.contains("days from injured to filed").all()
    assert "negative" in model.score(swapped.query("filed < injured")[:1])["note"].item()
