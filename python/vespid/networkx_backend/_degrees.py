"""Degrees and loops. Each function has the arguments and the errors of NetworkX's."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._checks import Direction
from ._declining import decline_if
from ._reader import NxGraph, Reader, read
from ._snapshot import Snapshot


def read_each_edge(G: NxGraph) -> Snapshot:
    """A snapshot with an arc for each of the parallel edges."""
    return read(G, None, "sum")


def degrees(snapshot: Snapshot, direction: Direction = "both") -> NDArray[np.int64]:
    """Counting the arcs takes less time than making a graph of them."""
    sources, targets = snapshot.arcs
    leaving = np.diff(snapshot.starts)
    if direction == "out":
        return leaving
    # An undirected edge leaves both of its ends already, unless it is a loop.
    entered = targets if snapshot.directed else targets[sources == targets]
    entering = np.bincount(entered, minlength=len(snapshot))
    return entering if direction == "in" else leaving + entering


def _centrality(G: NxGraph, direction: Direction) -> dict[Any, float]:
    if len(G) <= 1:
        return dict.fromkeys(G, 1)
    snapshot = read_each_edge(G)
    return snapshot.by_node(degrees(snapshot, direction) * (1 / (len(G) - 1)))


def degree_centrality(G: NxGraph) -> dict[Any, float]:
    return _centrality(G, "both")


def in_degree_centrality(G: NxGraph) -> dict[Any, float]:
    return _centrality(G, "in")


def out_degree_centrality(G: NxGraph) -> dict[Any, float]:
    return _centrality(G, "out")


def is_isolate(G: NxGraph, n: Hashable) -> bool:
    """The node's own lists tell, so no snapshot is needed."""
    decline_if(n not in G, "a node that is not in the graph")
    # In a view of a multigraph, a list's length also counts neighbours whose edges are all hidden.
    return not any(True for _ in nx.all_neighbors(G, n))


def isolates(G: NxGraph) -> Iterator[Any]:
    reader = Reader(G)
    if not reader.is_fixed:
        # The caller may edit the graph between two items, so each node is read in its turn.
        return (node for node in G if is_isolate(G, node))
    snapshot = reader.current()
    return iter(snapshot.nodes_at(np.flatnonzero(degrees(snapshot) == 0)))


def number_of_isolates(G: NxGraph) -> int:
    return int(np.count_nonzero(degrees(read(G)) == 0))


def number_of_selfloops(G: NxGraph) -> int:
    sources, targets = read_each_edge(G).arcs
    return int(np.count_nonzero(sources == targets))
