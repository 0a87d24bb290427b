"""The content of summary.json: the winner, its corrected score, and all that qualifies it."""

import math
from typing import Literal, SupportsFloat

from pydantic import Field, computed_field

from foldwise.decide.decision import Decision
from foldwise.messages import Note
from foldwise.records import Record
from foldwise.splits.protocol import Protocol
from foldwise.study.configuration import Configuration
from foldwise.study.search_keys import Ranking
from foldwise.study.values import Parameters
from foldwise.table_facts import Checksum, FileFormat, TypeOrLabel

FORMAT = 2

Scores = dict[str, float | None]  # By metric; None where it is undefined.
Bounds = dict[str, tuple[float | None, float | None]]
Standing = Literal["beaten", "too close to tell", "not beaten"]
CHANCE_LEVEL = 0.05


def number_or_none(value: SupportsFloat) -> float | None:
    """A score as it is stored: NaN becomes None."""
    return None if math.isnan(value) else float(value)


class Result(Record):
    """The best of some configurations."""

    winner: str
    apparent: Scores
    corrected: Scores
    interval: Bounds


class Inferred(Record):
    label: str
    positive: str
    id: str | None
    types: dict[str, TypeOrLabel]
    left_out: dict[str, str]
    layout: FileFormat
    totals: dict[str, list[str]]


class Counts(Record):
    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def share(self) -> float:
        """Of positives, among the held-out rows."""
        return (self.tp + self.fn) / (self.tp + self.fp + self.fn + self.tn)


class Baselines(Record):
    flag_everyone: dict[str, float]
    flag_at_random: dict[str, float]


class SimpleRule(Record):
    """The best rule of one or two conditions, cross-validated on the study's splits."""

    words: str
    scores: Scores
    interval: Bounds
    standing: Standing  # By the winner's corrected F1.


class Pick(Record):
    """How the winner became the winner."""

    by: Literal["ranking", "default"]  # By default it is the blend.
    rivals: int  # How many others it was picked from.
    leader: str  # The first by the ranking of apparent scores.
    leads_beyond_luck: bool  # Whether that one's lead over the winner is more than the luckiest would have.


class SummaryOfAnyFormat(Result):
    """The keys that a summary.json of any release can be opened with."""

    format: int = FORMAT
    name: str
    source: str
    rows: int
    positives: int
    # Where rows are related or are copies: how many groups they form, and how many of those hold a positive.
    groups: int | None = None
    positive_groups: int | None = None
    unreviewed: int
    features: list[str]
    inferred: Inferred
    checksum: Checksum
    validation: Protocol
    counts: Counts
    passes_gate: bool
    close_to_winner: list[str]
    baselines: Baselines
    ranking: Ranking
    configurations: dict[str, int]  # How many have each status.
    winner_settings: Configuration
    winner_params: Parameters | None  # With `tuning: once`, what it chose.
    beats_baselines: bool
    without_manual_lists: Result | None = Field(default=None, exclude_if=lambda result: result is None)
    # With `data.population_share`: the scores before they were restated for it.
    at_held_out_share: Result | None = Field(default=None, exclude_if=lambda result: result is None)
    warnings: list[Note] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def assumed_share(self) -> float:
        """The share of positives among new rows that the scores and the baselines hold for."""
        return self.baselines.flag_everyone["precision"]


class Summary(SummaryOfAnyFormat):
    pick: Pick
    decision: Decision
    chance_p_value: float
    simple_rule: SimpleRule

    @computed_field  # type: ignore[prop-decorator]
    @property
    def beats_chance(self) -> bool:
        """Whether the winner's held-out scores rank the rows better than chance, allowing for its pick."""
        return self.chance_p_value < CHANCE_LEVEL
