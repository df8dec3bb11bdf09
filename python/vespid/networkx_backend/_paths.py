"""Paths that are measured in edges, with the arguments and the errors of NetworkX's functions."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any

import networkx as nx

import vespid

from ._declining import VERSION, decline_if
from ._reader import NxGraph, Reader, read
from ._search import check_cutoff, depths, from_each_node, require_nodes, route


def single_source_shortest_path_length(
    G: NxGraph, source: Hashable, cutoff: float | None = None
) -> dict[Any, int]:
    return depths(Reader(G), [source], cutoff).lengths()


def single_source_shortest_path(
    G: NxGraph, source: Hashable, cutoff: float | None = None
) -> dict[Any, list[Any]]:
    return depths(Reader(G), [source], cutoff).paths()


def single_target_shortest_path_length(
    G: NxGraph, target: Hashable, cutoff: float | None = None
) -> dict[Any, int] | Iterator[tuple[Any, int]]:
    require_nodes(G, target, role="Target")
    lengths = depths(Reader(G, reverse=True), [target], cutoff).lengths()
    return iter(lengths.items()) if VERSION < (3, 5) else lengths


def single_target_shortest_path(
    G: NxGraph, target: Hashable, cutoff: float | None = None
) -> dict[Any, list[Any]]:
    if target not in G:
        raise nx.NodeNotFound(f"Target {target} not in G")
    return depths(Reader(G, reverse=True), [target], cutoff).paths(backwards=True)


def all_pairs_shortest_path_length(
    G: NxGraph, cutoff: float | None = None
) -> Iterator[tuple[Any, dict[Any, int]]]:
    check_cutoff(cutoff)
    reader = Reader(G)
    return from_each_node(G, lambda node: depths(reader, [node], cutoff).lengths())


def all_pairs_shortest_path(
    G: NxGraph, cutoff: float | None = None
) -> Iterator[tuple[Any, dict[Any, list[Any]]]]:
    check_cutoff(cutoff)
    reader = Reader(G)
    return from_each_node(G, lambda node: depths(reader, [node], cutoff).paths())


def bidirectional_shortest_path(G: NxGraph, source: Hashable, target: Hashable) -> list[Any]:
    return route(G, source, target, None, from_both_ends=True)[1]


def has_path(G: NxGraph, source: Hashable, target: Hashable) -> bool:
    decline_if(source is None or target is None, "None for a node")
    if not G.is_directed():
        require_nodes(G, source, role="Source")
        require_nodes(G, target, role="Target")
        snapshot = read(G)
        labels = snapshot.once(vespid.connected_components).label.to_numpy()
        return bool(labels[snapshot.place[source]] == labels[snapshot.place[target]])
    try:
        bidirectional_shortest_path(G, source, target)
    except nx.NetworkXNoPath:
        return False
    return True
