"""Distances and reachability. Each function has the arguments and the errors of NetworkX's."""

from __future__ import annotations

import math
from collections.abc import Collection, Hashable, Iterator
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

import vespid

from ._converted import Converted, Copy, decline_if, is_number


def _check_cutoff(cutoff: float | None) -> None:
    decline_if(cutoff is not None and not (is_number(cutoff) and cutoff >= 0), "this `cutoff`")


def _depths(
    G: Converted, source: Hashable, cutoff: float | None = None, *, reverse: bool = False
) -> NDArray[np.int32]:
    _check_cutoff(cutoff)
    # NetworkX goes on while the depth is below the cutoff.
    limit = None if cutoff is None or cutoff >= len(G) else math.ceil(cutoff)
    return vespid.bfs(
        G.structure(reverse=reverse), G.place[source], max_depth=limit
    ).depth.to_numpy()


def _nearest_first(
    G: Converted, lengths: NDArray[Any], reached: NDArray[np.bool_]
) -> dict[Any, Any]:
    places = np.flatnonzero(reached)
    places = places[np.argsort(lengths[places], kind="stable")]
    return dict(zip(G.nodes_at(places), lengths[places].tolist(), strict=True))


def _require_node(G: Converted, node: Hashable) -> None:
    if node not in G:
        kind = "digraph" if G.is_directed() else "graph"
        raise nx.NetworkXError(f"The node {node} is not in the {kind}.")


def single_source_shortest_path_length(
    G: Converted, source: Hashable, cutoff: float | None = None
) -> dict[Any, int]:
    if source not in G:
        raise nx.NodeNotFound(f"Source {source} is not in G")
    depths = _depths(G, source, cutoff)
    return _nearest_first(G, depths, depths >= 0)


def single_target_shortest_path_length(
    G: Converted, target: Hashable, cutoff: float | None = None
) -> dict[Any, int]:
    if target not in G:
        raise nx.NodeNotFound(f"Target {target} is not in G")
    depths = _depths(G, target, cutoff, reverse=True)
    return _nearest_first(G, depths, depths >= 0)


def all_pairs_shortest_path_length(
    G: Converted, cutoff: float | None = None
) -> Iterator[tuple[Any, dict[Any, int]]]:
    _check_cutoff(cutoff)
    return ((node, single_source_shortest_path_length(G, node, cutoff)) for node in G.nodes)


def descendants(G: Converted, source: Hashable) -> set[Any]:
    _require_node(G, source)
    return set(G.nodes_at(np.flatnonzero(_depths(G, source) > 0)))


def ancestors(G: Converted, source: Hashable) -> set[Any]:
    _require_node(G, source)
    return set(G.nodes_at(np.flatnonzero(_depths(G, source, reverse=True) > 0)))


def descendants_at_distance(G: Converted, source: Hashable, distance: int) -> set[Any]:
    if source not in G:
        raise nx.NetworkXError(f"The node {source} is not in the graph.")
    return set(G.nodes_at(np.flatnonzero(_depths(G, source, distance) == distance)))


def has_path(G: Converted, source: Hashable, target: Hashable) -> bool:
    for role, node in ("Source", source), ("Target", target):
        decline_if(node is None, "None for a node")
        if node not in G:
            raise nx.NodeNotFound(f"{role} {node} is not in G")
    return bool(_depths(G, source)[G.place[target]] >= 0)


def _distances(G: Converted, copy: Copy, sources: Collection[Hashable]) -> NDArray[np.float64]:
    return vespid.shortest_paths(copy.graph, G.places(sources)).distance.to_numpy()


def _weighted(G: Converted, weight: Hashable) -> Copy:
    copy = G.weighted(weight, "least")
    decline_if(copy.whole_weights and copy.total_weight >= 2**53, "sums of integers this large")
    return copy


def multi_source_dijkstra_path_length(
    G: Converted,
    sources: Collection[Hashable],
    cutoff: float | None = None,
    weight: Hashable = "weight",
) -> dict[Any, float]:
    decline_if(isinstance(sources, Iterator), "an iterator for `sources`")
    if not sources:
        raise ValueError("sources must not be empty")
    for source in sources:
        if source not in G:
            raise nx.NodeNotFound(f"Node {source} not found in graph")
    _check_cutoff(cutoff)
    copy = _weighted(G, weight)
    distances = _distances(G, copy, sources)
    reached = np.isfinite(distances) & (distances <= (np.inf if cutoff is None else cutoff))
    if copy.whole_weights:
        return _nearest_first(G, np.where(reached, distances, 0).astype(np.int64), reached)
    return _nearest_first(G, distances, reached)


def single_source_dijkstra_path_length(
    G: Converted, source: Hashable, cutoff: float | None = None, weight: Hashable = "weight"
) -> dict[Any, float]:
    return multi_source_dijkstra_path_length(G, [source], cutoff, weight)


def all_pairs_dijkstra_path_length(
    G: Converted, cutoff: float | None = None, weight: Hashable = "weight"
) -> Iterator[tuple[Any, dict[Any, float]]]:
    # It is too late to decline once the caller iterates.
    _check_cutoff(cutoff)
    _weighted(G, weight)
    return ((node, single_source_dijkstra_path_length(G, node, cutoff, weight)) for node in G.nodes)


def dijkstra_path_length(
    G: Converted, source: Hashable, target: Hashable, weight: Hashable = "weight"
) -> float:
    if source not in G:
        raise nx.NodeNotFound(f"Node {source} not found in graph")
    copy = _weighted(G, weight)
    distance = _distances(G, copy, [source])[G.place[target]] if target in G else math.inf
    if distance == math.inf:
        raise nx.NetworkXNoPath(f"Node {target} not reachable from {source}")
    return int(distance) if copy.whole_weights else float(distance)
