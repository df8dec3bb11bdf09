"""Triangles, cores and similarity, with the arguments and the errors of NetworkX's functions."""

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
    decline_if(G.is_directed(), "directed graphs here")
    decline_if(G.is_multigraph(), "multigraphs here")
    decline_if(weight is not None, "`weight`")
    return read(G)


def _of(G: NxGraph, snapshot: Snapshot, values: vespid.VertexArray, nodes: Any) -> Any:
    """For all nodes, for one, or for those of several that are in the graph."""
    if nodes is None:
        return snapshot.by_node(values)
    if nodes in G:
        return values[snapshot.place[nodes]]
    chosen = list(G.nbunch_iter(nodes))
    return dict(zip(chosen, values.to_numpy()[snapshot.places(chosen)].tolist(), strict=True))


def triangles(G: NxGraph, nodes: Any = None) -> Any:
    # NetworkX takes a multigraph only if it is asked about all nodes. Parallel edges are then one.
    snapshot = read(G) if nodes is None else _read_simple(G)
    return _of(G, snapshot, vespid.clustering_coefficients(snapshot.graph()).triangles_at, nodes)


def clustering(G: NxGraph, nodes: Any = None, weight: Hashable = None) -> Any:
    snapshot = _read_simple(G, weight)
    return _of(G, snapshot, vespid.clustering_coefficients(snapshot.graph()).coefficient, nodes)


def average_clustering(
    G: NxGraph, nodes: Any = None, weight: Hashable = None, count_zeros: bool = True
) -> float:
    values: list[float] = [c for c in clustering(G, nodes, weight).values() if count_zeros or c > 0]
    return sum(values) / len(values)


def transitivity(G: NxGraph) -> float:
    return vespid.clustering_coefficients(_read_simple(G).graph()).transitivity


def _without_loops(snapshot: Snapshot) -> vespid.Graph:
    graph = snapshot.graph()
    if graph.num_loops > 0:
        raise nx.NetworkXNotImplemented(
            "Input graph has self loops which is not permitted; "
            "Consider using G.remove_edges_from(nx.selfloop_edges(G))."
        )
    return graph


def core_number(G: NxGraph) -> dict[Any, int]:
    # In a directed graph NetworkX counts two opposite arcs as two neighbours.
    snapshot = _read_simple(G)
    return snapshot.by_node(vespid.core_numbers(_without_loops(snapshot)).core)


def k_truss(G: NxGraph, k: int) -> NxGraph:
    snapshot = read(G)
    edges = vespid.truss_numbers(_without_loops(snapshot)).edges
    weak = edges.columns["truss"].to_numpy() < k
    ends = (snapshot.nodes_at(end.to_numpy()[weak]) for end in (edges.sources, edges.targets))
    truss = G.copy()
    truss.remove_edges_from(zip(*ends, strict=True))
    truss.remove_nodes_from([node for node, degree in truss.degree if degree == 0])
    return truss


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
