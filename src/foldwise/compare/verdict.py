"""The result in plain words, from summary.json."""

from foldwise.compare.summary import Result, Summary
from foldwise.decide.cut import Cut
from foldwise.study.search_keys import LeastPrecision, LeastRecall
from foldwise.study.values import Scaling

SCALINGS: dict[Scaling, str] = {
    "off": "unscaled",
    "on": "scaled",
    "pca": "after PCA",
    "on_pca": "after scaling and PCA",
    "log": "on a log scale",
}


def verdict(summary: Summary) -> list[str]:
    """Three short paragraphs: which configuration won, what it will do on new rows, and what it beats."""
    paragraphs = (_why_it_won(summary), _on_new_rows(summary), [_against_chance(summary), _against_the_rule(summary)])
    return [" ".join(sentences) for sentences in paragraphs]


def _on_new_rows(summary: Summary) -> list[str]:
    corrected, interval, cut = summary.corrected, summary.interval, summary.decision.cut

    def in_100(metric: str) -> str:
        low, high = map(per_100, interval[metric])
        return f"about {per_100(corrected[metric])} ({low} to {high})"

    sentences = [_where_it_cuts(cut)] if cut else []
    if corrected["precision"] is None or corrected["recall"] is None:
        sentences.append("It flags no rows, so it finds no positives.")
        if isinstance(threshold := summary.winner_settings.threshold, int | float) and not cut:
            sentences.append(f"Its `threshold` of {threshold:g} is above every score; most scores run from 0 to 1.")
        return sentences
    sentences.append(
        f"On new rows, of 100 that it flags, {in_100('precision')} will be positive. "
        f"Of 100 positives, it will find {in_100('recall')}."
    )
    everyone = summary.baselines.flag_everyone["f1"]
    f1 = f"F1 is {with_interval(summary, 'f1')}, against {everyone:.2f} for flagging everyone"
    if summary.pick.rivals:
        sentences.append(
            f"Corrected for having been picked, its {f1}; the apparent F1 is {summary.apparent['f1']:.2f}."
        )
    else:
        sentences.append(f"Its {f1}.")
    sentences.append(_assumption(summary))
    if summary.groups:
        sentences.append(
            f"The {summary.rows:,} rows form {summary.groups:,} groups of related rows or copies, "
            f"{summary.positive_groups:,} of them with a positive; the scores are for new groups."
        )
    return sentences


def cut_out_of_reach(cut: Cut) -> str:
    """The warning for a `cut` that held-out rows could not meet."""
    if isinstance(cut.asked, LeastPrecision):
        return (
            f"A precision of {cut.asked.precision:g} cannot be reached: no cut gave it on held-out rows. "
            "The model uses the most precise cut there is. Lower `cut`, or label more rows."
        )
    return (
        f"No held-out row had a probability of {cut.probability:g}, so the model will flag hardly any row. Lower `cut`."
    )


def _why_it_won(summary: Summary) -> list[str]:
    tried, pick = summary.configurations["ok"], summary.pick
    if tried == 1:
        return [f"The only configuration is {_described(summary)}."]
    if pick.by == "ranking":
        return [f"The best of {tried} configurations is {_described(summary)}."]
    shipped = f"The winner is {summary.winner}, a scorecard blended with trees."
    if pick.leader == summary.winner:
        return [shipped, f"It is shipped by default, and also has the best apparent score of {tried} configurations."]
    why = "It is shipped by default, because picking by apparent score mostly rewards luck"
    if pick.leads_beyond_luck:
        return [
            shipped,
            f"{why}. Here, though, {pick.leader} leads it by more than luck explains: to ship the best of the "
            f"{tried} configurations, add `ranking: {{metric: f1}}`.",
        ]
    return [shipped, f"{why}: {pick.leader} is first of {tried}, but by no more than luck explains."]


def _where_it_cuts(cut: Cut) -> str:
    flags = f"It flags rows with a probability of {cut.probability:.2g} or more"
    if cut.asked is None:
        return f"{flags}, which is best for F1 at the population's share of positives."
    if isinstance(cut.asked, LeastRecall):
        return f"{flags}, aiming at a recall of {cut.asked.recall:g}."
    if isinstance(cut.asked, LeastPrecision) and cut.within_reach:
        return f"{flags}, aiming at a precision of {cut.asked.precision:g}."
    if isinstance(cut.asked, LeastPrecision):
        return f"{flags}; the precision of {cut.asked.precision:g} that `cut` asks for cannot be reached."
    return f"It flags rows with a probability of {cut.asked:g} or more."


def _against_chance(summary: Summary) -> str:
    evidence = p_value(summary.chance_p_value)
    if summary.corrected["roc_auc"] is not None:
        evidence = f"ROC AUC {summary.corrected['roc_auc']:.2f}, {evidence}"
    if summary.beats_chance:
        return f"It ranks rows better than chance ({evidence})."
    return f"It may rank rows no better than chance ({evidence})."


def _against_the_rule(summary: Summary) -> str:
    rule = summary.simple_rule
    standings = {
        "beaten": "the model beats that",
        "too close to tell": "the model is ahead, but by no more than luck explains",
        "not beaten": "the model does not beat that",
    }
    return (
        f'The best simple rule, "{rule.words}", has an F1 of {rule.scores["f1"] or 0:.2f}: {standings[rule.standing]}.'
    )


def p_value(value: float) -> str:
    """Such as p = 0.012. The test is not exact enough for smaller figures than 0.001."""
    return "p < 0.001" if value < 0.001 else f"p = {value:.2g}"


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
