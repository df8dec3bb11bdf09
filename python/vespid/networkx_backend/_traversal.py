"""Breadth-first traversals in NetworkX's own order, with the arguments and the errors of its own.

An iterator searches when its first item is asked for. If the caller then changes edges that it has
yet to follow, it raises RuntimeError, as a loop over a dict does.
"""

from __future__ import annotations

import warnings
from collections.abc import Collection, Hashable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import networkx as nx

from ._declining import VERSION, decline_if
from ._reader import NxGraph, Reader
from ._search import Found, check_cutoff, depths


def _search(reader: Reader, sources: Collection[Hashable], limit: float | None = None) -> Found:
    for node in sources:
        if node not in reader.original:
            kind = "digraph" if reader.original.is_directed() else "graph"
            raise nx.NetworkXError(f"The node {node} is not in the {kind}.")
    return depths(reader, sources, limit)


def _require_unchanged(reader: Reader, found: Found, nodes: Collection[Hashable]) -> None:
    if not reader.agrees(found.snapshot, nodes):
        raise RuntimeError("the graph changed during the search")


def _families(reader: Reader, source: Hashable, limit: float | None) -> Iterator[tuple[Any, Any]]:
    """Each node that has children in the tree, and a list of them."""
    found = _search(reader, [source], limit)
    nodes, parents = found.snapshot.nodes, found.parents()
    children: dict[int, list[Any]] = {}
    for vertex, parent in parents.items():
        if vertex != parent:
            children.setdefault(parent, []).append(nodes[vertex])
    for vertex in parents:
        if limit is None or found.length[vertex] < limit:
            _require_unchanged(reader, found, [nodes[vertex]])
        if vertex in children:
            yield nodes[vertex], children[vertex]


def _tree(
    G: NxGraph, source: Hashable, reverse: bool, depth_limit: float | None, sort_neighbors: object
) -> Iterator[tuple[Any, Any]]:
    decline_if(sort_neighbors is not None, "a function that lists or sorts neighbours")
    check_cutoff(depth_limit)
    return _families(Reader(G, reverse=reverse), source, depth_limit)


def bfs_edges(
    G: NxGraph,
    source: Hashable,
    reverse: bool = False,
    depth_limit: float | None = None,
    sort_neighbors: object = None,
) -> Iterator[tuple[Any, Any]]:
    families = _tree(G, source, reverse, depth_limit, sort_neighbors)
    return ((parent, child) for parent, children in families for child in children)


def generic_bfs_edges(
    G: NxGraph, source: Hashable, neighbors: object = None, depth_limit: float | None = None
) -> Iterator[tuple[Any, Any]]:
    return bfs_edges(G, source, False, depth_limit, neighbors)


def bfs_tree(
    G: NxGraph,
    source: Hashable,
    reverse: bool = False,
    depth_limit: float | None = None,
    sort_neighbors: object = None,
) -> NxGraph:
    edges = list(bfs_edges(G, source, reverse, depth_limit, sort_neighbors))
    tree: NxGraph = nx.DiGraph()
    tree.update(edges, [source])
    return tree


def bfs_predecessors(
    G: NxGraph, source: Hashable, depth_limit: float | None = None, sort_neighbors: object = None
) -> Iterator[tuple[Any, Any]]:
    edges = bfs_edges(G, source, False, depth_limit, sort_neighbors)
    if VERSION >= (3, 7):
        notice = "\n\nbfs_predecessors is deprecated by NetworkX; turn the pairs of bfs_edges round"
        warnings.warn(notice, DeprecationWarning, stacklevel=2)
    return map(itemgetter(1, 0), edges)


def bfs_successors(
    G: NxGraph, source: Hashable, depth_limit: float | None = None, sort_neighbors: object = None
) -> Iterator[tuple[Any, list[Any]]]:
    families = _tree(G, source, False, depth_limit, sort_neighbors)

    def with_the_source() -> Iterator[tuple[Any, list[Any]]]:
        yield next(families, (source, []))
        yield from families

    return with_the_source()


def bfs_layers(G: NxGraph, sources: Any) -> Iterator[list[Any]]:
    reader = Reader(G)

    def layers() -> Iterator[list[Any]]:
        given = [sources] if sources in G else sources
        # The order of the first layer decides that of all others.
        first = list(given if VERSION < (3, 5) else set(given))
        if not first:
            return
        found = _search(reader, first)
        for depth, places in groupby(found.parents(), found.length.item):
            layer = [found.snapshot.nodes[place] for place in places]
            yield list(layer if depth > 0 else first)
            _require_unchanged(reader, found, layer)

    return layers()


def descendants(G: NxGraph, source: Hashable) -> set[Any]:
    return set(_search(Reader(G), [source]).nodes()) - {source}


def ancestors(G: NxGraph, source: Hashable) -> set[Any]:
    return set(_search(Reader(G, reverse=True), [source]).nodes()) - {source}


def descendants_at_distance(G: NxGraph, source: Hashable, distance: int) -> set[Any]:
    if source not in G:
        raise nx.NetworkXError(f"The node {source} is not in the graph.")
    lengths = _search(Reader(G), [source], distance).lengths()
    return {node for node, depth in lengths.items() if depth == distance}
