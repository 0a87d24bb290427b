"""Rough estimates of how long a configuration takes, for ordering, sizing and limiting its jobs."""

import math

from foldwise.records import Record
from foldwise.study.built_in import built_in_classifiers
from foldwise.study.configuration import Configuration

UNKNOWN_COST = 0.1
LEAST_TIME_LIMIT = 600


class Sizes(Record):
    """What the list of jobs follows from. Before the table is read, it counts as empty."""

    rows: int = 0
    columns: int = 0  # After categories are encoded.
    splits: int = 1
    contacts: tuple[str, ...] = ()  # The names of the contact features.


def seconds_per_split(configuration: Configuration, sizes: Sizes) -> float:
    """Preparing, tuning and fitting on one training set."""
    built_in = built_in_classifiers().get(configuration.classifier)
    fits = math.prod(map(len, configuration.grid.values()))
    if configuration.grid or configuration.threshold != "default":
        fits = 2 * fits + 1
    selection = configuration.selection
    columns = len(selection.columns) if selection.columns else sizes.columns
    kept = min(columns, selection.k) if selection.is_learned else columns
    preparing = (0.05 if selection.method == "tree" else 0.0005) * columns
    fitting = (built_in.cost if built_in else UNKNOWN_COST) * fits * max(kept, 10)
    return (preparing + fitting) / 20 * (sizes.rows / 1000) ** 1.1


def time_limit(stated: float | None, configuration: Configuration, sizes: Sizes, splits: int) -> float:
    """The seconds allowed for so many `splits`. `stated` is the study's `time_limit`, which is for all splits."""
    if stated:
        return stated * splits / sizes.splits
    return max(LEAST_TIME_LIMIT, round(5 * splits * seconds_per_split(configuration, sizes)))
