"""Each trap is planted in a generated table, beside an innocent table that looks like it."""

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE, SMOTENC, RandomOverSampler

from foldwise.checks.copies import near_copies
from foldwise.checks.drift import causes_drift, clocks, share_drifts
from foldwise.checks.entities import find_entity
from foldwise.checks.order import follows_the_file, is_serial
from foldwise.checks.oversampling import find_interpolation, find_redrawing
from foldwise.checks.pairs import find_pair_leak
from foldwise.checks.rebuilt import rebuilders
from foldwise.checks.variables import Variable, equal_rows

AMOUNT, AGE, REGION = 0, 1, 5


def claims(rows=300, seed=0):
    """An amount, an age, three more numbers (one with gaps) and a region, none of which says anything of the label."""
    random = np.random.default_rng(seed)
    values = np.column_stack(
        [
            random.lognormal(7, 1, rows).round(2),
            random.integers(18, 80, rows),
            random.integers(1, 240, rows),
            random.normal(1100, 250, rows).round(),
            np.where(random.random(rows) < 0.1, np.nan, random.gamma(2, 12, rows).round(1)),
            random.integers(4, size=rows),
        ]
    )
    return values, (random.permutation(rows) < 0.15 * rows).astype(int), random


def variables(values, **more):
    own = [Variable(f"x{i}", column, ordered=i != REGION) for i, column in enumerate(values.T)]
    return own + [Variable(name, np.asarray(column, float)) for name, column in more.items()]


@pytest.mark.parametrize("seed", range(8))
def test_innocent_tables_raise_nothing(seed):
    values, labels, random = claims([150, 900][seed % 2], seed)
    values[:, AGE] += 20 * labels
    columns, alone = variables(values), np.arange(len(labels))
    days = random.integers(19_000, 19_700, len(labels)).astype(float)
    assert near_copies(columns, labels).tolist() == alone.tolist()
    assert not find_entity(columns, labels, alone, columns) and not find_pair_leak(columns, labels)
    assert not find_interpolation(columns, labels)
    assert not share_drifts(days, labels) and not causes_drift(days, columns, labels, alone)


@pytest.mark.parametrize("rows", [100, 3000])
@pytest.mark.parametrize("copied", ["positives", "negatives", "all"])
def test_resubmitted_rows_are_matched_with_their_originals(rows, copied):
    values, labels, random = claims(rows)
    again = np.flatnonzero({"positives": labels == 1, "negatives": labels == 0, "all": labels >= 0}[copied])
    source = np.concatenate([np.arange(rows), again, again])
    values = values[source]
    values[rows:, AMOUNT] *= random.uniform(0.95, 1.05, 2 * len(again))
    sets = near_copies(variables(values), labels[source])
    assert np.mean(sets[rows:] == sets[source[rows:]]) > 0.9
    assert len(set(sets[:rows])) >= 0.99 * rows


def test_a_narrow_table_is_not_chained_together():
    random = np.random.default_rng(0)
    values = random.integers(4, size=(1500, 5)).astype(float)
    labels = (random.random(1500) < values[:, 0] / 8).astype(int)
    assert len(set(near_copies(variables(values), labels))) == 1500


@pytest.mark.parametrize(
    ("vendors", "each", "ordered"), [(60, 6, True), (30, 4, False), (400, 2, True), (40, 50, False)]
)
def test_a_column_whose_rows_share_labels_names_entities(vendors, each, ordered):
    values, unrelated, random = claims(vendors * each)
    vendor = random.permutation(vendors * each) // each
    labels = (random.permutation(vendors) < 0.2 * vendors)[vendor] ^ (random.random(len(vendor)) < 0.04)
    columns, alone = [*variables(values), Variable("vendor", vendor * 7.0, ordered)], np.arange(len(vendor))
    found = find_entity(columns, labels.astype(int), alone, columns)
    assert (found.name, found.levels) == ("vendor", vendors)
    assert not find_entity(columns, unrelated, alone, columns)


def test_a_number_with_a_steep_effect_names_no_entity():
    values, _, random = claims(1500)
    labels = (random.random(1500) < np.where(values[:, AGE] > 68, 0.9, 0.02)).astype(int)
    assert not find_entity(variables(values), labels, np.arange(1500), variables(values))


@pytest.mark.parametrize("sampler", [SMOTE(random_state=0), SMOTENC([REGION], sampling_strategy=0.5, random_state=0)])
@pytest.mark.parametrize("rounding", [np.asarray, np.round, np.floor])
def test_interpolated_rows_are_found_after_rounding(sampler, rounding):
    values, labels, _ = claims()
    values, labels = sampler.fit_resample(np.nan_to_num(values), labels)
    assert find_interpolation(variables(rounding(values)), labels).label == 1
    assert find_interpolation(variables(rounding(values)), 1 - labels).label == 0


def test_rows_drawn_again_are_oversampling_but_rows_entered_twice_are_not():
    values, labels, _ = claims()
    drawn, drawn_labels = RandomOverSampler(random_state=0).fit_resample(values, labels)
    assert find_redrawing(equal_rows(drawn.T), drawn_labels).share == pytest.approx(1 - 45 / 255)
    source = np.repeat(np.arange(300), 1 + 2 * labels)
    assert not find_redrawing(source, labels[source])


@pytest.mark.parametrize(
    ("usual", "how"), [(lambda a: a, "equal"), (lambda a: a + 50, "difference|larger"), (lambda a: a * 0.95, "ratio")]
)
def test_two_columns_that_differ_for_positives_are_found_among_many(usual, how):
    values, labels, random = claims()
    amount = values[:, AMOUNT]
    paid = np.where(labels, amount * random.uniform(0.3, 0.9, 300), usual(amount)).round(2)
    paid[::17] = np.nan
    found = find_pair_leak(variables(np.column_stack([values, random.normal(size=(300, 200))]), paid=paid), labels)
    assert found.names == ("x0", "paid") and any(word in found.how for word in how.split("|"))


def test_two_categories_are_compared_by_their_spelling():
    _, labels, random = claims()
    billed = random.integers(3, size=300)
    shipped = 2 - (billed + labels) % 3
    pair = [
        Variable("billed", billed * 1.0, False, ("N", "S", "W")),
        Variable("to", shipped * 1.0, False, ("W", "S", "N")),
    ]
    assert find_pair_leak(pair, labels).names == ("billed", "to")


def test_wide_noise_has_no_leaking_pair():
    random = np.random.default_rng(0)
    columns = [Variable(f"x{i}", random.normal(size=60)) for i in range(600)]
    assert not find_pair_leak(columns, (np.arange(60) < 8).astype(int))


def test_an_excluded_column_is_rebuilt_by_a_total_with_slips_or_by_a_percentage():
    values, labels, random = claims()
    recovered = Variable("recovered", labels * random.integers(50, 500, 300) * 1.0)
    total = values[:, AMOUNT] + values[:, 3] + recovered.values
    total[::40] += 1000
    assert rebuilders(recovered, variables(values, total=total)) == ["total", "x0", "x3"]
    percent = (100 * recovered.values / values[:, 3]).round(1)
    assert set(rebuilders(recovered, variables(values, percent=percent))) == {"percent", "x3"}
    assert rebuilders(recovered, variables(values)) == []


def test_serial_numbers_are_told_from_a_column_that_the_file_is_sorted_by():
    values, labels, random = claims()
    serial = Variable("serial", random.geometric(0.05, 300).cumsum() * 1.0)
    by_label, shuffled = np.argsort(labels, kind="stable"), random.permutation(300)
    assert is_serial(serial, labels, []) and is_serial(serial.at(by_label), labels[by_label], [])
    filed = Variable("filed", np.arange(300) // 2 * 1.0)
    assert is_serial(serial.at(shuffled), labels, [filed.at(shuffled)])
    for column in (AMOUNT, AGE, 3):
        assert not is_serial(Variable("sorted", np.sort(values[:, column].round())), labels, [])
    assert follows_the_file(Variable("week", np.arange(300) // 10 * 1.0))
    assert not follows_the_file(Variable("amount", np.sort(values[:, AMOUNT])))


def test_a_wave_of_positives_is_drift_but_a_yearly_season_is_not():
    random = np.random.default_rng(0)
    days = random.integers(19_000, 19_000 + 3 * 365, 900).astype(float)
    assert share_drifts(days, (random.random(900) < np.where(abs(days - 19_500) < 60, 0.6, 0.05)).astype(int))
    assert not share_drifts(days, (random.random(900) < np.where(days % 365.25 < 90, 0.4, 0.05)).astype(int))


def test_a_cause_that_gives_way_to_another_is_drift():
    values, labels, _ = claims(600)
    late = np.arange(600) >= 300
    values[:, AGE] += 35 * labels * late
    values[:, 3] += 500 * labels * ~late
    assert causes_drift(np.arange(600.0), variables(values), labels, np.arange(600))


def test_a_date_of_birth_is_no_clock():
    random = np.random.default_rng(0)
    dates = [Variable("born", random.uniform(-9000, 12_000, 99)), Variable("filed", random.uniform(19_000, 19_700, 99))]
    assert [date.name for date in clocks(dates)] == ["filed"]


def test_a_date_with_some_blanks_is_still_a_clock():
    filed = Variable("filed", np.where(np.arange(100) % 5, np.arange(19_000, 19_100), np.nan))
    assert [clock.name for clock in clocks([filed])] == ["filed"]
