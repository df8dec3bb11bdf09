"""Distances and reachability. Each function has the arguments and the errors of NetworkX's."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Hashable, Iterator
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

import vespid

from ._declining import decline_if, is_number
from ._reader import NxGraph, Reader
from ._snapshot import Snapshot

#: A search that reaches more than this share of the nodes is checked in one pass over the graph,
#: which is quicker than picking out their lists.
_LOCAL_SHARE = 0.2


def _search(
    reader: Reader, sources: Collection[Hashable], lengths: Callable[[Snapshot], dict[Any, Any]]
) -> dict[Any, Any]:
    """An earlier snapshot's answer stands if the nodes that it reaches have the same lists."""
    earlier = reader.latest
    if earlier is None or not all(source in earlier.place for source in sources):
        return lengths(reader.current())
    try:
        found = lengths(earlier)
    except NotImplementedError:  # The reason to decline may be out of date too.
        return lengths(reader.current())
    if len(found) <= _LOCAL_SHARE * len(earlier) and reader.agrees(earlier, found):
        return found
    snapshot = reader.current()
    return found if snapshot is earlier else lengths(snapshot)


def _nearest_first(
    snapshot: Snapshot, lengths: NDArray[Any], reached: NDArray[np.bool_]
) -> dict[Any, Any]:
    places = np.flatnonzero(reached)
    places = places[np.argsort(lengths[places], kind="stable")]
    return dict(zip(snapshot.nodes_at(places), lengths[places].tolist(), strict=True))


def _check_cutoff(cutoff: float | None) -> None:
    decline_if(cutoff is not None and not (is_number(cutoff) and cutoff >= 0), "this `cutoff`")


def _depths(reader: Reader, source: Hashable, cutoff: float | None = None) -> dict[Any, int]:
    _check_cutoff(cutoff)

    def lengths(snapshot: Snapshot) -> dict[Any, int]:
        # NetworkX goes on while the depth is below the cutoff.
        limit = None if cutoff is None or cutoff >= len(snapshot) else math.ceil(cutoff)
        found = vespid.bfs(snapshot.graph_of_arcs(), snapshot.place[source], max_depth=limit)
        depths = found.depth.to_numpy()
        return _nearest_first(snapshot, depths, depths >= 0)

    return _search(reader, [source], lengths)


def _check_sums(snapshot: Snapshot) -> None:
    too_large = snapshot.whole_weights and snapshot.total_weight >= 2**53
    decline_if(too_large, "sums of integers this large")


def _distances(
    reader: Reader, sources: Collection[Hashable], cutoff: float | None = None
) -> dict[Any, float]:
    for source in sources:
        if source not in reader.original:
            raise nx.NodeNotFound(f"Node {source} not found in graph")
    _check_cutoff(cutoff)

    def lengths(snapshot: Snapshot) -> dict[Any, float]:
        _check_sums(snapshot)
        found = vespid.shortest_paths(snapshot.graph_of_arcs(), snapshot.places(sources))
        distances = found.distance.to_numpy()
        reached = np.isfinite(distances) & (distances <= (np.inf if cutoff is None else cutoff))
        if snapshot.whole_weights:
            distances = np.where(reached, distances, 0).astype(np.int64)
        return _nearest_first(snapshot, distances, reached)

    return _search(reader, sources, lengths)


def _require_node(G: NxGraph, node: Hashable) -> None:
    if node not in G:
        kind = "digraph" if G.is_directed() else "graph"
        raise nx.NetworkXError(f"The node {node} is not in the {kind}.")


def single_source_shortest_path_length(
    G: NxGraph, source: Hashable, cutoff: float | None = None
) -> dict[Any, int]:
    if source not in G:
        raise nx.NodeNotFound(f"Source {source} is not in G")
    return _depths(Reader(G), source, cutoff)


def single_target_shortest_path_length(
    G: NxGraph, target: Hashable, cutoff: float | None = None
) -> dict[Any, int] | Iterator[tuple[Any, int]]:
    if target not in G:
        raise nx.NodeNotFound(f"Target {target} is not in G")
    depths = _depths(Reader(G, reverse=True), target, cutoff)
    # This function is the only one whose result has another type in NetworkX 3.4.
    return iter(depths.items()) if nx.__version__.split(".")[:2] == ["3", "4"] else depths


def all_pairs_shortest_path_length(
    G: NxGraph, cutoff: float | None = None
) -> Iterator[tuple[Any, dict[Any, int]]]:
    _check_cutoff(cutoff)
    reader = Reader(G)

    def rows() -> Iterator[tuple[Any, dict[Any, int]]]:
        for node in G:
            yield node, _depths(reader, node, cutoff)

    return rows()


def descendants(G: NxGraph, source: Hashable) -> set[Any]:
    _require_node(G, source)
    return _depths(Reader(G), source).keys() - {source}


def ancestors(G: NxGraph, source: Hashable) -> set[Any]:
    _require_node(G, source)
    return _depths(Reader(G, reverse=True), source).keys() - {source}


def descendants_at_distance(G: NxGraph, source: Hashable, distance: int) -> set[Any]:
    if source not in G:
        raise nx.NetworkXError(f"The node {source} is not in the graph.")
    depths = _depths(Reader(G), source, distance)
    return {node for node, depth in depths.items() if depth == distance}


def has_path(G: NxGraph, source: Hashable, target: Hashable) -> bool:
    for role, node in ("Source", source), ("Target", target):
        decline_if(node is None, "None for a node")
        if node not in G:
            raise nx.NodeNotFound(f"{role} {node} is not in G")
    return target in _depths(Reader(G), source)


def multi_source_dijkstra_path_length(
    G: NxGraph,
    sources: Collection[Hashable],
    cutoff: float | None = None,
    weight: Hashable = "weight",
) -> dict[Any, float]:
    decline_if(isinstance(sources, Iterator), "an iterator for `sources`")
    if not sources:
        raise ValueError("sources must not be empty")
    return _distances(Reader(G, weight), sources, cutoff)


def single_source_dijkstra_path_length(
    G: NxGraph, source: Hashable, cutoff: float | None = None, weight: Hashable = "weight"
) -> dict[Any, float]:
    return _distances(Reader(G, weight), [source], cutoff)


def all_pairs_dijkstra_path_length(
    G: NxGraph, cutoff: float | None = None, weight: Any = "weight"
) -> Iterator[tuple[Any, dict[Any, float]]]:
    _check_cutoff(cutoff)
    reader = Reader(G, weight)
    _check_sums(reader.current())

    def rows() -> Iterator[tuple[Any, dict[Any, float]]]:
        for node in G:
            try:
                row = _distances(reader, [node], cutoff)
            except NotImplementedError:
                # The caller has changed a weight while iterating, when it is too late to decline.
                row = nx.single_source_dijkstra_path_length(
                    G, node, cutoff, weight, backend="networkx"
                )
            yield node, row

    return rows()


def dijkstra_path_length(
    G: NxGraph, source: Hashable, target: Hashable, weight: Hashable = "weight"
) -> float:
    distances = _distances(Reader(G, weight), [source])
    if target not in distances:
        raise nx.NetworkXNoPath(f"Node {target} not reachable from {source}")
    return distances[target]
