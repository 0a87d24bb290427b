"""What users are told: problems that stop a run, and warnings that travel with the results."""

import difflib
import json
import re
import unicodedata
from collections.abc import Iterable

from foldwise.records import Record


class Problem(Exception):
    """A mistake in the study or the data. Its text names the place, the cause and the fix."""


class Note(Record):
    """One of the `warnings` in summary.json."""

    code: str
    columns: tuple[str, ...] = ()
    message: str


def warning(code: str, message: str, columns: Iterable[str] = ()) -> Note:
    """A note for the results. `code` names its kind for scripts, and `columns` are those that it is about."""
    return Note(code=code, columns=tuple(columns), message=message)


def listing(items: Iterable[object], most: int = 8) -> str:
    """The first `most` items with commas between them, and how many more there are."""
    words = [str(item) for item in items]
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def printable(text: str) -> str:
    """With a space for each control character, which a terminal would obey and a chart cannot hold."""
    return "".join(character if character.isprintable() else " " for character in text)


def yaml_text(value: object) -> str:
    """A value as it can be pasted into a study file."""
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(yaml_text, value)) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{yaml_text(key)}: {yaml_text(item)}" for key, item in value.items()) + "}"
    plain = isinstance(value, str) and re.fullmatch(r"[A-Za-z_][\w./-]*", value)
    if plain and str(value).lower() not in ("yes", "no", "on", "off", "true", "false", "null"):
        return str(value)
    return json.dumps(value, ensure_ascii=False)


def study_line(key: str, value: object) -> str:
    """How a message tells the user to set a dotted key: "`id: name` under `data:`"."""
    section, _, name = key.rpartition(".")
    return f"`{name}: {yaml_text(value)}`" + (f" under `{section}:`" if section else "")


def loose(name: str) -> str:
    """A name without the differences that people do not mean: case, spacing and Unicode form."""
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()


def nearest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choice most like the word, or else lists the choices."""
    by_loose = {loose(choice): choice for choice in choices}
    close = difflib.get_close_matches(loose(word), by_loose, n=1, cutoff=0.6)
    if close:
        return f"Did you mean '{by_loose[close[0]]}'?"
    return f"Choose from: {listing(by_loose.values(), 25)}."


def match_name(name: str, names: Iterable[str]) -> str | None:
    """The exact name if there is one, otherwise the only one that is loosely equal."""
    names = list(names)
    if name in names:
        return name
    alike = [other for other in names if loose(other) == loose(name)]
    return alike[0] if len(alike) == 1 else None


def find_column(name: str, columns: Iterable[str], *, key: str, source: str) -> str:
    """The column that the study's `key` means by `name`, or a Problem that names the file, `source`."""
    columns = list(columns)
    found = match_name(name, columns)
    if found is None:
        raise Problem(f"{source} has no column '{name}', which the study names in `{key}`. {nearest(name, columns)}")
    return found
