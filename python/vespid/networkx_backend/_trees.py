"""Trees and spanning forests. Each function has the arguments and the errors of NetworkX's."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

import vespid

from ._declining import decline_if, networkx_own
from ._degrees import degrees, read_each_edge
from ._reader import NxGraph, Reader
from ._snapshot import Snapshot


def _trees(G: NxGraph, *, rooted: bool = False) -> int:
    """How many trees the graph is made of, or 0 if it is no forest."""
    if len(G) == 0:
        raise nx.NetworkXPointlessConcept("G has no nodes.")
    snapshot = read_each_edge(G)
    components = vespid.connected_components(snapshot.graph()).count
    if len(snapshot.edge_arcs) != len(G) - components:
        return 0
    return 0 if rooted and degrees(snapshot, "in").max() > 1 else components


def is_forest(G: NxGraph) -> bool:
    return _trees(G) > 0


def is_tree(G: NxGraph) -> bool:
    return _trees(G) == 1


def is_branching(G: NxGraph) -> bool:
    return _trees(G, rooted=True) > 0


def is_arborescence(G: NxGraph) -> bool:
    return _trees(G, rooted=True) == 1


def _forest_arcs(snapshot: Snapshot, maximum: bool) -> NDArray[np.int64]:
    """The arcs that Kruskal's method takes, in its order.

    Of equal weights it takes the earlier edge first. With ranks for weights there are no ties, and
    so only one lightest forest.
    """
    weights = snapshot.weights[snapshot.edge_arcs]
    ranked = snapshot.edge_arcs[np.argsort(-weights if maximum else weights, kind="stable")]
    if len(ranked) == 0:
        return ranked
    graph = vespid.Graph(
        snapshot.arcs[0][ranked],
        snapshot.arcs[1][ranked],
        np.arange(len(ranked), dtype=np.float64),
        vertices=len(snapshot),
        duplicates="least",
        device=snapshot.device(),
    )
    ranks = vespid.spanning_forest(graph, maximum=False, use_weights=True).edges.weights
    assert ranks is not None
    return ranked[np.sort(ranks.to_numpy()).astype(np.int64)]


def _forest(G: Any, weight: Hashable, maximum: bool) -> list[tuple[Any, ...]]:
    """Each edge's ends, its key in a multigraph, and its attributes."""
    snapshot = Reader(G, weight, "sum", signed=True).current()
    arcs = _forest_arcs(snapshot, maximum)
    pairs = zip(*(snapshot.nodes_at(ends[arcs]) for ends in snapshot.arcs), strict=True)
    lists = G._adj
    if not G.is_multigraph():
        return [(u, v, lists[u][v]) for u, v in pairs]
    best = max if maximum else min
    return [(u, v, *best(lists[u][v].items(), key=lambda e: e[1].get(weight, 1))) for u, v in pairs]


def _check_algorithm(algorithm: str) -> None:
    decline_if(algorithm != "kruskal", "an `algorithm` other than Kruskal's, which decides ties")


def _spanning_edges(
    G: NxGraph, maximum: bool, algorithm: str, weight: Hashable, keys: bool, data: bool, nan: bool
) -> Iterator[tuple[Any, ...]]:
    _check_algorithm(algorithm)

    def edges() -> Iterator[tuple[Any, ...]]:
        # NetworkX reads the graph only for the first item, when it is too late to decline.
        try:
            forest = _forest(G, weight, maximum)
        except NotImplementedError:
            yield from networkx_own("kruskal_mst_edges")(G, not maximum, weight, keys, data, nan)
            return
        width = 3 if keys and G.is_multigraph() else 2
        for edge in forest:
            yield (*edge[:width], edge[-1]) if data else edge[:width]

    return edges()


def minimum_spanning_edges(
    G: NxGraph,
    algorithm: str = "kruskal",
    weight: Hashable = "weight",
    keys: bool = True,
    data: bool = True,
    ignore_nan: bool = False,
) -> Iterator[tuple[Any, ...]]:
    return _spanning_edges(G, False, algorithm, weight, keys, data, ignore_nan)


def maximum_spanning_edges(
    G: NxGraph,
    algorithm: str = "kruskal",
    weight: Hashable = "weight",
    keys: bool = True,
    data: bool = True,
    ignore_nan: bool = False,
) -> Iterator[tuple[Any, ...]]:
    return _spanning_edges(G, True, algorithm, weight, keys, data, ignore_nan)


def _spanning_tree(G: NxGraph, maximum: bool, algorithm: str, weight: Hashable) -> NxGraph:
    if G.is_directed():
        raise nx.NetworkXNotImplemented("not implemented for directed type")
    _check_algorithm(algorithm)
    edges = _forest(G, weight, maximum)
    tree: NxGraph = nx.create_empty_copy(G)
    tree.add_edges_from(edges)
    return tree


def minimum_spanning_tree(
    G: NxGraph, weight: Hashable = "weight", algorithm: str = "kruskal", ignore_nan: bool = False
) -> NxGraph:
    return _spanning_tree(G, False, algorithm, weight)


def maximum_spanning_tree(
    G: NxGraph, weight: Hashable = "weight", algorithm: str = "kruskal", ignore_nan: bool = False
) -> NxGraph:
    return _spanning_tree(G, True, algorithm, weight)
