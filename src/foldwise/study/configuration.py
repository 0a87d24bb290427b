"""One configuration: a classifier, a selection and a scaling, with all that its job needs to know."""

import itertools
import json
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import JsonValue, SerializerFunctionWrapHandler, model_serializer, model_validator

from foldwise.records import Record
from foldwise.study.search_keys import Threshold
from foldwise.study.values import Metric, Parameter, Parameters, Scaling, SelectionMethod, Tuning

NEEDS_SCALING = ("sklearn.svm.SVC", "sklearn.svm.NuSVC")
SCORECARDS = ("foldwise.Scorecard", "foldwise.scorecard.blend.Blend")


class Spec(Record):
    """An estimator that has not been built: its import path and its arguments."""

    estimator: str
    params: Parameters = {}

    def with_nested(self) -> Iterator["Spec"]:
        """This one, and every estimator among its arguments."""
        yield self
        yield from specs_in(self.params)


def as_spec(value: JsonValue) -> Spec | None:
    """The estimator that an argument stands for, if it has the form `{estimator: path, params: {...}}`."""
    if isinstance(value, dict) and isinstance(value.get("estimator"), str):
        return Spec.model_validate(value)
    return None


def specs_in(value: JsonValue) -> Iterator[Spec]:
    """Every estimator in an argument, however deeply it is nested."""
    if spec := as_spec(value):
        yield from spec.with_nested()
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from specs_in(item)


class Selection(Record):
    name: str
    method: SelectionMethod | Literal["manual"]
    k: int = 10
    columns: tuple[str, ...] | None = None  # The manual list, or the candidates. None is all columns.

    @property
    def is_manual(self) -> bool:
        return self.method == "manual"

    @property
    def is_learned(self) -> bool:
        """Whether each split chooses its own `k` features."""
        return self.method in ("kbest", "tree")


class Configuration(Record):
    name: str
    classifier: str
    selection: Selection
    scaling: Scaling
    estimator: str
    params: Parameters
    grid: dict[str, list[Parameter]]
    sampler: Spec | None
    threshold: Threshold
    pca_components: int | None
    indicator: bool
    # Only with a grid, so that changing them reruns no other configuration.
    tuning: Tuning | None = None
    tuning_metric: Metric | None = None

    @property
    def candidates(self) -> list[Parameters]:
        """Each combination of the grid's values. Without a grid there is one, which is empty."""
        return [dict(zip(self.grid, values)) for values in itertools.product(*self.grid.values())]

    def position_of(self, candidate: Parameters) -> int:
        """Its place among the candidates. They are compared as text, since 1 and 1.0 can be different arguments."""
        return [json.dumps(other) for other in self.candidates].index(json.dumps(candidate))

    def specs(self) -> Iterator[Spec]:
        """Every estimator that the study names for it."""
        yield from Spec(estimator=self.estimator, params=self.params).with_nested()
        for values in self.grid.values():
            yield from specs_in(values)
        if self.sampler:
            yield from self.sampler.with_nested()

    @property
    def holds_scorecard(self) -> bool:
        """Whether its classifier is the scorecard or the blend."""
        return self.estimator in SCORECARDS

    @property
    def reason_to_skip(self) -> str | None:
        if self.estimator in NEEDS_SCALING and self.scaling in ("off", "pca"):
            return "SVC is left out on unscaled data, where it can run for hours without converging."
        return None

    @model_serializer(mode="wrap")
    def _as_stored(self, plain: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Results and models hold the selection's name as `selection`, and the rest as `select`, in this order."""
        fields, selection = plain(self), self.selection
        select: dict[str, Any] = {"method": selection.method}
        if not selection.is_manual:
            select["k"] = selection.k
        select["from"] = list(selection.columns) if selection.columns else None
        last = {key: fields.pop(key) for key in ("pca_components", "indicator")}
        tuning = {key: fields.pop(key) for key in ("tuning", "tuning_metric")}
        return fields | {"selection": selection.name, "select": select} | last | (tuning if self.grid else {})

    @model_validator(mode="before")
    @classmethod
    def _from_stored(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and "select" in fields:
            selection = fields["select"] | {"name": fields["selection"], "columns": fields["select"]["from"]}
            return fields | {"selection": selection}
        return fields
