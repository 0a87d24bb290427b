"""Pick the stand-in for an estimator, if there is one that may be used."""

from typing import Any

from foldwise.evaluate.fast.base import Unsure
from foldwise.evaluate.fast.registry import build_stand_in
from foldwise.evaluate.fast.self_check import why_not_admitted
from foldwise.study.configuration import Spec


def stand_in(spec: Spec, *, exact_scores: bool = False) -> Any:
    """A new stand-in, or None. With `exact_scores`, only one whose scores equal scikit-learn's to the last bit."""
    if why_not_admitted():
        return None
    try:
        quick = build_stand_in(spec)
    except Unsure:
        return None
    return quick if not exact_scores or quick.exact_scores else None
