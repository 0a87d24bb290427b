"""Expand a study into its configurations: classifier x selection x scaling."""

import itertools
from collections.abc import Iterator
from typing import get_args

from foldwise.limits import check_limit
from foldwise.messages import Problem, nearest
from foldwise.study.built_in import built_in_classifiers, default_search
from foldwise.study.configuration import Configuration, Selection, Spec
from foldwise.study.search_keys import Classifier, SelectionKeys
from foldwise.study.study import Study
from foldwise.study.values import Scaling, SelectionMethod

SCALINGS: tuple[Scaling, ...] = get_args(Scaling)
SELECTIONS: tuple[SelectionMethod, ...] = get_args(SelectionMethod)
# All that `configurations` reads of a study.
SEARCH_KEYS = (
    *("selection", "scaling", "pca_components", "classifiers", "search", "impute"),
    *("tuning", "tuned", "tuning_metric", "threshold"),
)


def configurations(study: Study, rows: int | None = None) -> dict[str, Configuration]:
    """The study's configurations by name, for a table of so many labelled `rows`, or else for one of any size."""
    selections, classifiers = study_selections(study), _classifiers(study)
    found: dict[str, Configuration] = {}
    for classifier, selection, scaling in dict.fromkeys(_combinations(study, rows)):
        configuration = _configuration(study, classifier, classifiers[classifier], selections[selection], scaling)
        if configuration.name in found:
            raise Problem(f"Two configurations are named {configuration.name}. Rename one without a hyphen.")
        found[configuration.name] = configuration
        check_limit("The search", "configurations", len(found), "List fewer classifiers or selections.")
    return found


def study_selections(study: Study) -> dict[str, Selection]:
    """The study's selections by name, or the default ones."""
    given = study.selection or {str(method): SelectionKeys() for method in SELECTIONS}
    selections = {}
    for name, entry in given.items():
        if isinstance(entry, tuple):
            selections[name] = Selection(name=name, method="manual", columns=entry)
            continue
        method = entry.method or next((method for method in SELECTIONS if method == name), None)
        if method is None:
            raise Problem(
                f"`selection.{name}` is neither a list of columns nor a known method. {nearest(name, SELECTIONS)}"
            )
        selections[name] = Selection(name=name, method=method, k=entry.k, columns=entry.columns)
    return selections


def _configuration(
    study: Study, classifier: str, settings: Classifier, selection: Selection, scaling: str
) -> Configuration:
    name = f"{classifier}-{selection.name}-{scaling}"
    fixed = dict(settings.params)
    for place in (selection.name, scaling, f"{selection.name}-{scaling}"):
        fixed |= settings.params_for.get(place, {})
    fixed |= study.tuned.get(name, {})
    grid = {key: list(values) for key, values in sorted((settings.grid or {}).items()) if key not in fixed}
    if study.tuning == "off":
        grid = {}
    return Configuration.model_validate(
        {
            "name": name,
            "classifier": classifier,
            "selection": selection,
            "scaling": scaling,
            "estimator": settings.estimator,
            "params": dict(sorted(fixed.items())),
            "grid": grid,
            "sampler": settings.sampler and Spec(estimator=settings.sampler.estimator, params=settings.sampler.params),
            "threshold": study.threshold if settings.threshold is None else settings.threshold,
            "pca_components": study.pca_components if "pca" in scaling else None,
            "indicator": study.impute.marks_gaps,
            "tuning": study.tuning if grid else None,
            "tuning_metric": study.tuning_metric if grid else None,
        }
    )


def _combinations(study: Study, rows: int | None) -> Iterator[tuple[str, str, str]]:
    if study.classifiers or study.search == "full":
        classifiers = study.classifiers or built_in_classifiers()
        yield from itertools.product(classifiers, study_selections(study), study.scaling or SCALINGS)
        return
    tiers = default_search()
    if rows is not None:
        tiers = [next(tier for tier in tiers if rows <= tier.rows)]
    for tier in tiers:
        for classifier, pairs in tier.configurations.items():
            for selection, scaling in (pair.split("-") for pair in pairs):
                yield from itertools.product([classifier], study.selection or [selection], study.scaling or [scaling])


def _classifiers(study: Study) -> dict[str, Classifier]:
    """Each with its import path, and with what it inherits from a built-in classifier."""
    selections, scalings = list(study_selections(study)), study.scaling or SCALINGS
    places = [*selections, *scalings, *(f"{selection}-{scaling}" for selection in selections for scaling in scalings)]
    given = study.classifiers or {name: Classifier() for name in built_in_classifiers()}
    for name, settings in given.items():
        for place in settings.params_for:
            if place not in places:
                raise Problem(f"`classifiers.{name}.params_for` names '{place}'. {nearest(place, places)}")
    return {name: _with_inherited(name, settings) for name, settings in given.items()}


def _with_inherited(name: str, settings: Classifier) -> Classifier:
    built_in = built_in_classifiers()
    estimator, params, grid = settings.estimator or name, settings.params, settings.grid
    if base := built_in.get(estimator):
        estimator, params = base.estimator, base.params | params
        if grid is None:
            grid = {key: tuple(values) for key, values in base.grid.items()}
    elif "." not in estimator:
        raise Problem(
            f"Unknown classifier '{estimator}' in `classifiers`. {nearest(estimator, built_in)} "
            "For any other, give its import path as `estimator`."
        )
    # A parameter in the study's own grid is tuned, whatever `params` says.
    params = {key: value for key, value in params.items() if key not in (settings.grid or {})}
    return settings.model_copy(update={"estimator": estimator, "params": params, "grid": grid})
