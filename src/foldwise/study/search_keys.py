"""The study's keys for what is tried, and for how it is validated and ranked."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PlainValidator, SerializeAsAny

from foldwise.messages import Problem
from foldwise.study.section import Section
from foldwise.study.values import (
    ColumnOrFalse,
    Key,
    ListOf,
    Metric,
    Number,
    Parameter,
    Parameters,
    SelectionMethod,
    Share,
    SplitMethod,
    Text,
    Whole,
    as_number,
)

THRESHOLD = (
    "Where to cut the score: `default` (the classifier's own), a number, "
    "or tuned in the training rows for `f1` or `f2`."
)


class LeastPrecision(Section):
    precision: Number = Field(gt=0, le=1, description="Flag as many rows as this least precision allows.")


def _threshold(value: object) -> object:
    if isinstance(value, LeastPrecision) or (isinstance(value, Mapping) and value):
        return LeastPrecision.model_validate(value)
    value = as_number(value)
    if value in ("default", "f1", "f2") or type(value) in (int, float):
        return value
    raise Problem(f"`threshold` cannot be {value!r}. Use default, f1, f2, a number or {{precision: 0.5}}.")


Threshold = Annotated[
    Literal["default", "f1", "f2"] | int | float | LeastPrecision, PlainValidator(_threshold), SerializeAsAny()
]


class LeastRecall(Section):
    recall: Number = Field(gt=0, le=1, description="Flag as few rows as find this share of the positives.")


def _cut(value: object) -> object:
    if isinstance(value, LeastPrecision | LeastRecall):
        return value
    if isinstance(value, Mapping) and list(value) in (["precision"], ["recall"]):
        return (LeastRecall if "recall" in value else LeastPrecision).model_validate(value)
    value = as_number(value)
    if isinstance(value, float) and 0 < value < 1:
        return value
    raise Problem(
        f"`cut` cannot be {value!r}. Use a probability between 0 and 1, {{precision: 0.5}} or {{recall: 0.8}}."
    )


CutRule = Annotated[float | LeastPrecision | LeastRecall, PlainValidator(_cut), SerializeAsAny()]


class Impute(Section):
    method: Literal["auto", "median", "zero"] = Field(
        default="auto",
        description="`auto` is zero for totals and their parts, and the training rows' median otherwise.",
    )
    indicator: bool | None = Field(
        default=None,
        description="Add a 0/1 feature for each column that has gaps in the training rows, since a blank can carry "
        "meaning. By default true, unless `method: zero` says that a blank is a zero.",
    )

    @property
    def marks_gaps(self) -> bool:
        return self.method != "zero" if self.indicator is None else self.indicator


class SelectionKeys(Section):
    method: SelectionMethod | None = Field(
        default=None,
        description="`kbest` is SelectKBest by ANOVA F; `tree` eliminates by tree importance. "
        "By default, the selection's name.",
    )
    k: Whole = Field(default=10, ge=1, description="How many features to keep; capped at what exists.")
    columns: ListOf[Text] | None = Field(
        default=None, alias="from", min_length=1, description="The candidate columns. By default, all."
    )


def _list_or_settings(value: object) -> tuple[str, ...] | SelectionKeys:
    if isinstance(value, list | tuple):
        return SelectionKeys.model_validate({"from": value}).columns or ()
    return SelectionKeys.model_validate({} if value is None else value)


SelectionEntry = Annotated[tuple[str, ...] | SelectionKeys, PlainValidator(_list_or_settings), SerializeAsAny()]


class Sampler(Section):
    estimator: Text = Field(
        description="An imbalanced-learn sampler's import path. It sees training rows only, after scaling."
    )
    params: Parameters = Field(default={}, description="The sampler's parameters.")


class Classifier(Section):
    estimator: Text | None = Field(
        default=None,
        description="An import path, or a built-in name to start from. Modules in the working directory are found.",
    )
    params: Parameters = Field(
        default={},
        description="Fixed parameters; they also leave a built-in grid. "
        "`{estimator: path, params: {...}}` is a nested estimator.",
    )
    params_for: dict[Key, Parameters] = Field(
        default={},
        description="Parameters for some configurations only, keyed by a selection, "
        "a scaling or `<selection>-<scaling>`.",
    )
    grid: dict[Key, Annotated[ListOf[Parameter], Field(min_length=1)]] | None = Field(
        default=None, description="`parameter: [values]` to tune. It replaces a built-in grid."
    )
    threshold: Threshold | None = Field(default=None, description=THRESHOLD)
    sampler: Sampler | None = None


ClassifierEntry = Annotated[Classifier, BeforeValidator(lambda settings: {} if settings is None else settings)]


class Validation(Section):
    method: SplitMethod | None = Field(
        default=None,
        description="By default `time` if `time` is given, `shuffle` if `test_size` or `splits` alone is, "
        "and otherwise `kfold`.",
    )
    splits: Whole | None = Field(
        default=None,
        ge=1,
        le=100_000,
        description="The number of splits; for `kfold`, of folds. By default it follows the table's size.",
    )
    repeats: Whole | None = Field(
        default=None,
        ge=1,
        le=10_000,
        description="Repeats of `kfold`. By default 1 if `splits` is given; otherwise it follows the table's size.",
    )
    test_size: Number | None = Field(
        default=None, gt=0, lt=1, description="The share that `shuffle` holds out. By default 0.1."
    )
    seed: Whole = Field(
        default=42, ge=0, le=2**32 - 1, description="The seed of the splits, the bootstrap and the permutations."
    )
    group: ColumnOrFalse | None = Field(
        default=None,
        description="A column whose rows stay on one side of every split. `false` states that rows are unrelated.",
    )
    blank_group: Literal["above", "alone"] | None = Field(
        default=None,
        description="What an empty cell in `group` means: the group of the row above, as in a pivot table, "
        "or a row unrelated to any other.",
    )
    group_pattern: Text | None = Field(
        default=None,
        description="A regular expression on the id (or on `group`). Its first bracket, or else its whole match, "
        "is the group.",
    )
    time: ColumnOrFalse | None = Field(
        default=None,
        description="A column of dates, numbers or periods such as FY15. Each split trains on the past and holds out "
        "what follows. `false` states that new rows will be like these, although these change with time.",
    )
    drop_zero_rows: bool = Field(
        default=False,
        description="Drop rows whose candidate features are all zero, per selection. "
        "For reproductions only: it makes configurations incomparable.",
    )

    @property
    def time_column(self) -> str | None:
        return self.time if isinstance(self.time, str) else None


class Gate(Section):
    precision: Share = Field(
        default=0.3, description="Configurations with precision and recall over the gate rank first. 0 turns it off."
    )
    recall: Share = Field(default=0.3, description="The same for recall.")


class Ranking(Section):
    metric: Metric = Field(default="f1", description="What ranks the configurations that pass the gate.")
    gate: Gate = Gate()
    ties: Literal["name", "time"] = Field(default="name", description="What breaks a tie.")


class Chance(Section):
    permutations: Whole = Field(
        default=99, ge=1, le=100_000, description="How often the `chance` target reruns the search on permuted labels."
    )
