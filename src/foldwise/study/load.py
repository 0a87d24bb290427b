"""Check what a user typed against the study's definition, and say what is wrong in the user's terms."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from foldwise.messages import Problem, listing, nearest
from foldwise.study.file import overridden, read_study_file, unquoted
from foldwise.study.section import Section, UnknownKey
from foldwise.study.study import Study
from foldwise.study.values import WrongType, as_number

Keys = TypeVar("Keys", bound=Section)

# By the start of pydantic's name for the error.
WANTED = {
    "tuple": "a list, such as [a, b]",
    "dict": "keys and values",
    "model": "keys and values",
    "string_type": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
}
OUT_OF_RANGE = {
    "greater_than_equal": "is less than the minimum of {ge:.10g}",
    "greater_than": "is less than or equal to the minimum of {gt:.10g}",
    "less_than_equal": "is greater than the maximum of {le:.10g}",
    "less_than": "is greater than or equal to the maximum of {lt:.10g}",
    "too_short": "should be non-empty",
    "string_too_short": "should be non-empty",
    "too_long": "is too long",
    "string_too_long": "is too long",
}


def load_study(keys: Mapping[str, Any], source: str = "the study") -> Study:
    """The study with these keys and the defaults of all others. A mistake raises a Problem that names `source`."""
    return load_section(Study, keys, source)


def load_study_files(paths: Sequence[Path], overrides: Mapping[str, Any]) -> Study:
    """The study in these files, each laid over the one before, and last the command line's `overrides`."""
    keys: dict[str, Any] = {}
    for path in paths:
        keys = overridden(keys, read_study_file(path))
    return load_study(overridden(keys, unquoted(overrides)), " with ".join(map(str, paths)))


def load_section(section: type[Keys], keys: Mapping[str, Any], source: str) -> Keys:
    """Like `load_study`, for one section of a study."""
    try:
        return section.model_validate(keys)
    except ValidationError as error:
        raise Problem(f"{source}: {_explain(error.errors()[0])}") from None
    except Problem as problem:
        raise Problem(f"{source}: {problem}") from None


def _explain(error: ErrorDetails) -> str:
    path = [part for part in error["loc"] if isinstance(part, str)]
    key, kind, context = ".".join(path), error["type"], error.get("ctx", {})
    value = list(error["input"]) if isinstance(error["input"], tuple) else error["input"]
    cause = context.get("error")
    if isinstance(cause, UnknownKey):
        return f"unknown key `{'.'.join([*path, cause.key])}`. {cause.hint}"
    if kind == "missing":
        return f"`{key}` is missing. Add it."
    if kind == "literal_error":
        choices = re.findall("'(.*?)'", context["expected"])
        return f"`{key}` cannot be '{value}'. {nearest(str(value), choices)}"
    wanted = next((words for start, words in WANTED.items() if kind.startswith(start)), None)
    if wanted or isinstance(cause, WrongType):
        lacks_space = isinstance(value, str) and re.match(r"\w+:\S", value)
        hint = " Put a space after each colon." if lacks_space else ""
        return f"`{key}` must be {wanted or cause}, not {as_number(value)!r}.{hint}"
    if path[:1] == ["ratios"]:
        columns = value if isinstance(value, list) else [value]
        return f"`{key}` must be two columns, as in [numerator, denominator], not {listing(columns)}."
    if kind not in OUT_OF_RANGE:
        return f"`{key}`: {cause or error['msg']}. Change it."
    is_share = 1 in (context.get("le"), context.get("lt"))
    fix = "Write a share as 0.8, not 80." if is_share else "Change it."
    return f"`{key}`: {as_number(value)!r} {OUT_OF_RANGE[kind].format(**context)}. {fix}"
