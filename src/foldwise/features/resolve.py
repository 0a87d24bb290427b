"""Resolve the study's selections against the features that exist."""

from foldwise.features.matrices import MOST_LEVELS
from foldwise.messages import Json, Problem, find_column, match_name


def check_selections(selections: Json, about: Json) -> None:
    features = [column["name"] for column in about["columns"]]
    unusable = about["left_out"] | {about["label"]: "it is the label"}
    for selection, body in selections.items():
        for name in body["from"] or []:
            if match_name(name, features) is None and (column := match_name(name, unusable)):
                raise Problem(
                    f"`selection.{selection}` lists '{name}', which is not a feature: {unusable[column]}. "
                    "Take it off the list, or change that (see `data.keep` and `data.types`)."
                )
            find_column(name, features, key=f"selection.{selection}", source=about["source"])


def sizes(about: Json) -> Json:
    return {
        "rows": about["rows"],
        "columns": sum(min(len(column.get("levels", "1")), MOST_LEVELS) for column in about["columns"]),
        "contacts": [column["name"] for column in about["columns"] if column["kind"] == "contact"],
    }
