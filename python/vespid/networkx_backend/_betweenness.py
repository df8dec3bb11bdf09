"""Betweenness. Each function has the arguments, the samples and the scale of NetworkX's."""

from __future__ import annotations

import math
import random
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

import vespid

from ._declining import VERSION, decline_if
from ._reader import NxGraph, read
from ._snapshot import Places, Snapshot


def _prepare(
    G: NxGraph, k: int | None, weight: Hashable, seed: random.Random | None
) -> tuple[Snapshot, vespid.Graph, Places | None]:
    """The sources are drawn last: if NetworkX takes over, its generator must be as it was."""
    decline_if(k is not None and not (isinstance(k, int | np.integer) and k > 0), "this `k`")
    snapshot = read(G, weight)
    snapshot.require_exact_sums()
    # Paths cannot be counted across an edge that adds nothing to their length.
    sources, targets = snapshot.arcs
    lightest = snapshot.weights[sources != targets].min(initial=np.inf)
    longest = min(snapshot.total_weight, len(G) * float(snapshot.weights.max(initial=0)))
    decline_if(lightest <= longest * 2**-52, "weights of zero, or too small to add to a length")
    graph = snapshot.graph(k or len(G))
    if k is None:
        return snapshot, graph, None
    return snapshot, graph, snapshot.places((seed or random).sample(snapshot.nodes, k))


def _ordered_pairs_in_one(G: NxGraph) -> int:
    """Vespid counts an undirected pair once, and NetworkX divides by the ordered pairs."""
    return 1 if G.is_directed() else 2


def betweenness_centrality(
    G: NxGraph,
    k: int | None = None,
    normalized: bool = True,
    weight: Hashable = None,
    endpoints: bool = False,
    seed: random.Random | None = None,
) -> dict[Any, float]:
    decline_if(endpoints, "`endpoints`")
    size = len(G)
    is_exact = k == size and VERSION >= (3, 5)
    snapshot, graph, sources = _prepare(G, None if is_exact else k, weight, seed)
    values = vespid.betweenness(graph, use_weights=True, sources=sources).centrality.to_numpy()
    if size <= 2:
        return snapshot.by_node(values)
    if sources is not None and VERSION >= (3, 5):
        # Vespid scales a sample up to all nodes. NetworkX scales the sources other than the node
        # itself up to all other nodes, which leaves a single source without an estimate.
        others = np.full(size, float(len(sources)))
        others[sources] = len(sources) - 1 or math.nan
        values = values * (len(sources) / size) * ((size - 1) / others)
    elif sources is not None and G.is_directed() and not normalized:
        values = values * (len(sources) / size)  # NetworkX 3.4 does not scale this sample up.
    if normalized:
        values = values / ((size - 1) * (size - 2) / _ordered_pairs_in_one(G))
    return snapshot.by_node(values)


def edge_betweenness_centrality(
    G: NxGraph,
    k: int | None = None,
    normalized: bool = True,
    weight: Hashable = None,
    seed: random.Random | None = None,
) -> dict[tuple[Any, Any], float]:
    decline_if(G.is_multigraph(), "multigraphs here")
    snapshot, graph, sources = _prepare(G, k, weight, seed)
    found = vespid.edge_betweenness(graph, use_weights=True, sources=sources).edges
    size = len(G)
    first, second, _ = snapshot.edges()
    values = np.empty(len(first))
    # Vespid lists the edges in the order of their ends.
    values[np.lexsort((second, first))] = found.columns["centrality"].to_numpy()
    if sources is not None and VERSION < (3, 6):
        values *= len(sources) / size  # These versions do not scale a sample up.
    if normalized and size > 1:
        values /= size * (size - 1) / _ordered_pairs_in_one(G)
    pairs = zip(snapshot.nodes_at(first), snapshot.nodes_at(second), strict=True)
    return dict(zip(pairs, values.tolist(), strict=True))


def _greatest_in_two_modes(own: int, other: int) -> float:
    """The most that a node can have on a side of `own` nodes, by Borgatti and Halgin's formula."""
    share, rest = divmod(own - 1, other)
    spread = other * (share + 1)
    return (spread * (spread + 2 * rest - share - 1) - rest * (2 * share - rest + 3)) / 2


def bipartite_betweenness_centrality(G: NxGraph, nodes: Iterable[Hashable]) -> dict[Any, float]:
    values = betweenness_centrality(G, normalized=False)
    side = set(nodes)
    for own, other in (side, values.keys() - side), (values.keys() - side, side):
        greatest = _greatest_in_two_modes(len(own), len(other))
        for node in own:
            values[node] /= greatest
    return values
