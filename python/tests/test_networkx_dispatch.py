"""Which calls the backend takes when NetworkX chooses by itself, and on which device."""

import inspect
import subprocess
import sys

import networkx as nx
import pytest
from networkx_cases import function

from _vespid_entry import networkx_worth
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
    nx.number_connected_components(large)
    nx.closeness_centrality(large, 0)
    nx.harmonic_centrality(large, sources=[0])
    nx.eccentricity(large, v=0)
    nx.betweenness_centrality(large, 2)
    nx.degree_assortativity_coefficient(large, nodes=range(50))
    nx.degree_centrality(large)
    nx.shortest_path(large, 0)
    list(nx.bfs_edges(large, 0))
    next(nx.all_pairs_dijkstra_path_length(large, 0))
    next(nx.jaccard_coefficient(large, [(0, 1)]))
    assert taken == []


def test_graphs_that_vespid_cannot_gain_on_are_left_to_networkx(large, taken):
    nx.pagerank(nx.path_graph(500))
    nx.betweenness_centrality(large.subgraph(range(20)))
    nx.core_number(nx.complete_graph(120))
    nx.closeness_centrality(nx.complete_graph(120))
    nx.closeness_centrality(nx.Graph((v, -v) for v in range(1, 2000)))
    nx.center(nx.star_graph(150))
    with pytest.raises(nx.NetworkXError):
        nx.diameter(nx.disjoint_union(large, large))
    next(nx.all_pairs_dijkstra_path_length(nx.Graph((v, -v) for v in range(1, 2000))))
    assert taken == []


@pytest.mark.parametrize(
    "name",
    [
        *("pagerank", "clustering", "core_number", "k_truss", "all_pairs_dijkstra_path_length"),
        *("closeness_centrality", "diameter", "average_shortest_path_length"),
        *("eigenvector_centrality", "degree_assortativity_coefficient"),
    ],
)
def test_work_on_a_whole_graph_is_taken(large, taken, name):
    function(name)(large, *[3] * (name == "k_truss"))
    assert taken == [name]


def test_a_sample_of_many_sources_is_taken(large, taken):
    nx.betweenness_centrality(large, k=30)
    nx.edge_betweenness_centrality(large, 30)
    assert taken == ["betweenness_centrality", "edge_betweenness_centrality"]


def test_leiden_never_stands_in_for_louvain_unasked(large, taken):
    nx.community.louvain_communities(large)
    assert "louvain_communities" not in taken


@pytest.mark.parametrize("name", networkx_worth._GAINS)
def test_the_table_of_gains_names_networkxs_own_parameters(name):
    parameters = list(inspect.signature(function(name)).parameters)
    for parameter, position in networkx_worth._GAINS[name].confined_by.items():
        assert parameters[position] == parameter


def test_a_gpu_is_started_only_for_work_that_repays_it(monkeypatch):
    monkeypatch.setattr(_devices, "_has_started", False)
    assert _devices.device_for(arcs=2_000_000) == "cpu"
    assert _devices.device_for(arcs=2_000_000, searches=500) == "auto"
    assert _devices.device_for(arcs=2_000_000) == "auto"
    assert _devices.device_for(arcs=2_000, searches=10**6) == "cpu"
    with nx.config.backends.vespid(device="cuda:1"):
        assert _devices.device_for(arcs=1) == "cuda:1"


def test_networkx_takes_over_when_it_declines(taken):
    graph = nx.path_graph(250)
    expected = nx.betweenness_centrality(graph, endpoints=True, backend="networkx")
    assert nx.betweenness_centrality(graph, endpoints=True) == expected
    assert taken == []


def test_vespid_is_not_imported_until_a_call_repays_that():
    check = """
import networkx as nx, sys
nx.config.backend_priority.algos = ["vespid"]
nx.has_path(nx.path_graph(2000), 0, 1)
nx.triangles(nx.path_graph(2000))
assert "vespid" in nx.pagerank.backends - set(sys.modules)
nx.betweenness_centrality(nx.star_graph(2000))
assert "vespid" in sys.modules
"""
    subprocess.run([sys.executable, "-c", check], check=True)
