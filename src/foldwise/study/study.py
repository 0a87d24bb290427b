"""The one definition of a study: its keys, their types and their defaults. docs/study.md is generated from it."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from foldwise.messages import Problem, study_line
from foldwise.study.search_keys import (
    THRESHOLD,
    Chance,
    ClassifierEntry,
    CutRule,
    Impute,
    Ranking,
    SelectionEntry,
    Threshold,
    Validation,
)
from foldwise.study.section import Section
from foldwise.study.table_keys import Clean, Data, GraphKeys, Reconcile, Simulate
from foldwise.study.values import ByName, Key, ListOf, Metric, Number, Parameters, Scaling, Text, Tuning, Whole, Word

# These names become parts of file names.
SAFE_NAME = re.compile(r"\w[\w.-]{0,59}")


class Study(Section):
    name: Text = Field(description="Results go to `results/<name>/`. Letters, digits, `_`, `-` and `.`.")
    caveat: Text | None = Field(default=None, description="A sentence shown with every result of this study.")
    data: Data = Data()
    mirror: Text | None = Field(default=None, description="A folder or address that replaces every `download.url`.")
    simulate: Simulate | None = None
    clean: Clean = Clean()
    totals: dict[Key, Annotated[ListOf[Text], Field(min_length=1)]] | None = Field(
        default=None, description="`total: [parts]`. Discovered from the data when absent; `{}` for none."
    )
    reconcile: Reconcile = Reconcile()
    ratios: dict[Key, Annotated[ListOf[Text], Field(min_length=2, max_length=2)]] = Field(
        default={}, description="`new column: [numerator, denominator]`. Division by zero gives a missing value."
    )
    graph: GraphKeys | None = None
    impute: Impute = Impute()
    checks: bool = Field(default=True, description="Look for leaks, copies, related rows and drift before fitting.")
    selection: ByName[SelectionEntry] | None = Field(
        default=None,
        min_length=1,
        description="`name: [columns]` for a manual list, or `name: {settings}`. By default `all`, `kbest` and `tree`.",
    )
    scaling: ListOf[Word[Scaling]] | None = Field(
        default=None,
        min_length=1,
        description="`off`, `on` (min-max), `pca` (unscaled), `on_pca` (PCA after min-max), "
        "`log` (signed log, then standardised). By default, all.",
    )
    pca_components: Whole = Field(default=5, ge=1, description="Components that PCA keeps; capped at what exists.")
    classifiers: ByName[ClassifierEntry] | None = Field(
        default=None,
        min_length=1,
        description="`name: {settings}`; a built-in name needs none. It replaces the default set, "
        "and every selection and scaling is tried with each.",
    )
    search: Literal["chosen", "full"] = Field(
        default="chosen",
        description="Without `classifiers`: the chosen list of configurations, or the full product of the built-in "
        "classifiers, selections and scalings.",
    )
    tuning: Word[Tuning] = Field(
        default="nested",
        description="`nested` searches each grid on three inner folds of every training set. "
        "`once` searches on the reported splits and is optimistic.",
    )
    tuned: dict[Key, Parameters] = Field(
        default={},
        description="`configuration: {parameter: value}`: parameters to fix, "
        "as `tuning: once` writes them to `tuned.yaml`.",
    )
    tuning_metric: Metric = Field(default="f1", description="What tuning maximises.")
    threshold: Threshold = Field(default="default", description=THRESHOLD)
    cut: CutRule | None = Field(
        default=None,
        description="Which rows the shipped model flags: those from a probability up, or as many as give a least "
        "`precision` or `recall`. Unlike `threshold`, it changes neither the winner nor any cross-validation job.",
    )
    validation: Validation = Validation()
    ranking: Ranking = Ranking()
    chance: Chance = Chance()
    fast: bool = Field(
        default=True,
        description="`false` runs everything through scikit-learn's public API. The predictions are the same.",
    )
    time_limit: Number | None = Field(
        default=None,
        gt=0,
        description="Seconds after which a configuration's job is stopped and listed as failed. "
        "By default 600, or five times its estimated time if that is more.",
    )
    job_seconds: Number = Field(
        default=120,
        gt=0,
        description="A configuration that is expected to take longer is divided, by splits, into several jobs.",
    )
    score: Text | None = Field(
        default=None, description="A file of new rows to score with the final model, into `scored.csv`."
    )
    accept_changes: bool = Field(
        default=False,
        description="Score that file even if a column is unreadable, in another unit, mostly unseen or newly blank.",
    )

    @property
    def is_default_search(self) -> bool:
        """Whether the study leaves both the classifiers and the pick among them to foldwise."""
        return not self.classifiers and self.search == "chosen" and not self.ranking.model_fields_set

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        names = {
            "name": [self.name],
            "selection": list(self.selection or {}),
            "classifiers": list(self.classifiers or {}),
        }
        for key, given in names.items():
            for name in given:
                if not SAFE_NAME.fullmatch(name):
                    raise Problem(
                        f"{name!r} in `{key}` cannot be part of a file name. "
                        "Use up to 60 letters, digits, _, - and dots, starting with a letter or digit."
                    )
        return self

    @model_validator(mode="after")
    def _check_files(self) -> Self:
        for key, section in (("data", self.data), ("graph", self.graph)):
            if section and section.path and self.simulate:
                raise Problem(
                    f"`simulate` and `{key}.path` cannot both be given. Remove `simulate` to use your own file."
                )
            if section and not section.path and not self.simulate:
                raise Problem(f"`{key}.path` is missing. Add {study_line(key + '.path', 'FILE')}.")
        if not self.data.label:
            raise Problem(f"`data.label` is missing. Add {study_line('data.label', 'COLUMN')}.")
        return self

    @model_validator(mode="after")
    def _check_pattern(self) -> Self:
        try:
            re.compile(self.validation.group_pattern or "")
        except re.error as error:
            raise Problem(f"`validation.group_pattern` is not a regular expression: {error}. Fix it.") from None
        return self
