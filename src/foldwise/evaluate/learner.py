"""The one way to fit a configuration. Evaluation, tuning, permutations and the final model all come through here."""

from collections.abc import Iterable, Sequence

import numpy as np

from foldwise.evaluate.cards import CardFitter
from foldwise.evaluate.estimators import PlainClassifier
from foldwise.evaluate.fast.choose import stand_in
from foldwise.evaluate.fitted import Classifier, Fitted, QuickClassifier
from foldwise.evaluate.metrics import FROM_SCORES
from foldwise.evaluate.outcome import Training
from foldwise.evaluate.preparation import Preparation, prepare
from foldwise.evaluate.tuning import Choice, best_choice
from foldwise.features.dataset import Dataset, Rows
from foldwise.features.matrices import Encoder
from foldwise.splits.folds import Layout, Split
from foldwise.study.configuration import Configuration, Spec
from foldwise.study.search_keys import Threshold


class Learner:
    """A configuration and the table that it learns from. With `fast`, stand-ins take the place of estimators.

    >>> training, held_out = learner.data.divide(*split)
    >>> learner.fit(training).scores(held_out.values)
    """

    def __init__(self, configuration: Configuration, data: Dataset, layout: Layout, *, fast: bool) -> None:
        self.configuration, self.layout, self.fast = configuration, layout, fast
        self.data = data.selected(configuration.selection)
        self.candidates = configuration.candidates
        self._specs = [
            Spec(estimator=configuration.estimator, params=configuration.params | candidate)
            for candidate in self.candidates
        ]
        # Where scores decide something, even their last digit must be scikit-learn's.
        exact = configuration.threshold != "default" or configuration.tuning_metric in FROM_SCORES
        self._stand_ins = [stand_in(spec, exact_scores=exact) if fast else None for spec in self._specs]
        self._encoder = Encoder(self.data.columns, self.data.may_have_gaps, indicator=configuration.indicator)

    def fit(self, rows: Rows, *, candidate: int | None = None, to_keep: bool = False) -> Fitted:
        """Tune the parameters and the threshold on folds of these rows alone, and then fit to all of them.

        With `candidate`, a position in `candidates`, the parameters are settled. With `to_keep`, the result can be
        saved: it holds scikit-learn's own estimators, and can fill a gap in any column.
        """
        choice = self._tune(rows, range(len(self.candidates)) if candidate is None else [candidate])
        encoder, fast = self._encoder, self.fast and not to_keep
        if to_keep:
            anywhere = np.ones(len(self.data.columns), bool)
            encoder = Encoder(self.data.columns, anywhere, indicator=self.configuration.indicator)
        preparation, (classifier,) = self._fit_each(rows, [choice.candidate], encoder, fast)
        return Fitted(preparation, classifier, choice)

    def search(self, folds: Iterable[Split], tried: Sequence[int], threshold: Threshold = "default") -> Choice:
        """The best of the `tried` candidates on these folds. Each fold is prepared once for all of them."""
        labels, outcomes = [], []
        for fold in folds:
            inside, outside = self.data.divide(*fold)
            preparation, classifiers = self._fit_each(inside, tried, self._encoder, self.fast)
            matrix = preparation.transform(outside.values)
            labels.append(outside.labels)
            outcomes.append([classifier.predict(matrix) for classifier in classifiers])
        return best_choice(tried, labels, outcomes, threshold, self.configuration.tuning_metric or "f1")

    def _tune(self, rows: Rows, tried: Sequence[int]) -> Choice:
        threshold = self.configuration.threshold
        is_settled = len(tried) == 1 and (threshold == "default" or isinstance(threshold, int | float))
        return self.search([] if is_settled else self.layout.folds(rows.positions, self.data.labels), tried, threshold)

    def _fit_each(
        self, rows: Rows, candidates: Sequence[int], encoder: Encoder, fast: bool
    ) -> tuple[Preparation, Iterable[Classifier]]:
        if self.configuration.holds_scorecard:
            fitter = CardFitter(self.configuration, self.data, self.layout, encoder, fast)
            return fitter.fit(rows, [self._specs[candidate] for candidate in candidates])
        preparation, training = prepare(rows, encoder, self.configuration, fast=fast)
        return preparation, (self._classifier(candidate, training, fast) for candidate in candidates)

    def _classifier(self, candidate: int, training: Training, fast: bool) -> Classifier:
        if fast and (quick := self._stand_ins[candidate]):
            return QuickClassifier(quick, self._specs[candidate], training)
        return PlainClassifier.fit(self._specs[candidate], training)
