"""Rows of text from delimited files and ARFF."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

from foldwise.limits import check_shape
from foldwise.messages import Json, Problem, loose, study_line
from foldwise.read.regular import regular_columns

Row = tuple[int, list[str]]  # The line number and the cells.

# In order of preference: a comma is also a decimal mark, and a space is in any text.
SEPARATORS = {"\t": 0.003, ";": 0.002, "|": 0.001, ",": 0.0, " ": -0.3}
ARFF_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|(\S+))""", re.IGNORECASE)
HEAD_CHARACTERS = 4_000_000

csv.field_size_limit(HEAD_CHARACTERS)


@contextmanager
def open_text(path: Path, encoding: str, section: str) -> Iterator[TextIO]:
    try:
        with path.open(encoding=encoding) as stream:
            if stream.read(1) != "\ufeff":
                stream.seek(0)
            yield stream
    except (UnicodeError, LookupError) as error:
        raise Problem(
            f"{path} cannot be read as {encoding} text ({error}). State its encoding: "
            f"{study_line(f'{section}.encoding', 'cp1252')} for Windows, or utf-16 for Excel's Unicode text."
        ) from None


def text_rows(path: Path, options: Json, cues: set[str], section: str) -> tuple[Iterator[Row], str, Callable | None]:
    """The file's rows, its separator, and a quicker way to read its body that may work."""
    opened = partial(open_text, path, options["encoding"], section)
    with opened() as stream:
        head = stream.read(HEAD_CHARACTERS).split("\n", 200)[:200]
        stream.seek(0)
        lines = last_line = 0
        for block in iter(partial(stream.read, 1 << 24), ""):
            lines += block.count("\n")
            if written := len(block.rstrip("\n")):
                last_line = lines - (len(block) - written) + 1
    is_arff = any(line.lower().startswith("@relation") for line in head)
    separator = "," if is_arff else options.get("separator") or _separator(head, cues)
    check_shape(path, lines - len(head), _usual_width(list(_parse(head, separator, path, strict=False)))[0])

    def rows() -> Iterator[Row]:
        with opened() as stream:
            yield from _arff_rows(stream, path) if is_arff else _parse(stream, separator, path)

    in_bulk = partial(regular_columns, path, options["encoding"], separator, last_line)
    return rows(), separator, None if is_arff or separator == " " else in_bulk


def _parse(lines: Iterable[str], separator: str, path: object, quote: str = '"', strict: bool = True) -> Iterator[Row]:
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # A quote that is never closed swallows the following rows into one cell.
            if strict and reader.line_num > line and _swallowed_rows(cells, separator):
                raise csv.Error("a quote opens here and is not closed")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise Problem(f"{path}, line {line}: {error}. Close or remove the quote.") from None


def _swallowed_rows(cells: list[str], separator: str) -> bool:
    for cell in cells:
        whole_lines = cell.split("\n")[1:-1]
        widths = {line.count(separator) for line in whole_lines}
        if separator != " " and len(widths) == 1 and widths.pop() >= max(2, len(cells) - 1):
            return True
    return False


def _separator(head: list[str], cues: set[str]) -> str:
    def fit(separator: str) -> tuple[bool, float]:
        rows = list(_parse(head, separator, "", strict=False))
        width, share = _usual_width(rows)
        named = any(len(cells) >= width and cues & set(map(loose, cells)) for _, cells in rows[:40])
        return (named, share + SEPARATORS[separator]) if width > 1 else (False, -1 - SEPARATORS[separator] ** 2)

    return max(SEPARATORS, key=fit)


def _usual_width(rows: list[Row]) -> tuple[int, float]:
    widths = Counter(len(cells) for _, cells in rows if any(cells))
    if not widths:
        return 0, 0.0
    width = max(widths, key=lambda width: (widths[width], width))
    return width, widths[width] / widths.total()


def _arff_rows(stream: TextIO, path: Path) -> Iterator[Row]:
    declarations = list(itertools.takewhile(lambda line: not line.lower().startswith("@data"), stream))
    matches = (ARFF_ATTRIBUTE.match(line.strip()) for line in declarations)
    yield len(declarations), [next(filter(None, match.groups())) for match in matches if match]
    lines = ["\n" if line.startswith("%") else line for line in stream]
    if any(line.startswith("{") for line in lines[:10]):
        raise Problem(f"{path} is sparse ARFF, which foldwise does not read. Save it as dense ARFF or CSV.")
    quote = next((mark[0] for line in lines if (mark := re.search("['\"]", line))), "'")
    for line, cells in _parse(lines, ",", path, quote):
        yield len(declarations) + 1 + line, cells
