"""Paths that are measured by weights, with the arguments and the errors of NetworkX's functions.

Negative weights are declined, and so the functions named after Bellman and Ford are Dijkstra's.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator
from typing import Any

import networkx as nx

from ._declining import decline_if, networkx_own
from ._reader import NxGraph, Reader
from ._search import Found, check_cutoff, distances, from_each_node, no_path, route


def _from(G: NxGraph, sources: Collection[Any], cutoff: float | None, weight: Hashable) -> Found:
    decline_if(isinstance(sources, Iterator), "an iterator for `sources`")
    if not sources:
        raise ValueError("sources must not be empty")
    return distances(Reader(G, weight), sources, cutoff)


def _lengths_and_paths(found: Found) -> tuple[dict[Any, float], dict[Any, list[Any]]]:
    return found.lengths(), found.paths()


def multi_source_dijkstra(
    G: NxGraph,
    sources: Collection[Hashable],
    target: Hashable = None,
    cutoff: float | None = None,
    weight: Hashable = "weight",
) -> tuple[Any, Any]:
    found = _from(G, sources, cutoff, weight)
    if target is None:
        return _lengths_and_paths(found)
    snapshot = found.snapshot
    place = snapshot.place.get(target)
    if place is None or not found.is_reached[place]:
        raise no_path(sources, target)
    parents, path = found.parents(), [place]
    while parents[path[-1]] != path[-1]:
        path.append(parents[path[-1]])
    return snapshot.as_length(found.length[place]), [snapshot.nodes[v] for v in path[::-1]]


def multi_source_dijkstra_path(
    G: NxGraph,
    sources: Collection[Hashable],
    cutoff: float | None = None,
    weight: Hashable = "weight",
) -> dict[Any, list[Any]]:
    return _from(G, sources, cutoff, weight).paths()


def multi_source_dijkstra_path_length(
    G: NxGraph,
    sources: Collection[Hashable],
    cutoff: float | None = None,
    weight: Hashable = "weight",
) -> dict[Any, float]:
    return _from(G, sources, cutoff, weight).lengths()


def single_source_dijkstra(
    G: NxGraph,
    source: Hashable,
    target: Hashable = None,
    cutoff: float | None = None,
    weight: Hashable = "weight",
) -> tuple[Any, Any]:
    return multi_source_dijkstra(G, [source], target, cutoff, weight)


def single_source_dijkstra_path(
    G: NxGraph, source: Hashable, cutoff: float | None = None, weight: Hashable = "weight"
) -> dict[Any, list[Any]]:
    return _from(G, [source], cutoff, weight).paths()


def single_source_dijkstra_path_length(
    G: NxGraph, source: Hashable, cutoff: float | None = None, weight: Hashable = "weight"
) -> dict[Any, float]:
    return _from(G, [source], cutoff, weight).lengths()


def dijkstra_path(
    G: NxGraph, source: Hashable, target: Hashable, weight: Hashable = "weight"
) -> Any:
    return multi_source_dijkstra(G, [source], target, None, weight)[1]


def dijkstra_path_length(
    G: NxGraph, source: Hashable, target: Hashable, weight: Hashable = "weight"
) -> Any:
    return route(G, source, target, weight, from_both_ends=False)[0]


def bidirectional_dijkstra(
    G: NxGraph, source: Hashable, target: Hashable, weight: Hashable = "weight"
) -> tuple[Any, list[Any]]:
    return route(G, source, target, weight, from_both_ends=True)


def single_source_bellman_ford(
    G: NxGraph, source: Hashable, target: Hashable = None, weight: Hashable = "weight"
) -> tuple[Any, Any]:
    return multi_source_dijkstra(G, [source], target, None, weight)


def single_source_bellman_ford_path(
    G: NxGraph, source: Hashable, weight: Hashable = "weight"
) -> dict[Any, list[Any]]:
    return _from(G, [source], None, weight).paths()


def single_source_bellman_ford_path_length(
    G: NxGraph, source: Hashable, weight: Hashable = "weight"
) -> dict[Any, float]:
    return _from(G, [source], None, weight).lengths()


bellman_ford_path = dijkstra_path
bellman_ford_path_length = dijkstra_path_length


def _all_pairs(
    G: NxGraph, weight: Hashable, row: Callable[[Found], Any], single_source: str, **limit: Any
) -> Iterator[tuple[Any, Any]]:
    """`single_source` names NetworkX's function for one row, and `limit` holds any `cutoff`."""
    check_cutoff(limit.get("cutoff"))
    reader = Reader(G, weight)
    reader.current().require_exact_sums()

    def row_from(node: Hashable) -> Any:
        try:
            return row(distances(reader, [node], **limit))
        except NotImplementedError:
            # The caller has changed a weight while iterating, when it is too late to decline.
            return networkx_own(single_source)(G, node, weight=weight, **limit)

    return from_each_node(G, row_from)


def all_pairs_dijkstra(
    G: NxGraph, cutoff: float | None = None, weight: Hashable = "weight"
) -> Iterator[tuple[Any, Any]]:
    return _all_pairs(G, weight, _lengths_and_paths, "single_source_dijkstra", cutoff=cutoff)


def all_pairs_dijkstra_path(
    G: NxGraph, cutoff: float | None = None, weight: Hashable = "weight"
) -> Iterator[tuple[Any, Any]]:
    return _all_pairs(G, weight, Found.paths, "single_source_dijkstra_path", cutoff=cutoff)


def all_pairs_dijkstra_path_length(
    G: NxGraph, cutoff: float | None = None, weight: Hashable = "weight"
) -> Iterator[tuple[Any, Any]]:
    return _all_pairs(G, weight, Found.lengths, "single_source_dijkstra_path_length", cutoff=cutoff)


def all_pairs_bellman_ford_path(
    G: NxGraph, weight: Hashable = "weight"
) -> Iterator[tuple[Any, Any]]:
    return _all_pairs(G, weight, Found.paths, "single_source_bellman_ford_path")


def all_pairs_bellman_ford_path_length(
    G: NxGraph, weight: Hashable = "weight"
) -> Iterator[tuple[Any, Any]]:
    return _all_pairs(G, weight, Found.lengths, "single_source_bellman_ford_path_length")


def is_negatively_weighted(
    G: NxGraph, edge: tuple[Any, ...] | None = None, weight: Any = "weight"
) -> bool:
    if edge is None:
        return bool((Reader(G, weight, signed=True).current().edges()[2] < 0).any())
    attributes = G.get_edge_data(*edge)
    if attributes is None:
        raise nx.NetworkXError(f"The graph has no edge {edge!r}.")
    return bool(attributes.get(weight, 0) < 0)
