"""Ask whether to validate forward in time."""

import numpy as np

from foldwise.arrays import Array
from foldwise.checks.drift import causes_drift, clocks, share_drifts
from foldwise.checks.order import follows_the_file
from foldwise.checks.variables import Variable
from foldwise.features.dataset import Dataset, sources_of
from foldwise.features.variables import feature_variables, times_of, variables_of
from foldwise.messages import Problem, study_line
from foldwise.read.names import name_says_birth, name_says_date, name_says_event, name_says_own_year, words
from foldwise.table import Table
from foldwise.table_facts import TableFacts

PERIODS = 12
YEARS = (1950, 2100)
UNIX_TIME_OF_2000 = 946_684_800
COUNTING_WORDS = {"no", "nr", "num", "number", "index", "idx", "id", "time", "fiscal"}
# Each unit of time, with the count up to which it may only go round, as a weekday or a month of the year does.
UNITS = {"day": 7, "week": 0, "month": 12, "quarter": 4, "step": 0, "timestep": 0, "period": 0}
# Beside a column of the larger unit, these go round too: a day may be that of the month or of the year.
WITHIN = {"day": ("month", 366), "week": ("year", 53)}


def ask_if_drifting(table: Table[TableFacts], data: Dataset, groups: Array) -> None:
    """Raises a Problem if the labels of the table's rows, or their causes, change with a date or with the rows' order.

    The table holds the labelled rows, and `groups` is a number that related ones share.
    """
    used = sources_of(data.columns)
    features = feature_variables(data)
    for clock in _possible_clocks(table):
        rows = _unrelated_rows(clock.values, groups)
        times, labels = clock.values[rows], data.labels[rows]
        if len(np.unique(labels)) < 2:
            continue
        is_date = table.types[clock.name] == "date"
        others = [feature for feature in features if feature.name != clock.name]
        # A file that is sorted by its label has a share of positives that follows any number that counts its rows.
        watches_share = clock.name in used or (is_date and clock.name not in data.facts.excluded)
        if watches_share and share_drifts(times, labels, in_days=is_date):
            change = "the share of positives changes"
        elif causes_drift(clock.values, others, data.labels, rows):
            change = "what marks the positives changes"
        else:
            continue
        raise Problem(
            f"{table.source}: {change} with '{clock.name}'. Random splits would let a model learn from later rows, and "
            f"inflate the scores. Will new rows come after these in '{clock.name}'? If so, add "
            f"{study_line('validation.time', clock.name)}. If they will be like these rows, add `time: false` there."
        )


def _possible_clocks(table: Table[TableFacts]) -> list[Variable]:
    dates = variables_of(table, table.of_type("date"))
    numbers = variables_of(table, table.of_type("number"))
    found = clocks(dates) + [number for number in numbers if follows_the_file(number) or _is_named_time(number)]
    found += _numbered_periods(table, {clock.name for clock in found})
    return [clock for clock in found if not name_says_birth(clock.name)]


def _numbered_periods(table: Table[TableFacts], known: set[str]) -> list[Variable]:
    """The columns, other than the `known` ones, that count days, weeks or years: by their name, or as FY15 does."""
    found = []
    for name in table.of_type("number", "category", "id", "text"):
        unit = " ".join(word for word in words(name) if word not in COUNTING_WORDS)
        is_year = table.types[name] != "number" and (name_says_own_year(name) or _is_fiscal(table, name))
        if name in known or not (is_year or unit in UNITS):
            continue
        times = times_of(table, name)
        if times is not None and (is_year or (times > _longest_round(unit, table)).any()):
            found.append(Variable(name, times))
    return found


def _is_fiscal(table: Table[TableFacts], name: str) -> bool:
    first = table.frame[name].head(100).dropna().astype(str)
    return bool(len(first) and first.str.match(r"(?i)FY ?\d\d").all())


def _longest_round(unit: str, table: Table[TableFacts]) -> int:
    if unit in WITHIN:
        larger, count = WITHIN[unit]
        if any(larger in words(name) for name in table.types):
            return count
    return UNITS[unit]


def _is_named_time(number: Variable) -> bool:
    """Whether its name says that a number is a time. A name that could also be a duration needs values to match."""
    if name_says_date(number.name) or "timestamp" in words(number.name):
        return True
    values = number.values[~np.isnan(number.values)]
    if name_says_own_year(number.name):
        return bool(((values > YEARS[0]) & (values < YEARS[1])).all())
    return name_says_event(number.name) and bool((values > UNIX_TIME_OF_2000).all())


def _unrelated_rows(times: Array, groups: Array) -> Array:
    """One row of each group in each period, since a group's burst of rows is no trend."""
    dated = np.flatnonzero(~np.isnan(times))
    if not len(dated):
        return dated
    period = np.searchsorted(np.quantile(times[dated], np.arange(1, PERIODS) / PERIODS), times[dated])
    return dated[np.sort(np.unique(groups[dated] * PERIODS + period, return_index=True)[1])]
