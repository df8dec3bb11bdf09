"""Graphs for the backend's tests, and how its answers are compared with NetworkX's own."""

import inspect
import random
import warnings
from collections.abc import Iterator

import networkx as nx
import numpy as np
import pytest
from pytest import approx

from _vespid_entry.networkx_info import FUNCTIONS

KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]

#: Each of these takes a graph, and has an answer that can be compared with NetworkX's.
EXACT = sorted(
    FUNCTIONS.keys() - {"leiden_communities", "louvain_communities", "from_pandas_edgelist"}
)

ARGUMENTS = {"source": 0, "sources": {0, 2}, "target": 4, "n": 0, "distance": 2, "k": 3}
ARGUMENTS |= {"node1": 4, "node2": 9, "attribute": "team"}

_DECLINE_MULTIGRAPHS = {name for name, limits in FUNCTIONS.items() if "no multigraph" in limits}
_DECLINE_MULTIGRAPHS -= {"triangles"}

#: Of several shortest paths these may give another than NetworkX does.
_ANY_PATH = {"bidirectional_shortest_path", "bidirectional_dijkstra", "shortest_path"}
_ANY_PATH |= {name for name in FUNCTIONS if "bellman_ford" in name}


def exists(name):
    return name in nx.utils.backends._registered_algorithms


def function(name):
    if not exists(name):
        pytest.skip("needs a later NetworkX")
    if name.startswith("bipartite_"):
        return getattr(nx.bipartite, name.removeprefix("bipartite_"))
    return getattr(nx, name, None) or getattr(nx.community, name)


def tangle(kind, seed=0, loops=False):
    """Has parallel and opposite edges, some without a weight, and nodes that no edge reaches."""
    draw = random.Random(seed)
    graph = kind()
    graph.add_nodes_from(draw.sample(range(16), 16))
    pairs = [(0, 1), (1, 0), (0, 1), (14, 15), *(draw.sample(range(12), 2) for _ in range(30))]
    for u, v in pairs + [(3, 3), (3, 3), (13, 13)] * loops:
        graph.add_edge(u, v, **({"weight": draw.randrange(5) / 4} if draw.random() < 0.8 else {}))
    return with_teams(graph)


def with_teams(graph):
    nx.set_node_attributes(graph, {node: node % 3 - 1 for node in graph}, "team")
    return graph


def web(kind, seed=0, loops=False):
    """Strongly connected, with many ties among whole weights and among tenths, which round."""
    draw = random.Random(seed)
    ring = draw.sample(range(24), 24)
    pairs = [*nx.utils.pairwise(ring, cyclic=True), *(draw.sample(ring, 2) for _ in range(50))]
    graph = kind()
    for u, v in draw.sample(pairs, len(pairs)) + [(3, 3), (7, 7)] * loops:
        graph.add_edge(u, v, weight=draw.randint(1, 3), tenths=draw.randint(1, 4) / 10)
    return with_teams(graph)


def downhill(kind, seed=0, parents=1):
    """Has no directed cycle. With one parent for each node it is a tree."""
    draw = random.Random(seed)
    order = draw.sample(range(20), 20)
    pairs = [(draw.choice(order[:i]), order[i]) for i in range(1, 20) for _ in range(parents)]
    graph = kind()
    for u, v in draw.sample(pairs, len(pairs)):
        graph.add_edge(u, v, weight=draw.randint(1, 3))
    return with_teams(graph)


def _plain(result):
    if isinstance(result, nx.Graph):
        lists = {node: dict(neighbors) for node, neighbors in result.adjacency()}
        return type(result).__name__, result.graph, dict(result.nodes(data=True)), lists
    return list(result) if isinstance(result, Iterator) else result


def _with_paths_measured(result, graph, weight):
    if isinstance(result, dict):
        return {key: _with_paths_measured(one, graph, weight) for key, one in result.items()}
    if isinstance(result, list) and not isinstance(result[0], tuple):
        edges = [graph[u][v] for u, v in nx.utils.pairwise(result)]
        choices = [edge.values() if graph.is_multigraph() else [edge] for edge in edges]
        return result[0], result[-1], sum(min(d.get(weight, 1) for d in c) for c in choices)
    if isinstance(result, list | tuple):
        return [_with_paths_measured(one, graph, weight) for one in result]
    return result


def outcome(name, graph, backend, **options):
    """The answer or the kind of error, less what NetworkX does not promise."""
    given = ARGUMENTS | {"communities": [{v for v in graph if v % 3 == r} for r in range(3)]}
    given["nodes"] = [node for node in graph if node < 6]
    parameters = dict(list(inspect.signature(function(name)).parameters.items())[1:])
    options = {
        key: given[key] for key, p in parameters.items() if key in given and p.default is p.empty
    } | options
    if name == "katz_centrality":
        options = {"alpha": 0.01, "weight": "weight"} | options
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)
            warnings.simplefilter("ignore", DeprecationWarning)
            result = _plain(function(name)(graph, **options, backend=backend))
    except nx.NetworkXException as problem:
        return type(problem)
    if name in _ANY_PATH:
        usual = parameters["weight"].default if "weight" in parameters else None
        return _with_paths_measured(result, graph, options.get("weight", usual))
    if name.endswith("connected_components") and not name.startswith("number"):
        return set(map(frozenset, result))
    if name == "lowest_common_ancestor" and result is not None:
        one, other = (
            {options[key]} | nx.ancestors(graph, options[key]) for key in ("node1", "node2")
        )
        return (
            "lowest" if result in one & other and one & other & set(graph[result]) == set() else 0
        )
    if name == "single_target_shortest_path_length":
        return dict(result)
    return set(result) if name in ("center", "periphery") else result


def _close_to(expected, tolerance):
    if isinstance(expected, dict):
        return {key: _close_to(one, tolerance) for key, one in expected.items()}
    if isinstance(expected, list | tuple):
        return type(expected)(_close_to(one, tolerance) for one in expected)
    return approx(expected, abs=tolerance, nan_ok=True) if isinstance(expected, float) else expected


def assert_agrees(name, graph, model=None, **options):
    """NetworkX's own code answers for `model`, which is the same graph unless one is given."""
    result = outcome(name, graph, "vespid", **options)
    expected = outcome(name, graph if model is None else model, "networkx", **options)
    tolerance = {"pagerank": 1e-4, "katz_centrality": 1e-4, "hits": 1e-6}.get(name, 1e-9)
    assert result == expected or result == _close_to(expected, tolerance), (name, options)


def may_decline(name, graph):
    if graph.is_multigraph() and name in _DECLINE_MULTIGRAPHS:
        return True
    if name == "transitivity" and graph.is_directed():
        return True
    if name.endswith("reciprocity") and not graph.is_directed():
        return True
    if "assortativity" in name or "pearson" in name:
        by_degree = name.startswith("degree")
        pairs = nx.node_degree_xy(graph) if by_degree else nx.node_attribute_xy(graph, "team")
        return any(len(set(values)) == 1 for values in zip(*pairs, strict=True))
    return name == "jaccard_coefficient" and any(nx.selfloop_edges(graph))


def _has_one_singular_vector(graph):
    """Else NetworkX's `hits` may give any mixture of several, as it does in a bipartite graph."""
    first, second = np.linalg.svd(nx.to_numpy_array(graph), compute_uv=False)[:2]
    return second < 0.999 * first


def assert_all_agree(graph, model=None, also_declined=()):
    model = graph if model is None else model
    for name in filter(exists, EXACT):
        if name == "hits" and not _has_one_singular_vector(model):
            continue
        try:
            assert_agrees(name, graph, model)
        except NotImplementedError:
            assert name in also_declined or may_decline(name, model), name
