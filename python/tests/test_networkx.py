"""What NetworkX's own tests do not check. scripts/check-python runs those against the backend."""

import copy
import gc
import inspect
import pickle
import random
import subprocess
import sys
import weakref
from collections.abc import Iterator
from fractions import Fraction

import networkx as nx
import pytest
from pytest import approx

from _vespid_entry.networkx_info import FUNCTIONS
from vespid import networkx_backend
from vespid.networkx_backend import _reader

pytestmark = pytest.mark.filterwarnings(r"ignore:\s*single_target_shortest_path:FutureWarning")

KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
EXACT = sorted(FUNCTIONS.keys() - {"leiden_communities"})
ARGUMENTS = {"source": 0, "sources": {0, 2}, "target": 4, "n": 0, "distance": 2, "k": 3}

leiden = getattr(nx.community, "leiden_communities", None)
has_metric = leiden is not None and "metric" in inspect.signature(leiden).parameters
BY_MODULARITY = {"metric": "modularity"} if has_metric else {}
needs_leiden = pytest.mark.skipif(leiden is None, reason="needs NetworkX 3.5")
needs_metric = pytest.mark.skipif(not has_metric, reason="needs NetworkX 3.7")


def function(name):
    if name == "leiden_communities" and leiden is None:
        pytest.skip("needs NetworkX 3.5")
    return getattr(nx, name, None) or getattr(nx.community, name)


def tangle(kind, seed=0, loops=False):
    """Has parallel and opposite edges, some without a weight, and nodes that no edge reaches."""
    draw = random.Random(seed)
    graph = kind()
    graph.add_nodes_from(draw.sample(range(16), 16))
    pairs = [(0, 1), (1, 0), (0, 1), (14, 15), *(draw.sample(range(12), 2) for _ in range(30))]
    for u, v in pairs + [(3, 3), (3, 3), (13, 13)] * loops:
        graph.add_edge(u, v, **({"weight": draw.randrange(5) / 4} if draw.random() < 0.8 else {}))
    return graph


def comparable(result):
    if isinstance(result, nx.Graph):
        return {frozenset(edge) for edge in result.edges}
    if not isinstance(result, Iterator):
        return result
    items = list(result)
    if isinstance(items[0], set):
        return set(map(frozenset, items))
    return dict(items) if isinstance(items[0][1], int) and len(items[0]) == 2 else items


def outcome(name, graph, backend, **options):
    given = ARGUMENTS | {"communities": [{v for v in graph if v % 3 == r} for r in range(3)]}
    parameters = list(inspect.signature(function(name)).parameters.values())[1:]
    arguments = [given[p.name] for p in parameters if p.name in given and p.default is p.empty]
    if name == "katz_centrality":
        options = {"alpha": 0.01, "weight": "weight"} | options
    try:
        return comparable(function(name)(graph, *arguments, **options, backend=backend))
    except nx.NetworkXException as problem:
        return type(problem)


def assert_agrees(name, graph, **options):
    result = outcome(name, graph, "vespid", **options)
    expected = outcome(name, graph, "networkx", **options)
    is_inexact = isinstance(expected, dict | float)
    assert result == (approx(expected, abs=1e-4) if is_inexact else expected), name


def assert_all_agree(graph, may_decline=()):
    for name in EXACT:
        try:
            assert_agrees(name, graph)
        except NotImplementedError:
            is_plain = not (graph.is_directed() or graph.is_multigraph())
            assert name in may_decline or ("The graph must" in FUNCTIONS[name] and not is_plain)


@pytest.mark.parametrize("loops", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_it_agrees_with_networkx_or_declines(kind, loops):
    for seed in range(5):
        assert_all_agree(tangle(kind, seed, loops), ["jaccard_coefficient"] * loops)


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
    lambda graph: graph.add_node(16),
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
    may_decline = ["modularity"] * (view == "undirected" and graph.is_directed())
    assert_all_agree(seen, may_decline)
    for edit in EDITS:
        edit(graph)
        assert_all_agree(seen, may_decline)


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


# Automatic dispatch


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


def test_a_class_that_shows_other_edges_than_it_stores_is_declined():
    class Complement(nx.Graph):
        def __getitem__(self, node):
            return {other: {} for other in self if other != node and other not in self.adj[node]}

    class Named(nx.Graph):
        title = "Any other subclass is read"

    assert nx.transitivity(Named(nx.complete_graph(3)), backend="vespid") == 1
    with pytest.raises(NotImplementedError):
        nx.transitivity(nx.empty_graph(3, Complement), backend="vespid")


def test_vespid_is_not_imported_until_it_takes_a_call():
    check = """
import networkx as nx, sys
nx.config.backend_priority.algos = ["vespid"]
nx.has_path(nx.path_graph(2000), 0, 1)
assert "vespid" in nx.pagerank.backends - set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", check], check=True)


# Communities


@needs_leiden
def test_leiden_finds_the_caves():
    found = leiden(nx.connected_caveman_graph(3, 5), seed=1, **BY_MODULARITY, backend="vespid")
    assert found == [set(range(start, start + 5)) for start in (0, 5, 10)]


@needs_leiden
@pytest.mark.parametrize("size", [0, 1, 3])
def test_leiden_leaves_nodes_without_edges_alone(size):
    assert leiden(nx.empty_graph(size), backend="vespid") == [{node} for node in range(size)]


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiDiGraph])
def test_opposite_arcs_both_count_towards_modularity(kind):
    graph = kind()
    graph.add_weighted_edges_from(zip("abcdbd", "badcca", [100, 1, 100, 1, 5, 5], strict=True))
    # NetworkX passes a directed graph to Leiden only from 3.7.
    found = networkx_backend.call("leiden_communities", graph, metric="modularity")
    assert found == [{"a", "b"}, {"c", "d"}]
    for backend in "vespid", "networkx":
        assert nx.community.modularity(graph, found, backend=backend) == approx(0.4528, abs=1e-4)


@needs_metric
def test_directed_leiden_reaches_the_modularity_that_networkx_does():
    graph = nx.planted_partition_graph(8, 12, 0.4, 0.03, seed=1, directed=True)
    found = (leiden(graph, seed=1, **BY_MODULARITY, backend=b) for b in ("vespid", "networkx"))
    ours, theirs = (nx.community.modularity(graph, groups) for groups in found)
    assert ours >= 0.99 * theirs > 0


def potts_leiden(graph, resolution, seed=0):
    """NetworkX passes `metric` only from 3.7, so this calls the backend as that version does."""
    arguments = {"resolution": resolution, "seed": random.Random(seed), "metric": "cpm"}
    return networkx_backend.call("leiden_communities", graph, **arguments)


def potts(graph, groups, resolution):
    price = resolution if graph.is_directed() else resolution / 2
    return sum(graph.subgraph(group).size("weight") - price * len(group) ** 2 for group in groups)


@pytest.mark.parametrize("resolution", [0, 0.1, 0.4, 1, 1e308])
@pytest.mark.parametrize("kind", KINDS)
def test_no_two_communities_of_the_potts_model_gain_by_joining(kind, resolution):
    graph = tangle(kind, loops=True)
    found = potts_leiden(graph, resolution)
    assert nx.community.is_partition(graph, found)
    for place, one in enumerate(found):
        assert potts(graph, [one], resolution) >= potts(graph, [{v} for v in one], resolution)
        for other in found[:place]:
            apart = potts(graph, [one, other], resolution)
            assert potts(graph, [one | other], resolution) <= apart + 1e-6


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_the_potts_model_keeps_a_clique_up_to_its_density(kind):
    graph = kind(nx.ring_of_cliques(30, 4))
    assert potts_leiden(graph, 0.99) == [set(range(start, start + 4)) for start in range(0, 120, 4)]
    assert len(potts_leiden(graph, 1)) == 120


@needs_metric
@pytest.mark.parametrize("kind", KINDS)
def test_plain_leiden_does_as_well_as_networkx(kind):
    graph = kind(nx.les_miserables_graph())
    ours, theirs = (leiden(graph, seed=1, backend=name) for name in ("vespid", "networkx"))
    quality = nx.community.constant_potts_model
    assert quality(graph, ours) >= 0.99 * quality(graph, theirs) > 0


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
        ("betweenness_centrality", {"k": 1}),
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
    graph.add_edge(0, 1, debt=-1, share=Fraction(1, 3), huge=2**53 + 1, vast=10**400)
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
