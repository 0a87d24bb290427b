"""The study's keys for its files, and for cleaning and reconciling them."""

from typing import Literal

from pydantic import Field

from foldwise.study.section import Section
from foldwise.study.values import (
    Codes,
    ColumnOrFalse,
    ColumnType,
    DecimalMark,
    Header,
    Key,
    ListOf,
    Number,
    Share,
    Text,
    Whole,
)


class Download(Section):
    url: Text = Field(description="The address of the folder to fetch `path` from when it is absent.")
    sha256: Text = Field(
        description="The checksum that the download must have. For a folder: that of `sha256sum *` run in it."
    )


class Reading(Section):
    """How to find the cells of a file."""

    sheet: Text | None = Field(
        default=None, description="The sheet of a workbook. By default, the one that has the named columns."
    )
    header: Header | None = Field(
        default=None, description="The header's line number, or `false` for none. Inferred by default."
    )
    separator: Text | None = Field(
        default=None,
        min_length=1,
        max_length=1,
        description='The character between cells; `"\\t"` for a tab. Inferred by default.',
    )
    encoding: Text = Field(default="utf-8", description="The text encoding, such as `cp1252` or `utf-16`.")


class Spelling(Reading):
    """How to find the cells of a file, and what those that could mean two things mean."""

    decimal: DecimalMark | None = Field(
        default=None, description="The decimal mark, where values such as 1,234 leave it open."
    )
    day_first: bool | None = Field(
        default=None, description="Whether 01/02/2024 is 1 February, where the dates leave it open."
    )


class Data(Spelling):
    path: Text = Field(
        default="",
        description="The table: delimited text under any extension, xlsx, xls, ods, Parquet, ARFF, "
        "a Stata, SPSS or SAS file, a web page, or a pickled dict of rows.",
    )
    label: Text = Field(
        default="", description="The column to predict. Without a header, columns are `column_1`, `column_2` and so on."
    )
    positive: ListOf[Text] | None = Field(
        default=None,
        min_length=1,
        description="The label's value for a positive, or a list of them; all others are negative. "
        "Not needed for yes/no, Y/N, true/false or 0/1.",
    )
    unreviewed: ListOf[Text] = Field(
        default=(), description="Values of the label, such as Pending, that mean not yet reviewed."
    )
    blank_label: Literal["negative", "unreviewed"] | None = Field(
        default=None,
        description="What an empty label means. Unreviewed rows stay out of training and are ranked in `worklist.csv`.",
    )
    population_share: Number | None = Field(
        default=None,
        gt=0,
        lt=1,
        description="The share of positives where the model will be used, such as 0.015, if it is not the table's. "
        "The winner's scores and probabilities follow it; nothing is cross-validated or ranked anew.",
    )
    id: Text | None = Field(
        default=None,
        description="The column that names a row. Inferred when there is one; otherwise rows are numbered from 1.",
    )
    exclude: ListOf[Text] = Field(default=(), description="Columns that are never features.")
    keep: ListOf[Text] = Field(
        default=(),
        description="Columns that stay although they look like a leak, an entity or a serial number, or are "
        "emptier than `clean.max_missing`.",
    )
    oversampled: Literal[False] | None = Field(
        default=None, description="`false` states that every row is a real record, although many look made up."
    )
    types: dict[Key, ColumnType] = Field(
        default={}, description="Column: type, where the inferred one is wrong. Text and ids are never features."
    )
    missing: Codes | None = Field(
        default=None,
        description="Codes for a missing value, such as `[-999]`, or `COLUMN: [codes]`. By default a pile of such a "
        "code far from a column's other values counts as missing; `[]` keeps it as a value.",
    )
    sort_by_id: bool = Field(default=False, description="Sort the rows by id before splitting.")
    download: Download | None = None

    @property
    def has_unreviewed(self) -> bool:
        return bool(self.unreviewed) or self.blank_label == "unreviewed"


class Simulate(Section):
    rows: Whole = Field(
        default=146,
        ge=30,
        description="Generate a company of this many people, with its messages, "
        "in place of `data.path` and `graph.path`.",
    )
    positive_share: Number = Field(default=0.125, gt=0, lt=1, description="The share of positives.")
    signal: Number = Field(
        default=1.0,
        ge=0,
        description="How far positives differ, in standard deviations of each planted column. 0 plants nothing.",
    )
    seed: Whole = Field(default=0, ge=0, description="The generator's seed.")


class Clean(Section):
    drop_rows: ListOf[Text] = Field(default=(), description="Ids of rows to drop.")
    max_missing: Share = Field(default=0.75, description="Columns emptier than this are dropped, after reconciling.")
    sum_row: Literal["drop", "keep"] = Field(
        default="drop", description="What to do with totals, subtotals and averages among the rows."
    )
    corrections: dict[Key, dict[Key, Text | None]] = Field(
        default={}, description="`id: {column: value}`: cells to overwrite before reconciling. `null` empties a cell."
    )


class Reconcile(Section):
    order: ListOf[Text] = Field(
        default=(),
        description="The columns in the order of the original statement, for finding slips. "
        "By default each total follows its parts.",
    )
    slips: Literal["propose", "apply"] = Field(
        default="propose", description="Whether a row typed one column off is only reported or also repaired."
    )
    tolerance: Number | None = Field(
        default=None,
        ge=0,
        description="The largest difference that is not a mismatch. "
        "By default, half a unit of the columns' last decimal, at most 0.005.",
    )


class MessageLists(Section):
    sent: Text = Field(
        description="In place of an edge table: the name of the file that lists the messages a person sent, "
        "with `*` for the key."
    )
    received: Text = Field(description="The same for messages received.")


class GraphKeys(Reading):
    path: Text = Field(default="", description="A table with one contact a row, or the folder of `lists`.")
    key: Text | None = Field(
        default=None, description="The table's column that edge ends refer to. By default, the id."
    )
    sender: Text | None = Field(
        default=None,
        description="The column of senders. By default the one named from, sender or source, or else the first.",
    )
    recipient: Text | None = Field(
        default=None,
        description="The column of recipients. By default the one named to, recipient, receiver or target, "
        "or else the next.",
    )
    message: Text | None = Field(default=None, description="A column that groups the recipients of one message.")
    date: ColumnOrFalse | None = Field(
        default=None,
        description="The column with each contact's date. With `validation.time`, a row then sees only earlier "
        "contacts. `false` states that every contact is older than every row.",
    )
    directed: bool = Field(default=True, description="`false` when a contact has no direction.")
    known_positives: ListOf[Text] = Field(
        default=(), description="Edge ends outside the table that are known to be positive."
    )
    lists: MessageLists | None = None
    precomputed: dict[Key, Text] = Field(
        default={},
        description="`contact count: column`: counts that were made with all labels known. They are never features; "
        "`leak.csv` shows what using them would have added.",
    )
    download: Download | None = None
