"""Write report.html and the figures."""

import importlib.metadata
import platform
from pathlib import Path

import jinja2
import pandas as pd
import vl_convert
import yaml

from foldwise.arrays import read_about
from foldwise.compare.verdict import verdict, with_interval
from foldwise.files import read_json, write_text
from foldwise.folders import Folders
from foldwise.messages import Json, listing
from foldwise.report import charts, curves
from foldwise.report.explorer import explorer_data
from foldwise.spreadsheet import write_csv
from foldwise.table import Table

PAGE = Path(__file__).with_name("page")
LIBRARIES = ("foldwise", "scikit-learn", "numpy", "scipy", "pandas", "pyarrow", "skops", "snakemake")
MOST_TABLE_ROWS = 2000
TEXT_COLUMNS = ("classifier", "selection", "scaling", "id", "total", "feature", "column")
# Warnings about the table, which follow the verdict without crowding it.
DATA_NOTES = {"sum_row", "nearly_empty_rows", "absent_from_graph", "unmatched_edge_ends", "dates_as_numbers"}


def write_report(folders: Folders, study: Json, inputs: list[Path]) -> None:
    summary, profile = read_json(folders.summary), read_json(folders.root / "profile.json")
    chance = read_json(folders.chance) if folders.chance in inputs else None
    names = ["comparison", "tuning", "feature_scores", "mismatches", *["leak"] * (folders.root / "leak.csv" in inputs)]
    tables = {name: _read_csv(folders.root / f"{name}.csv") for name in names}
    tables["changes"] = pd.read_parquet(folders.work / "changes.parquet")
    comparison = tables["comparison"]
    comparison.insert(0, "name", comparison["classifier"] + "-" + comparison["selection"] + "-" + comparison["scaling"])

    predictions = pd.read_parquet(folders.evaluation(summary["winner"])[0])
    curve, rates = curves.thresholds(predictions), curves.flag_rates(predictions)
    write_csv(folders.root / "flag_rates.csv", rates)
    tables["rows"] = rates.head(MOST_TABLE_ROWS).sort_values(["flagged", "score"], ascending=False)
    missing = (
        pd.Series(profile["missing_by_column"]).rename_axis("column").div(profile["rows"]).reset_index(name="share")
    )
    top, calibration = curves.top_k(predictions, summary["rows"]), curves.calibration(predictions)
    specs = charts.comparison_charts(comparison, summary)
    specs |= charts.winner_charts(curve, top, calibration, float(predictions["label"].mean()))
    importance = pd.DataFrame(read_json(folders.importance))
    specs |= charts.feature_charts(tables["feature_scores"], importance, missing.query("share > 0"))
    if chance:
        specs["chance"] = charts.chance_chart(chance)
    for name, spec in specs.items():
        write_text(folders.root / "figures" / f"{name}.svg", vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]))

    data = {
        "charts": specs,
        "config": charts.CONFIG,
        "tables": {name: _for_page(table) for name, table in tables.items()},
        "curve": charts.records(curve),
        "flagged": summary["counts"]["tp"] + summary["counts"]["fp"],
        "explorer": explorer_data(Table.load(folders.reconciled), read_about(folders.features)["ratios"]),
        "leading": tables["feature_scores"]["column"].drop_duplicates().tolist(),
    }
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PAGE), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = environment.get_template("report.html.j2").render(
        summary=summary,
        verdict=verdict(summary),
        warnings=[item for item in summary["warnings"] if item["code"] not in DATA_NOTES],
        data_notes=[item for item in summary["warnings"] if item["code"] in DATA_NOTES],
        profile=profile,
        splits=_splits_in_words(summary["validation"]),
        chance=chance,
        rates={
            "count": len(rates),
            "always_missed": rates.query("label == 1 and flagged == 0")["id"].tolist(),
            "always_flagged": rates.query("label == 0 and flagged == 1")["id"].tolist(),
        },
        tables=tables,
        overlaps=_overlaps(tables["feature_scores"]),
        data=data,
        study=yaml.safe_dump(
            {k: v for k, v in study.items() if k != "code"},
            sort_keys=False,
            allow_unicode=True,
            default_flow_style=None,
        ),
        versions={"Python": platform.python_version()} | {name: _version(name) for name in LIBRARIES},
        library=folders.chart_library.read_text("utf-8").replace("</script", "<\\/script").replace("<!--", "<\\x21--"),
        listing=listing,
        with_interval=with_interval,
    )
    write_text(folders.report, page)


def _read_csv(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, dtype=dict.fromkeys(TEXT_COLUMNS, "str"), keep_default_na=False, na_values=[""])
    for name in table.columns.intersection(TEXT_COLUMNS):  # The apostrophe was for spreadsheets.
        table[name] = table[name].str.replace(r"^'(\s*[=+\-@])", r"\1", regex=True)
    return table


def _for_page(table: pd.DataFrame) -> Json:
    rows = [list(row.values()) for row in charts.records(table.head(MOST_TABLE_ROWS))]
    return {"columns": list(table.columns), "rows": rows, "total": len(table)}


def _overlaps(scores: pd.DataFrame) -> list[Json]:
    """For each manual list, how many of its columns the automatic methods choose in most splits."""
    overlaps = []
    for column in scores.filter(regex="^listed_in_"):
        listed = set(scores["column"][scores[column]])
        usual = {method: set(scores["column"][scores[f"{method}_share"] > 0.5]) for method in ("kbest", "tree")}
        shared = {method: sorted(listed & chosen) for method, chosen in usual.items()}
        overlaps.append({"name": column.removeprefix("listed_in_"), "size": len(listed)} | shared)
    return overlaps


def _splits_in_words(validation: Json) -> str:
    count, method = validation["splits"], validation["method"]
    if method == "kfold":
        words = f"{count} stratified folds" + f", repeated {validation['repeats']} times" * (validation["repeats"] > 1)
    elif method == "shuffle":
        words = f"{count:,} shuffled and stratified, each holding out {validation['test_size']:.0%}"
    else:
        words = f"{count} forward in time, by {validation['time']}"
    group = " and ".join(filter(None, map(validation.get, ("group", "group_pattern"))))
    return f"{words}; grouped by {group}" if group else words


def _version(name: str) -> str:
    return next((found.version for found in importlib.metadata.distributions(name=name)), "not installed")
