"""The slice of the study that each rule is given. A rule reruns when its slice changes, and sees nothing else."""

from pathlib import Path

from foldwise.files import file_checksum, folder_checksum, visible_files
from foldwise.folders import Folders
from foldwise.limits import check_limit
from foldwise.messages import Json, Problem
from foldwise.study.configurations import study_selections

READING = ("sheet", "header", "separator", "encoding")
SEARCH = ("selection", "scaling", "pca_components", "classifiers", "search", "impute")
TUNING = ("tuning", "tuned", "tuning_metric", "threshold")
SIMULATED = "The data is simulated: no row is a real person."


def rule_settings(study: Json, folders: Folders) -> dict[str, Json]:
    data, graph, validation = study["data"], study.get("graph"), study["validation"]
    if "simulate" in study:
        data = data | {"path": str(folders.work / "company.csv")}
        graph = graph and graph | {"path": str(folders.work / "messages.csv")}

    def checksum(section: Json) -> object:
        return study.get("simulate") or content_checksum(Path(section["path"]), section.get("download"))

    selections = study_selections(study)
    data_checksum = checksum(data)
    reading = _only(data, "path", "label", "id", "types", "decimal", "day_first", "sort_by_id", "download", *READING)
    search = _only(study, *SEARCH, *TUNING)
    return {
        "simulate": study.get("simulate", {}),
        "read": reading | {"checksum": data_checksum},
        "clean": {
            "clean": _only(study["clean"], "drop_rows", "sum_row", "corrections"),
            "labels": _only(data, "positive", "unreviewed", "blank_label"),
            "has_graph": bool(graph),
        },
        "reconcile": {"totals": study.get("totals"), "reconcile": study["reconcile"], "keep": data["keep"]}
        | _only(study["clean"], "max_missing"),
        "graph": graph | {"checksum": checksum(graph)} if graph else {},
        "features": _only(study, "ratios", "checks")
        | _only(data, "exclude", "keep")
        | {key: validation.get(key) for key in ("group", "time")}
        | {
            "impute": study["impute"]["method"],
            "graph": graph and _only(graph, "key", "known_positives", "precomputed"),
        },
        "splits": _only(study, "validation", "checks")
        | {"own_rows": selections if validation["drop_zero_rows"] else {}},
        "resolve": {"selections": {name: body for name, body in selections.items() if body["from"]}},
        "cross_validate": {"fast": study["fast"], "time_limit": study.get("time_limit")},
        "feature_scores": _only(study, "fast")
        | {"indicator": study["impute"]["indicator"]}
        | {"k": next((body["k"] for body in selections.values() if body["method"] == "kbest"), 10)},
        "compare": search
        | _only(study, "name", "caveat", "ranking")
        | {"checksum": data_checksum, "simulated": "simulate" in study and SIMULATED},
        "leak": search,
        "permute": search | _only(study, "fast", "chance") | {"metric": study["ranking"]["metric"]},
        "final_model": _only(study, "fast") | _only(data, "encoding"),
        "explain": _only(study, "fast"),
        "score": {"path": study["score"], "checksum": content_checksum(Path(study["score"]))}
        if "score" in study
        else {},
        "report": {key: value for key, value in study.items() if key not in ("score", "mirror")},
    }


def content_checksum(path: Path, download: Json | None = None) -> str:
    """Dates can lie, as when an older file is copied in, so a change of input is seen by its content."""
    if path.is_dir():
        return folder_checksum(visible_files(path))
    if download and not path.exists():
        return download["sha256"]
    try:
        check_limit(path, "bytes", path.stat().st_size)
        return file_checksum(path)
    except OSError as error:
        raise Problem(
            f"{path}: {error.strerror}. Check the path in the study; a relative one starts at {Path.cwd()}."
        ) from None


def _only(section: Json, *keys: str) -> Json:
    return {key: section[key] for key in keys if key in section}
