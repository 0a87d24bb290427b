"""Ask about the columns that give the label away: alone, in a pair, or by rebuilding one that was excluded."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from foldwise.arrays import Array
from foldwise.checks.copies import near_copies, originals
from foldwise.checks.entities import has_many_small_levels
from foldwise.checks.leaks import NEARLY, Leak, find_leak
from foldwise.checks.markers import find_markers
from foldwise.checks.pairs import find_pair_leak
from foldwise.checks.rebuilt import rebuilders
from foldwise.checks.variables import Variable, some_of_each_class
from foldwise.features.ratios import Ratios, terms_of
from foldwise.features.variables import variables_of
from foldwise.messages import Problem, listing, study_line
from foldwise.reconcile.stage import ReconciledFacts
from foldwise.study.study import Study
from foldwise.table import Table

SCREENED_ROWS = 4000  # Of each class.
# The study has already doubted an excluded column, so less is needed to take it for a leak.
EXCLUDED_F1 = 0.6


@dataclass(frozen=True)
class LeakCheck:
    """`table` holds the labelled rows, and takes the warnings. `variables` are its columns that features come from."""

    table: Table[ReconciledFacts]
    variables: list[Variable]
    labels: Array
    study: Study

    def one_column(self, from_dates: Sequence[tuple[Variable, str]]) -> None:
        """`from_dates` are gaps, months and weekdays, each with its (later) date, which is the column to leave out."""
        stops: dict[str, str] = {}
        sample = some_of_each_class(self.labels, SCREENED_ROWS)
        for variable, column in [*((variable, variable.name) for variable in self.variables), *from_dates]:
            leak = self._leak(variable, sample)
            if leak is None or column in stops:
                continue
            if not leak.certain or column in self._kept:
                self._warn(f"'{variable.name}' alone {leak.how}", [column])
                continue
            stops[column] = f"'{variable.name}' {leak.how}"
            if variable.name == column and not variable.ordered and has_many_small_levels(variable) and self._may_group:
                raise Problem(
                    f"{self.table.source}: {stops[column]}. Will new rows have other values of it, as with new vendors "
                    f"or patients? If so, add {study_line('validation.group', column)}. If it is only known once the "
                    f"label is, set {self._line('exclude', [column])}. If neither, set {self._line('keep', [column])}."
                )
        if stops:
            self._stop("; ".join(stops.values()), list(stops))

    def two_columns(self, warned: set[str]) -> None:
        """`warned` are the columns that nearly give the label alone, and so would in any pair."""
        variables = [variable for variable in self.variables if variable.name not in warned]
        while leak := find_pair_leak(variables, self.labels):
            first, second = leak.names
            finding = f"'{first}' and '{second}' together give the label away, {leak.how}"
            if not {first, second} & self._kept:
                self._stop(finding, [second], f" (or '{first}', if that is the one recorded later)")
            self._warn(finding, leak.names)
            variables = [variable for variable in variables if variable.name not in set(leak.names) & self._kept]

    def markers(self, warned: set[str]) -> None:
        """Ask about columns that each mark some rows of one class. `warned` is as for `two_columns`."""
        if names := find_markers([variable for variable in self.variables if variable.name not in warned], self.labels):
            quoted = listing(f"'{name}'" for name in names)
            finding = f"{quoted} are each set in one class only, and together give the label away"
            if not set(names) & self._kept:
                self._stop(finding, names)
            self._warn(finding, names)

    def excluded_columns(self, excluded: list[str], ratios: Ratios) -> None:
        """Ask about each of the `excluded` numbers that gives the label away and can be worked out from the rest."""
        used, totals = [variable.name for variable in self.variables], self.table.facts.rules.totals
        numbers = [variable for variable in self.variables if self.table.types[variable.name] == "number"]
        sample = some_of_each_class(self.labels, SCREENED_ROWS)
        for variable in variables_of(self.table, [name for name in excluded if self.table.types.get(name) == "number"]):
            if not (leak := self._leak(variable, sample, EXCLUDED_F1)):
                continue
            made_of_it = [name for name in ratios if variable.name in terms_of(name, ratios)]
            made_of_it += [total for total, parts in totals.items() if variable.name in parts]
            names = [name for name in made_of_it if name in used and name in ratios] or rebuilders(variable, numbers)
            if not names:
                continue
            finding = f"'{variable.name}' is excluded and {leak.how}, but it can be worked out again from " + listing(
                f"'{name}'" for name in names
            )
            if set(names) & self._kept:
                self._warn(finding, names)
            else:
                self._stop(finding, [next((name for name in names if name in made_of_it), names[0])])

    @property
    def _kept(self) -> set[str]:
        return {self.table.column(name, "data.keep") for name in self.study.data.keep}

    @cached_property
    def _originals(self) -> Array:
        return originals(near_copies(self.variables, self.labels))

    @property
    def _may_group(self) -> bool:
        return self.study.validation.group is None

    def _leak(self, variable: Variable, sample: Array, least_f1: float = NEARLY) -> Leak | None:
        # A leak shows at least as clearly in a sample that favours the rare class, so most columns need no more.
        leak = find_leak(variable.at(sample), self.labels[sample], max(1, len(self.variables)), least_f1)
        if leak and len(sample) < len(self.labels):
            leak = find_leak(variable, self.labels, max(1, len(self.variables)), least_f1)
        # Copies make piles of one value too.
        if leak and leak.is_fill and len(rows := self._originals) < len(self.labels):
            leak = find_leak(variable.at(rows), self.labels[rows], max(1, len(self.variables)), least_f1)
        return leak

    def _line(self, key: str, names: list[str]) -> str:
        return study_line(f"data.{key}", [*getattr(self.study.data, key), *names])

    def _warn(self, finding: str, names: Sequence[str]) -> None:
        advice = "If it is not known before the label is, the scores are too high: add it to `data.exclude`."
        self.table.warn("possible_leak", f"{finding}. {advice}", names)

    def _stop(self, finding: str, names: list[str], otherwise: str = "") -> None:
        quoted = listing(f"'{name}'" for name in names)
        raise Problem(
            f"{self.table.source}: {finding}. Is {quoted} known before the label is? If not, scores built on it would "
            f"not hold on new rows: set {self._line('exclude', names)}{otherwise}. If so, set "
            f"{self._line('keep', names)}."
        )
