"""Which calls the backend takes when NetworkX chooses by itself, and on which device."""

import subprocess
import sys

import networkx as nx
import pytest
from networkx_cases import function

from vespid import networkx_backend
from vespid.networkx_backend import _devices



@pytest.fixture
def taken(monkeypatch):
    """Puts Vespid first, and lists the functions that it then answers."""
    names, call = [], networkx_backend.call

    def record(name, /, *args, **kwargs):
        result = call(name, *args, **kwargs)
        names.append(name)
        return result

    monkeypatch.setattr(networkx_backend, "call", record)
    with nx.config.backend_priority(algos=["vespid"], generators=["vespid"]):
        yield names


@pytest.fixture(scope="module")
def large():
    return nx.barabasi_albert_graph(2000, 3, seed=1)


def test_local_questions_and_searches_are_left_to_networkx(large, taken):
    nx.clustering(large, 5)
    nx.clustering(G=large, nodes=[0, 1])
    nx.triangles(large, 0)
    nx.average_clustering(large, [0, 1])
    nx.has_path(large, 0, 1)
    nx.dijkstra_path_length(large, 0, 1)
    nx.single_source_shortest_path_length(large, 0, cutoff=1)
    nx.descendants_at_distance(large, 0, 1)
    nx.ego_graph(large, 0)
    nx.is_connected(large)
    next(nx.all_pairs_dijkstra_path_length(large, 0))
    next(nx.jaccard_coefficient(large, [(0, 1)]))
    assert taken == []


def test_graphs_that_vespid_cannot_gain_on_are_left_to_networkx(large, taken):
    nx.pagerank(nx.path_graph(500))
    nx.betweenness_centrality(large.subgraph(range(20)))
    nx.core_number(nx.complete_graph(120))
    next(nx.all_pairs_dijkstra_path_length(nx.Graph((v, -v) for v in range(1, 2000))))
    assert taken == []


@pytest.mark.parametrize(
    "name",
    ["pagerank", "clustering", "core_number", "k_truss", "all_pairs_dijkstra_path_length"],
)
def test_work_on_a_whole_graph_is_taken(large, taken, name):
    function(name)(large, *[3] * (name == "k_truss"))
    assert taken == [name]


def test_networkx_takes_over_when_it_declines(taken):
    graph = nx.path_graph(250)
    expected = nx.betweenness_centrality(graph, endpoints=True, backend="networkx")
    assert nx.betweenness_centrality(graph, endpoints=True) == expected
    assert taken == []


def test_vespid_is_not_imported_until_it_takes_a_call():
    check = """
import networkx as nx, sys
nx.config.backend_priority.algos = ["vespid"]
nx.has_path(nx.path_graph(2000), 0, 1)
assert "vespid" in nx.pagerank.backends - set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", check], check=True)


