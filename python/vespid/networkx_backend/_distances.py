"""What searches from many nodes find, with the arguments and the errors of NetworkX's functions."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

import vespid

from ._any_paths import check_method
from ._declining import decline_if
from ._reader import NxGraph, read
from ._search import require_nodes
from ._snapshot import Snapshot


def _read_lengths(G: NxGraph, weight: Hashable) -> Snapshot:
    snapshot = read(G, weight)
    snapshot.require_exact_sums()
    return snapshot


def _closeness(snapshot: Snapshot, nodes: list[Any]) -> vespid.ClosenessResult:
    graph = snapshot.graph(len(nodes))
    return vespid.closeness(graph, snapshot.places(nodes), direction="in", use_weights=True)


def closeness_centrality(
    G: NxGraph,
    u: Hashable = None,
    distance: Hashable = None,
    wf_improved: bool = True,
    sp: object = None,
) -> Any:
    decline_if(sp is not None, "`sp`")
    if u is not None:
        require_nodes(G, u)
    snapshot = _read_lengths(G, distance)
    nodes = snapshot.nodes if u is None else [u]
    found = _closeness(snapshot, nodes)
    values = found.centrality.to_numpy()
    if not wf_improved:
        others = found.reached.to_numpy().astype(np.float64) - 1
        values = values * (len(G) - 1) / np.maximum(others, 1)
    by_node = snapshot.for_nodes(values, nodes)
    return by_node if u is None else by_node[u]


def harmonic_centrality(
    G: NxGraph, nbunch: Any = None, distance: Hashable = None, sources: Any = None
) -> dict[Any, float]:
    decline_if(sources is not None, "`sources`")
    snapshot = _read_lengths(G, distance)
    # An iterator for `nbunch` must not be used up by a call that declines.
    snapshot.require_ends_to_agree()
    nodes = list(dict.fromkeys(G.nbunch_iter(nbunch)))
    return snapshot.for_nodes(_closeness(snapshot, nodes).harmonic, nodes)


def _not_connected(G: NxGraph) -> nx.NetworkXError:
    """Programs match parts of NetworkX's two messages for this, so the message has them both."""
    kind, how = ("digraph", "strongly connected") if G.is_directed() else ("graph", "connected")
    return nx.NetworkXError(f"Graph is not {how}: infinite path length, as the {kind} is not {how}")


def _read_connected(G: NxGraph, weight: Hashable, given: object = None) -> Snapshot:
    """Fails before the searches, as NetworkX does after its first."""
    decline_if(given is not None, "distances or eccentricities that are given")
    decline_if(len(G) == 0, "a graph without nodes here")
    snapshot = _read_lengths(G, weight)
    components = vespid.strong_components if G.is_directed() else vespid.connected_components
    if components(snapshot.graph()).count > 1:
        raise _not_connected(G)
    return snapshot


def _eccentricities(snapshot: Snapshot) -> NDArray[np.float64]:
    found = vespid.eccentricity(snapshot.graph(len(snapshot)), direction="out", use_weights=True)
    return found.eccentricity.to_numpy()


def eccentricity(G: NxGraph, v: Any = None, sp: object = None, weight: Hashable = None) -> Any:
    if v is None:
        snapshot = _read_connected(G, weight, sp)
        return dict(zip(G, snapshot.as_lengths(_eccentricities(snapshot)), strict=True))
    decline_if(sp is not None or len(G) == 0, "`sp`, or a graph without nodes")
    snapshot = _read_lengths(G, weight)
    # An iterator for `v` must not be used up by a call that declines.
    snapshot.require_ends_to_agree()
    nodes = list(dict.fromkeys(G.nbunch_iter(v)))
    graph, places = snapshot.graph(len(nodes)), snapshot.places(nodes)
    found = vespid.eccentricity(graph, places, direction="out", use_weights=True)
    if nodes and not found.reaches_all:
        raise _not_connected(G)
    lengths = snapshot.as_lengths(found.eccentricity.to_numpy()[places])
    return lengths[0] if v in G else dict(zip(nodes, lengths, strict=True))


def diameter(G: NxGraph, e: object = None, usebounds: bool = False, weight: Hashable = None) -> Any:
    snapshot = _read_connected(G, weight, e)
    found = vespid.diameter(snapshot.graph(), direction="out", use_weights=True).diameter
    return snapshot.as_length(found)


def radius(G: NxGraph, e: object = None, usebounds: bool = False, weight: Hashable = None) -> Any:
    snapshot = _read_connected(G, weight, e)
    return min(snapshot.as_lengths(_eccentricities(snapshot)))


def center(
    G: NxGraph, e: object = None, usebounds: bool = False, weight: Hashable = None
) -> list[Any]:
    snapshot = _read_connected(G, weight, e)
    values = _eccentricities(snapshot)
    return snapshot.nodes_at(np.flatnonzero(values == values.min()))


def periphery(
    G: NxGraph, e: object = None, usebounds: bool = False, weight: Hashable = None
) -> list[Any]:
    snapshot = _read_connected(G, weight, e)
    values = _eccentricities(snapshot)
    return snapshot.nodes_at(np.flatnonzero(values == values.max()))


def average_shortest_path_length(
    G: NxGraph, weight: Hashable = None, method: str | None = None
) -> float:
    if method is not None:
        decline_if(method in ("floyd-warshall", "floyd-warshall-numpy"), "this `method`")
        check_method(method, "unweighted")
    if len(G) == 0:
        raise nx.NetworkXPointlessConcept("A graph without nodes has no paths to average.")
    if len(G) == 1:
        return 0
    snapshot = _read_connected(G, None if method == "unweighted" else weight)
    # In a connected graph, closeness is 1 over the mean distance, or 0 where that mean is 0.
    closeness = _closeness(snapshot, snapshot.nodes).centrality.to_numpy()
    sums = (len(G) - 1) / closeness[closeness > 0]
    return float((sums.round() if snapshot.whole_weights else sums).sum() / (len(G) * (len(G) - 1)))
