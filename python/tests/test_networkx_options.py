"""The optional arguments of the backend's functions, against NetworkX's own code."""

import inspect
import random
from itertools import product

import networkx as nx
import pytest
from networkx_cases import KINDS, assert_agrees, downhill, may_decline, tangle, web

WEIGHTS = [None, "weight", "tenths"]
BOTH = [False, True]

#: Every combination of a function's values is tried.
OPTIONS = {
    "betweenness_centrality": {"k": [None, 1, 7, 24], "normalized": BOTH, "weight": WEIGHTS},
    "edge_betweenness_centrality": {"k": [None, 7, 24], "normalized": BOTH, "weight": WEIGHTS},
    "closeness_centrality": {"u": [None, 5, 99], "distance": WEIGHTS, "wf_improved": BOTH},
    "harmonic_centrality": {"nbunch": [None, 5, [2, 1, 2, 99], []], "distance": WEIGHTS},
    "eccentricity": {"v": [None, 5, [2, 1, 99], []], "weight": WEIGHTS},
    "diameter": {"weight": WEIGHTS},
    "radius": {"weight": WEIGHTS},
    "center": {"weight": WEIGHTS},
    "periphery": {"weight": WEIGHTS},
    "average_shortest_path_length": {
        "weight": WEIGHTS,
        "method": [None, "unweighted", "bellman-ford"],
    },
    "eigenvector_centrality": {"weight": WEIGHTS, "max_iter": [3, 100], "tol": [1e-3, 1e-6]},
    "eigenvector_centrality_numpy": {"weight": WEIGHTS},
    "clustering": {"nodes": [None, 3, [2, 1, 99]], "weight": WEIGHTS},
    "average_clustering": {"weight": WEIGHTS, "count_zeros": BOTH},
    "reciprocity": {"nodes": [None, 3, 12, [3, 12, 1, 99]]},
    "degree_assortativity_coefficient": {"x": ["in", "out"], "y": ["in", "out"], "weight": WEIGHTS},
    "k_core": {"k": [None, 0, 2, 99]},
    "k_shell": {"k": [None, 2]},
    "k_crust": {"k": [None, 2]},
    "k_truss": {"k": [0, 3, 4]},
    "ego_graph": {"radius": [0, 1, 1.5], "center": BOTH, "distance": WEIGHTS},
    "bfs_edges": {"source": [0, 99], "reverse": BOTH, "depth_limit": [None, 0, 2]},
    "bfs_tree": {"source": [0, 12], "reverse": BOTH, "depth_limit": [None, 0, 2]},
    "bfs_successors": {"source": [0, 12], "depth_limit": [None, 0, 2]},
    "bfs_layers": {"sources": [0, [9, 2, 5], [], [99]]},
    "single_source_shortest_path": {"source": [0, 99], "cutoff": [None, 0, 1.5]},
    "single_target_shortest_path": {"cutoff": [None, 2]},
    "multi_source_dijkstra": {
        "sources": [[9, 2, 5], [99]],
        "target": [None, 2, 14, 99],
        "cutoff": [None, 0.5, 2],
        "weight": WEIGHTS,
    },
    "all_pairs_dijkstra": {"cutoff": [None, 0.3], "weight": WEIGHTS},
    "has_path": {"source": [0, 12, 99], "target": [0, 4, 14, 99]},
    "shortest_path": {"source": [None, 0], "target": [None, 0, 14, 99], "weight": WEIGHTS},
    "shortest_path_length": {
        "source": [None, 0, 99],
        "target": [None, 0, 14, 99],
        "weight": WEIGHTS,
        "method": ["dijkstra", "bellman-ford"],
    },
    "minimum_spanning_edges": {"weight": WEIGHTS, "keys": BOTH, "data": BOTH},
    "maximum_spanning_tree": {"weight": WEIGHTS},
    "is_negatively_weighted": {"edge": [None, (0, 1), (0, 99)]},
}
if "method" in inspect.signature(nx.hits).parameters:
    OPTIONS["hits"] = {"max_iter": [2, 1000], "normalized": BOTH}

#: These decline the weights of zero that a tangle has, or it has too few nodes for them.
NEED_A_WEB = {"betweenness_centrality", "edge_betweenness_centrality"}


@pytest.mark.parametrize("name", OPTIONS)
@pytest.mark.parametrize("kind", KINDS)
def test_every_combination(kind, name):
    graphs = [web(kind, 4), web(kind, 5, loops=True)]
    graphs += [] if name in NEED_A_WEB else [tangle(kind, 6, loops=True)]
    for graph, values in product(graphs, product(*OPTIONS[name].values())):
        options = dict(zip(OPTIONS[name], values, strict=True))
        try:
            assert_agrees(name, graph, **options, **({"seed": 3} if "betweenness" in name else {}))
        except NotImplementedError:
            assert may_decline(name, graph), options


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("name", sorted(NEED_A_WEB))
def test_a_sample_of_sources_in_a_graph_that_falls_apart(name, kind):
    graph = nx.disjoint_union_all([downhill(kind, 1, 2), web(kind), nx.empty_graph(2, kind)])
    for seed in range(4):
        assert_agrees(name, graph, k=9, weight="weight", seed=seed)


def test_a_call_that_is_declined_leaves_the_generator_as_it_was():
    draw = random.Random(1)
    before = draw.getstate()
    with pytest.raises(NotImplementedError):
        nx.betweenness_centrality(tangle(nx.Graph), 3, weight="weight", seed=draw, backend="vespid")
    assert draw.getstate() == before


def test_an_eigenvector_starts_where_it_is_told_to():
    graph = nx.disjoint_union(nx.cycle_graph(4), nx.cycle_graph(4))
    assert_agrees("eigenvector_centrality", graph, nstart={node: node for node in graph})


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiGraph])
def test_a_forest_takes_negative_weights(kind):
    graph = web(kind, loops=True)
    for *_, attributes in graph.edges(data=True):
        attributes["weight"] -= 2
    for name in "minimum_spanning_tree", "maximum_spanning_edges", "is_negatively_weighted":
        assert_agrees(name, graph)


@pytest.mark.parametrize("weight", [None, "weight"])
def test_whole_weights_give_whole_lengths(weight):
    graph = web(nx.DiGraph)
    given = {"weight": weight, "backend": "vespid"}
    lengths = [
        nx.diameter(graph, **given),
        nx.radius(graph, **given),
        nx.shortest_path_length(graph, 0, 4, **given),
        nx.single_source_dijkstra(graph, 0, 4, **given)[0],
        *nx.eccentricity(graph, **given).values(),
        *nx.shortest_path_length(graph, target=0, **given).values(),
    ]
    assert set(map(type, lengths)) == {int}


def test_a_subgraph_has_its_own_attributes():
    graph = web(nx.Graph)
    for make, given in (nx.k_core, []), (nx.k_truss, [3]), (nx.minimum_spanning_tree, []):
        part = make(graph, *given, backend="vespid")
        nx.set_edge_attributes(part, 0, "weight")
        nx.set_node_attributes(part, 0, "team")
        assert part.number_of_edges() > 0
        assert nx.utils.graphs_equal(graph, web(nx.Graph))
