"""Each trap through the stages: the question that it raises, and what either answer does."""

import numpy as np
import pandas as pd
import pytest
from helpers import SMALL, Stages, claims
from imblearn.over_sampling import SMOTE

from foldwise.messages import Problem

NUMBERS = ["x0", "x1", "x2", "x3"]


def days(numbers):
    return pd.to_datetime(19_000 + np.asarray(numbers), unit="D")


def vendors(spelling, flipped=0.05):
    random = np.random.default_rng(0)
    vendor = np.arange(240) // 6
    fraud = (random.permutation(40) < 9)[vendor] ^ (random.random(240) < flipped)
    names = np.array([spelling(number) for number in random.permutation(900)[:40] + 100])
    return claims(240, signal=0).assign(seller=names[vendor], fraud=fraud * 1)


@pytest.mark.parametrize("spelling", [int, "Firm {}".format])
@pytest.mark.parametrize("data", [{}, {"exclude": ["seller"]}])
def test_any_column_that_names_entities_is_asked_about_even_if_excluded(tmp_path, spelling, data):
    table = vendors(spelling)
    with pytest.raises(Problem, match="`group: seller`.*`group: false`"):
        Stages(tmp_path, table, data)
    assert Stages(tmp_path, table, data, validation={"group": False}).layout.groups.max() == 239


def test_an_entity_that_gives_the_label_is_offered_as_a_group_first_and_then_counted(tmp_path):
    table = vendors("Firm {}".format, flipped=0)
    with pytest.raises(Problem, match=r"`group: seller`.*`exclude: \[seller\]`.*`keep: \[seller\]`"):
        Stages(tmp_path, table)
    assert "seller" in Stages(tmp_path, table, {"keep": ["seller"]}).features
    summary = Stages(tmp_path, table, **SMALL | {"validation": {"group": "seller"}}).compare().summary
    assert (summary.positives, summary.groups, summary.positive_groups) == (54, 40, 9)
    assert "few_positives" in [note.code for note in summary.warnings]


def test_stated_groups_that_lie_within_larger_ones_are_asked_about(tmp_path):
    table = vendors("Firm {}".format).assign(order=[f"O{row // 2}" for row in range(240)])
    with pytest.raises(Problem, match=r"`group: seller`.*`keep: \[seller\]`"):
        Stages(tmp_path, table, validation={"group": "order"})
    assert Stages(tmp_path, table, {"keep": ["seller"]}, validation={"group": "order"}).layout.groups.max() == 119


def test_resubmitted_rows_stay_together_unasked(tmp_path):
    table = claims(signal=0).assign(filed=days(np.arange(120) * 7 % 120))
    again = table.query("fraud == 1")
    again = again.assign(
        claim_id=again["claim_id"] + "0", x0=again["x0"] * 1.03, filed=again["filed"] + pd.Timedelta("9D")
    )
    stages = Stages(tmp_path, pd.concat([table, again]), **SMALL)
    assert stages.layout.groups.tolist() == [*range(120), *again.index]
    assert "`population_share: 0.2`" in stages.layout.facts.notes[0].message


def test_an_entity_is_not_mistaken_for_copies_in_a_narrow_table(tmp_path):
    random = np.random.default_rng(1)
    seller = np.arange(1500) // 5
    table = pd.DataFrame(random.integers(3, size=(1500, 4)), columns=NUMBERS)
    fraud = (random.random(300) < 0.12)[seller] ^ (random.random(1500) < 0.02)
    with pytest.raises(Problem, match="`group: seller`"):
        Stages(tmp_path, table.assign(seller=random.permutation(90_000)[seller], fraud=fraud * 1))


def test_an_oversampled_table_stops(tmp_path):
    table = claims(signal=0)
    values, fraud = SMOTE(random_state=0).fit_resample(table[NUMBERS], table["fraud"])
    with pytest.raises(Problem, match="SMOTE.*`oversampled: false`"):
        Stages(tmp_path, values.round(2).assign(fraud=fraud))
    assert Stages(tmp_path, values.round(2).assign(fraud=fraud), {"oversampled": False}).facts.rows == 192


def test_a_wave_of_positives_asks_for_splits_in_time(tmp_path):
    random = np.random.default_rng(0)
    day = random.integers(600, size=300)
    table = claims(300).assign(filed=days(day), fraud=(random.random(300) < np.where(day // 100 == 3, 0.7, 0.08)) * 1)
    with pytest.raises(Problem, match="`time: filed`.*`time: false`"):
        Stages(tmp_path, table)
    assert Stages(tmp_path, table, validation={"time": "filed"}).layout.facts.protocol.method == "time"
    assert Stages(tmp_path, table, validation={"time": False}).layout.facts.protocol.method == "kfold"


def test_a_serial_number_is_no_feature_and_a_file_sorted_by_its_label_runs(tmp_path):
    ticket = np.random.default_rng(0).geometric(0.05, 120).cumsum()
    stages = Stages(tmp_path, claims().sort_values("fraud").assign(ticket=ticket))
    assert stages.features == NUMBERS and ("serial_numbers", "ticket") in stages.warnings


def dated_claims():
    random = np.random.default_rng(1)
    table, day = claims(), random.integers(700, size=120)
    delay = random.integers(30, size=120) + 15 * table["fraud"]
    return table.assign(born=days(-random.integers(7000, 25_000, 120)), hurt=days(day - delay), filed=days(day))


def test_a_model_with_dates_does_not_expire(tmp_path):
    table = dated_claims()
    stages = Stages(tmp_path, table, **SMALL)
    values = pd.DataFrame(stages.data.values, columns=stages.features)
    assert values["days from hurt to filed"].tolist() == (table["filed"] - table["hurt"]).dt.days.tolist()
    assert values["filed month"].tolist() == table["filed"].dt.month.tolist()
    assert values["years from born to filed"].between(19, 71).all()
    # The calendar repeats every 28 years.
    later = table.assign(**{name: table[name] + pd.Timedelta(days=10_227) for name in ("born", "hurt", "filed")})
    model = stages.model()
    np.testing.assert_allclose(model.score(later)["score"], model.fitted.scores(stages.data.values))


def test_a_list_or_exclude_that_names_a_date_means_all_its_features(tmp_path):
    stages = Stages(
        tmp_path, dated_claims(), {"exclude": ["born", "hurt weekday"]}, selection={"manual": ["x0", "hurt"]}
    )
    selection = next(iter(stages.configurations.values())).selection
    assert [column.name for column in stages.data.selected(selection).columns] == [
        "x0",
        "hurt month",
        "days from hurt to filed",
    ]


def test_two_columns_that_differ_for_positives_stop_like_a_leak(tmp_path):
    table = claims().assign(paid=lambda t: t["x2"] + t["fraud"] * t["x3"] / 10)
    with pytest.raises(Problem, match=r"'x2' and 'paid'.*`exclude: \[paid\]`.*`keep: \[paid\]`"):
        Stages(tmp_path, table)
    assert ("possible_leak", "x2", "paid") in Stages(tmp_path, table, {"keep": ["paid"]}).warnings


@pytest.mark.parametrize("name", ["total", "share"])
def test_an_excluded_leak_that_is_rebuilt_stops(tmp_path, name):
    random = np.random.default_rng(0)
    table = claims().assign(paid=random.integers(100, 900, 120))
    table["recovered"] = random.integers(1, 50, 120) + 50 * table["fraud"]
    keys = {"ratios": {"share": ["recovered", "paid"]}} if name == "share" else {}
    if name == "total":
        table["total"] = table["paid"] + table["recovered"] + table["x0"].round(1)
        table["fee"] = table["x0"].round(1)
    with pytest.raises(Problem, match=rf"'recovered' is excluded.*`exclude: \[recovered, {name}\]`"):
        Stages(tmp_path, table, {"exclude": ["recovered"]}, **keys)
    assert name not in Stages(tmp_path, table, {"exclude": ["recovered", name]}, **keys).features


def test_positives_without_any_value_count_in_the_scores(tmp_path):
    table = claims(signal=3)
    table.loc[table.query("fraud == 1").index[:12], NUMBERS] = np.nan
    stages = Stages(tmp_path, table, **SMALL)
    counts = stages.compare().summary.counts
    assert (counts.tp + counts.fn, stages.layout.groups.max()) == (24, 119)


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        ("quarter", lambda period: f"{2021 + period // 4}Q{period % 4 + 1}"),
        ("quarter", lambda period: f"Q{period % 4 + 1} {2021 + period // 4}"),
        ("fiscal_year", lambda period: 2015 + period),
        ("booked", lambda period: f"FY{15 + period}"),
        ("fy", lambda period: f"FY{(97 + period) % 100:02}"),
        ("week", lambda period: f"week {7 + period}"),
        ("period", lambda period: f"FY{20 + period // 4} Q{period % 4 + 1}"),
        ("day", lambda period: 30 * period),
        ("step", int),
        ("week_no", int),
        ("period", int),
        ("created", lambda period: 1_600_000_000 + 8_000_000 * period),
    ],
)
def test_a_wave_in_a_shuffled_file_is_found_however_its_periods_are_written(tmp_path, name, spelling):
    random = np.random.default_rng(0)
    periods = random.integers(7, size=400)
    table = claims(400).assign(fraud=(random.random(400) < np.where(periods == 6, 0.6, 0.08)).astype(int))
    table[name] = list(map(spelling, periods))
    with pytest.raises(Problem, match=f"`time: {name}`"):
        Stages(tmp_path, table)
    run = Stages(tmp_path, table, validation={"time": name, "splits": 3})
    assert all(periods[train].max() < periods[held_out].min() for train, held_out in run.splits)
    assert not {name, f"{name} weekday"} & set(run.features)


@pytest.mark.parametrize(("part", "marked"), [("weekday", 2), ("month", 6)])
def test_a_weekday_or_month_that_gives_the_label_stops_like_a_leak(tmp_path, part, marked):
    filed = days(np.random.default_rng(0).integers(1200, size=300))
    table = claims(300).assign(
        filed=filed, fraud=(getattr(filed, part.replace("weekday", "day_of_week")) == marked) * 1
    )
    with pytest.raises(Problem, match=rf"'filed {part}' reproduces.*`exclude: \[filed\]`.*`keep: \[filed\]`") as stop:
        Stages(tmp_path, table, split=False)
    assert "group" not in str(stop.value)
    assert Stages(tmp_path, table, {"exclude": ["filed"]}, split=False).features == NUMBERS
    assert ("possible_leak", "filed") in Stages(tmp_path, table, {"keep": ["filed"]}, split=False).warnings


@pytest.mark.parametrize("levels", [range(1, 6), range(2014, 2023)])
def test_a_middle_level_that_holds_most_positives_is_no_fill(tmp_path, levels):
    random, table = np.random.default_rng(0), claims(600, 90)
    favoured = (table["fraud"] == 1) & (random.random(600) < 0.75)
    shares = np.where(np.array(levels) == np.median(levels), 0.3, 1)
    table["level"] = np.where(favoured, np.median(levels), random.choice(levels, 600, p=shares / shares.sum()))
    assert "level" in Stages(tmp_path, table, split=False).features


@pytest.mark.parametrize(("statistic", "levels"), [("mean", 5), ("median", 15), ("median", 60)])
def test_whole_numbers_that_were_filled_by_class_still_stop(tmp_path, statistic, levels):
    random, table = np.random.default_rng(0), claims(600, 150)
    gappy = (random.integers(levels, size=600) + levels // 4 * table["fraud"]).where(random.random(600) > 0.4)
    table["level"] = gappy.fillna(gappy.groupby(table["fraud"]).transform(statistic))
    with pytest.raises(Problem, match="'level' seems to have had its gaps filled"):
        Stages(tmp_path, table, split=False)


@pytest.mark.parametrize("data", [{}, {"id": "day"}, {"types": {"day": "id"}}])
def test_a_counter_that_was_read_as_an_id_serves_as_the_time(tmp_path, data):
    run = Stages(tmp_path, claims().assign(day=range(120)), data, validation={"time": "day", "splits": 3})
    assert all(train.max() < held_out.min() for train, held_out in run.splits)


@pytest.mark.parametrize("last", [31, 365])
def test_a_day_beside_a_month_is_no_clock_and_words_are_no_time(tmp_path, last):
    random = np.random.default_rng(0)
    day = random.integers(1, last + 1, 400)
    table = claims(400).assign(day=day, month=random.integers(1, 13, 400), shift=random.choice(["early", "late"], 400))
    table["fraud"] = (random.random(400) < np.where(day > 0.85 * last, 0.4, 0.08)) * 1
    assert Stages(tmp_path, table, validation={"group": False}).layout.facts.protocol.method == "kfold"
    with pytest.raises(Problem, match="needs dates, numbers or numbered periods"):
        Stages(tmp_path, table, validation={"time": "shift", "group": False})


def measurements(entities, jitter):
    random = np.random.default_rng(0)
    entity = random.integers(entities, size=400)
    values = random.normal(size=(entities, 4))[entity] + random.normal(0, jitter, (400, 4))
    table = pd.DataFrame(values.round(3), columns=NUMBERS).assign(amount=random.lognormal(7, 1, 400).round(2))
    return table.assign(fraud=(entity < entities / 5) * 1), entity


@pytest.mark.parametrize(("entities", "jitter"), [(60, 0.1), (60, 0.02), (25, 0.05)])
def test_repeated_measurements_without_a_key_stay_together(tmp_path, entities, jitter):
    table, entity = measurements(entities, jitter)
    run = Stages(tmp_path, table, **SMALL)
    assert all(not set(entity[train]) & set(entity[held_out]) for train, held_out in run.splits)
    assert run.layout.groups.max() >= entities / 3


def test_rows_that_are_near_only_through_a_strong_signal_are_no_clusters(tmp_path):
    assert Stages(tmp_path, claims(400, 80, signal=2.5), **SMALL).layout.groups.max() == 399
    table, _ = measurements(60, 0.1)
    notes = Stages(tmp_path, table, validation={"group": False}).layout.facts.notes
    assert "clusters" not in [note.code for note in notes]


def test_positives_that_are_all_one_cluster_ask(tmp_path):
    table, entity = measurements(25, 0.02)
    with pytest.raises(Problem, match="one holds a whole class.*`group: false`"):
        Stages(tmp_path, table.assign(fraud=(entity == 0) * 1))
