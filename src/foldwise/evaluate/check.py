"""Check import paths and parameter names before any job starts."""

import importlib
import inspect
from collections.abc import Iterable

from foldwise.evaluate.estimators import import_path
from foldwise.messages import Problem, nearest
from foldwise.study.configuration import Configuration


def check_estimators(configurations: Iterable[Configuration]) -> None:
    """Raise a Problem for the first estimator that cannot be imported, or does not take a parameter."""
    for configuration in configurations:
        place = f"`classifiers.{configuration.classifier}`"
        for position, spec in enumerate(configuration.specs()):
            tuned = list(configuration.grid) if position == 0 else []
            parameters = inspect.signature(_import(spec.estimator, place)).parameters
            if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
                continue
            for name in [*spec.params, *tuned]:
                if name.partition("__")[0] not in parameters:
                    raise Problem(f"{place}: {spec.estimator} has no parameter '{name}'. {nearest(name, parameters)}")


def _import(path: str, place: str) -> type:
    try:
        return import_path(path)
    except AttributeError:
        module, _, name = path.rpartition(".")
        classes = [other for other in dir(importlib.import_module(module)) if other[:1].isupper()]
        raise Problem(f"{place}: {module} has no '{name}'. {nearest(name, classes)}") from None
    except Exception as error:  # A user's module can raise anything.
        raise Problem(f"{place}: cannot import {path} ({error}). Check its spelling, or install it.") from None
