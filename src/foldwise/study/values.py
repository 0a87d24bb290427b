"""The types of a study's values, and how each is taken from what the user typed."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, TypeVar

import yaml
from pydantic import BeforeValidator, Field, JsonValue, PlainValidator

NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
INFINITY = re.compile(r"[+-]?(\.inf|\.Inf|\.INF|Infinity)")
YAML_TRUTH = yaml.SafeLoader.bool_values

Item = TypeVar("Item")


class Unquoted(str):
    """A word typed without quotes. Its key decides whether it is text, a number, or true or false."""


class WrongType(ValueError):
    """Its text says what the key takes, such as "a whole number"."""


def _truth(value: object) -> bool | None:
    if isinstance(value, bool):
        return value
    if isinstance(value, Unquoted) or value in ("true", "false", "True", "False"):
        return YAML_TRUTH.get(str(value).lower())
    return None


def as_number(value: object) -> object:
    """A number if the value spells one, and otherwise the value. YAML itself would leave 1e3 as text."""
    if not isinstance(value, str):
        return value
    if INFINITY.fullmatch(value):
        return float(value.replace(".", ""))
    digits = re.sub(r"(?<=\d)_(?=\d)", "", value) if isinstance(value, Unquoted) else value
    if not NUMBER.fullmatch(digits):
        return str(value)
    return int(digits) if digits.lstrip("+-").isdigit() else float(digits)


def _text(value: object) -> object:
    return value if value is None or isinstance(value, Mapping | list | tuple) else str(value)


def _on_or_off(value: object) -> object:
    truth = _truth(value)
    if truth is None:
        return _text(value)
    return "on" if truth else "off"


def _key(value: object) -> str:
    return str(_on_or_off(value) if isinstance(value, bool) else value)


def _listed(value: object) -> object:
    return value if isinstance(value, Mapping | list | tuple) else [value]


def _parameter(value: object) -> JsonValue:
    if isinstance(value, Mapping):
        return {_key(key): _parameter(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_parameter(item) for item in value]
    if isinstance(value, Unquoted) and value.lower() in YAML_TRUTH:
        return YAML_TRUTH[value.lower()]
    value = as_number(value)
    return value if value is None or isinstance(value, int | float) else str(value)


def _header(value: object) -> int | bool:
    if (truth := _truth(value)) is not None:
        return truth
    line = as_number(value)
    if not isinstance(line, int):
        raise WrongType("a whole number or true or false")
    if line < 1:
        raise ValueError(f"{line} is less than the minimum of 1")
    return line


def _column_or_false(value: object) -> str | bool:
    if isinstance(value, Mapping | list | tuple):
        raise WrongType("text or true or false")
    truth = _truth(value)
    return str(value) if truth is None else truth


def _codes(value: object) -> tuple[str, ...] | dict[str, tuple[str, ...]]:
    def listed(codes: object) -> tuple[str, ...]:
        items = codes if isinstance(codes, list | tuple) else [codes]
        if any(item is None or isinstance(item, Mapping | list | tuple) for item in items):
            raise WrongType("a list of codes, or `COLUMN: [codes]`")
        return tuple(map(str, items))

    if isinstance(value, Mapping):
        return {_key(name): listed(codes) for name, codes in value.items()}
    return listed(value)


def _named(value: object) -> object:
    """A list of names stands for those names without settings."""
    if isinstance(value, list | tuple) and all(isinstance(name, str) for name in value):
        return dict.fromkeys(value)
    return value


Text = Annotated[str, BeforeValidator(_text)]
Key = Annotated[str, BeforeValidator(_key)]
Whole = Annotated[int, BeforeValidator(as_number)]
Number = Annotated[float, BeforeValidator(as_number)]
Share = Annotated[Number, Field(ge=0, le=1)]
Header = Annotated[int | bool, PlainValidator(_header)]
ColumnOrFalse = Annotated[str | bool, PlainValidator(_column_or_false)]
Codes = Annotated[tuple[str, ...] | dict[str, tuple[str, ...]], BeforeValidator(_codes)]
# An estimator's argument: a number, a word, a list, or a nested estimator.
Parameter = Annotated[JsonValue, BeforeValidator(_parameter)]
Parameters = dict[Key, Parameter]
# One item may stand without brackets.
ListOf = Annotated[tuple[Item, ...], BeforeValidator(_listed)]
ByName = Annotated[dict[Key, Item], BeforeValidator(_named)]
Word = Annotated[Item, BeforeValidator(_on_or_off)]

Metric = Literal["f1", "f2", "precision", "recall", "accuracy", "roc_auc", "average_precision"]
Scaling = Literal["off", "on", "pca", "on_pca", "log"]
SelectionMethod = Literal["all", "kbest", "tree"]
Tuning = Literal["nested", "once", "off"]
SplitMethod = Literal["kfold", "shuffle", "time"]
ColumnType = Literal["number", "category", "date", "text", "id"]
DecimalMark = Literal[".", ","]
