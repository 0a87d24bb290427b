"""The result in plain words, from summary.json."""

from foldwise.messages import Json


def verdict(summary: Json) -> list[str]:
    corrected, interval = summary["corrected"], summary["interval"]

    def in_100(metric: str) -> str:
        low, high = (round(100 * bound) for bound in interval[metric])
        return f"about {round(100 * corrected[metric])} ({low} to {high})"

    tried = summary["configurations"]["ok"]
    sentences = [f"The best of {tried} configurations is {summary['winner']}."]
    if tried == 1:
        sentences = [f"The only configuration is {summary['winner']}."]
    if corrected["precision"] is None or corrected["recall"] is None:
        return [*sentences, "It flags no rows, so it finds no positives."]
    sentences.append(
        f"On new rows, of 100 that it flags, {in_100('precision')} will be positive. "
        f"Of 100 positives, it will find {in_100('recall')}."
    )
    baseline = summary["baselines"]["flag_everyone"]["f1"]
    standing = "beats" if summary["beats_baselines"] else "cannot be shown to beat"
    sentences.append(
        f"Corrected for having been picked, its F1 is {with_interval(summary, 'f1')}; the apparent F1 is "
        f"{summary['apparent']['f1']:.2f}. That {standing} flagging everyone ({baseline:.2f}) and flagging "
        f"at random ({summary['baselines']['flag_at_random']['f1']:.2f})."
    )
    return sentences


def with_interval(result: Json, metric: str) -> str:
    if result["corrected"][metric] is None:
        return "undefined"
    low, high = result["interval"][metric]
    return f"{result['corrected'][metric]:.2f} (95% interval {low:.2f} to {high:.2f})"
