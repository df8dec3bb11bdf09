"""Triangles and similarity, with the arguments and the errors of NetworkX's functions."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import networkx as nx
import numpy as np

import vespid

from ._declining import decline_if
from ._reader import NxGraph, Reader, read
from ._snapshot import Snapshot


def _read_simple(G: NxGraph, weight: Hashable = None) -> Snapshot:
    decline_if(G.is_multigraph(), "multigraphs here")
    return read(G, weight)


def _of(G: NxGraph, snapshot: Snapshot, values: vespid.VertexArray, nodes: Any) -> Any:
    """For all nodes, for one, or for those of several that are in the graph."""
    if nodes is None:
        return snapshot.by_node(values)
    if nodes in G:
        return values[snapshot.place[nodes]]
    return snapshot.for_nodes(values, G.nbunch_iter(nodes))


def triangles(G: NxGraph, nodes: Any = None) -> Any:
    # NetworkX takes a multigraph only if it is asked about all nodes. Parallel edges are then one.
    snapshot = read(G) if nodes is None else _read_simple(G)
    return _of(G, snapshot, snapshot.once(vespid.clustering_coefficients).triangles_at, nodes)


def clustering(G: NxGraph, nodes: Any = None, weight: Hashable = None) -> Any:
    snapshot = _read_simple(G, weight)
    if weight is None and not G.is_directed():
        return _of(G, snapshot, snapshot.once(vespid.clustering_coefficients).coefficient, nodes)
    # NetworkX divides by the greatest weight.
    decline_if(len(snapshot.weights) > 0 and snapshot.weights.max() == 0, "weights that are all 0")
    return _of(G, snapshot, snapshot.once(vespid.weighted_clustering), nodes)


def average_clustering(
    G: NxGraph, nodes: Any = None, weight: Hashable = None, count_zeros: bool = True
) -> float:
    values: list[float] = [c for c in clustering(G, nodes, weight).values() if count_zeros or c > 0]
    return sum(values) / len(values)


def transitivity(G: NxGraph) -> float:
    # In a directed graph NetworkX follows only the arcs that leave each node.
    decline_if(G.is_directed(), "directed graphs here")
    return _read_simple(G).once(vespid.clustering_coefficients).transitivity


def jaccard_coefficient(
    G: NxGraph, ebunch: Iterable[tuple[Any, Any]] | None = None
) -> Iterator[tuple[Any, Any, float]]:
    reader = Reader(G)
    snapshot = reader.current()
    graph = snapshot.graph()
    # NetworkX counts a loop among a pair's neighbours, but never among those that it shares.
    decline_if(graph.num_loops > 0, "loops here")

    def checked(u: Any, v: Any, score: float | None) -> tuple[Any, Any, float]:
        """The caller may edit the graph between two pairs. NetworkX scores those affected."""
        if score is not None and reader.agrees(snapshot, (u, v)):
            return u, v, score
        return u, v, next(nx.jaccard_coefficient(G, [(u, v)], backend="networkx"))[2]

    def non_edges() -> Iterator[tuple[Any, Any, float]]:
        # All pairs without an edge can be too many to hold, so they are scored one node at a time.
        every = np.arange(len(snapshot), dtype=np.int32)
        for u, pairs in groupby(nx.non_edges(G), itemgetter(0)):
            row = {}
            if u in snapshot.place:
                same = np.full_like(every, snapshot.place[u])
                row = snapshot.by_node(vespid.jaccard(graph, same, every))
            yield from (checked(u, v, row.get(v)) for _, v in pairs)

    if ebunch is None:
        return non_edges()
    ends = [node for u, v in ebunch for node in (u, v)]
    for node in ends:
        if node not in G:
            raise nx.NodeNotFound(f"Node {node} not in G.")
    firsts, seconds = ends[::2], ends[1::2]
    scores = vespid.jaccard(graph, snapshot.places(firsts), snapshot.places(seconds))
    return (checked(*triple) for triple in zip(firsts, seconds, scores.tolist(), strict=True))
