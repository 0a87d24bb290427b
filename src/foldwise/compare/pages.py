"""The comparison as text: comparison.md, and the run's last screen."""

import textwrap
from collections import defaultdict

import pandas as pd

from foldwise.compare.entries import AXES
from foldwise.compare.summary import Summary
from foldwise.compare.tables import escape_markdown, markdown
from foldwise.compare.verdict import verdict, with_interval
from foldwise.evaluate.metrics import COUNTS, METRICS
from foldwise.messages import printable

SHOWN = [*AXES, "precision", "recall", "f1", "roc_auc"]
WIDTH = 100


def markdown_page(summary: Summary, table: pd.DataFrame) -> str:
    """The verdict, the warnings and the comparison `table`."""
    columns = [*AXES, "status", *COUNTS, *METRICS, "seconds_per_split", "note"]
    seconds = table["seconds_per_split"].map("{:.2g}".format, "ignore")
    rule = summary.simple_rule.words  # The only part of the verdict that holds the table's own text.
    parts = [
        f"# {summary.name}",
        "\n\n".join(verdict(summary)).replace(rule, escape_markdown(rule)),
        "\n".join(f"- {escape_markdown(note.message)}" for note in summary.warnings),
        "Apparent scores, best first:",
        markdown(table[columns].assign(seconds_per_split=seconds)),
    ]
    return "\n\n".join(filter(None, parts))


def last_screen(summary: Summary, table: pd.DataFrame) -> str:
    """The best rows of the `table` and the winner's, the columns that are not used, the warnings, and the verdict."""
    ran = table.query("status == 'ok'")
    top = ran[(ran.index < 5) | ran["winner"]][SHOWN].to_string(index=False, float_format="%.3f", na_rep="")
    groups = f", in {summary.groups:,} groups ({summary.positive_groups:,} positive)" if summary.groups else ""
    heading = f"{summary.name}: {summary.rows:,} rows, {summary.positives:,} positives{groups}. Apparent scores:"
    paragraphs = verdict(summary)
    if summary.without_manual_lists:
        paragraphs.append(
            f"Without manual lists, the corrected F1 is {with_interval(summary.without_manual_lists, 'f1')}."
        )
    notes = [
        _wrapped(f"{'WARNING' if note.code == 'possible_leak' else 'Note'}: {note.message}", "  ")
        for note in reversed(summary.warnings)
    ]
    parts = [f"{heading}\n{top}", _unused_columns(summary), "\n".join(notes), *map(_wrapped, paragraphs)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _unused_columns(summary: Summary) -> str:
    by_reason = defaultdict(list)
    for name, reason in summary.inferred.left_out.items():
        by_reason[reason].append(name)
    lines = [_wrapped(f"  {', '.join(names)}: {reason}", "    ") for reason, names in by_reason.items()]
    return "\n".join(["Columns not used:", *lines]) if lines else ""


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        printable(text), WIDTH, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False
    )
