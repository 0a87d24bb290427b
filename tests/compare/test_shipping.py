from dataclasses import replace

import numpy as np
import pytest
from helpers import SMALL, Stages, claims

from foldwise.compare.verdict import verdict
from foldwise.evaluate.evaluation import Evaluation

DEFAULT = {"validation": {"splits": 3}, "checks": False}


class WithOracle(Stages):
    """The blend runs, and every other configuration is given the right answers."""

    blend_fails = False

    def evaluate(self, name, fast=True):
        if name.startswith("blend") and self.blend_fails:
            return Evaluation.failed("It crashed.")
        if "blend" not in vars(self):
            self.blend = super().evaluate("blend-all-off")
        labels = self.blend.predictions.label
        right = replace(self.blend.predictions, prediction=labels, score=labels.astype(float))
        return self.blend if name.startswith("blend") else replace(self.blend, predictions=right)


def test_the_default_search_ships_the_blend_wherever_it_stands_and_says_why(tmp_path):
    found = WithOracle(tmp_path, claims(), **DEFAULT).compare()
    alone = Stages(tmp_path, claims(), **DEFAULT, classifiers=["blend"], selection=["all"], scaling=["off"]).compare()
    assert found.summary.winner == "blend-all-off" and found.table["winner"].tolist()[-1]
    assert (found.summary.corrected, found.summary.interval) == (alone.summary.corrected, alone.summary.interval)
    assert found.summary.close_to_winner == [] and "leads it by more than luck" in " ".join(verdict(found.summary))


def test_a_ranking_of_the_studys_own_picks_the_winner_even_if_it_is_the_default_one(tmp_path):
    summary = WithOracle(tmp_path, claims(), **DEFAULT, ranking={"metric": "f1"}).compare().summary
    assert summary.winner == summary.pick.leader != "blend-all-off"


def test_if_the_blend_fails_the_ranking_picks_and_a_warning_says_so(tmp_path):
    stages = WithOracle(tmp_path, claims(), **DEFAULT)
    stages.blend_fails = True
    summary = stages.compare().summary
    assert summary.winner == summary.pick.leader
    assert any(note.code == "blend_failed" and "It crashed" in note.message for note in summary.warnings)


@pytest.mark.parametrize(("signal", "least", "most"), [(0, 0, 1), (0.9, 7, 8)])
def test_better_than_chance_is_seldom_said_of_the_luckiest_noise_and_mostly_of_a_signal(tmp_path, signal, least, most):
    keys = SMALL | {"classifiers": ["lda"], "checks": False}
    keys["selection"] = {f"s{first}": [f"x{first}", f"x{first + 1}"] for first in range(0, 12, 2)}
    tables = [claims(144, 18, 12, signal, seed) for seed in range(8)]
    assert least <= np.sum([Stages(tmp_path, table, **keys).compare().summary.beats_chance for table in tables]) <= most


def test_a_scorecard_that_makes_no_mistake_is_reported_so(tmp_path):
    keys = SMALL | {"classifiers": ["scorecard"], "checks": False}
    summary = Stages(tmp_path, claims(120, 12, signal=8), **keys).compare().summary
    assert summary.apparent["recall"] == 1 and summary.interval["recall"][1] == pytest.approx(1)
    assert summary.corrected["f1"] == pytest.approx(summary.apparent["f1"])
