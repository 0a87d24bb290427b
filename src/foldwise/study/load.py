"""Check a study's keys and fill in their defaults."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from foldwise.messages import Json, Problem, listing, nearest, study_line

# These names become parts of file names.
SAFE_NAME = re.compile(r"\w[\w.-]{0,59}")
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
WHOLE = re.compile(r"[+-]?(0|[1-9]\d*)")
KINDS = {"array": "a list, such as [a, b]", "object": "keys and values", "string": "text", "null": "empty"}
KINDS |= {"integer": "a whole number", "number": "a number", "boolean": "true or false"}


@cache
def packaged(name: str) -> Any:
    return yaml.load(Path(__file__).with_name(name).read_bytes(), yaml.CSafeLoader)


def read_study_file(path: Path) -> Json:
    try:
        with path.open("rb") as stream:
            content = yaml.safe_load(stream)
        _refuse_surprises(yaml.compose(path.read_bytes()), path)
    except OSError as error:
        raise Problem(f"{path}: {error.strerror}. Give the path of a study file.") from None
    except yaml.YAMLError as error:
        fix = "Put a Windows path in 'single' quotes." if "escape" in str(error) else "Fix that line."
        raise Problem(f"{path} is not valid YAML: {' '.join(str(error).split())}. {fix}") from None
    if not isinstance(content, dict):
        raise Problem(f"{path} is not a study file. To write one: foldwise init FILE --label COLUMN")
    return content


def _refuse_surprises(node: Any, path: Path) -> None:
    """YAML would silently keep the last of two equal keys, and read 017 as 15 and 1:30 as 90."""
    if isinstance(node, yaml.ScalarNode) and node.tag.endswith(":int") and not WHOLE.fullmatch(node.value):
        raise Problem(
            f"{path}, line {node.start_mark.line + 1}: YAML reads {node.value} as {yaml.safe_load(node.value)}. "
            f'Write a number as plain digits with no leading zero, and an id or a name in quotes: "{node.value}".'
        )
    for item in node.value if isinstance(node, yaml.SequenceNode) else []:
        _refuse_surprises(item, path)
    lines: dict[str, int] = {}
    for key, value in node.value if isinstance(node, yaml.MappingNode) else []:
        line = key.start_mark.line + 1
        if str(key.value) in lines:
            raise Problem(f"{path} has `{key.value}:` twice, on lines {lines[key.value]} and {line}. Merge the two.")
        lines[str(key.value)] = line
        _refuse_surprises(key, path)
        _refuse_surprises(value, path)


def load_study(raw: Mapping[str, Any], source: str = "the study") -> Json:
    schema = packaged("schema.yaml")
    try:
        study = _conform(raw, schema, "")
        error = jsonschema.exceptions.best_match(jsonschema.Draft202012Validator(schema).iter_errors(study))
        if error:
            raise Problem(_explain(error))
        _check_across_keys(study)
    except Problem as problem:
        raise Problem(f"{source}: {problem}") from None
    return study


def _conform(value: Any, schema: Json, place: str) -> Any:
    """Fill defaults, refuse unknown keys, and undo what YAML makes of unquoted words and numbers."""
    kinds = _kinds(schema)
    if isinstance(value, Mapping):
        return _conform_mapping(value, schema, place)
    if isinstance(value, list):
        if "object" in kinds and "additionalProperties" in schema and all(isinstance(v, str) for v in value):
            return _conform_mapping(dict.fromkeys(value), schema, place)
        return [_conform(item, schema.get("items", {}), place) for item in value]
    if value is None:
        return None
    if "enum" in schema:
        return _word(value)
    if kinds == ["array"]:
        return [_conform(value, schema.get("items", {}), place)]
    if isinstance(value, str):
        if "boolean" in kinds and value.lower() in ("true", "false"):
            return value.lower() == "true"
        # YAML reads 1e3 as text, and Snakemake does so with every nested --config value.
        if "string" not in kinds and NUMBER.fullmatch(value):
            return int(value) if value.lstrip("+-").isdigit() else float(value)
        return value
    if not isinstance(value, int | float) or ("string" in kinds and not _fits(value, kinds)):
        return str(value)
    return value


def _conform_mapping(value: Mapping[Any, Any], schema: Json, place: str) -> Json:
    known = schema.get("properties")
    given = {_word(key): item for key, item in value.items()}
    if known is None:
        entry = schema.get("additionalProperties", {})
        return {key: _conform(item, entry, f"{place}{key}.") for key, item in given.items()}
    for key in given:
        if key not in known:
            raise Problem(f"unknown key `{place}{key}`. {_where_it_belongs(key, known)}")
    given = {key: item for key, item in given.items() if item is not None}
    defaults = {key: entry["default"] for key, entry in known.items() if "default" in entry}
    merged = defaults | given
    return {key: _conform(merged[key], known[key], f"{place}{key}.") for key in known if key in merged}


def _where_it_belongs(key: str, known: Json) -> str:
    for section, entry in known.items():
        if key in entry.get("properties", {}):
            return f"It belongs under `{section}:`."
    return nearest(key, known)


def _kinds(schema: Json) -> list[str]:
    kinds = schema.get("type", [])
    return [kinds] if isinstance(kinds, str) else kinds


def _fits(value: float, kinds: list[str]) -> bool:
    return ("boolean" if isinstance(value, bool) else "number") in kinds


def _word(value: object) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


def _explain(error: Any) -> str:
    path = [part for part in error.absolute_path if isinstance(part, str)]
    key = ".".join(path)
    if error.validator == "required":
        missing = next(name for name in error.validator_value if name not in error.instance)
        return f"`{'.'.join([*path, missing])}` is missing. Add it."
    if error.validator == "enum":
        return f"`{key}` cannot be '{error.instance}'. {nearest(str(error.instance), error.validator_value)}"
    if error.validator == "type":
        wanted = " or ".join(KINDS[kind] for kind in _kinds(error.schema))
        unspaced = isinstance(error.instance, str) and re.match(r"\w+:\S", error.instance)
        return f"`{key}` must be {wanted}, not {error.instance!r}." + " Put a space after each colon." * bool(unspaced)
    if path[:1] == ["ratios"]:
        return f"`{key}` must be two columns, as in [numerator, denominator], not {listing(error.instance)}."
    hint = " Write a share as 0.8, not 80." * (error.validator_value == 1 and "aximum" in error.validator)
    return f"`{key}`: {error.message}.{hint or ' Change it.'}"


def _check_across_keys(study: Json) -> None:
    for key, names in [("name", [study["name"]]), *((k, study.get(k, {})) for k in ("selection", "classifiers"))]:
        for name in names:
            if not SAFE_NAME.fullmatch(name):
                raise Problem(
                    f"{name!r} in `{key}` cannot be part of a file name. "
                    "Use up to 60 letters, digits, _, - and dots, starting with a letter or digit."
                )
    sections = [section for section in ("data", "graph") if section in study]
    for section in sections:
        if ("path" in study[section]) == ("simulate" in study):
            raise Problem(
                f"`simulate` and `{section}.path` cannot both be given. Remove `simulate` to use your own file."
                if "simulate" in study
                else f"`{section}.path` is missing. Add {study_line(section + '.path', 'FILE')}."
            )
    if "label" not in study["data"]:
        raise Problem(f"`data.label` is missing. Add {study_line('data.label', 'COLUMN')}.")
    classifiers = [body for body in study.get("classifiers", {}).values() if body]
    for threshold in [study["threshold"], *(body.get("threshold", "default") for body in classifiers)]:
        if threshold == {} or (isinstance(threshold, str) and threshold not in ("default", "f1", "f2")):
            raise Problem(f"`threshold` cannot be {threshold!r}. Use default, f1, f2, a number or {{precision: 0.5}}.")
    try:
        re.compile(study["validation"].get("group_pattern", ""))
    except re.error as error:
        raise Problem(f"`validation.group_pattern` is not a regular expression: {error}. Fix it.") from None
