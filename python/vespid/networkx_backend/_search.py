"""Searches that the functions for paths and traversals share."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Any, TypeVar

import networkx as nx
import numpy as np
from numpy.typing import NDArray

import vespid

from ._declining import decline_if, is_number
from ._reader import NxGraph, Reader
from ._snapshot import Places, Snapshot, grouped

#: A search that reaches more than this share of the nodes is checked in one pass over the graph,
#: which is quicker than picking out their lists.
_LOCAL_SHARE = 0.2

_Row = TypeVar("_Row")


@dataclass(frozen=True)
class Found:
    snapshot: Snapshot
    sources: Places
    length: NDArray[Any]
    """For each vertex: a depth, which is an integer, or else a distance."""
    is_reached: NDArray[np.bool_]

    def nodes(self) -> list[Any]:
        return self.snapshot.nodes_at(np.flatnonzero(self.is_reached))

    def lengths(self) -> dict[Any, Any]:
        """The nearest come first."""
        places = np.flatnonzero(self.is_reached)
        places = places[np.argsort(self.length[places], kind="stable")]
        lengths = self.snapshot.as_lengths(self.length[places])
        return dict(zip(self.snapshot.nodes_at(places), lengths, strict=True))

    def parents(self) -> dict[int, int]:
        """The very tree that NetworkX finds, in the order in which it visits the vertices.

        A source is its own parent. Only arcs on shortest paths can decide a tie, so the queue of
        a sequential search is played through on those alone.
        """
        onward = self._arcs_on_shortest_paths()
        parent = {source: source for source in self.sources.tolist()}
        if self.length.dtype.kind == "i":
            queue = list(parent)
            for vertex in queue:
                for target in onward.get(vertex, ()):
                    if target not in parent:
                        parent[target] = vertex
                        queue.append(target)
            return parent
        visited, length = {}, self.length.data
        heap = [(0, turn, source) for turn, source in enumerate(parent)]
        while heap:
            vertex = heappop(heap)[2]
            visited[vertex] = parent[vertex]
            for target in onward.get(vertex, ()):
                if target not in parent:
                    heappush(heap, (length[target], len(parent), target))
                    parent[target] = vertex
        return visited

    def paths(self, *, backwards: bool = False) -> dict[Any, list[Any]]:
        """From a source to each node, or with `backwards` from each node to the source."""
        nodes = self.snapshot.nodes
        paths: dict[int, list[Any]] = {}
        for vertex, parent in self.parents().items():
            before = paths.get(parent, [])
            paths[vertex] = [nodes[vertex], *before] if backwards else [*before, nodes[vertex]]
        return dict(zip(map(nodes.__getitem__, paths), paths.values(), strict=True))

    def _arcs_on_shortest_paths(self) -> dict[int, list[int]]:
        arcs = self.snapshot.arcs_from(np.flatnonzero(self.is_reached))
        sources, targets = (ends[arcs] for ends in self.snapshot.arcs)
        is_tight = self.length[sources] + self.snapshot.weights[arcs] == self.length[targets]
        is_tight &= self.is_reached[targets]
        return grouped(sources[is_tight], targets[is_tight])


def _up_to_date(
    reader: Reader, sources: Collection[Hashable], search: Callable[[Snapshot], Found]
) -> Found:
    """An earlier snapshot's answer stands if the nodes that it reaches have the same lists."""
    earlier = reader.latest
    if reader.is_fixed or earlier is None or not all(node in earlier.place for node in sources):
        return search(reader.current())
    try:
        found = search(earlier)
    except NotImplementedError:  # The reason to decline may be out of date too.
        return search(reader.current())
    is_local = np.count_nonzero(found.is_reached) <= _LOCAL_SHARE * len(earlier)
    if is_local and reader.agrees(earlier, found.nodes()):
        return found
    snapshot = reader.current()
    return found if snapshot is earlier else search(snapshot)


def check_cutoff(cutoff: float | None) -> None:
    decline_if(cutoff is not None and not (is_number(cutoff) and cutoff >= 0), "this `cutoff`")


def require_nodes(G: NxGraph, *nodes: Hashable, role: str = "Node") -> None:
    for node in nodes:
        if node not in G:
            raise nx.NodeNotFound(f"{role} {node} is not in G")


def depths(
    reader: Reader,
    sources: Collection[Hashable],
    cutoff: float | None = None,
    *,
    either_way: bool = False,
) -> Found:
    """The reader must be one without weights."""
    require_nodes(reader.original, *sources, role="Source")
    check_cutoff(cutoff)

    def search(snapshot: Snapshot) -> Found:
        # NetworkX goes on while the depth is below the cutoff.
        limit = None if cutoff is None or cutoff >= len(snapshot) else math.ceil(cutoff)
        graph, places = snapshot.graph_of_arcs(), snapshot.places(sources)
        found = vespid.bfs(
            graph, places, max_depth=limit, direction="both" if either_way else "out"
        )
        depth = found.depth.to_numpy()
        return Found(snapshot, places, depth, depth >= 0)

    # The lists of the nodes that were reached do not show a new arc that enters one of them.
    return search(reader.current()) if either_way else _up_to_date(reader, sources, search)


def distances(reader: Reader, sources: Collection[Hashable], cutoff: float | None = None) -> Found:
    require_nodes(reader.original, *sources, role="Source")
    check_cutoff(cutoff)

    def search(snapshot: Snapshot) -> Found:
        snapshot.require_exact_sums()
        places = snapshot.places(sources)
        distance = vespid.shortest_paths(snapshot.graph_of_arcs(), places).distance.to_numpy()
        is_near = distance <= (np.inf if cutoff is None else cutoff)
        return Found(snapshot, places, distance, np.isfinite(distance) & is_near)

    return _up_to_date(reader, sources, search)


def no_path(source: object, target: Hashable) -> nx.NetworkXNoPath:
    return nx.NetworkXNoPath(f"No path leads from {source} to {target}.")


def route(
    G: NxGraph, source: Hashable, target: Hashable, weight: Hashable, *, from_both_ends: bool
) -> tuple[Any, list[Any]]:
    """The length of a shortest path, and its nodes.

    Where NetworkX searches `from_both_ends`, it needs both to be nodes, and to agree on each edge.
    """
    require_nodes(G, source, role="Source")
    if from_both_ends:
        require_nodes(G, target, role="Target")
    if target not in G:
        raise no_path(source, target)
    snapshot = Reader(G, weight).current()
    snapshot.require_exact_sums()
    ends = snapshot.place[source], snapshot.place[target]
    graph = snapshot.graph() if from_both_ends else snapshot.graph_of_arcs()
    found = vespid.shortest_path(graph, *ends, use_weights=True)
    if len(found.vertices) == 0:
        raise no_path(source, target)
    return snapshot.as_length(found.length), snapshot.nodes_at(found.vertices.to_numpy())


def from_each_node(G: NxGraph, row: Callable[[Any], _Row]) -> Iterator[tuple[Any, _Row]]:
    """Each row is of the graph as it is when that row's turn comes."""
    for node in G:
        yield node, row(node)
