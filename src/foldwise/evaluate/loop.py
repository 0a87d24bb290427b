"""The evaluation loop: fit to the training side of each split, and predict the other."""

import errno
import time
from collections.abc import Callable, Iterable

import numpy as np

from foldwise.evaluate.evaluation import Evaluation, JobRecord, Predictions, SplitRecord
from foldwise.evaluate.fitted import Fitted
from foldwise.evaluate.learner import Learner
from foldwise.evaluate.tuning import Choice
from foldwise.splits.folds import Split


def cross_validate(learner: Learner, splits: Callable[[], Iterable[Split]], first: int = 0) -> Evaluation:
    """The learner's evaluation on the splits that `splits()` yields, which are numbered from `first`.

    A configuration that raises is a result too: a failed one. Running out of memory is the machine's failure and
    not the configuration's, so it raises MemoryError.
    """
    try:
        return _cross_validate(learner, splits, first)
    except (Exception, SystemExit) as error:
        if _is_for_lack_of_memory(error):
            raise MemoryError(str(error)) from error
        return Evaluation.failed(f"{type(error).__name__}: {' '.join(str(error).split())}"[:500])


def _cross_validate(learner: Learner, splits: Callable[[], Iterable[Split]], first: int) -> Evaluation:
    once = None
    if learner.configuration.tuning == "once":
        once = learner.search(splits(), range(len(learner.candidates)))
    results = [_one_split(learner, number, split, once) for number, split in enumerate(splits(), first)]
    record = JobRecord(status="ok", splits=[split_record for split_record, _ in results])
    return Evaluation(record, Predictions.joined([predictions for _, predictions in results]))


def _one_split(learner: Learner, number: int, split: Split, once: Choice | None) -> tuple[SplitRecord, Predictions]:
    started = time.perf_counter()
    training, held_out = learner.data.divide(*split)
    fitted = learner.fit(training, candidate=once.candidate if once else None)
    outcome = fitted.predict(held_out.values)
    scores = [None if np.isnan(score) else score for score in (once or fitted.choice).scores]
    record = SplitRecord(
        seconds=time.perf_counter() - started,
        params=learner.candidates[fitted.choice.candidate],
        threshold=fitted.choice.threshold,
        converged=outcome.converged,
        k=len(fitted.preparation.selected),
        components=fitted.preparation.components,
        scores=scores if learner.configuration.grid else None,
        features=_chosen_features(learner, fitted) if learner.configuration.selection.is_learned else None,
    )
    numbers = np.full(len(held_out.labels), number)
    return record, Predictions(numbers, held_out.labels, outcome.prediction, outcome.score, held_out.positions)


def _chosen_features(learner: Learner, fitted: Fitted) -> list[str]:
    names = fitted.preparation.encoding.names(learner.data.columns)
    return [names[position] for position in fitted.preparation.selected]


def _is_for_lack_of_memory(error: BaseException | None) -> bool:
    """A library may have wrapped the cause in an error of its own."""
    while error is not None:
        if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
            return True
        error = error.__cause__ or error.__context__
    return False
