"""Cores, trusses and ego networks, with the arguments and the errors of NetworkX's functions."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Hashable
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

import vespid

from ._declining import decline_if
from ._reader import NxGraph, Reader, read
from ._search import depths, distances
from ._snapshot import Snapshot


def _without_loops(snapshot: Snapshot) -> vespid.Graph:
    graph = snapshot.graph()
    if graph.num_loops > 0:
        raise nx.NetworkXNotImplemented(
            "Input graph has self loops, which cores and trusses do not allow; "
            "nx.selfloop_edges(G) lists them."
        )
    return graph


def core_number(G: NxGraph) -> dict[Any, int]:
    decline_if(G.is_multigraph(), "multigraphs here")
    snapshot = read(G)
    peel = vespid.directed_core_numbers if G.is_directed() else vespid.core_numbers
    return snapshot.by_node(peel(_without_loops(snapshot)).core)


def _copy_of_part(G: Any, nodes: Collection[Hashable], edges: Any) -> NxGraph:
    part: NxGraph = type(G)()
    part.graph.update(G.graph)
    part.add_nodes_from((node, G._node[node]) for node in nodes)
    part.add_edges_from(edges)
    return part


def _by_core(
    G: Any, k: int | None, given: object, passes: Callable[[int, int], bool], below_top: int = 0
) -> NxGraph:
    decline_if(given is not None, "a `core_number` that is given")
    cores = core_number(G)
    bound = max(cores.values()) - below_top if k is None else k
    kept = dict.fromkeys(node for node, core in cores.items() if passes(core, bound))
    edges = ((u, v, data) for u in kept for v, data in G._adj[u].items() if v in kept)
    return _copy_of_part(G, kept, edges)


def k_core(G: NxGraph, k: int | None = None, core_number: object = None) -> NxGraph:
    return _by_core(G, k, core_number, operator.ge)


def k_shell(G: NxGraph, k: int | None = None, core_number: object = None) -> NxGraph:
    return _by_core(G, k, core_number, operator.eq)


def k_crust(G: NxGraph, k: int | None = None, core_number: object = None) -> NxGraph:
    return _by_core(G, k, core_number, operator.le, below_top=1)


def _pairs(one: NDArray[Any], other: NDArray[Any]) -> NDArray[np.int64]:
    """A number for each pair, whichever end comes first."""
    return np.asarray(np.minimum(one, other).astype(np.int64) << 32 | np.maximum(one, other))


def k_truss(G: Any, k: int) -> NxGraph:
    snapshot = read(G)
    found = vespid.truss_numbers(_without_loops(snapshot)).edges
    is_strong = found.columns["truss"].to_numpy() >= k
    one, other = (end.to_numpy()[is_strong] for end in (found.sources, found.targets))
    # The arcs are added as ``G.copy()`` adds them, in an order that later searches go by.
    first, second = snapshot.arcs
    is_kept = np.isin(_pairs(first, second), _pairs(one, other))
    pairs = zip(snapshot.nodes_at(first[is_kept]), snapshot.nodes_at(second[is_kept]), strict=True)
    nodes = snapshot.nodes_at(np.union1d(one, other))
    return _copy_of_part(G, nodes, ((u, v, G._adj[u][v]) for u, v in pairs))


def ego_graph(
    G: NxGraph,
    n: Hashable,
    radius: float = 1,
    center: bool = True,
    undirected: bool = False,
    distance: Hashable = None,
) -> NxGraph:
    if distance is None:
        found = depths(Reader(G), [n], radius, either_way=undirected)
    else:
        # Of two opposite arcs NetworkX keeps the length of the later, and Vespid the lesser.
        is_one_sided = G.is_directed() or nx.is_frozen(G)
        decline_if(undirected and is_one_sided, "`undirected` together with `distance`")
        found = distances(Reader(G, distance), [n], radius)
    return G.subgraph([node for node in found.nodes() if center or node != n]).copy()
