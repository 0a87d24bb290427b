import numpy as np
import pandas as pd
import pytest
from helpers import Stages, claims
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedShuffleSplit

from foldwise.messages import Problem


def assert_apart(stages, groups):
    groups, labels = np.asarray(groups), stages.table.frame["__label__"].to_numpy()
    for train, held_out in stages.splits:
        for inside, outside in [(train, held_out), *stages.layout.folds(train, labels)]:
            assert not set(groups[inside]) & set(groups[outside])
            assert set(labels[inside]) == {0, 1}


@pytest.mark.parametrize(
    ("validation", "splitter"),
    [
        ({"splits": 1}, StratifiedShuffleSplit(1, test_size=0.1, random_state=42)),
        ({"splits": 7, "test_size": 0.3, "seed": 3}, StratifiedShuffleSplit(7, test_size=0.3, random_state=3)),
        ({"method": "kfold", "splits": 4}, RepeatedStratifiedKFold(n_splits=4, n_repeats=1, random_state=42)),
        ({}, RepeatedStratifiedKFold(n_splits=10, n_repeats=5, random_state=42)),
    ],
)
def test_splits_are_scikit_learns(tmp_path, validation, splitter):
    table = claims()
    ours = Stages(tmp_path, table, validation=validation).splits
    for split, expected in zip(ours, splitter.split(table, table["fraud"]), strict=True):
        assert [side.tolist() for side in split] == [side.tolist() for side in expected]


def visits():
    subject = np.arange(120) // 4
    return claims().assign(fraud=(subject % 3 == 0) * 1), subject


@pytest.mark.parametrize("method", ["kfold", "shuffle"])
def test_ids_with_a_shared_prefix_are_asked_about_and_then_kept_apart(tmp_path, method):
    table, subject = visits()
    table["claim_id"] = [f"S{group}_{row % 4}" for row, group in enumerate(subject)]
    with pytest.raises(Problem, match="30 groups") as asked:
        Stages(tmp_path, table)
    pattern = str(asked.value).split("group_pattern: '")[1].split("'`")[0]
    assert_apart(Stages(tmp_path, table, validation={"method": method, "group_pattern": pattern}), subject)
    assert Stages(tmp_path, table, validation={"group": False}).layout.groups.max() == 119


@pytest.mark.parametrize("column", ["claim_id", "patient"])
def test_repeated_ids_are_asked_about(tmp_path, column):
    table, subject = visits()
    table[column] = [f"P{group}" for group in subject]
    with pytest.raises(Problem, match=f"`group: {column}`"):
        Stages(tmp_path, table)
    stages = Stages(tmp_path, table, validation={"group": column})
    assert_apart(stages, subject)
    assert column not in stages.features


def test_prefixes_that_say_nothing_of_the_label_are_not_asked_about(tmp_path):
    table = claims().assign(claim_id=[f"{row // 6}-{row}" for row in range(120)])
    assert Stages(tmp_path, table).layout.groups.max() == 119


def test_copies_stay_together_but_coincidences_do_not(tmp_path):
    table = claims()
    table = pd.concat([table, *[table.query("fraud == 1")] * 3], ignore_index=True)
    assert_apart(Stages(tmp_path, table), table["claim_id"])
    narrow = claims(400, 80, columns=2).round()
    assert Stages(tmp_path, narrow).layout.groups.max() >= 390


def test_forward_in_time_never_trains_on_the_future(tmp_path):
    days = np.random.default_rng(0).integers(40, size=120)
    stages = Stages(tmp_path, claims().assign(filed=pd.to_datetime(days, unit="D")), validation={"time": "filed"})
    assert len(stages.splits) == 5 and "filed" not in stages.features
    labels = claims()["fraud"].to_numpy()
    for train, held_out in stages.splits:
        for before, after in [(train, held_out), *stages.layout.folds(train, labels)]:
            assert days[before].max() < days[after].min()


@pytest.mark.parametrize(
    ("positives", "validation", "message"),
    [
        (1, {}, "1 positive and 119 negative rows.*at least 2"),
        (3, {}, "3 positive.*`splits: 3`"),
        (3, {"splits": 20}, "3 positive.*`test_size: 0.34`"),
    ],
)
def test_too_few_positives_says_what_would_work(tmp_path, positives, validation, message):
    with pytest.raises(Problem, match=message):
        Stages(tmp_path, claims(positives=positives, signal=0), validation=validation)


def test_positive_groups_are_counted_not_rows(tmp_path):
    table = claims().assign(firm=np.arange(120) // 10, fraud=[1] * 20 + [0] * 100)
    with pytest.raises(Problem, match="2 positive and 10 negative groups"):
        Stages(tmp_path, table, validation={"group": "firm"})


def test_a_group_named_only_on_its_first_row_is_asked_about(tmp_path):
    vendors = np.repeat([f"v{i}" for i in range(20)], 6)
    table = claims().assign(vendor=lambda t: np.where(t.index % 6, None, vendors))
    with pytest.raises(Problem, match="blank in 100 rows.*`blank_group: above`"):
        Stages(tmp_path, table, validation={"group": "vendor"})
    assert_apart(Stages(tmp_path, table, validation={"group": "vendor", "blank_group": "above"}), vendors)
    assert Stages(tmp_path, table, validation={"group": "vendor", "blank_group": "alone"}).layout.groups.max() == 119


def test_a_prefix_is_also_sought_in_names_that_are_not_the_id(tmp_path):
    patients = np.arange(240) // 6
    table = claims(240).assign(fraud=(patients % 5 == 0).astype(int))
    table["scan"] = [f"pat{patient}_img{row}.png" for row, patient in enumerate(patients)]
    with pytest.raises(Problem, match="`group: scan` and `group_pattern: ") as asked:
        Stages(tmp_path, table)
    pattern = str(asked.value).split("`group_pattern: '")[1].split("'`")[0]
    assert Stages(tmp_path, table, validation={"group": "scan", "group_pattern": pattern}).layout.facts.groups == 40
