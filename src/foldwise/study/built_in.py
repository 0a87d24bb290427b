"""The built-in classifiers and the default search, from the YAML files beside this one."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from foldwise.records import Record
from foldwise.study.configuration import Spec
from foldwise.study.values import Parameter


class BuiltIn(Spec):
    grid: dict[str, list[Parameter]] = {}
    cost: float


class Tier(Record):
    """The default search for tables of up to `rows` rows: `classifier: [selection-scaling, ...]`."""

    rows: float
    configurations: dict[str, list[str]]


@cache
def built_in_classifiers() -> dict[str, BuiltIn]:
    """By the name that a study uses."""
    return {name: BuiltIn(**settings) for name, settings in _read("classifiers.yaml").items()}


@cache
def default_search() -> list[Tier]:
    """From the smallest tables to the largest."""
    return [Tier(**tier) for tier in _read("search.yaml")]


def _read(name: str) -> Any:
    return yaml.load(Path(__file__).with_name(name).read_bytes(), yaml.CSafeLoader)
