"""Each format gives the table that it means, with what it declares."""

import gzip
import sys
import zipfile
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from helpers import claims, read

from foldwise import limits
from foldwise.messages import Problem
from foldwise.table import LINE

SURVEY = pd.DataFrame({"age": [31.5, 99, 47, 52], "region": [1.0, 2, 3, 1], "fraud": [0.0, 1, 0, 1]})
LABELS = {"region": {1: "north", 2: "south", 3: "NA"}, "age": {99: "Refused"}}


@pytest.mark.parametrize("form", ["dta", "sav"])
def test_value_labels_and_declared_missing_codes(tmp_path, form):
    if form == "sav":
        labels = {"region": LABELS["region"]}
        pyreadstat.write_sav(SURVEY, tmp_path / "t", variable_value_labels=labels, missing_ranges={"age": [99]})
    else:
        pyreadstat.write_dta(SURVEY, tmp_path / "t", variable_value_labels=LABELS)
    table = read(tmp_path / "t")
    np.testing.assert_array_equal(table.frame["age"], [31.5, np.nan, 47, 52])
    assert table.frame["region"].tolist() == ["north", "south", "NA", "north"]


def test_a_sas_transport_file_and_the_extra_that_reads_it(tmp_path, monkeypatch):
    pyreadstat.write_xport(SURVEY, tmp_path / "t.xpt")
    assert read(tmp_path / "t.xpt").frame["age"].tolist() == SURVEY["age"].tolist()
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(Problem, match=r"is a SAS file.*pip install '.\[stats\]"):
        read(tmp_path / "t.xpt")


ARFF = """% A comment
@relation claims
@attribute 'paid, net'\treal % in euros
@attribute branch {10, 20, 30}
@attribute who {'O\\'Hara', "50% off", NA}
@attribute filed date "dd/MM/yyyy"
@attribute fraud {no,yes}
@data
1.250, 10, 'O\\'Hara', 01/02/2024, yes % checked
?\t20\t"50% off"\t03/02/2024\tno
{0 2.125, 2 NA, 3 ?}, {5}
"""


def test_arff_by_its_specification(tmp_path):
    (tmp_path / "t.arff").write_text(ARFF)
    table = read(tmp_path / "t.arff")
    assert list(table.types.values()) == ["number", "category", "category", "date", "label"]
    np.testing.assert_array_equal(table.frame["paid, net"], [1.25, np.nan, 2.125])
    assert table.frame[["branch", "who", "fraud", LINE]].to_numpy().tolist() == [
        ["10", "O'Hara", "yes", 9],
        ["20", "50% off", "no", 10],
        ["10", "NA", "no", 11],
    ]
    assert table.frame["filed"][0] == pd.Timestamp("2024-02-01")
    (tmp_path / "t.arff").write_text(ARFF + "1,10\n")
    with pytest.raises(Problem, match="line 12 has 2 values, but 5"):
        read(tmp_path / "t.arff")


def test_a_web_page_named_xls(tmp_path):
    rows = "<tr><td rowspan=2>R&amp;D<td>1.5<td>y<tr><td><b>2</b>.5<td>n"
    page = f"<html><table><tr><td>Menu</table><table><tr><td colspan=3>Title<tr><th>unit<th>x<th>fraud{rows}</table>"
    (tmp_path / "t.xls").write_text(page)
    frame = read(tmp_path / "t.xls").frame
    assert frame[["unit", "x", "fraud"]].to_numpy().tolist() == [["R&D", 1.5, "y"], ["R&D", 2.5, "n"]]


@pytest.mark.parametrize(
    ("content", "what"),
    [(b"<html><p>Log in</p>", "web page"), (gzip.compress(b"a,b"), "compressed"), (b'[{"a": 1}]', "JSON")],
)
def test_a_file_that_is_not_a_table_is_named_as_what_it_is(tmp_path, content, what):
    (tmp_path / "t.xls").write_bytes(content)
    with pytest.raises(Problem, match=what):
        read(tmp_path / "t.xls")


def test_a_hidden_sheet_is_read_only_when_it_is_named(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        claims(30).to_excel(book, sheet_name="Old", index=False)
        claims(50).to_excel(book, sheet_name="Claims", index=False)
        book.sheets["Old"].sheet_state = "hidden"
    assert [len(read(tmp_path / "t.xlsx", sheet=sheet).frame) for sheet in (None, "Old")] == [50, 30]


def test_decimals_and_an_index_that_is_also_a_column(tmp_path):
    table = pd.DataFrame({"key": ["a", "b"], "x": [Decimal("1.250"), None], "y": ["2,5", "3"], "fraud": [0, 1]})
    table.set_index("key", drop=False).to_parquet(tmp_path / "t.parquet")
    table = read(tmp_path / "t.parquet")
    assert (list(table.types), table.frame["x"][0]) == (["key", "x", "y", "fraud"], 1.25)


@pytest.mark.parametrize("form", ["dictionary", "list", "differences"])
def test_a_parquet_file_that_unpacks_past_the_limit(tmp_path, monkeypatch, form):
    note = ["x" * 1000] if form == "list" else "x" * 1000
    options = (
        {"use_dictionary": False, "column_encoding": {"note": "DELTA_BYTE_ARRAY"}} if form == "differences" else {}
    )
    pq.write_table(pa.table({"note": [note] * 500, "fraud": [0, 1] * 250}), tmp_path / "t", **options)
    monkeypatch.setitem(limits.LIMITS, "bytes", 400_000)
    with pytest.raises(Problem, match="unpacked, has more than 400,000 bytes"):
        read(tmp_path / "t")
    monkeypatch.setitem(limits.LIMITS, "bytes", 505_000)
    assert len(read(tmp_path / "t").frame) == 500


def test_a_workbook_whose_shared_text_unpacks_past_the_limit(tmp_path, monkeypatch):
    claims(5).to_excel(tmp_path / "plain.xlsx")
    rows = "".join(f'<row r="{i}"><c r="A{i}" t="s"><v>0</v></c></row>' for i in range(1, 8000))
    parts = {
        "xl/sharedStrings.xml": f"<sst><si><t>{'x' * 32_000}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(tmp_path / "plain.xlsx") as plain, zipfile.ZipFile(tmp_path / "t.xlsx", "w") as archive:
        for name in {*plain.namelist(), *parts}:
            archive.writestr(name, parts.get(name) or plain.read(name))
    monkeypatch.setitem(limits.LIMITS, "bytes", 1_000_000)
    with pytest.raises(Problem, match="unpacked, has more than 1,000,000 bytes.*long text"):
        read(tmp_path / "t.xlsx")


@pytest.mark.parametrize("cell", ["XFD1048576", "XFD70"])
def test_a_stray_cell_far_from_the_table_is_the_named_cause(tmp_path, cell):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        claims(5).to_excel(book, sheet_name="Claims")
        book.sheets["Claims"][cell] = 1
    with pytest.raises(Problem, match="stray cell"):
        read(tmp_path / "t.xlsx")
