"""The comparing stage as a whole."""

import textwrap

import pandas as pd

from foldwise.arrays import read_about, read_parquet, to_numpy
from foldwise.compare import tables
from foldwise.compare.bootstrap import Units
from foldwise.compare.entries import AXES, Entry, rank
from foldwise.compare.history import update_history
from foldwise.compare.summary import FORMAT, search_warnings, summarise
from foldwise.compare.verdict import verdict, with_interval
from foldwise.evaluate.job import load_evaluation
from foldwise.evaluate.metrics import COUNTS, METRICS
from foldwise.features.dataset import LABEL
from foldwise.files import read_json, write_json, write_text
from foldwise.folders import Folders
from foldwise.messages import Json, Problem, warning
from foldwise.splits.rows import Layout
from foldwise.spreadsheet import write_csv
from foldwise.study.configurations import configurations, reason_to_skip

SHOWN = [*AXES, "precision", "recall", "f1", "roc_auc"]
CAVEATS = ("simulated", "caveat")


def compare(folders: Folders, study: Json) -> None:
    about, layout = read_about(folders.features), read_about(folders.layout)
    units = load_units(folders)
    entries = []
    for name, configuration in configurations(study, about["rows"]).items():
        if reason := reason_to_skip(configuration):
            entries.append(Entry(configuration, "skipped", reason))
        else:
            entries.append(Entry.of(configuration, load_evaluation(*folders.evaluation(name)), units))
    if not any(entry.status == "ok" for entry in entries):
        reasons = {entry.note: entry.name for entry in entries}
        raise Problem(
            "No configuration could be evaluated. Correct `classifiers` in the study.\n"
            + "\n".join(f"  {name}: {reason}" for reason, name in list(reasons.items())[:8])
        )
    ran, contest = rank(entries, units, study["ranking"])
    run = {"checksum": study["checksum"], "validation": layout["validation"]}
    removed = update_history(folders.root / "history.csv", ran, contest, about, run)

    summary = {"format": FORMAT, "name": study["name"]} | _data_summary(about) | run
    summary |= summarise(entries, ran, contest, units, study["ranking"])
    caveats = [warning(code, study[code]) for code in CAVEATS if study.get(code)]
    found = [*about["warnings"], *layout["warnings"], *search_warnings(summary, entries, removed)]
    summary["warnings"] = caveats + sorted(found, key=lambda item: item["code"] != "possible_leak")

    table = tables.comparison_table(entries, ran, contest, study["ranking"])
    write_csv(folders.root / "comparison.csv", table)
    write_csv(folders.root / "best_per_classifier.csv", table.query("status == 'ok'").drop_duplicates("classifier"))
    write_csv(folders.root / "tuning.csv", tables.tuning_table(ran))
    write_csv(folders.root / "feature_scores.csv", tables.feature_table(read_json(folders.feature_scores), ran))
    if study["tuning"] == "once":
        write_text(folders.root / "tuned.yaml", tables.tuned_study(ran))
    write_text(folders.root / "comparison.md", _page(summary, table))
    write_text(folders.closing_words, _closing_words(summary, table))
    write_json(folders.summary, summary)


def load_units(folders: Folders) -> Units:
    layout = Layout.load(folders.layout)
    return Units(layout.groups, to_numpy(read_parquet(folders.features, [LABEL])[LABEL]), layout.seed)


def _data_summary(about: Json) -> Json:
    return {
        **{key: about[key] for key in ("source", "rows", "positives", "unreviewed")},
        "features": [column["name"] for column in about["columns"]],
        "inferred": {key: about[key] for key in ("label", "positive", "id", "types", "left_out", "layout")}
        | {"totals": about["rules"]["totals"]},
    }


def _page(summary: Json, table: pd.DataFrame) -> str:
    columns = [*AXES, "status", *COUNTS, *METRICS, "seconds_per_split", "note"]
    parts = [
        f"# {summary['name']}",
        " ".join(verdict(summary)),
        "\n".join(f"- {tables.escape_markdown(item['message'])}" for item in summary["warnings"]),
        "Apparent scores, best first:",
        tables.markdown(
            table[columns].assign(seconds_per_split=table["seconds_per_split"].map("{:.2g}".format, "ignore"))
        ),
    ]
    return "\n\n".join(filter(None, parts))


def _closing_words(summary: Json, table: pd.DataFrame) -> str:
    top = table.query("status == 'ok'").head(5)[SHOWN].to_string(index=False, float_format="%.3f", na_rep="")
    heading = f"{summary['name']}: {summary['rows']:,} rows, {summary['positives']:,} positives. Apparent scores:"
    sentences = verdict(summary)
    if without := summary.get("without_manual_lists"):
        sentences.append(f"Without manual lists, the corrected F1 is {with_interval(without, 'f1')}.")
    notes = [
        textwrap.fill(
            f"{'WARNING' if item['code'] == 'possible_leak' else 'Note'}: {item['message']}",
            100,
            subsequent_indent="  ",
        )
        for item in reversed(summary["warnings"])
    ]
    parts = [f"{heading}\n{top}", "\n".join(notes), textwrap.fill(" ".join(sentences), 100, break_on_hyphens=False)]
    return "\n\n".join(filter(None, parts)) + "\n"
