"""What a model knows besides its fitted steps: how its table was read, and how well it did."""

from pydantic import Field

from foldwise.columns.registry import AnyColumn
from foldwise.compare.summary import Result
from foldwise.decide.decision import Decision
from foldwise.features.graph import GraphLink
from foldwise.features.ratios import Ratios
from foldwise.reconcile.totals import Rules
from foldwise.study.configuration import Configuration
from foldwise.study.values import Parameters
from foldwise.table_facts import Checksum, FileFormat, TypeOrLabel, Written


class ModelFacts(Result):
    """Saved as the model's `about`."""

    name: str
    checksum: Checksum
    id: str | None
    label: str
    positive: str
    types: dict[str, TypeOrLabel]
    written: dict[str, Written]  # Of each column that can be a feature.
    file_format: FileFormat = Field(alias="layout")
    text_encoding: str = Field(alias="encoding")
    rules: Rules
    ratios: Ratios
    graph: GraphLink | None
    known_positives: list[str] = []  # The nodes that the contact features count as positive.
    columns: list[AnyColumn]
    ranges: dict[str, tuple[float, float]]  # Of each column in training.
    winner_settings: Configuration
    params: Parameters  # What tuning chose.
    decision: Decision | None = None  # A model of format 1 has none.
