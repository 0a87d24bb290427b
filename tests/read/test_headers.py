"""The header is found whole, and no record is taken for it."""

import numpy as np
import pandas as pd
import pytest
from helpers import claims, read

from foldwise.table import ID, LINE

TABLE = claims(40, 10, columns=3)
RECORDS = TABLE.to_csv(index=False, header=False)


def read_text(tmp_path, text, **data):
    (tmp_path / "t.txt").write_text(text)
    return read(tmp_path / "t.txt", **data)


def test_a_record_that_holds_the_labels_name_is_not_the_header(tmp_path):
    saved = TABLE.drop(columns="claim_id").replace({"fraud": {0: "ok", 1: "fraud"}})
    table = read_text(tmp_path, saved.set_axis(np.random.default_rng(0).permutation(900)[:40]).to_csv())
    assert table.frame["x0"].tolist() == TABLE["x0"].tolist()
    assert table.of_type("number") == ["x0", "x1", "x2"]


@pytest.mark.parametrize("separator", [" ", "\t", ","])
def test_r_leaves_the_row_names_out_of_the_header(tmp_path, separator):
    text = '"x0","x1","x2","fraud"\n' + "".join(f'"{line[:6]}"{line[6:]}\n' for line in RECORDS.splitlines())
    for data in ({}, {"header": 1}):
        table = read_text(tmp_path, text.replace(",", separator), **data)
        assert table.frame["x2"].tolist() == TABLE["x2"].tolist()
        assert table.frame[ID].tolist() == TABLE["claim_id"].tolist()


QUALTRICS = ",".join(f'"{{""ImportId"":""QID{i}""}}"' for i in range(5))
HEADERS = {
    "qualtrics": (f"id,a,b,c,fraud\nResponse,How old?,How tall?,How far?,Did you?\n{QUALTRICS}", ["a", "b", "c"]),
    "questions": ("id,a,b,c,fraud\nResponse,How old?,How tall?,How far?,Did you?", ["a", "b", "c"]),
    "units": ("id,a,b,c,fraud\n,kg,cm,%,", ["a", "b", "c"]),
    "groups above": (",Before,,After,\nid,a,b,a,fraud", ["Before a", "b", "After a"]),
    "groups beside": ("id,Before,,c,fraud\n,a,b,,", ["Before a", "Before b", "c"]),
    "three rows": (",Before,,After,\nid,a,b,a,fraud\n,kg,cm,kg,", ["Before a kg", "b", "After a kg"]),
    "a title": ("Claims,,,,\nid,a,b,a,fraud", ["a", "b", "a_2"]),
}


@pytest.mark.parametrize("form", HEADERS)
def test_headers_of_several_rows(tmp_path, form):
    header, names = HEADERS[form]
    table = read_text(tmp_path, f"{header}\n{RECORDS}")
    assert list(table.types) == ["id", *names, "fraud"]
    np.testing.assert_array_equal(table.frame[names], TABLE[["x0", "x1", "x2"]])
    assert table.frame[LINE][0] == header.count("\n") + 2


def test_a_study_that_knows_a_column_by_one_row_keeps_that_name(tmp_path):
    table = read_text(tmp_path, f",Before,,After,\nid,a,b,fraud,fraud\n{RECORDS}", label="fraud_2")
    assert table.frame["fraud_2"].astype(int).sum() == 10


@pytest.mark.parametrize(
    "first",
    [
        "C9,pending,pending,pending,1",
        "C9,pending,pending,pending,",
        "C9,,,,",
        "C9,lost,torn,wet,",
        "Ann,#REF!,#NUM!,#N/A,",
    ],
)
def test_an_unfinished_first_record_is_not_part_of_the_header(tmp_path, first):
    assert len(read_text(tmp_path, f"id,a,b,c,fraud\n{first}\n{RECORDS}").frame) == 41


def test_the_rows_of_a_header_that_pandas_wrote_in_two_levels(tmp_path):
    wide = TABLE.set_index("claim_id")
    wide.columns = pd.MultiIndex.from_tuples([("x", "min"), ("x", "max"), ("y", "min"), ("fraud", "")])
    wide.to_excel(tmp_path / "t.xlsx")
    table = read(tmp_path / "t.xlsx")
    assert (len(table.frame), table.of_type("number")) == (40, ["x min", "x max", "y"])
