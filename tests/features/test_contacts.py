import numpy as np
import pandas as pd
import pytest
from helpers import Stages, claims

from foldwise.messages import Problem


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
