"""What a file itself says about one of its columns."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Declared:
    """A category's cells hold the labels of its `levels`, which map each code in the file to its label."""

    kind: Literal["category", "row names"]
    levels: dict[str, str] = field(default_factory=dict)
