import numpy as np
import pandas as pd
import pytest
from helpers import Stages, claims

from foldwise.messages import Problem
from foldwise.model.store import load_model, save_model


def with_graph(tmp_path, edges, **graph):
    edges.to_csv(tmp_path / "edges.csv", index=False)
    table = claims(40, 10)[["claim_id", "fraud"]]
    return table, Stages(tmp_path, table, graph={"path": str(tmp_path / "edges.csv")} | graph, split=False)


def random_messages(seed):
    """With self-loops, repeated lines and two outsiders. The last five rows of the table never appear."""
    random = np.random.default_rng(seed)
    people = np.array([f"C{i:05}" for i in range(35)] + ["boss", "stranger"])
    message = random.integers(300, size=700)
    return pd.DataFrame({"from": random.choice(people, 300)[message], "to": random.choice(people, 700), "id": message})


def features_of(stages, train):
    return pd.DataFrame(stages.data.values_knowing(train), columns=stages.features)


@pytest.mark.parametrize("seed", range(3))
def test_counts_equal_a_plain_count_over_messages(tmp_path, seed):
    edges = random_messages(seed)
    table, stages = with_graph(tmp_path, edges, message="id", known_positives=["boss"])
    found = features_of(stages, np.arange(25))
    known = {"boss", *table[:25].query("fraud == 1")["claim_id"]}
    messages = [(rows["from"].iloc[0], set(rows["to"])) for _, rows in edges.groupby("id")]
    for row, person in enumerate(table["claim_id"][:35]):
        others = known - {person}
        sent = [to for sender, to in messages if sender == person]
        received = [(sender, to) for sender, to in messages if person in to]
        assert found.iloc[row, :5].tolist() == [
            len(sent),
            len(received),
            sum(sender in others for sender, _ in received),
            sum(bool(to & others) for to in sent),
            sum(bool(to & others) for _, to in received),
        ]
    assert found[35:].isna().all(axis=None)
    np.testing.assert_array_equal(found["from_positive_share"], found["from_positive"] / found["messages_received"])
    assert "1 of 37 edge ends match no row: stranger" in stages.facts.notes[0].message


def test_undirected_contacts(tmp_path):
    edges = random_messages(0)
    table, stages = with_graph(tmp_path, edges, directed=False)
    found, known = features_of(stages, np.arange(25)), set(table[:25].query("fraud == 1")["claim_id"])
    for row, person in enumerate(table["claim_id"][:35]):
        contacts = {*edges["to"][edges["from"] == person], *edges["from"][edges["to"] == person]} - {person}
        assert found.iloc[row, :2].tolist() == [len(contacts), len(contacts & known)]


def test_a_graph_that_matches_no_row_or_gives_away_a_row_is_refused(tmp_path):
    with pytest.raises(Problem, match="no edge end.*`graph.key`"):
        with_graph(tmp_path, pd.DataFrame({"from": ["a", "b"], "to": ["b", "c"]}))
    with pytest.raises(Problem, match="only positives outside the table"):
        with_graph(tmp_path, random_messages(0), known_positives=["C00001"])


def test_columns_named_to_and_from_may_come_in_either_order(tmp_path):
    edges = random_messages(0)
    usual = features_of(with_graph(tmp_path, edges[["from", "to"]])[1], np.arange(25))
    assert usual.equals(features_of(with_graph(tmp_path, edges[["id", "to", "from"]])[1], np.arange(25)))


def dated(tmp_path, **graph):
    """Forty rows, a day apart, and messages from before the first to after the last."""
    edges = random_messages(0)
    edges["sent"] = pd.to_datetime(19_000 + edges["id"] % 60 - 5, unit="D")
    edges.to_csv(tmp_path / "edges.csv", index=False)
    table = claims(40, 16)[["claim_id", "fraud"]].assign(filed=pd.to_datetime(19_000 + np.arange(40), unit="D"))
    keys = {"classifiers": ["lda"], "selection": ["all"], "scaling": ["on"], "validation": {"time": "filed"}}
    return table, edges, Stages(tmp_path, table, graph={"path": str(tmp_path / "edges.csv")} | graph, **keys)


def test_a_split_in_time_asks_for_the_dates_of_the_graph(tmp_path):
    with pytest.raises(Problem, match="`date: date` under `graph:`.*`date: false`"):
        dated(tmp_path)
    assert dated(tmp_path, date=False)[2].data.times is None


def test_each_row_knows_only_earlier_messages_and_earlier_positives(tmp_path):
    table, edges, stages = dated(tmp_path, date="sent", message="id", known_positives=["boss"])
    found = features_of(stages, np.arange(25)).drop(columns="filed weekday")
    for row, (person, filed) in enumerate(zip(table["claim_id"], table["filed"])):
        others = {"boss", *table[: min(row, 25)].query("fraud == 1")["claim_id"]} - {person}
        messages = [(rows["from"].iloc[0], set(rows["to"])) for _, rows in edges[edges["sent"] < filed].groupby("id")]
        sent = [to for sender, to in messages if sender == person]
        received = [(sender, to) for sender, to in messages if person in to]
        expected = [
            len(sent),
            len(received),
            sum(sender in others for sender, _ in received),
            sum(bool(to & others) for to in sent),
            sum(bool(to & others) for _, to in received),
        ]
        np.testing.assert_array_equal(found.iloc[row, :5], expected if sent or received else np.nan)


@pytest.mark.parametrize("directed", [True, False])
def test_a_saved_model_counts_contacts_as_of_each_new_rows_date(tmp_path, directed):
    table, _, stages = dated(tmp_path, date="sent", directed=directed)
    save_model(stages.model(), tmp_path / "model.skops")
    model = load_model(tmp_path / "model.skops")
    expected = model.fitted.scores(stages.data.all_rows().values)
    np.testing.assert_allclose(model.score(table)["score"], expected)
    later = model.score(table.assign(filed=table["filed"] + pd.Timedelta(weeks=20)))["score"]
    assert not np.allclose(later, expected)
