"""Which calls Vespid answers sooner than NetworkX, although it must first read the whole graph.

Reading a graph takes about as long as one of NetworkX's searches. So every search and every kind of
component is left to NetworkX, as is any question about a few nodes.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate, islice
from typing import Any

#: The functions that can gain, and the fewest edges with which they were measured to do so on
#: random, scale-free, complete and disconnected graphs, on paths, grids and stars.
_FEWEST_EDGES = {
    "all_pairs_dijkstra_path_length": 1000,
    "average_clustering": 200,
    "betweenness_centrality": 200,
    "clustering": 200,
    "core_number": 5000,
    "k_truss": 1000,
    "katz_centrality": 200,
    "leiden_communities": 200,
    "modularity": 5000,
    "pagerank": 1000,
    "transitivity": 200,
    "triangles": 1000,
}

#: The second parameter of these functions confines NetworkX's work to a part of the graph.
_CONFINED_BY = {
    "all_pairs_dijkstra_path_length": "cutoff",
    "average_clustering": "nodes",
    "clustering": "nodes",
    "triangles": "nodes",
}

#: NetworkX peels a graph with more edges for each node than this as quickly as Vespid reads it.
_MOST_EDGES_A_NODE_TO_PEEL = 10

_SAMPLED_SOURCES = 4


def _has_edges(graph: Any, count: int) -> bool:
    """Whether so many pairs of nodes are joined. Unlike ``number_of_edges``, this stops early."""
    arcs = count if graph.is_directed() else 2 * count
    return any(map(arcs.__le__, accumulate(map(len, graph._adj.values()))))


def _searches_go_far(graph: Any) -> bool:
    """Vespid's searches take time for every node, and NetworkX's only for those reached."""
    import networkx as nx

    sources = islice(graph, 0, None, max(len(graph) // _SAMPLED_SOURCES, 1))
    searches = (nx.single_source_shortest_path_length(graph, source) for source in sources)
    return all(2 * len(reached) > len(graph) for reached in searches)


def should_run(name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> bool | str:
    """True, or the reason why not. Asked only when NetworkX chooses a backend by itself."""
    if name not in _FEWEST_EDGES:
        return "NetworkX answers before Vespid has read the graph"
    if name in _CONFINED_BY:
        limit = args[1] if len(args) > 1 else kwargs.get(_CONFINED_BY[name])
        if limit is not None:
            return "the question is about a part of the graph"
    graph = args[0] if args else kwargs["G"]
    if not _has_edges(graph, _FEWEST_EDGES[name]):
        return "the graph is small"
    peels = name in ("core_number", "k_truss")
    if peels and _has_edges(graph, _MOST_EDGES_A_NODE_TO_PEEL * len(graph)):
        return "the graph is dense"
    if name == "all_pairs_dijkstra_path_length" and not _searches_go_far(graph):
        return "searches reach few nodes"
    return True
