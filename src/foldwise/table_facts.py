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


class Written(Record):
    """How a column of the training table was written. A model keeps this, to understand a new file in the same way."""

    blank_share: float | None = None  # Among the records.
    is_flag: bool = False  # It held one value, or a blank.
    missing: tuple[str, ...] = ()  # The codes that meant missing, stated or found.
    # Of numbers:
    coded_share: float = 0.0  # Of the rows that are blank only because their code was found to mean missing.
    unit: str | None = None  # "" for none, and None if that is not known.
    decimal: DecimalMark | None = None
    had_limits_as_gaps: bool = False  # Training took <3 and '-700 for missing, so scoring must too.
    size: float | None = None  # The median distance from zero, of the values that are not zero.
    usual_sizes: tuple[float, float] | None = None  # The 10th and the 90th percentile of the same.
    # Of dates:
    day_first: bool | None = None
    last_year: int | None = None  # The last that two digits can mean.
    had_utc_times: bool = False  # Training turned a time with an offset to UTC, so scoring must too.
    # Of categories and the label:
    spellings: dict[str, str] = {}  # Other spellings, and a file's codes, with their levels.
    rare_share: float = 0.0  # Of rows whose level occurs once: about the share of new rows with an unseen one.


class TableFacts(Record):
    """What reading found."""

    source: str  # The file, as messages name it.
    checksum: Checksum = ""
    file_format: FileFormat
    types: dict[str, TypeOrLabel]
    left_out: dict[str, str]  # Why each id and text column is no feature.
    written: dict[str, Written] = {}  # Of the label, and of each column that can be a feature.
    id: str | None = None
    label: str = ""  # New rows have none.
