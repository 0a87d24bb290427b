"""Read Weka's ARFF, dense or sparse, with its declared types."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pandas as pd

from foldwise.limits import check_shape, check_text_size
from foldwise.messages import Problem
from foldwise.read.declared import Declared
from foldwise.read.grid import Row, grid_of
from foldwise.read.numbers import parse_numbers

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
COMMENT = re.compile(rf"({QUOTED})|%.*")
VALUE = re.compile(rf"{QUOTED}|[^\s,]+")
# Many files leave out the quotes around a value with a space.
SPACED_VALUE = re.compile(rf"\s*({QUOTED}|[^,]*?)\s*(?:,|$)")
WEIGHT = re.compile(r",?\s*\{[\d.eE+-]+\}$")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
JAVA_DATE = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"}
JAVA_DATE |= {"HH": "%H", "hh": "%I", "mm": "%M", "ss": "%S", "SSS": "%f", "a": "%p", "'": ""}


@dataclass(frozen=True)
class Attribute:
    """One declaration of the header."""

    name: str
    kind: str  # numeric, integer, real, string, date or nominal.
    levels: tuple[str, ...] = ()
    date_format: str = ""


def is_arff(head: str) -> bool:
    """Whether the first lines of a file are those of ARFF."""
    only_comments = head.count("\n") > 100 and not re.search(r"(?m)^\s*[^%\s]", head)
    return only_comments or bool(re.search(r"(?im)^\s*@relation\b", head))


def read_arff(stream: Iterable[str], source: str) -> tuple[pd.DataFrame, dict[str, Declared]]:
    """The table, indexed by line number, and its nominal attributes."""
    lines = _without_comments(stream)
    attributes = []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if declaration := ATTRIBUTE.match(line):
            attributes.append(_attribute(declaration[1], declaration[2], f"{source}, line {number}"))
    check_shape(source, 0, len(attributes))
    grid = grid_of(_records(lines, attributes, source), len(attributes), source)
    if not len(grid.lines) or not attributes:
        raise Problem(f"{source} has no rows after @data, or no @attribute. Export it again with its rows.")
    columns = []
    for attribute, text in zip(attributes, grid.columns):
        values = pd.Series(text, dtype="str")
        columns.append(_typed(values.mask(values == ""), attribute))
    frame = pd.concat(columns, axis=1).set_axis([attribute.name for attribute in attributes], axis=1)
    nominal = [attribute for attribute in attributes if attribute.kind == "nominal"]
    declared = {item.name: Declared("category", {level: level for level in item.levels}) for item in nominal}
    return frame.set_axis(grid.lines), declared


def _without_comments(stream: Iterable[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(stream, 1):
        if "%" in line:
            line = COMMENT.sub(r"\1", line)
        if line := line.strip():
            yield number, line


def _attribute(name: str, declaration: str, place: str) -> Attribute:
    name = _unquoted(name)
    if declaration.startswith("{"):
        inner = declaration.strip("{}")
        levels = SPACED_VALUE.findall(inner) if "," in inner else VALUE.findall(inner)
        return Attribute(name, "nominal", tuple(_unquoted(level) for level in levels if level))
    kind, rest = (*declaration.split(None, 1), "", "")[:2]
    if kind.lower() not in ("numeric", "integer", "real", "string", "date"):
        raise Problem(f"{place}: foldwise does not read attributes of type '{kind}'. Flatten or remove '{name}'.")
    date_format = re.sub("|".join(JAVA_DATE), lambda part: JAVA_DATE[part[0]], _unquoted(rest))
    return Attribute(name, kind.lower(), date_format=date_format if kind.lower() == "date" else "")


def _records(lines: Iterator[tuple[int, str]], attributes: list[Attribute], source: str) -> Iterator[Row]:
    width = len(attributes)
    # In a sparse row, what is left out is zero, or an attribute's first level.
    zeros = [attribute.levels[0] if attribute.levels else "0" for attribute in attributes]
    size, zeros_size = 0, sum(map(len, zeros))
    for number, line in lines:
        if line.endswith("}"):
            line = WEIGHT.sub("", line)
        if line.startswith("{"):
            size += zeros_size
            check_text_size(source, size)
            cells, tokens = zeros.copy(), VALUE.findall(line[1:].removesuffix("}"))
            if len(tokens) % 2 or not all(index.isdecimal() and int(index) < width for index in tokens[::2]):
                raise Problem(f"{source}, line {number}: a sparse row needs pairs of a column's number and a value.")
            for index, value in zip(tokens[::2], tokens[1::2]):
                cells[int(index)] = _value(value)
            yield number, cells
            continue
        has_marks = "'" in line or '"' in line or "?" in line or " " in line or "\t" in line
        cells = SPACED_VALUE.findall(line)[:-1] if has_marks else line.split(",")
        if len(cells) != width:
            cells = VALUE.findall(line)
        if len(cells) != width:
            raise Problem(
                f"{source}, line {number} has {len(cells)} values, but {width} attributes are declared. "
                "Write ? for a missing value, and put quotes around one that holds a comma or a % sign."
            )
        yield number, list(map(_value, cells)) if has_marks else cells


def _value(token: str) -> str:
    return "" if token == "?" else _unquoted(token)


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _typed(values: pd.Series, attribute: Attribute) -> pd.Series:
    """Numbers and dates as declared. If any cell does not fit, all stay text, so that it is named later."""
    typed = values
    if attribute.date_format:
        typed = pd.to_datetime(values, format=attribute.date_format, errors="coerce")
    elif attribute.kind in ("numeric", "integer", "real") and (numbers := parse_numbers(values)):
        typed = pd.Series(numbers.by_mark["."])
    return typed if typed.count() == values.count() else values
