"""Make report.html and its figures."""

import importlib.metadata
import platform
from dataclasses import dataclass
from pathlib import Path

import jinja2
import pandas as pd
import vl_convert
import yaml

from foldwise.clean.profile import Profile
from foldwise.compare.chance import ChanceTest
from foldwise.compare.summary import Summary
from foldwise.compare.verdict import p_value, per_100, percent, verdict, with_interval
from foldwise.messages import listing
from foldwise.report import charts, curves
from foldwise.report.charts import Json
from foldwise.report.explorer import explorer_data
from foldwise.splits.protocol import Protocol
from foldwise.table import Table
from foldwise.table_facts import TableFacts

PAGE = Path(__file__).with_name("page")
LIBRARIES = ("foldwise", "scikit-learn", "numpy", "scipy", "pandas", "pyarrow", "skops", "snakemake")
MOST_TABLE_ROWS = 2000
# Warnings about the table, which follow the verdict without crowding it.
DATA_NOTES = {"sum_row", "nearly_empty_rows", "absent_from_graph", "unmatched_edge_ends", "serial_numbers"}


@dataclass(frozen=True)
class Findings:
    """All that the report shows."""

    summary: Summary
    profile: Profile
    chance: ChanceTest | None
    table: Table[TableFacts]  # Reconciled, with its changes and the study's ratios.
    mismatches: pd.DataFrame
    comparison: pd.DataFrame
    tuning: pd.DataFrame
    feature_scores: pd.DataFrame
    leak: pd.DataFrame | None
    predictions: pd.DataFrame  # The winner's, at the shipped cut and with their probabilities.
    scorecard: pd.DataFrame | None  # Without rows if the winner holds none.
    importance: pd.DataFrame


@dataclass(frozen=True)
class Report:
    page: str
    figures: dict[str, str]  # SVG, by name.
    flag_rates: pd.DataFrame


def make_report(findings: Findings, study_keys: Json, chart_library: str) -> Report:
    """The page is one file that holds its data, `study_keys` as they were run, and the `chart_library`'s code."""
    summary, axes = findings.summary, findings.comparison
    comparison = pd.concat(
        [(axes["classifier"] + "-" + axes["selection"] + "-" + axes["scaling"]).rename("name"), axes], axis=1
    )
    curve, rates = curves.thresholds(findings.predictions), curves.flag_rates(findings.predictions)
    tables = {
        "comparison": comparison,
        "tuning": findings.tuning,
        "feature_scores": findings.feature_scores,
        "mismatches": findings.mismatches,
        "changes": findings.table.all_changes(),
        "rows": rates.head(MOST_TABLE_ROWS).sort_values(["flagged", "score"], ascending=False),
    }
    if findings.scorecard is not None and len(findings.scorecard):
        tables["scorecard"] = findings.scorecard.drop(columns=["at_least", "below"])
    if findings.leak is not None:
        tables["leak"] = findings.leak
    specs = _charts(findings, comparison, curve)
    calibration = summary.decision.calibration
    data = {
        "charts": specs,
        "config": charts.CONFIG,
        "tables": {name: _for_page(table) for name, table in tables.items()},
        "curve": charts.records(curve.assign(probability=calibration.probabilities(curve["cut"].to_numpy(float)))),
        "flagged": summary.counts.tp + summary.counts.fp,
        "explorer": explorer_data(findings.table),
        "leading": findings.feature_scores["column"].drop_duplicates().tolist(),
    }
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PAGE), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = environment.get_template("report.html.j2").render(
        summary=summary,
        verdict=verdict(summary),
        warnings=[note for note in summary.warnings if note.code not in DATA_NOTES],
        data_notes=[note for note in summary.warnings if note.code in DATA_NOTES],
        profile=findings.profile,
        splits=_splits_in_words(summary.validation),
        chance=findings.chance,
        rates={
            "count": len(rates),
            "always_missed": rates.query("label == 1 and flagged == 0")["id"].tolist(),
            "always_flagged": rates.query("label == 0 and flagged == 1")["id"].tolist(),
        },
        tables=tables,
        overlaps=_overlaps(findings.feature_scores),
        data=data,
        study=yaml.safe_dump(study_keys, sort_keys=False, allow_unicode=True, default_flow_style=None),
        versions={"Python": platform.python_version()} | {name: _version(name) for name in LIBRARIES},
        library=chart_library.replace("</script", "<\\/script").replace("<!--", "<\\x21--"),
        listing=listing,
        with_interval=with_interval,
        per_100=per_100,
        percent=percent,
        p_value=p_value,
    )
    figures = {name: vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]) for name, spec in specs.items()}
    return Report(page, figures, rates)


def _charts(findings: Findings, comparison: pd.DataFrame, curve: pd.DataFrame) -> dict[str, Json]:
    predictions, profile = findings.predictions, findings.profile
    top, calibration = (
        curves.top_k(predictions, findings.summary.rows),
        curves.calibration(predictions, findings.summary.assumed_share),
    )
    missing = pd.Series(profile.missing_by_column).rename_axis("column").div(profile.rows).reset_index(name="share")
    specs = charts.comparison_charts(comparison, findings.summary)
    specs |= charts.winner_charts(curve, top, calibration, float(predictions["label"].mean()))
    specs |= charts.feature_charts(findings.feature_scores, findings.importance, missing.query("share > 0"))
    if findings.chance:
        specs["chance"] = charts.chance_chart(findings.chance)
    return specs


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


def _splits_in_words(protocol: Protocol) -> str:
    if protocol.method == "kfold":
        words = f"{protocol.splits} stratified folds"
        if protocol.count > protocol.splits:
            words += f", repeated {protocol.repeats} times"
    elif protocol.method == "shuffle":
        words = f"{protocol.splits:,} shuffled and stratified, each holding out {protocol.test_size:.0%}"
    else:
        words = f"{protocol.splits} forward in time, by {protocol.time}"
    group = " and ".join(key for key in (protocol.group, protocol.group_pattern) if isinstance(key, str))
    return f"{words}; grouped by {group}" if group else words


def _version(name: str) -> str:
    return next((found.version for found in importlib.metadata.distributions(name=name)), "not installed")
