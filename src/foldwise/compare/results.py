"""A contest's winner as the summary states it, and how it stands against chance and against the simple rule."""

import numpy as np
from scipy.special import ndtr

from foldwise.arrays import Array
from foldwise.compare.bootstrap import Contest
from foldwise.compare.population import restate, restate_interval
from foldwise.compare.summary import Counts, Result, SimpleRule, Standing, number_or_none
from foldwise.evaluate.metrics import COUNTS, METRICS

CLEAR_LEAD = 1.645  # In standard errors: luck gives as much once in 20 times.


def counts_of(contest: Contest) -> Counts:
    """The winner's, over all splits."""
    tp, fp, fn, tn = map(round, contest.sums[contest.winner, : len(COUNTS)])
    return Counts(tp=tp, fp=fp, fn=fn, tn=tn)


def result_of(winner: str, contest: Contest, share: float | None) -> Result:
    """The scores of the winner, which has this name: for this `share` of positives, or with None as held out."""
    pairs = {
        name: np.array([values[contest.winner], contest.corrected[name]]) for name, values in contest.metrics.items()
    }
    scores, bounds = _for_share(pairs, contest, share), contest.corrected_interval
    if share is not None:
        bounds = restate_interval(bounds, counts_of(contest).share, share)
    return Result(
        winner=winner,
        apparent={name: number_or_none(scores[name][0]) for name in METRICS},
        corrected={name: number_or_none(scores[name][1]) for name in METRICS},
        interval={name: (number_or_none(bounds[name][0]), number_or_none(bounds[name][1])) for name in METRICS},
    )


def chance_p_value(contest: Contest) -> float:
    """How often labels that have nothing to do with the columns would give the winner's corrected ROC AUC, or more.

    This is a rank test of the held-out scores. It sees all of them, so it has far more power than any of F1.
    """
    auc = contest.corrected["roc_auc"]
    if np.isnan(auc):
        # That of the flags alone, which varies no more than that of scores.
        auc = (contest.corrected["recall"] + contest.corrected["specificity"]) / 2
    return float(np.nan_to_num(ndtr((0.5 - auc) / contest.auc_spread_by_chance), nan=1))


def simple_rule(words: str, rule: Contest, model: Contest, share: float | None) -> SimpleRule:
    """The `rule`'s scores, and how it stands against the `model`. Both contests resampled the same rows."""
    own, models = result_of("", rule, share), result_of("", model, share)
    lead = (models.corrected["f1"] or 0) - (own.corrected["f1"] or 0)
    leads = _for_share(model.resampled, model, share)["f1"] - _for_share(rule.resampled, rule, share)["f1"]
    standing: Standing = "not beaten"
    if lead > 0:
        standing = "beaten" if lead > CLEAR_LEAD * np.nan_to_num(leads).std() else "too close to tell"
    shown = ("precision", "recall", "f1")
    return SimpleRule(
        words=words,
        scores={name: own.corrected[name] for name in shown},
        interval={name: own.interval[name] for name in shown},
        standing=standing,
    )


def _for_share(scores: dict[str, Array], contest: Contest, share: float | None) -> dict[str, Array]:
    return scores if share is None else restate(scores, counts_of(contest).share, share)
