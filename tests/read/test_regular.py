import random

from foldwise.messages import Problem
from foldwise.read import delimited
from foldwise.read.cells import read_cells
from foldwise.read.regular import regular_columns

PLAIN = ["1", "2.5", "", " x ", "N/A", "zoë", '"a,b;c"', '"say ""no"""', '5" nail', '" y"', '""']
ODD = [' "a"', ' "a,b"', '"two\nlines"', '"open', '"a"b', '"a" ', "a,b;c", "\0", "\xa0"]


def generated_file(lots):
    separator, width = lots.choice(",;\t"), lots.randint(1, 5)
    header = separator.join(["fraud", *"abcd"][:width])
    lines = [separator.join(lots.choices(PLAIN + ODD * (lots.random() < 0.05), k=width)) for _ in range(8)]
    for odd in ("", separator * (width - 1), header, "A note" + separator * (width - 1)):
        if lots.random() < 0.1:
            lines.insert(lots.choice([0, 4, len(lines)]), odd)
    top = lots.choice([[header], [header], ["A title", "", header], ['"A long', 'title"', header], []])
    text = lots.choice(["", "\ufeff"]) + "\n".join(top + lines) + "\n" * lots.randint(0, 3)
    return text.replace("\n", lots.choice(["\n", "\r\n", "\r"])), lots.choice(["utf-8", "utf-16-le"])


def outcome(path, encoding):
    try:
        cells = read_cells(path, {"encoding": encoding}, ["fraud"])
    except Problem as problem:
        return str(problem)
    return cells.frame.to_json(), cells.lines.tolist(), cells.layout, cells.warnings, cells.skipped


def test_reading_in_bulk_gives_what_reading_by_row_gives(tmp_path, monkeypatch):
    path, in_bulk = tmp_path / "table.csv", []

    def watched(*arguments):
        in_bulk.append(regular_columns(*arguments))
        return in_bulk[-1]

    for seed in range(300):
        text, encoding = generated_file(random.Random(seed))
        path.write_bytes(text.encode(encoding))
        monkeypatch.setattr(delimited, "regular_columns", watched)
        quick = outcome(path, encoding)
        monkeypatch.setattr(delimited, "regular_columns", lambda *arguments: None)
        assert quick == outcome(path, encoding), text
    assert 60 < sum(map(bool, in_bulk)) < 240
