"""What NetworkX's own tests do not check. scripts/check-python runs those against the backend."""

import inspect
import subprocess
import sys
from collections.abc import Iterator
from fractions import Fraction

import networkx as nx
import pytest
from pytest import approx

from _vespid_entry.networkx_info import FUNCTIONS
from vespid import networkx_backend

pytestmark = pytest.mark.filterwarnings("ignore:Note. conversions to backend graphs")

ARGUMENTS = {
    "source": "v0",
    "sources": {"v0", "v37"},
    "target": "v74",
    "n": "v0",
    "distance": 2,
    "k": 3,
}


def function(name):
    return getattr(nx, name, None) or getattr(nx.community, name)


def comparable(result):
    if isinstance(result, nx.Graph):
        return {frozenset(edge) for edge in result.edges}
    if not isinstance(result, Iterator):
        return result
    items = list(result)
    return set(map(frozenset, items)) if isinstance(items[0], set) else items


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - {"leiden_communities"}))
def test_it_agrees_with_networkx_or_declines(undirected, name, kind):
    graph = kind()
    graph.add_nodes_from(undirected)
    graph.add_edges_from(undirected.edges(data=True))
    graph.add_edges_from(list(undirected.edges)[::9], weight=0.5)
    given = ARGUMENTS | {"communities": [set(list(graph)[start::3]) for start in range(3)]}
    parameters = list(inspect.signature(function(name)).parameters.values())[1:]
    arguments = [given[p.name] for p in parameters if p.name in given and p.default is p.empty]

    def outcome(backend):
        try:
            return comparable(function(name)(graph, *arguments, backend=backend))
        except nx.NetworkXException as problem:
            return type(problem)

    try:
        result = outcome("vespid")
    except NotImplementedError:
        assert kind is not nx.Graph
        assert "must" in FUNCTIONS[name]
    else:
        expected = outcome("networkx")
        assert result == (
            approx(expected, abs=1e-5) if isinstance(result, dict | float) else expected
        )


@pytest.mark.parametrize("name", FUNCTIONS)
def test_it_knows_every_argument(name):
    theirs = inspect.signature(function(name)).parameters.keys() - {"backend", "backend_kwargs"}
    assert theirs <= inspect.signature(networkx_backend._IMPLEMENTATIONS[name]).parameters.keys()


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("pagerank", {"dangling": {0: 1}}),
        ("pagerank", {"alpha": 1}),
        ("pagerank", {"weight": "debt"}),
        ("pagerank", {"weight": "share"}),
        ("pagerank", {"personalization": {0: -1, 1: 2}}),
        ("katz_centrality", {"beta": {0: 1, 1: 2}}),
        ("katz_centrality", {"nstart": {0: 1, 1: 2}}),
        ("betweenness_centrality", {"k": 1}),
        ("betweenness_centrality", {"weight": "share"}),
        ("betweenness_centrality", {"endpoints": True}),
        ("clustering", {"weight": "share"}),
        ("all_pairs_dijkstra_path_length", {"weight": lambda u, v, data: 1}),
        ("all_pairs_dijkstra_path_length", {"weight": "huge"}),
        ("leiden_communities", {"max_level": 1}),
    ],
)
def test_it_declines_what_it_cannot_honour(name, arguments):
    graph = nx.Graph([(0, 1, {"debt": -1, "share": Fraction(1, 3), "huge": 2**53 + 1})])
    with pytest.raises(NotImplementedError):
        function(name)(graph, **arguments, backend="vespid")


def test_networkx_takes_over_when_it_declines():
    graph = nx.path_graph(200)
    expected = nx.betweenness_centrality(graph, endpoints=True)
    with nx.config.backend_priority(algos=["vespid"]):
        assert nx.betweenness_centrality(graph, endpoints=True) == expected


def test_strong_components_come_after_those_that_they_lead_to():
    graph = nx.DiGraph([(0, 3), (3, 4), (4, 3), (4, 1), (1, 2)])
    assert list(nx.strongly_connected_components(graph, backend="vespid")) == [
        {2},
        {1},
        {3, 4},
        {0},
    ]


def test_leiden_finds_the_caves():
    caves = nx.connected_caveman_graph(3, 5)
    leiden = nx.community.leiden_communities
    metric = {"metric": "modularity"} if "metric" in inspect.signature(leiden).parameters else {}
    found = leiden(caves, seed=1, **metric, backend="vespid")
    assert found == [set(range(start, start + 5)) for start in (0, 5, 10)]


def test_it_sees_a_graph_change_and_keeps_integers():
    graph = nx.Graph([(0, 1, {"weight": 2})])
    assert repr(nx.dijkstra_path_length(graph, 0, 1, backend="vespid")) == "2"
    graph.add_edge(0, 1, weight=2.5)
    assert nx.dijkstra_path_length(graph, 0, 1, backend="vespid") == 2.5


def test_it_serves_more_graphs_than_a_process_can_hold():
    graphs = [nx.path_graph(2) for _ in range(1500)]
    assert all(nx.is_connected(graph, backend="vespid") for graph in graphs)


def test_importing_networkx_does_not_import_vespid():
    check = "import networkx, sys; assert 'vespid' in networkx.pagerank.backends - set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
