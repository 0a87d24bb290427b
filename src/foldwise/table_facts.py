"""What is known about a table once it is read."""

from typing import Literal

from foldwise.records import Record
from foldwise.study.values import ColumnType, DecimalMark

TypeOrLabel = ColumnType | Literal["label"]
Checksum = str | dict[str, int | float]  # A file's SHA-256, or the settings that simulated it.


class FileFormat(Record):
    """How a file was found to be written. Results and models call this its `layout`."""

    sheet: str | None = None
    separator: str | None = None
    header: int | bool | None = None  # Its line; False if there is none; None if the format has names of its own.
    decimal: DecimalMark | None = None
    day_first: bool | None = None


class TableFacts(Record):
    """What reading found."""

    source: str  # The file, as messages name it.
    checksum: Checksum = ""
    file_format: FileFormat
    types: dict[str, TypeOrLabel]
    left_out: dict[str, str]  # Why each id and text column is no feature.
    id: str | None = None
    label: str = ""  # New rows have none.
