"""Triangles, cores and communities, with the arguments and the errors of NetworkX's functions."""

from __future__ import annotations

import random
from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np
from networkx.algorithms.community.quality import NotAPartition

import vespid

from ._converted import Converted, decline_if, is_number


def _clustering(G: Converted, weight: Hashable = None) -> vespid.CoefficientsResult:
    decline_if(G.is_directed(), "directed graphs here")
    decline_if(G.is_multigraph(), "multigraphs here")
    decline_if(weight is not None, "`weight`")
    return vespid.clustering_coefficients(G.structure())


def _of(G: Converted, values: vespid.VertexArray, nodes: Any) -> Any:
    """For all nodes, for one, or for those of several that are in the graph."""
    if nodes is None:
        return G.by_node(values)
    if nodes in G:
        return values[G.place[nodes]]
    chosen = list(G.original.nbunch_iter(nodes))
    return dict(zip(chosen, values.to_numpy()[G.places(chosen)].tolist(), strict=True))


def triangles(G: Converted, nodes: Any = None) -> Any:
    return _of(G, _clustering(G).triangles_at, nodes)


def clustering(G: Converted, nodes: Any = None, weight: Hashable = None) -> Any:
    return _of(G, _clustering(G, weight).coefficient, nodes)


def average_clustering(
    G: Converted, nodes: Any = None, weight: Hashable = None, count_zeros: bool = True
) -> float:
    values: list[float] = [c for c in clustering(G, nodes, weight).values() if count_zeros or c > 0]
    return sum(values) / len(values)


def transitivity(G: Converted) -> float:
    return _clustering(G).transitivity


def _without_loops(G: Converted) -> vespid.Graph:
    graph = G.structure()
    if graph.num_loops > 0:
        raise nx.NetworkXNotImplemented(
            "Input graph has self loops which is not permitted; "
            "Consider using G.remove_edges_from(nx.selfloop_edges(G))."
        )
    return graph


def core_number(G: Converted) -> dict[Any, int]:
    # There NetworkX counts two opposite arcs as two neighbours.
    decline_if(G.is_directed(), "directed graphs here")
    return G.by_node(vespid.core_numbers(_without_loops(G)).core)


def k_truss(G: Converted, k: int) -> nx.Graph[Any]:
    edges = vespid.truss_numbers(_without_loops(G)).edges
    weak = edges.columns["truss"].to_numpy() < k
    ends = (G.nodes_at(end.to_numpy()[weak]) for end in (edges.sources, edges.targets))
    truss = G.original.copy()
    truss.remove_edges_from(zip(*ends, strict=True))
    truss.remove_nodes_from([node for node, degree in truss.degree if degree == 0])
    return truss


def jaccard_coefficient(
    G: Converted, ebunch: Iterable[tuple[Any, Any]] | None = None
) -> Iterator[tuple[Any, Any, float]]:
    graph = G.structure()
    # NetworkX counts a loop among a pair's neighbours, but never among those that it shares.
    decline_if(graph.num_loops > 0, "loops here")

    def scored(pairs: Iterator[tuple[Any, Any]]) -> Iterator[tuple[Any, Any, float]]:
        # All pairs without an edge can be too many to hold.
        while part := list(islice(pairs, 1 << 16)):
            firsts, seconds = zip(*part, strict=True)
            scores = vespid.jaccard(graph, G.places(firsts), G.places(seconds))
            yield from zip(firsts, seconds, scores, strict=True)

    if ebunch is None:
        return scored(iter(nx.non_edges(G.original)))
    given = list(ebunch)
    for node in (node for pair in given for node in pair):
        if node not in G:
            raise nx.NodeNotFound(f"Node {node} not in G.")
    return scored(iter(given))


def _for_modularity(G: Converted, weight: Hashable, resolution: float) -> vespid.Graph:
    decline_if(G.is_directed(), "directed graphs here")
    decline_if(not is_number(resolution) or not 0 <= resolution < np.inf, "this `resolution`")
    return G.weighted(weight, "sum").graph


def modularity(
    G: Converted,
    communities: Iterable[Collection[Any]],
    weight: Hashable = "weight",
    resolution: float = 1,
) -> float:
    graph = _for_modularity(G, weight, resolution)
    groups = list(communities)
    members = [node for group in groups for node in group]
    if len(members) != len(G) or G.place.keys() != set(members):
        raise NotAPartition(G.original, groups)
    sizes = [len(group) for group in groups if len(group) > 0]
    labels = np.empty(len(G), np.int32)
    labels[G.places(members)] = np.repeat(np.arange(len(sizes)), sizes)
    return vespid.modularity(graph, labels, resolution=float(resolution))


def leiden_communities(
    G: Converted,
    weight: Hashable = "weight",
    resolution: float = 1,
    max_level: int | None = None,
    seed: random.Random | None = None,
    metric: str = "modularity",
    theta: float = 0.01,
) -> list[set[Any]]:
    decline_if(metric != "modularity", "a `metric` other than 'modularity'")
    decline_if(max_level is not None, "`max_level`")
    decline_if(theta != 0.01, "`theta`")
    graph = _for_modularity(G, weight, resolution)
    drawn = (seed or random).randrange(2**31)
    return G.groups(vespid.leiden(graph, resolution=float(resolution), seed=drawn).community)
