"""The result in plain words, from summary.json."""

from foldwise.compare.summary import Result, Summary
from foldwise.study.values import Scaling

SCALINGS: dict[Scaling, str] = {
    "off": "unscaled",
    "on": "scaled",
    "pca": "after PCA",
    "on_pca": "after scaling and PCA",
    "log": "on a log scale",
}


def verdict(summary: Summary) -> list[str]:
    """A few sentences: which configuration won, what it will do on new rows, and whether that beats chance."""
    corrected, interval = summary.corrected, summary.interval

    def in_100(metric: str) -> str:
        low, high = map(per_100, interval[metric])
        return f"about {per_100(corrected[metric])} ({low} to {high})"

    tried = summary.configurations["ok"]
    sentences = [f"The best of {tried} configurations is {_described(summary)}."]
    if tried == 1:
        sentences = [f"The only configuration is {_described(summary)}."]
    if corrected["precision"] is None or corrected["recall"] is None:
        sentences.append("It flags no rows, so it finds no positives.")
        if isinstance(threshold := summary.winner_settings.threshold, int | float):
            sentences.append(f"Its `threshold` of {threshold:g} is above every score; probabilities run from 0 to 1.")
        return sentences
    sentences.append(
        f"On new rows, of 100 that it flags, {in_100('precision')} will be positive. "
        f"Of 100 positives, it will find {in_100('recall')}."
    )
    sentences.append(_assumption(summary))
    if summary.groups:
        sentences.append(
            f"The {summary.rows:,} rows form {summary.groups:,} groups of related rows or copies, "
            f"{summary.positive_groups:,} of them with a positive; the scores are for new groups."
        )
    everyone, at_random = summary.baselines.flag_everyone["f1"], summary.baselines.flag_at_random["f1"]
    if summary.beats_baselines:
        standing = f"beats flagging everyone ({everyone:.2f}) and flagging at random ({at_random:.2f})"
    elif (interval["f1"][0] or 0) > at_random:
        standing = (
            f"beats flagging at random ({at_random:.2f}), but may be no better than flagging everyone ({everyone:.2f})"
        )
    else:
        standing = f"may be no better than flagging everyone ({everyone:.2f}) or at random ({at_random:.2f})"
    sentences.append(
        f"Corrected for having been picked, its F1 is {with_interval(summary, 'f1')}; the apparent F1 is "
        f"{summary.apparent['f1']:.2f}. That {standing}."
    )
    return sentences


def per_100(share: float | None) -> str:
    """A whole number, but for the small shares that rare positives give, which keep their first digit."""
    count = 100 * (share or 0)
    return f"{count:.1g}" if 0.01 <= count < 1 else f"{count:.0f}"


def percent(share: float) -> str:
    """To three digits, such as 12.5% or 0.015%."""
    return f"{100 * share:.3g}%"


def _assumption(summary: Summary) -> str:
    assumed = f"Precision and F1 assume that {percent(summary.assumed_share)} of new rows are positive"
    if summary.at_held_out_share:
        return f"{assumed}; the tables of scores are for the {percent(summary.counts.share)} among the rows tested."
    return f"{assumed}, as among the rows tested; for another share, set `data.population_share`."


def _described(summary: Summary) -> str:
    winner = summary.winner_settings
    selection = winner.selection
    columns = {
        "all": "all columns",
        "manual": f"the list '{selection.name}'",
        "kbest": f"up to {selection.k} columns chosen by SelectKBest",
        "tree": f"up to {selection.k} columns chosen by a tree",
    }
    classifier = winner.classifier.replace("_", " ")
    return f"{summary.winner} ({classifier} on {columns[selection.method]}, {SCALINGS[winner.scaling]})"


def with_interval(result: Result, metric: str) -> str:
    """The corrected metric and its interval, in words."""
    if result.corrected[metric] is None:
        return "undefined"
    low, high = result.interval[metric]
    return f"{result.corrected[metric]:.2f} (95% interval {low:.2f} to {high:.2f})"
