"""Which configuration is shipped, at which cut, and how it will do there."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit, ndtri

from foldwise.arrays import Array
from foldwise.compare.bootstrap import Contest, Units, hold_contest
from foldwise.compare.entries import Entry, rank
from foldwise.compare.expected import expected_scores
from foldwise.decide.decision import Decider, Decision
from foldwise.evaluate.evaluation import Evaluation, Predictions
from foldwise.scorecard.sample import Sample, until_enough
from foldwise.splits.folds import Layout
from foldwise.study.configuration import Configuration
from foldwise.study.study import Study

BLEND = "blend"


@dataclass(frozen=True)
class Shipped:
    entry: Entry
    rivals: int  # How many others it was picked from.
    is_default: bool  # Whether it is shipped for being the blend.
    decision: Decision
    contest: Contest  # Its `winner` is this entry, with the flags of the `decision`.
    predictions: Predictions  # Held out, with those flags.
    probabilities: Array  # For each of them.


@dataclass(frozen=True)
class Shipper:
    """`labels` has one for each labelled row, and `evaluation_of` gives a configuration's evaluation by its name."""

    evaluation_of: Callable[[str], Evaluation]
    labels: Array
    layout: Layout
    units: Units
    study: Study
    population_share: float | None  # Of positives among new rows, if it is not that of the labelled ones.

    def ship(self, entries: list[Entry]) -> Shipped:
        """The winner among `entries` that ran: picked at each one's own cut, and then scored at the shipped one."""
        blends = [entry for entry in entries if entry.configuration.classifier == BLEND]
        is_default = self.study.is_default_search and bool(blends)
        contenders, contest = rank(blends if is_default else entries, self.units, self.study.ranking)
        winner, real_signal = contenders[contest.winner], _real_signal(contest) if len(contenders) > 1 else 1.0
        decider = self._decider(winner.configuration, real_signal)
        own = self.evaluation_of(winner.name).predictions
        predictions, probabilities = decider.held_out(own)
        if decider.is_calibrated and len(contenders) == 1:
            # Nothing was picked, so the probabilities hold no luck, and can steady the counts.
            expected = expected_scores(predictions, decider.expected(predictions))
            tally = replace(self.units.tally(predictions), expected=expected)
            contest = hold_contest([tally], self.units, self.study.ranking)
        elif decider.moves_the_cut:
            tallies = [entry.tally for entry in contenders if entry.tally is not None]
            tallies[contest.winner] = self.units.tally(predictions)
            for position in np.setdiff1d(contest.picked, contest.winner):
                rival = contenders[position].configuration
                at_cut, _ = self._decider(rival, real_signal).held_out(self.evaluation_of(rival.name).predictions)
                tallies[position] = self.units.tally(at_cut)
            contest = hold_contest(tallies, self.units, self.study.ranking, picked_as_in=contest)
        return Shipped(winner, len(contenders) - 1, is_default, decider.fit(own), contest, predictions, probabilities)

    def _decider(self, configuration: Configuration, real_signal: float) -> Decider:
        # A sampler changes the share of positives that the classifier sees.
        is_calibrated = configuration.holds_scorecard and not configuration.sampler
        cuts_for_f1 = is_calibrated and configuration.params.get("cut") == "f1" and configuration.threshold == "default"
        return Decider(
            labels=self.labels,
            groups=self.units.groups,
            is_calibrated=is_calibrated,
            calibrated_share=_calibrated_share(self.labels, self.layout),
            cuts_for_f1=cuts_for_f1,
            cut=self.study.cut,
            population_share=self.population_share,
            real_signal=real_signal,
        )


def _calibrated_share(labels: Array, layout: Layout) -> float:
    """The share of positives that a scorecard expects once it is fitted to all rows.

    In time, its calibration moves the table's share as far as later rows' share was from that of earlier ones,
    but no further than to the last period's.
    """
    if layout.times is None:
        return float(labels.mean())
    sample = Sample(np.empty((len(labels), 0)), labels, np.empty(0, bool))
    latest_first = reversed(layout.folds(np.arange(len(labels)), labels))
    folds = list(until_enough((sample.take(train), sample.take(held_out)) for train, held_out in latest_first))
    if not folds:
        return float(labels.mean())
    expected = np.concatenate([np.full(len(later.labels), earlier.labels.mean()) for earlier, later in folds])
    found = np.concatenate([later.labels for _, later in folds])
    move = logit((found.sum() + 0.5) / (len(found) + 1)) - logit(expected.mean())
    _, latest = folds[0]
    low, high = sorted([sample.share, latest.share])
    return float(np.clip(expit(logit(labels.mean()) + move), low, high))


def _real_signal(contest: Contest) -> float:
    """The share of the winner's distance between the classes that is left after the correction for its pick."""
    aucs = np.clip([contest.corrected["roc_auc"], contest.metrics["roc_auc"][contest.winner]], 0.5, 0.999)
    corrected, apparent = ndtri(aucs)
    return float(min(corrected / apparent, 1)) if apparent > 0 else 1.0
