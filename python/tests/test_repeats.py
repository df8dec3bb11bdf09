"""Rows that repeat a pair, through every way of making a graph in memory."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import vespid

ROWS = [("a", "b", 2.0), ("c", "a", 9.0), ("a", "b", 1.0), ("a", "b", 4.0)]


def from_lists(**options):
    return vespid.Graph(*zip(*ROWS, strict=True), directed=True, **options)


def from_frame(**options):
    frame = pd.DataFrame(ROWS, columns=["source", "target", "weight"])
    return vespid.from_pandas(frame, directed=True, **options)


def from_multigraph(**options):
    graph = nx.MultiDiGraph()
    graph.add_weighted_edges_from(ROWS)
    return vespid.from_networkx(graph, **options)


def rows_of(graph):
    return list(graph.to_pandas().itertuples(index=False, name=None))


@pytest.mark.parametrize("make", [from_lists, from_frame, from_multigraph])
def test_every_door_has_one_rule(make):
    with pytest.raises(ValueError, match=r"\('a', 'b'\) has several rows.*`duplicates` to sum"):
        make()
    for rule, weight in {"sum": 7, "least": 1, "replace": 4, "keep": 2}.items():
        assert rows_of(make(duplicates=rule)) == [("a", "b", weight), ("c", "a", 9)]


def test_repeats_without_weights_are_one_edge_unless_they_are_counted():
    assert rows_of(vespid.Graph([1, 1, 1], [2, 2, 2])) == [(1, 2)]
    counted = vespid.Graph([1, 1, 1], [2, 2, 2], duplicates="sum")
    assert rows_of(counted) == [(1, 2, 3)]
    counted.insert_edges([2, 5], [1, 5], duplicates="sum")
    assert rows_of(counted) == [(1, 2, 4), (5, 5, 1)]
    twice = nx.MultiGraph([("a", "b"), ("b", "a")])
    assert rows_of(vespid.from_networkx(twice)) == [("a", "b")]
    assert rows_of(vespid.from_networkx(twice, duplicates="sum")) == [("a", "b", 2)]
    with pytest.raises(ValueError, match="weight_type"):
        vespid.Graph([1], [2]).insert_edges([1], [2], duplicates="sum")


def test_summed_weights_are_float64():
    graph = vespid.Graph([1, 1], [2, 2], np.array([2**24, 1], np.float32), duplicates="sum")
    assert rows_of(graph) == [(1, 2, 2**24 + 1)]
    for entries in (np.array([100, 100], np.int8), np.array([2**24, 1], np.float32)):
        matrix = scipy.sparse.coo_array((entries, ([0, 0], [1, 1])), shape=(2, 2))
        assert rows_of(vespid.from_scipy(matrix)) == [(0, 1, sum(entries.tolist()))]


def test_an_undirected_graph_takes_its_own_arcs_but_not_opposite_weights():
    arcs = vespid.Graph(list("aab"), list("abc"), [1, 2, 3]).to_coo()
    again = vespid.Graph(arcs.sources, arcs.targets, arcs.weights)
    assert rows_of(again) == [("a", "a", 1), ("a", "b", 2), ("b", "c", 3)]
    with pytest.raises(ValueError, match=r"\(7, 9\) has several rows"):
        vespid.Graph([9, 7], [7, 9], [1, 100], numbered=True)


@pytest.mark.parametrize("rule", ["sum", "least", "replace", "keep"])
def test_a_merged_edge_has_its_latest_time(rule):
    when = pd.to_datetime(["2024-03-02", "2024-03-30", None, "2024-03-01"])
    frame = pd.DataFrame({"source": "a", "target": "b", "weight": [1, 2, 3, 4], "when": when})
    graph = vespid.from_pandas(frame, time="when", duplicates=rule)
    assert graph.to_pandas()["time"].tolist() == [when[1]]
