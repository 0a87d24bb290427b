"""Delimited text is split as Python's csv module splits it, with the same line numbers."""

import csv
import io
import random

import numpy as np
import pytest

from foldwise.messages import Problem
from foldwise.read.delimited import delimited_grid, text_head
from foldwise.read.grid import has_text

PLAIN = ["1", "2.5", "", " x ", "N/A", "zoë", '"a,b;c"', '"say ""no"""', '5" nail', '" y"', '""']
ODD = [' "a"', ' "a,b"', '"two\nlines"', '"a"b', '"a" ', "a,b;c", "\xa0", '"\n\n"']


def generated_text(lots, separator):
    width = lots.randint(1, 5)
    cells = [cell for cell in PLAIN + (ODD if lots.random() < 0.5 else []) if separator != " " or cell != '5" nail']
    lines = [separator.join(lots.choices(cells, k=lots.choice([width] * 6 + [0, 1, 7]))) for _ in range(9)]
    return "\n".join(["title", *lines]) + "\n" * lots.randint(0, 3)


def by_csv_module(text, separator):
    lines = io.StringIO(text)
    if separator == " ":
        lines = (line.strip(" \n") + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        yield line, cells
        line = reader.line_num + 1


def trimmed(rows):
    return [(line, [cell.strip() for cell in cells]) for line, cells in filter(has_text, rows)]


def test_cells_and_lines_are_those_of_the_csv_module(tmp_path):
    path = tmp_path / "table.csv"
    for seed in range(400):
        lots = random.Random(seed)
        separator, encoding = lots.choice(",;\t §"), lots.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
        text = generated_text(lots, separator)
        path.write_bytes(text.replace("\n", lots.choice(["\n", "\r\n", "\r"])).encode(encoding))
        encoding = encoding.removesuffix("-sig")
        grid = delimited_grid(path, text_head(path, encoding, "data"), separator, encoding, "data")
        rows = sorted(grid.rows_at(np.arange(len(grid.lines))) + grid.odd_rows)
        assert trimmed(rows) == trimmed(by_csv_module(text, separator)), repr(text)


@pytest.mark.parametrize("rows", [20, 300_000])
@pytest.mark.parametrize("line", ['"1,2,3', '1,2,"3'])
def test_a_quote_that_is_never_closed_is_placed(tmp_path, rows, line):
    path = tmp_path / "table.csv"
    path.write_text("a,b,c\n1,2,3\n" + line + "\n" + "10,20,30\n" * rows)
    with pytest.raises(Problem, match="line 3: a quote opens"):
        delimited_grid(path, text_head(path, "utf-8", "data"), ",", "utf-8", "data")


def test_a_cell_may_hold_lines_pasted_from_another_table(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text('a,b,c\n1,"see\n1,2,3,4,5\nabove",3\n4,5,6\n')
    assert delimited_grid(path, text_head(path, "utf-8", "data"), ",", "utf-8", "data").lines.tolist() == [1, 2, 5]
