"""Expand a study into configurations: classifier x selection x scaling."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

from foldwise.limits import check_limit
from foldwise.messages import Json, Problem, nearest
from foldwise.study.load import packaged

SCALINGS = ["off", "on", "pca", "on_pca", "log"]
SELECTIONS = ["all", "kbest", "tree"]
NEEDS_SCALING = ("sklearn.svm.SVC", "sklearn.svm.NuSVC")
UNKNOWN_COST = 0.1


def configurations(study: Json, rows: int | None = None) -> dict[str, Json]:
    """Everything that each job needs to know, by name. Without `rows`: for a table of any size."""
    selections = study_selections(study)
    classifiers = _classifiers(study)
    found: dict[str, Json] = {}
    for classifier, selection, scaling in dict.fromkeys(_combinations(study, rows)):
        name = f"{classifier}-{selection}-{scaling}"
        if name in found:
            raise Problem(f"Two configurations are named {name}. Rename one without a hyphen.")
        body = classifiers[classifier]
        fixed = body["params"].copy()
        for key in (selection, scaling, f"{selection}-{scaling}"):
            fixed |= body["params_for"].get(key, {})
        fixed |= study["tuned"].get(name, {})
        grid = {key: values for key, values in body["grid"].items() if key not in fixed}
        found[name] = {
            "name": name,
            "classifier": classifier,
            "selection": selection,
            "scaling": scaling,
            "estimator": body["estimator"],
            "params": _sorted(fixed),
            "grid": {} if study["tuning"] == "off" else _sorted(grid),
            "sampler": body.get("sampler"),
            "threshold": body.get("threshold", study["threshold"]),
            "select": selections[selection],
            "pca_components": study["pca_components"] if "pca" in scaling else None,
            "indicator": study["impute"]["indicator"],
        }
        if found[name]["grid"]:
            found[name] |= {"tuning": study["tuning"], "tuning_metric": study["tuning_metric"]}
        check_limit("The search", "configurations", len(found), "List fewer classifiers or selections.")
    return found


def reason_to_skip(configuration: Json) -> str | None:
    if configuration["estimator"] in NEEDS_SCALING and configuration["scaling"] in ("off", "pca"):
        return "SVC is left out on unscaled data, where it can run for hours without converging."
    return None


def candidates(configuration: Json) -> list[Json]:
    grid = configuration["grid"]
    return [dict(zip(grid, values)) for values in itertools.product(*grid.values())]


def seconds_per_split(configuration: Json, rows: int, columns: int) -> float:
    """A rough estimate, for ordering and sizing jobs."""
    built_in = packaged("classifiers.yaml").get(configuration["classifier"], {})
    fits = math.prod(map(len, configuration["grid"].values()))
    if configuration["grid"] or configuration["threshold"] != "default":
        fits = 2 * fits + 1
    select = configuration["select"]
    columns = len(select["from"]) if select["from"] else columns
    kept = min(columns, select["k"]) if select["method"] in ("kbest", "tree") else columns
    preparing = (0.05 if select["method"] == "tree" else 0.0005) * columns
    fitting = built_in.get("cost", UNKNOWN_COST) * fits * max(kept, 10)
    return (preparing + fitting) / 20 * (rows / 1000) ** 1.1


def study_selections(study: Json) -> dict[str, Json]:
    selections: dict[str, Json] = {}
    for name, body in study.get("selection", dict.fromkeys(SELECTIONS)).items():
        if isinstance(body, list):
            selections[name] = {"method": "manual", "from": body}
            continue
        selections[name] = {"method": name, "k": 10, "from": None} | (body or {})
        if selections[name]["method"] not in SELECTIONS:
            raise Problem(
                f"`selection.{name}` is neither a list of columns nor a known method. {nearest(name, SELECTIONS)}"
            )
    return selections


def estimators_in(value: Any) -> Iterator[Json]:
    """Every `{estimator: path, ...}` in a configuration, nested ones included."""
    if is_estimator(value):
        yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from estimators_in(item)


def is_estimator(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("estimator"), str)


def _combinations(study: Json, rows: int | None) -> Iterator[tuple[str, ...]]:
    if "classifiers" in study or study["search"] == "full":
        yield from itertools.product(_classifiers(study), study_selections(study), study.get("scaling", SCALINGS))
        return
    tiers = [tier for tier in packaged("search.yaml") if rows is None or rows <= tier["rows"]]
    for tier in tiers if rows is None else tiers[:1]:
        for classifier, pairs in tier["configurations"].items():
            for selection, scaling in (pair.split("-") for pair in pairs):
                yield from itertools.product(
                    [classifier], study.get("selection", [selection]), study.get("scaling", [scaling])
                )


def _classifiers(study: Json) -> dict[str, Json]:
    built_in = packaged("classifiers.yaml")
    selections, scalings = list(study_selections(study)), study.get("scaling", SCALINGS)
    places = [*selections, *scalings, *(f"{a}-{b}" for a in selections for b in scalings)]
    classifiers = {}
    for name, given in study.get("classifiers", dict.fromkeys(built_in)).items():
        body: Json = {"estimator": name, "params": {}, "params_for": {}} | (given or {})
        if body["estimator"] in built_in:
            base = built_in[body["estimator"]]
            inherited = {k: v for k, v in base.get("params", {}).items() if k not in body.get("grid", {})}
            body = {"grid": base.get("grid", {})} | body
            body |= {"estimator": base["estimator"], "params": inherited | body["params"]}
        elif "." not in body["estimator"]:
            raise Problem(
                f"Unknown classifier '{body['estimator']}' in `classifiers`. {nearest(body['estimator'], built_in)} "
                "For any other, give its import path as `estimator`."
            )
        else:
            body.setdefault("grid", {})
        # A parameter in the study's own grid is tuned, whatever `params` says.
        own_grid = (given or {}).get("grid", {})
        body["params"] = {key: value for key, value in body["params"].items() if key not in own_grid}
        for place in body["params_for"]:
            if place not in places:
                raise Problem(f"`classifiers.{name}.params_for` names '{place}'. {nearest(place, places)}")
        classifiers[name] = body
    return classifiers


def _sorted(params: Json) -> Json:
    return dict(sorted(params.items()))
