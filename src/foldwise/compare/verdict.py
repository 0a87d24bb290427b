"""The result in plain words, from summary.json."""

from foldwise.messages import Json

SCALINGS = {
    "off": "unscaled",
    "on": "scaled",
    "pca": "after PCA",
    "on_pca": "after scaling and PCA",
    "log": "on a log scale",
}


def verdict(summary: Json) -> list[str]:
    corrected, interval = summary["corrected"], summary["interval"]

    def in_100(metric: str) -> str:
        low, high = (round(100 * bound) for bound in interval[metric])
        return f"about {round(100 * corrected[metric])} ({low} to {high})"

    tried = summary["configurations"]["ok"]
    sentences = [f"The best of {tried} configurations is {_described(summary)}."]
    if tried == 1:
        sentences = [f"The only configuration is {_described(summary)}."]
    if corrected["precision"] is None or corrected["recall"] is None:
        sentences.append("It flags no rows, so it finds no positives.")
        if isinstance(threshold := summary["winner_settings"]["threshold"], int | float):
            sentences.append(f"Its `threshold` of {threshold:g} is above every score; probabilities run from 0 to 1.")
        return sentences
    sentences.append(
        f"On new rows, of 100 that it flags, {in_100('precision')} will be positive. "
        f"Of 100 positives, it will find {in_100('recall')}."
    )
    everyone, at_random = (summary["baselines"][name]["f1"] for name in ("flag_everyone", "flag_at_random"))
    if summary["beats_baselines"]:
        standing = f"beats flagging everyone ({everyone:.2f}) and flagging at random ({at_random:.2f})"
    elif interval["f1"][0] > at_random:
        standing = (
            f"beats flagging at random ({at_random:.2f}), but may be no better than flagging everyone ({everyone:.2f})"
        )
    else:
        standing = f"may be no better than flagging everyone ({everyone:.2f}) or at random ({at_random:.2f})"
    sentences.append(
        f"Corrected for having been picked, its F1 is {with_interval(summary, 'f1')}; the apparent F1 is "
        f"{summary['apparent']['f1']:.2f}. That {standing}."
    )
    return sentences


def _described(summary: Json) -> str:
    winner = summary["winner_settings"]
    select = winner["select"]
    columns = {
        "all": "all columns",
        "manual": f"the list '{winner['selection']}'",
        "kbest": f"up to {select.get('k')} columns chosen by SelectKBest",
        "tree": f"up to {select.get('k')} columns chosen by a tree",
    }
    classifier = winner["classifier"].replace("_", " ")
    return f"{summary['winner']} ({classifier} on {columns[select['method']]}, {SCALINGS[winner['scaling']]})"


def with_interval(result: Json, metric: str) -> str:
    if result["corrected"][metric] is None:
        return "undefined"
    low, high = result["interval"][metric]
    return f"{result['corrected'][metric]:.2f} (95% interval {low:.2f} to {high:.2f})"
