"""Read a study file as it was typed.

YAML would turn 1.10 into 1.1, 017 into 15 and NO into false. Here a word stays text until its key says what it is.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from foldwise.messages import Problem
from foldwise.study.values import Unquoted

MOST_BYTES, MOST_VALUES, MOST_DEPTH = 2_000_000, 200_000, 40
YAML_MEANINGS = ("tag:yaml.org,2002:null", "tag:yaml.org,2002:merge")


class AsTyped(yaml.CSafeLoader):
    """Of YAML's guesses at unquoted words, only null and `<<` are kept."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag in YAML_MEANINGS]
        for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }


AsTyped.add_implicit_resolver("!unquoted", re.compile(""), None)
AsTyped.add_constructor("!unquoted", lambda loader, node: Unquoted(node.value))


def read_study_file(path: Path) -> dict[str, Any]:
    """The file's keys and values, unchecked. Raises a Problem, with the line, if it is not sound YAML."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise Problem(f"{path} is too large for a study file. To write one: foldwise init FILE --label COLUMN")
        text = path.read_bytes()
        _check_size(text, path)
        _refuse_repeated_keys(yaml.compose(text, AsTyped), path)
        content = yaml.load(text, AsTyped)
    except OSError as error:
        raise Problem(f"{path}: {error.strerror}. Give the path of a study file.") from None
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<byte string>", ', "on ").split())
        fix = (
            "Put a Windows path in 'single' quotes."
            if "double-quoted" in cause or "escape" in cause
            else "Fix that line."
        )
        raise Problem(f"{path} is not valid YAML: {cause}. {fix}") from None
    if not isinstance(content, dict):
        raise Problem(f"{path} is not a study file. To write one: foldwise init FILE --label COLUMN")
    return content


def overridden(keys: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`keys` with `changes` laid over them, section by section. An empty section, `{}`, empties the earlier one."""
    merged = dict(keys)
    for key, value in changes.items():
        both_are_sections = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = overridden(merged[key], value) if both_are_sections and value else value
    return merged


def unquoted(value: Any) -> Any:
    """Values from the command line, which arrive as text, as if they had been typed in a file without quotes."""
    if isinstance(value, Mapping):
        return {key: unquoted(item) for key, item in value.items()}
    if isinstance(value, list):
        return [unquoted(item) for item in value]
    if value in ("null", "~", ""):
        return None
    return Unquoted(value) if isinstance(value, str) else value


def _check_size(text: bytes, path: Path) -> None:
    """Count what the file unpacks to, without unpacking it: aliases of aliases multiply."""
    size_of_anchor: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    size = 0
    for event in yaml.parse(text, AsTyped):
        place = f"{path}, line {event.start_mark.line + 1 if event.start_mark else 1}"
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, size_before = open_collections.pop()
            size_of_anchor[anchor] = size - size_before
        elif isinstance(event, yaml.ScalarEvent):
            size_of_anchor[event.anchor] = 1 + len(event.value) // 100
            size += size_of_anchor[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in open_collections):
                raise Problem(f"{place}: the alias *{event.anchor} is inside what it stands for. Write the value out.")
            size += size_of_anchor.get(event.anchor, 1)
        if len(open_collections) > MOST_DEPTH:
            raise Problem(f"{place}: values are nested over {MOST_DEPTH} deep. No study needs that; flatten them.")
        if size > MOST_VALUES:
            raise Problem(
                f"{place}: with its aliases written out, the study has over {MOST_VALUES:,} values. Use fewer aliases."
            )


def _refuse_repeated_keys(node: yaml.Node | None, path: Path) -> None:
    """YAML would silently keep the last of two equal keys."""
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _refuse_repeated_keys(item, path)
    elif isinstance(node, yaml.MappingNode):
        lines: dict[str, int] = {}
        for key, value in node.value:
            name, line = str(key.value), key.start_mark.line + 1
            if name in lines:
                raise Problem(f"{path} has `{name}:` twice, on lines {lines[name]} and {line}. Merge the two.")
            lines[name] = line
            _refuse_repeated_keys(value, path)
