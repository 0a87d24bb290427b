"""What every section of a study shares."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from pydantic import model_validator

from foldwise.messages import nearest
from foldwise.records import Record


class UnknownKey(ValueError):
    def __init__(self, key: str, hint: str) -> None:
        self.key, self.hint = key, hint


class Section(Record):
    """Keys and their values. An unknown key is refused, and an empty one takes its default."""

    @classmethod
    def key_names(cls) -> list[str]:
        """The keys, as a study file spells them."""
        return [field.alias or name for name, field in cls.model_fields.items()]

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        for key in given:
            if key not in cls.key_names():
                raise UnknownKey(str(key), cls._where_it_belongs(str(key)))
        return {str(key): value for key, value in given.items() if value is not None}

    @classmethod
    def _where_it_belongs(cls, key: str) -> str:
        for name, field in cls.model_fields.items():
            for section in sections_in(field.annotation):
                if key in section.key_names():
                    return f"It belongs under `{name}:`."
        return nearest(key, cls.key_names())

    def only(self, keys: Iterable[str]) -> Self:
        """A copy that has only these dotted keys, and raises AttributeError for any other.

        A job is given such a copy, so it cannot depend on a key that would not rerun it.
        """
        within: dict[str, list[str]] = {}
        for key in keys:
            name, _, rest = key.partition(".")
            within.setdefault(name, []).append(rest)
        part = self.model_copy()
        vars(part).clear()
        for name, inner_keys in within.items():
            value = getattr(self, name)
            vars(part)[name] = value if value is None or "" in inner_keys else value.only(inner_keys)
        return part


def sections_in(annotation: Any) -> list[type[Section]]:
    """The section that a key of this type holds, whether it is optional or not."""
    choices = [annotation] if hasattr(annotation, "__origin__") else getattr(annotation, "__args__", [annotation])
    return [choice for choice in choices if isinstance(choice, type) and issubclass(choice, Section)]
