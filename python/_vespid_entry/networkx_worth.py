"""Which calls Vespid answers sooner than NetworkX, although it must first read the whole graph.

Reading a graph takes about as long as one of NetworkX's searches. So every single search and every
kind of component is left to NetworkX, as is any question about a few nodes.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, islice
from typing import Any, NamedTuple

#: NetworkX peels a graph with more edges for each node than this as quickly as Vespid reads it.
_MOST_EDGES_A_NODE_TO_PEEL = 10

#: With fewer sources, NetworkX's estimate of betweenness is done before Vespid has read the graph.
_FEWEST_SOURCES = 10

_TRIAL_SEARCHES = 4

#: The seconds that it takes to import Vespid, with pandas and without.
_IMPORT_WITH_PANDAS, _IMPORT_ALONE = 0.5, 0.1


def _has_edges(graph: Any, count: float) -> bool:
    """Whether so many pairs of nodes are joined. Unlike ``number_of_edges``, this stops early."""
    arcs = float(count if graph.is_directed() else 2 * count)
    return any(map(arcs.__le__, accumulate(map(len, graph._adj.values()))))


def _searches_reach(graph: Any, share: float, verdict: Callable[[Any], bool]) -> bool:
    """Vespid's searches take time for every node, and NetworkX's only for those reached."""
    import networkx as nx

    sources = islice(graph, 0, None, max(len(graph) // _TRIAL_SEARCHES, 1))
    searches = (nx.single_source_shortest_path_length(graph, source) for source in sources)
    return verdict(len(reached) >= share * len(graph) for reached in searches)


def _is_sparse(graph: Any) -> bool:
    return not _has_edges(graph, _MOST_EDGES_A_NODE_TO_PEEL * len(graph))


def _is_directed(graph: Any) -> bool:
    return bool(graph.is_directed())


def _searches_are_long(graph: Any) -> bool:
    """NetworkX stops a search once it has met every node, which in a dense graph is at once."""
    return len(graph) >= 100 and not _has_edges(graph, len(graph) ** 2 / 8)


def _all_go_far(graph: Any) -> bool:
    return _searches_reach(graph, 0.5, all)


def _some_go_far(graph: Any) -> bool:
    return _searches_are_long(graph) and _searches_reach(graph, 0.25, any)


def _seems_connected(graph: Any) -> bool:
    """NetworkX raises an error at the first search that does not reach every node."""
    return _searches_are_long(graph) and _searches_reach(graph, 1, all)


def _seems_connected_and_no_tree(graph: Any) -> bool:
    """NetworkX finds the centre of a tree in linear time."""
    return _has_edges(graph, len(graph)) and _seems_connected(graph)


class _Gain(NamedTuple):
    fewest_edges: int
    """From which it was measured to gain on random, scale-free, complete and disconnected graphs,
    on paths, grids and stars."""
    microseconds: float
    """About the least that it saves for each edge, and for each source if `from_each_node`."""
    confined_by: Mapping[str, int] = {}
    """The parameters, with their positions, by which NetworkX does a small part of the work."""
    suits: Callable[[Any], bool] | None = None
    from_each_node: bool = False


_NODES, _CORES = {"nodes": 1}, {"core_number": 2}
_BOUNDS = {"e": 1, "usebounds": 2}

_GAINS = {
    "all_pairs_dijkstra_path_length": _Gain(1000, 0.2, {"cutoff": 1}, _all_go_far, True),
    "average_clustering": _Gain(200, 2, _NODES),
    "average_shortest_path_length": _Gain(300, 0.1, {}, _seems_connected, True),
    "betweenness_centrality": _Gain(200, 0.4, from_each_node=True),
    "center": _Gain(300, 0.1, _BOUNDS, _seems_connected_and_no_tree, True),
    "closeness_centrality": _Gain(300, 0.1, {"u": 1}, _some_go_far, True),
    "clustering": _Gain(200, 2, _NODES),
    "core_number": _Gain(5000, 0.4, {}, _is_sparse),
    "degree_assortativity_coefficient": _Gain(1000, 0.7, {"nodes": 4}),
    "degree_pearson_correlation_coefficient": _Gain(1000, 1, {"nodes": 4}),
    "diameter": _Gain(300, 0.1, _BOUNDS, _seems_connected, True),
    "eccentricity": _Gain(300, 0.1, {"v": 1, "sp": 2}, _seems_connected, True),
    "edge_betweenness_centrality": _Gain(200, 0.4, from_each_node=True),
    "eigenvector_centrality": _Gain(1000, 1, {}, _searches_are_long),
    "harmonic_centrality": _Gain(300, 0.1, {"nbunch": 1, "sources": 3}, _some_go_far, True),
    "k_core": _Gain(20_000, 1, _CORES, _is_sparse),
    "k_truss": _Gain(1000, 3, {}, _is_sparse),
    "katz_centrality": _Gain(200, 3),
    "leiden_communities": _Gain(200, 20),
    "maximum_spanning_tree": _Gain(20_000, 1),
    "minimum_spanning_tree": _Gain(20_000, 1),
    "modularity": _Gain(5000, 0.3),
    "overall_reciprocity": _Gain(1000, 2, {}, _is_directed),
    "pagerank": _Gain(1000, 0.4),
    "periphery": _Gain(300, 0.1, _BOUNDS, _seems_connected, True),
    "radius": _Gain(300, 0.1, _BOUNDS, _seems_connected, True),
    "transitivity": _Gain(200, 2),
    "triangles": _Gain(1000, 1, _NODES),
}


def _argument(args: Sequence[Any], kwargs: Mapping[str, Any], name: str, position: int) -> Any:
    return args[position] if len(args) > position else kwargs.get(name)


def should_run(name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> bool | str:
    """True, or the reason why not. Asked only when NetworkX chooses a backend by itself."""
    gain = _GAINS.get(name)
    if gain is None:
        return "Vespid takes this function only if it is named"
    for parameter, position in gain.confined_by.items():
        value = _argument(args, kwargs, parameter, position)
        if value is not None and not (value is False and parameter == "usebounds"):
            return "the question is about a part of the graph"
    graph = _argument(args, kwargs, "G", 0)
    searches = len(graph) if gain.from_each_node else 1
    if "betweenness" in name and (sample := _argument(args, kwargs, "k", 1)) is not None:
        if sample < _FEWEST_SOURCES:
            return "the sample is small"
        searches = sample
    fewest: float = gain.fewest_edges
    if "vespid" not in sys.modules:
        seconds = _IMPORT_ALONE if "pandas" in sys.modules else _IMPORT_WITH_PANDAS
        fewest = max(fewest, seconds * 1e6 / (gain.microseconds * max(searches, 1)))
    if not _has_edges(graph, fewest):
        return "the graph is small"
    if gain.suits is not None and not gain.suits(graph):
        return "NetworkX is as quick on a graph of this shape"
    return True
