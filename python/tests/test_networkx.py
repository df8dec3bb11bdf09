"""What NetworkX's own tests do not check. scripts/check-python runs those against the backend."""

import copy
import gc
import inspect
import pickle
import random
import weakref
from fractions import Fraction

import networkx as nx
import pytest
from networkx_cases import KINDS, assert_agrees, assert_all_agree, downhill, function, tangle, web
from pytest import approx

from _vespid_entry.networkx_info import FUNCTIONS
from vespid import networkx_backend
from vespid.networkx_backend import _reader

pytestmark = pytest.mark.filterwarnings(r"ignore:\s*single_target_shortest_path:FutureWarning")


@pytest.mark.parametrize("loops", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_it_agrees_with_networkx_or_declines(kind, loops):
    for seed in range(3):
        assert_all_agree(tangle(kind, seed, loops))
        assert_all_agree(web(kind, seed, loops))


@pytest.mark.parametrize("parents", [1, 3])
@pytest.mark.parametrize("kind", KINDS)
def test_it_agrees_on_trees_and_graphs_without_cycles(kind, parents):
    for seed in range(3):
        assert_all_agree(downhill(kind, seed, parents))


@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("weight", [None, "weight", "absent"])
def test_parallel_edges_follow_each_functions_own_rule(kind, weight):
    graph = tangle(kind, loops=True)
    for name in ["pagerank", "single_source_dijkstra_path_length", "modularity"]:
        assert_agrees(name, graph, weight=weight)


def test_nodes_may_be_any_objects():
    names = {5: "five", 6: (6, "six"), 7: frozenset([7]), 8: 8.5}
    graph = nx.relabel_nodes(tangle(nx.Graph), names)
    for name in ["pagerank", "clustering", "all_pairs_dijkstra_path_length"]:
        parameters = {"backend": "vespid"}, {"backend": "networkx"}
        ours, theirs = (dict(function(name)(graph, **given)) for given in parameters)
        assert all(ours[node] == approx(theirs[node], abs=1e-4) for node in graph)


# Stale answers


def attributes(graph):
    """Those of an edge from node 0 to node 1."""
    return graph[0][1][0] if graph.is_multigraph() else graph[0][1]


def add_edges_and_fail(graph):
    with pytest.raises(nx.NetworkXError):
        graph.add_edges_from([(0, 14), (12, 0), "no edge at all"])


def swap_targets(graph):
    """Leaves every count as it was."""
    graph.remove_edge(14, 15)
    graph.add_edge(14, 0)


EDITS = [
    lambda graph: attributes(graph).update(weight=9),
    lambda graph: graph.edges[(0, 1, 0)[: 2 + graph.is_multigraph()]].update(weight=0.125),
    lambda graph: attributes(graph).pop("weight"),
    lambda graph: nx.set_edge_attributes(graph, 3, "weight"),
    lambda graph: graph.remove_edge(0, 1),
    swap_targets,
    add_edges_and_fail,
    lambda graph: graph.remove_node(7),
    lambda graph: graph.add_node(16, team=0),
]


def light_edges(graph):
    def is_light(*edge):
        return graph.edges[edge].get("weight", 1) < 2 or 2 in edge[:2]

    return nx.subgraph_view(graph, filter_edge=is_light)


VIEWS = {
    "itself": lambda graph: graph,
    "shallow copy": copy.copy,
    "subgraph": lambda graph: graph.subgraph(set(graph) - {5}),
    "reverse": lambda graph: graph.to_directed(as_view=True).reverse(copy=False),
    "undirected": lambda graph: graph.to_undirected(as_view=True),
    "filter": light_edges,
}


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("kind", KINDS)
def test_it_sees_every_edit(kind, view):
    graph = tangle(kind)
    seen = VIEWS[view](graph)
    # Two opposite arcs that are shown as one edge have two weights.
    declined = ["modularity", "bidirectional_dijkstra"] * (
        view == "undirected" and graph.is_directed()
    )
    assert_all_agree(seen, also_declined=declined)
    for edit in EDITS:
        edit(graph)
        assert_all_agree(seen, also_declined=declined)


@pytest.mark.parametrize("cache", [True, False])
@pytest.mark.parametrize("name", ["pagerank", "single_source_dijkstra_path_length"])
def test_it_sees_a_weight_set_through_a_view(name, cache):
    graph = tangle(nx.Graph)
    with nx.config(cache_converted_graphs=cache):
        for weight in 0, 1000, 0.25:
            graph.subgraph([0, 1])[0][1]["weight"] = weight
            assert_agrees(name, graph)


def test_it_sees_a_filter_change_its_mind():
    hidden = set()
    view = nx.subgraph_view(nx.path_graph(5), filter_node=lambda node: node not in hidden)
    assert nx.is_connected(view, backend="vespid")
    hidden.add(2)
    assert not nx.is_connected(view, backend="vespid")


def test_a_filter_may_show_an_edge_from_one_end_only():
    view = nx.subgraph_view(tangle(nx.Graph), filter_edge=lambda u, v: u < v)
    for name in "descendants", "all_pairs_dijkstra_path_length", "pagerank", "katz_centrality":
        assert_agrees(name, view)
    with pytest.raises(NotImplementedError):
        nx.connected_components(view, backend="vespid")


@pytest.mark.parametrize("kind", KINDS)
def test_short_searches_see_edits_near_and_far(kind):
    draw = random.Random(1)
    graph = kind(nx.gnm_random_graph(60, 45, seed=1))
    for _ in range(150):
        u, v = draw.sample(range(60), 2)
        if draw.random() < 0.5:
            graph.add_edge(u, v, weight=draw.randrange(3))
            graph.remove_edge(*draw.choice(list(graph.edges)))
        else:
            draw.choice(list(graph.edges(data=True)))[2]["weight"] = draw.randrange(3)
        for search in nx.single_source_dijkstra_path_length, nx.single_target_shortest_path_length:
            assert dict(search(graph, u, 2, backend="vespid")) == dict(search(graph, u, 2))


@pytest.mark.parametrize("cache", [True, False])
@pytest.mark.parametrize(
    "name",
    ["all_pairs_dijkstra_path_length", "all_pairs_shortest_path_length", "jaccard_coefficient"],
)
def test_an_iterator_sees_edits_between_its_items(name, cache):
    def run(backend):
        draw, graph = random.Random(2), tangle(nx.Graph)
        items = function(name)(graph, backend=backend)
        graph.add_edge(0, 15)
        for item in items:
            yield item
            graph.add_edge(*draw.sample(range(16), 2))
            weight = draw.choice([0.25, 2, 7, Fraction(1, 4)])
            draw.choice(list(graph.edges(data=True)))[2]["weight"] = weight

    with nx.config(cache_converted_graphs=cache):
        assert list(run("vespid")) == list(run("networkx"))


def test_given_pairs_are_scored_when_their_turn_comes():
    graph = nx.path_graph(4)
    scores = nx.jaccard_coefficient(graph, [(0, 2), (0, 3), (1, 3)], backend="vespid")
    assert next(scores) == (0, 2, 0.5)
    graph.add_edge(0, 2)
    assert list(scores) == [(0, 3, 0.5), (1, 3, 0.5)]


@pytest.mark.parametrize(
    ("name", "kind", "added", "rest"),
    [
        ("connected_components", nx.Graph, [(2, 1)], [{1, 2}, {3}]),
        ("weakly_connected_components", nx.DiGraph, [(2, 1)], [{1, 2}, {3}]),
        ("strongly_connected_components", nx.DiGraph, [(1, 2), (2, 1)], [{3}, {1, 2}]),
    ],
)
def test_components_see_edits_between_them(name, kind, added, rest):
    graph = nx.empty_graph(4, kind)
    components = function(name)(graph, backend="vespid")
    assert next(components) == {0}
    graph.add_edges_from(added)
    assert sorted(components, key=min) == sorted(rest, key=min)


@pytest.mark.parametrize("name", ["bfs_edges", "bfs_layers", "bfs_successors", "topological_sort"])
def test_a_traversal_refuses_to_go_on_over_changed_edges(name):
    graph = nx.path_graph(5, nx.DiGraph)
    items = function(name)(graph, *[0] * name.startswith("bfs"), backend="vespid")
    next(items)
    graph.add_edge(4, 5)
    with pytest.raises(RuntimeError, match="changed"):
        list(items)


@pytest.mark.parametrize("weight", [-1, Fraction(1, 2)])
def test_an_iterator_reads_the_graph_when_its_first_item_is_asked_for(weight):
    graph = nx.cycle_graph(5)
    forests, trees = (
        [search(graph, *given, backend=backend) for backend in ("vespid", "networkx")]
        for search, given in [(nx.minimum_spanning_edges, []), (nx.bfs_edges, [0])]
    )
    graph.add_edge(0, 2, weight=weight)
    assert list(forests[0]) == list(forests[1])
    assert list(trees[0]) == list(trees[1])


def test_an_ego_network_sees_a_new_arc_that_enters_it():
    graph = nx.path_graph(50, nx.DiGraph)
    assert_agrees("ego_graph", graph, undirected=True)
    graph.add_edge(30, 0)
    assert_agrees("ego_graph", graph, undirected=True)


def test_a_reason_to_decline_can_go_away():
    graph = nx.Graph([(0, 1, {"weight": 2**52}), (1, 2, {"weight": 2**52})])
    with pytest.raises(NotImplementedError):
        nx.dijkstra_path_length(graph, 0, 2, backend="vespid")
    graph[0][1]["weight"] = graph[1][2]["weight"] = 1
    assert nx.dijkstra_path_length(graph, 0, 2, backend="vespid") == 2


def test_a_copy_is_made_only_when_the_graph_has_changed():
    graph = tangle(nx.Graph)
    first = _reader.read(graph, "weight")
    assert _reader.read(graph, "weight") is first
    attributes(graph)["weight"] = 9
    assert _reader.read(graph, "weight") is not first


# The user's graph


@pytest.mark.parametrize("kind", KINDS)
def test_it_leaves_nothing_in_the_graph(kind):
    graph = tangle(kind)
    attributes(graph)["debt"] = -1
    before = pickle.dumps(graph)
    for _ in range(2):
        nx.pagerank(graph, backend="vespid")
        nx.has_path(graph, 0, 1, backend="vespid")
        with pytest.raises(NotImplementedError):
            nx.pagerank(graph, weight="debt", backend="vespid")
    assert pickle.dumps(graph) == before
    for twin in copy.deepcopy(graph), pickle.loads(pickle.dumps(graph)):
        attributes(twin)["weight"] = 1000
        assert_agrees("pagerank", twin)


def test_it_spares_what_other_backends_have_cached():
    graph = nx.path_graph(3)
    graph.__networkx_cache__["backends"] = {"other": {"key": "copy"}}
    nx.pagerank(graph, backend="vespid")
    assert graph.__networkx_cache__ == {"backends": {"other": {"key": "copy"}}}


def test_a_copy_dies_with_its_graph_and_without_the_cache_at_once():
    graph = nx.path_graph(3)
    with nx.config(cache_converted_graphs=False):
        snapshot = weakref.ref(_reader.read(graph))
    assert snapshot() is None
    snapshot = weakref.ref(_reader.read(graph))
    assert snapshot() is not None
    del graph
    gc.collect()
    assert snapshot() is None


# Arguments and results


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
        ("betweenness_centrality", {"weight": "free"}),
        ("edge_betweenness_centrality", {"weight": "debt"}),
        ("harmonic_centrality", {"sources": [0]}),
        ("hits", {"max_iter": 0.5}),
        ("bfs_edges", {"source": 0, "sort_neighbors": sorted}),
        ("single_source_bellman_ford", {"source": 0, "weight": "debt"}),
        ("minimum_spanning_tree", {"algorithm": "prim"}),
        ("diameter", {"e": {0: 5, 1: 5}}),
        ("degree_assortativity_coefficient", {}),
        ("louvain_communities", {"seed": 1}),
        ("louvain_communities", {"threshold": 0.1}),
        ("betweenness_centrality", {"weight": "share"}),
        ("betweenness_centrality", {"endpoints": True}),
        ("clustering", {"weight": "share"}),
        ("all_pairs_dijkstra_path_length", {"weight": lambda u, v, data: 1}),
        ("all_pairs_dijkstra_path_length", {"weight": "huge"}),
        ("all_pairs_dijkstra_path_length", {"weight": "vast"}),
        ("leiden_communities", {"max_level": 1}),
    ],
)
def test_it_declines_what_it_cannot_honour(name, arguments):
    graph = nx.Graph()
    graph.add_edge(0, 1, free=0, debt=-1, share=Fraction(1, 3), huge=2**53 + 1, vast=10**400)
    with pytest.raises(NotImplementedError):
        function(name)(graph, **arguments, backend="vespid")


def test_strong_components_come_after_those_that_they_lead_to():
    graph = nx.DiGraph([(0, 3), (3, 4), (4, 3), (4, 1), (1, 2)])
    assert list(nx.strongly_connected_components(graph, backend="vespid")) == [
        {2},
        {1},
        {3, 4},
        {0},
    ]


def test_it_sees_a_graph_change_and_keeps_integers():
    graph = nx.Graph([(0, 1, {"weight": 2})])
    assert repr(nx.dijkstra_path_length(graph, 0, 1, backend="vespid")) == "2"
    graph.add_edge(0, 1, weight=2.5)
    assert nx.dijkstra_path_length(graph, 0, 1, backend="vespid") == 2.5


def test_it_serves_more_graphs_than_a_process_can_hold():
    graphs = [nx.path_graph(2) for _ in range(1500)]
    assert all(nx.is_connected(graph, backend="vespid") for graph in graphs)


def test_a_class_that_shows_other_edges_than_it_stores_is_declined():
    class Complement(nx.Graph):
        def __getitem__(self, node):
            return {other: {} for other in self if other != node and other not in self.adj[node]}

    class Named(nx.Graph):
        title = "Any other subclass is read"

    assert nx.transitivity(Named(nx.complete_graph(3)), backend="vespid") == 1
    with pytest.raises(NotImplementedError):
        nx.transitivity(nx.empty_graph(3, Complement), backend="vespid")
