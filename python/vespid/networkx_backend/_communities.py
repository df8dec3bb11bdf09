"""Communities. Each function has the arguments and the errors of NetworkX's."""

from __future__ import annotations

import random
from collections.abc import Collection, Hashable, Iterable
from typing import Any

import numpy as np
from networkx.algorithms.community.quality import NotAPartition
from networkx.utils import create_py_random_state

import vespid

from ._declining import decline_if, is_number
from ._reader import NxGraph, read
from ._snapshot import Snapshot

#: NetworkX joins no nodes that gain exactly nothing by it, as all do under its defaults on a graph
#: without weights. A resolution that is higher by this factor keeps rounding from joining them.
_TIE_BREAK = 1 + 1e-9


def _check_resolution(resolution: float) -> None:
    decline_if(not is_number(resolution) or not 0 <= resolution < np.inf, "this `resolution`")


def modularity(
    G: NxGraph,
    communities: Iterable[Collection[Any]],
    weight: Hashable = "weight",
    resolution: float = 1,
) -> float:
    _check_resolution(resolution)
    snapshot = read(G, weight, "sum")
    graph = snapshot.graph()
    groups = list(communities)
    members = [node for group in groups for node in group]
    if len(members) != len(snapshot) or snapshot.place.keys() != set(members):
        raise NotAPartition(G, groups)
    sizes = [len(group) for group in groups if len(group) > 0]
    labels = np.empty(len(snapshot), np.int32)
    labels[snapshot.places(members)] = np.repeat(np.arange(len(sizes)), sizes)
    return vespid.modularity(graph, labels, resolution=float(resolution))


def _potts_as_modularity(snapshot: Snapshot, price: float) -> tuple[vespid.Graph, float]:
    """A graph and a resolution whose modularity ranks partitions as the constant Potts model does.

    That model sums ``w - price * size**2 / 2`` over communities, where w is the weight inside one.
    A loop adds the same to every partition, so loops can give all n vertices one degree d. Then
    modularity sums ``w - resolution * d / n * size**2 / 2``, but for a constant and a factor.
    """
    count = len(snapshot)
    sources, targets, weights = snapshot.edges()
    weights = np.where(sources == targets, 0.0, weights)
    degrees = np.bincount(sources, weights, count) + np.bincount(targets, weights, count)
    degree = float(degrees.max(initial=0))
    every = np.arange(count, dtype=np.int32)
    graph = vespid.Graph(
        np.concatenate([sources, every]),
        np.concatenate([targets, every]),
        np.concatenate([weights, (degree - degrees) / 2]),
        vertices=count,
        duplicates="sum",
        device=snapshot.device(),
    )
    # At a price of d nothing joins, and so a higher one changes nothing.
    return graph, min(price / degree, 1) * count * _TIE_BREAK if degree > 0 else 1


def leiden_communities(
    G: NxGraph,
    weight: Hashable = "weight",
    resolution: float = 1,
    max_level: int | None = None,
    seed: random.Random | None = None,
    metric: str = "modularity",
    theta: float = 0.01,
) -> list[set[Any]]:
    """NetworkX 3.7 always passes `metric`, by default "cpm". Before it there is only modularity."""
    decline_if(metric not in ("cpm", "modularity"), "this `metric`")
    decline_if(max_level is not None, "`max_level`")
    decline_if(theta != 0.01, "`theta`")
    _check_resolution(resolution)
    snapshot = read(G, weight, "sum")
    if metric == "cpm":
        # In a directed graph a pair of nodes pays for an arc each way.
        price = float(resolution) * (2 if G.is_directed() else 1)
        graph, resolution = _potts_as_modularity(snapshot, price)
    else:
        graph = snapshot.graph_of_edges()
    drawn = (seed or random).randrange(2**31)
    return snapshot.groups(vespid.leiden(graph, resolution=float(resolution), seed=drawn).community)


def louvain_communities(
    G: NxGraph,
    weight: Hashable = "weight",
    resolution: float = 1,
    threshold: float = 1e-7,
    max_level: int | None = None,
    seed: random.Random | None = None,
) -> list[set[Any]]:
    """Runs Leiden's method, which is Louvain's with a step that keeps communities connected.

    A seed names the very partition that NetworkX draws from it, so it is declined.
    """
    decline_if(seed not in (None, create_py_random_state(None)), "`seed`")
    decline_if(threshold != 1e-7, "`threshold`")
    return leiden_communities(G, weight, resolution, max_level, seed, "modularity")
