"""Check import paths and parameter names before any job starts."""

import importlib
import inspect
from collections.abc import Iterable

from foldwise.evaluate.estimators import import_path
from foldwise.messages import Json, Problem, nearest
from foldwise.study.configurations import estimators_in


def check_estimators(configurations: Iterable[Json]) -> None:
    for configuration in configurations:
        place = f"`classifiers.{configuration['classifier']}`"
        for spec in estimators_in(configuration):
            parameters = inspect.signature(_import(spec["estimator"], place)).parameters
            if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
                continue
            for name in [*spec.get("params", {}), *spec.get("grid", {})]:
                if name.partition("__")[0] not in parameters:
                    raise Problem(
                        f"{place}: {spec['estimator']} has no parameter '{name}'. {nearest(name, parameters)}"
                    )


def _import(path: str, place: str) -> type:
    try:
        return import_path(path)
    except AttributeError:
        module, _, name = path.rpartition(".")
        classes = [other for other in dir(importlib.import_module(module)) if other[:1].isupper()]
        raise Problem(f"{place}: {module} has no '{name}'. {nearest(name, classes)}") from None
    except Exception as error:  # A user's module can raise anything.
        raise Problem(f"{place}: cannot import {path} ({error}). Check its spelling, or install it.") from None
