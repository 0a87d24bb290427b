"""A file as people save it gives what the clean one gives, or a message that names the cause."""

import os
import pickle

import numpy as np
import pandas as pd
import pytest
from helpers import claims, read

from foldwise import limits
from foldwise.messages import Problem
from foldwise.read.numbers import readings
from foldwise.table import ID, LINE

CLEAN = pd.DataFrame(
    {
        "claim_id": [f"{i:04}" for i in range(1, 13)],
        "amount": [1234.5, -20.25, 1000000.0, np.nan, 7.0, 8.5, 9.75, 3.0, 2.5, 1.0, 44.0, 5.5],
        "region": ["north", "None", "south"] * 4,
        "fraud": ["yes", "no", "no"] * 4,
    }
)
CSV = CLEAN.to_csv(index=False)


def amounts(style, missing=""):
    return CLEAN.assign(amount=[missing if np.isnan(value) else style(value) for value in CLEAN["amount"]])


def german(value):
    return f"{value:,.2f} €".translate(str.maketrans(".,", ",."))


SAVED = {
    "semicolons": CLEAN.to_csv(index=False, sep=";"),
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "aligned spaces": CLEAN.to_string(index=False),
    "crlf": CSV.replace("\n", "\r\n"),
    "bare cr": CSV.replace("\n", "\r"),
    "bom": "\ufeff" + CSV,
    "titles": "Fraud report\nExported,2024\n\n" + CSV,
    "padded titles": "Fraud report,,,\n,,,\n" + CSV,
    "empty rows": CSV.replace("\n", "\n\n,,,\n"),
    "footnote": CSV + "\nSource: the claims system\n",
    "repeated header": CSV.replace("0007", "claim_id,amount,region,fraud\n0007"),
    "spaces": CSV.replace(",", " , "),
    "trailing separator": CSV.replace("\n", ",\n"),
    "decimal commas": amounts(german).to_csv(index=False, sep=";"),
    "accounting": amounts(lambda v: f"${v:,.2f}" if v > 0 else f"(${-v:,.2f})").to_csv(index=False),
    "credits": amounts(lambda v: f"{abs(v)}{' CR' * (v < 0)}").to_csv(index=False),
    "percentages": amounts(lambda v: f"{100 * v:.0f}%").to_csv(index=False),
    "units": amounts(lambda v: f"{v} kg").to_csv(index=False),
    "arff": "% Claims\n@RELATION c\n@attribute claim_id string\n@ATTRIBUTE 'amount' numeric\n"
    "@attribute region {north,None,south}\n@attribute fraud {yes,no}\n@data\n"
    + CLEAN.to_csv(index=False, header=False, na_rep="?").replace("north", "'north'"),
} | {f"missing as {mark!r}": amounts(str, mark).to_csv(index=False) for mark in (" ", "?", "N/A", "NaN", "-")}


def saved(tmp_path, text, name="table.txt"):
    (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return tmp_path / name


def assert_reads_as_clean(path, **data):
    table = read(path, **data)
    assert table.types == {"claim_id": "id", "amount": "number", "region": "category", "fraud": "label"}
    pd.testing.assert_frame_equal(table.frame.drop(columns=[ID, LINE]), CLEAN)
    assert table.frame[ID].tolist() == CLEAN["claim_id"].tolist()


@pytest.mark.parametrize("form", SAVED)
def test_text_as_it_was_saved(tmp_path, form):
    assert_reads_as_clean(saved(tmp_path, SAVED[form]))


def test_parquet(tmp_path):
    CLEAN.to_parquet(tmp_path / "table.pq")
    assert_reads_as_clean(tmp_path / "table.pq")


def test_a_table_on_a_later_sheet_below_a_title(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"column": ["fraud", "amount"], "meaning": ["label", "paid"]}).to_excel(book, sheet_name="About")
        CLEAN.to_excel(book, sheet_name="Claims", startrow=3, startcol=1, index=False)
        book.sheets["Claims"]["A1"] = "All claims"
    assert_reads_as_clean(path)
    with pd.ExcelWriter(path, mode="a") as book:
        CLEAN.to_excel(book, sheet_name="Old", index=False)
    with pytest.raises(Problem, match="any of the sheets Claims, Old.*`sheet: Claims`"):
        read(path)
    assert_reads_as_clean(path, sheet="old")


def test_cells_merged_down_a_column_hold_in_each_row(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        CLEAN.to_excel(book, sheet_name="Claims", startrow=2, index=False)
        book.sheets["Claims"]["A1"] = "All claims"
        for cells in ("A1:D2", "D5:D6", "D14:D15", "H3:H9"):
            book.sheets["Claims"].merge_cells(cells)
    assert_reads_as_clean(tmp_path / "book.xlsx")


def test_without_a_header_columns_are_named_by_position(tmp_path):
    table = read(saved(tmp_path, CLEAN.to_csv(index=False, header=False)), label="column_4")
    assert (list(table.types), len(table.frame)) == (["column_1", "column_2", "column_3", "column_4"], 12)


def test_names_match_whatever_their_case_and_repeats_are_told_apart(tmp_path):
    table = read(saved(tmp_path, "a,a,A, Is  Fraud \n1,2,3,y\n4,5,6,n\n"), label="is_fraud")
    assert list(table.types) == ["a", "a_2", "A", "Is Fraud"]


@pytest.mark.parametrize(
    ("text", "message", "answer", "values"),
    [
        ("x;fraud\n1,234;y\n5;n\n", "line 2, column 'x'.*`decimal", {"decimal": ","}, [1.234, 5]),
        ("x;fraud\n1.234;y\n5;n\n", "line 2, column 'x'.*`decimal", {"decimal": ","}, [1234, 5]),
        (
            "x,fraud\n01/02/2024,y\n",
            "line 2, column 'x'.*`day_first",
            {"day_first": True},
            [pd.Timestamp("2024-02-01")],
        ),
        ("x,fraud\nzoë,y\nzoë,n\n".encode("cp1252"), "`encoding: cp1252`", {"encoding": "cp1252"}, ["zoë"] * 2),
        ("x,fraud\n1,y\n2,n\n".encode("utf-16"), "utf-16", {"encoding": "utf-16"}, [1, 2]),
    ],
)
def test_an_ambiguous_file_names_the_key_that_settles_it(tmp_path, text, message, answer, values):
    with pytest.raises(Problem, match=message):
        read(saved(tmp_path, text))
    assert read(saved(tmp_path, text), **answer).frame["x"].tolist() == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a,fraud\n", "no rows"),
        (CSV + "1,2,3,4,5\n", "line 14 has 5 cells"),
        (CSV.replace("0003", '"0003'), "line 4: a quote opens"),
        (CSV.replace("fraud", "fraudd"), "Did you mean 'fraudd'"),
        (b"PAR1 cut off", "not a whole Parquet file"),
        (b"PK\x03\x04 cut off", "cannot be opened as a workbook"),
    ],
)
def test_a_broken_file_is_refused_with_its_place(tmp_path, text, message):
    with pytest.raises(Problem, match=message):
        read(saved(tmp_path, text))


def test_words_among_numbers_are_reported_and_the_column_stays_numeric(tmp_path):
    table = read(saved(tmp_path, CSV.replace("8.5", "pending")))
    assert table.types["amount"] == "number"
    assert "'pending' on line 7" in table.journal.notes[0].message
    assert table.all_changes()[["id", "old"]].values.tolist() == [["0006", "pending"]]


def test_ids_counters_and_free_text_are_told_from_measurements(tmp_path):
    random = np.random.default_rng(0)
    table = claims(200).assign(
        n=np.arange(200),
        gappy=np.cumsum(random.integers(1, 4, 200)),
        invoice_no=random.permutation(10**6)[:200],
        remark=[f"seen by the adjuster on day {i}" for i in range(200)],
        salary=random.permutation(10**5)[:200],
        sorted_weight=np.sort(random.random(200)),
        filed=pd.date_range("2020-01-20", periods=200).strftime("%d/%m/%Y"),
    )
    table = read(saved(tmp_path, table.to_csv(index=False)))
    assert table.of_type("id", "text") == ["claim_id", "n", "gappy", "invoice_no", "remark"]
    assert (table.facts.id, table.frame["filed"][12]) == ("claim_id", pd.Timestamp("2020-02-01"))


def test_any_amount_survives_either_convention():
    for value in np.random.default_rng(0).normal(size=300) * 10.0 ** np.tile(np.arange(10), 30):
        assert readings(f"${value:,.2f}")[0] == readings(german(value))[1] == float(f"{value:.2f}")


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_pickle_of_plain_data(tmp_path, line_end):
    rows = {"ANN": {"pay": 5, "fraud": True}, "BOB": {"pay": "NaN", "fraud": False}}
    table = read(saved(tmp_path, pickle.dumps(rows, 0).replace(b"\n", line_end), "t.pkl"), id="name")
    assert table.frame[ID].tolist() == ["ANN", "BOB"]
    np.testing.assert_array_equal(table.frame["pay"], [5, np.nan])


def test_a_pickle_never_runs_code(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with pytest.raises(Problem, match="could run code"):
        read(saved(tmp_path, pickle.dumps({"a": {"fraud": MakesAFolder()}}), "t.pkl"))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("unit", ["bytes", "rows", "columns", "cells"])
@pytest.mark.parametrize("save", [pd.DataFrame.to_csv, pd.DataFrame.to_parquet])
def test_a_table_past_a_limit_is_refused(tmp_path, monkeypatch, unit, save):
    save(CLEAN, tmp_path / "table")
    monkeypatch.setitem(limits.LIMITS, unit, 3)
    with pytest.raises(Problem, match=f"more than 3 {unit}"):
        read(tmp_path / "table")


def test_mixed_currencies_are_reported_and_serial_dates_are_read(tmp_path):
    table = read(saved(tmp_path, "x,d,fraud\n$1,45300,y\n€2,2024-01-09,n\n"), types={"d": "date"})
    assert [item.code for item in table.journal.notes] == ["mixed_currencies"]
    assert table.frame["d"].tolist() == [pd.Timestamp("2024-01-09")] * 2
