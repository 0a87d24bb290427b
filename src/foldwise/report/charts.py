"""Vega-Lite charts. The same specification is drawn in the page and written as SVG."""

import json
from typing import Any

import pandas as pd

from foldwise.compare.chance import ChanceTest
from foldwise.compare.summary import Summary
from foldwise.messages import printable

Json = dict[str, Any]  # Part of a specification, or other data for the page.

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#8a8f98"
STANDINGS = {"winner": ORANGE, "cannot be told from it": BLUE, "can be told from it": GREY}
MOST_BARS = 40
ZERO_WIDTH_SPACE = "\u200b"
CONFIG = {
    "font": "system-ui, Helvetica, Arial, sans-serif",
    "view": {"stroke": None},
    "mark": {"color": BLUE, "tooltip": True},
    "axis": {
        "labelFontSize": 11,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "gridColor": "#eceef1",
        "labelLimit": 260,
    },
    "legend": {"orient": "top", "title": None, "labelFontSize": 12},
    "title": {"anchor": "start", "fontSize": 14, "subtitleColor": "#555", "offset": 10},
    "numberFormat": ",.3~r",
}
UNIT = {"domain": [0, 1]}
DASHED = {"type": "rule", "strokeDash": [5, 4], "color": "#444", "tooltip": False}


def records(frame: pd.DataFrame) -> list[Json]:
    """The frame's rows as plain data."""
    return json.loads(frame.to_json(orient="records", double_precision=8))


def _chart(title: str, subtitle: str, frame: pd.DataFrame, *layers: Json, **more: Any) -> Json:
    size = {"width": 440, "height": 280}
    heading = {"text": title, "subtitle": subtitle}
    return {"title": heading, "data": {"values": records(frame)}, "layer": list(layers), "config": CONFIG} | size | more


def _layer(mark: str | Json, **encoding: Any) -> Json:
    return {"mark": mark, "encoding": encoding}


def _guide(**ends: float) -> Json:
    return _layer(DASHED, **{end: {"datum": value, "type": "quantitative"} for end, value in ends.items()}) | {
        "data": {"values": [{}]}
    }


def _number(field: str, title: str | None = None, **more: Any) -> Json:
    return {"field": field, "type": "quantitative", "title": title or field} | more


def _name(field: str, **more: Any) -> Json:
    return {"field": field, "type": "nominal", "title": None, "sort": None} | more


def _top_of(shown: int, count: int) -> str:
    return f" The top {shown} of {count:,}." if count > shown else ""


def _label(text: str) -> str:
    """SVG cannot hold a control character, and Vega mistakes a name such as `constructor` for JavaScript's own."""
    return printable(text) + ZERO_WIDTH_SPACE


def _bars(title: str, subtitle: str, frame: pd.DataFrame, name: str, value: Json, most: int = 20) -> Json:
    shown = frame.dropna(subset=value["field"]).nlargest(most, value["field"])[[name, value["field"]]]
    shown[name] = shown[name].map(_label)
    return _chart(
        title,
        subtitle + _top_of(most, len(frame)),
        shown,
        _layer("bar", x=value, y=_name(name)),
        width=280,
        height={"step": 17},
    )


def comparison_charts(table: pd.DataFrame, summary: Summary) -> dict[str, Json]:
    """Charts of the comparison `table`, by the name of their figure."""
    ran = table.query("status == 'ok'")
    standing = ran["close_to_winner"].map({True: "cannot be told from it", False: "can be told from it"})
    ran = ran.assign(standing=standing.where(ran["name"] != summary.winner, "winner"))
    ran = ran.assign(variant=ran["selection"] + " · " + ran["scaling"])
    colour = _name("standing", scale={"domain": list(STANDINGS), "range": list(STANDINGS.values())})
    shape = _name("standing", scale={"domain": list(STANDINGS), "range": ["diamond", "circle", "square"]})
    point = {"type": "point", "filled": True, "size": 70, "opacity": 0.85}
    tips = [_name("name", title="configuration"), *map(_number, ("precision", "recall", "f1"))]
    gate, row = summary.ranking.gate, _name("name")
    cell = {
        "x": _name("variant", sort="ascending", axis={"orient": "top", "labelAngle": -40}),
        "y": _name("classifier"),
    }
    dark = {
        "condition": {"test": f"datum.f1 > {(ran['f1'].min() + ran['f1'].max()) / 2}", "value": "white"},
        "value": "black",
    }
    return {
        "f1": _chart(
            "Apparent F1, with 95% intervals",
            "Dashed: flagging everyone." + _top_of(MOST_BARS, len(ran)),
            ran.head(MOST_BARS),
            _layer(
                "rule", x=_number("f1_low", "F1", scale={"zero": False}), x2={"field": "f1_high"}, y=row, color=colour
            ),
            _layer(point, x=_number("f1", "F1"), y=row, color=colour, shape=shape, tooltip=tips),
            _guide(x=2 * summary.counts.share / (1 + summary.counts.share)),
            width=280,
            height={"step": 15},
        ),
        "precision_recall": _chart(
            "Precision against recall",
            "One point per configuration. Dashed: the gate.",
            ran.iloc[::-1],
            _layer(
                point,
                x=_number("recall", scale=UNIT),
                y=_number("precision", scale=UNIT),
                color=colour,
                shape=shape,
                tooltip=tips,
            ),
            _guide(x=gate.recall, y=gate.precision, x2=1),
            _guide(x=gate.recall, y=gate.precision, y2=1),
            height=340,
        ),
        "grid": _chart(
            "Apparent F1 by classifier, selection and scaling",
            "An empty cell was not run.",
            ran,
            _layer("rect", **cell, color=_number("f1", scale={"scheme": "blues"}, legend=None), tooltip=tips),
            _layer("text", **cell, text=_number("f1", format=".2f"), color=dark, tooltip=tips),
            width={"step": 42},
            height={"step": 24},
        ),
        "time": _chart(
            "Time per split",
            "One point per configuration, tuning included.",
            ran,
            _layer(
                point,
                x=_number("seconds_per_split", "seconds", scale={"type": "log"}, axis={"tickCount": 4}),
                y=_name("classifier"),
                tooltip=[tips[0], _number("seconds_per_split")],
            ),
            width=280,
            height={"step": 24},
        ),
    }


def winner_charts(curve: pd.DataFrame, top: pd.DataFrame, calibration: pd.DataFrame, share: float) -> dict[str, Json]:
    """Charts of the tables in curves.py. `share` is that of positives among held-out rows."""

    def along_curve(title: str, x: Json, y: Json, guide: Json) -> Json:
        marker = _layer({"type": "circle", "size": 130, "color": ORANGE, "opacity": 1}, x=x, y=y)
        return _chart(
            title,
            "Dashed: flagging at random.",
            curve.reset_index(names="step"),
            _layer("line", x=x, y=y, order=_number("step")),
            guide,
            marker | {"transform": [{"filter": "datum.step == chosen"}]},
            params=[{"name": "chosen", "value": -1}],
        )

    precision, recall = _number("precision", scale=UNIT), _number("recall", scale=UNIT)
    diagonal = _guide(x=0, y=0, x2=1, y2=1)
    line = {"type": "line", "point": True}
    charts = {}
    if len(curve):
        rate = _number("false_positive_rate", "share of negatives flagged", scale=UNIT)
        charts["precision_recall_curve"] = along_curve("Precision-recall curve", recall, precision, _guide(y=share))
        charts["roc_curve"] = along_curve("ROC curve", rate, recall, diagonal)
    if len(top):
        k = _number("k", "rows reviewed, highest score first", axis={"format": ",d", "tickCount": 6})
        subtitle = "For a table of this size. Dashed: reviewing at random."
        charts["top_k"] = _chart(
            "Precision in the top k", subtitle, top, _layer(line, x=k, y=precision), _guide(y=share)
        )
    if len(calibration):
        end = min(1, 1.2 * float(calibration[["probability", "observed"]].max(axis=None)))
        scale = {"domain": [0, end], "nice": False}
        axes = {
            "x": _number("probability", scale=scale),
            "y": _number("observed", "share that is positive", scale=scale),
        }
        subtitle = "Held-out rows. On the dashed line, the probabilities come true."
        dots = _layer(
            {"type": "circle", "opacity": 1},
            **axes,
            size=_number("predictions", legend=None, scale={"range": [20, 300]}),
        )
        charts["calibration"] = _chart(
            "Calibration", subtitle, calibration, _layer("line", **axes), dots, _guide(x=0, y=0, x2=end, y2=end)
        )
    return charts


def feature_charts(scores: pd.DataFrame, importance: pd.DataFrame, missing: pd.DataFrame) -> dict[str, Json]:
    """Bars for the feature scores, the permutation importance and the missing values."""
    charts = {
        "kbest": _bars("SelectKBest", "Mean over training sets.", scores, "feature", _number("kbest_score", "ANOVA F")),
        "tree_importance": _bars(
            "Tree importance", "Mean over training sets.", scores, "feature", _number("tree_importance", "importance")
        ),
    }
    if len(importance):
        fall = _number("importance", "fall in ROC AUC")
        subtitle = "A column is shuffled among the held-out rows."
        charts["importance"] = _bars("Permutation importance", subtitle, importance, "column", fall)
    if len(missing):
        share = _number("share", "share of rows", axis={"format": ".1~%", "tickCount": 5})
        charts["missing"] = _bars("Missing values by column", "As read.", missing, "column", share, MOST_BARS)
    return charts


def chance_chart(chance: ChanceTest) -> Json:
    """The permutation test as a histogram."""
    score = _number("score", f"best {chance.metric} of the search", bin={"extent": [0, 1], "step": 0.025})
    return _chart(
        "Better than chance?",
        "Bars: permuted labels. Dashed: the real ones.",
        pd.DataFrame({"score": chance.permuted}),
        _layer({"type": "bar", "color": GREY}, x=score, y={"aggregate": "count", "title": "permutations"}),
        _guide(x=chance.real),
    )
