"""Centralities that iterate. Each function has the arguments and the errors of NetworkX's."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

import vespid

from .._checks import UINT32_MAX
from ._declining import amounts, decline_if, is_number
from ._reader import NxGraph, read

#: The square of a sum of weights up to this is finite.
_MOST_WEIGHT = 1e150


def _limits(max_iter: int, tol: float) -> int:
    decline_if(not isinstance(max_iter, int | np.integer), "this `max_iter`")
    decline_if(not is_number(tol) or not 0 < tol < np.inf, "this `tol`")
    if max_iter <= 0:
        raise nx.PowerIterationFailedConvergence(max_iter)
    return min(int(max_iter), UINT32_MAX)


def _shares(G: NxGraph, given: Mapping[Any, float] | None, name: str) -> NDArray[Any] | None:
    if given is None:
        return None
    return amounts([given.get(node, 0) for node in G], f"values in `{name}`")[0]


def pagerank(
    G: NxGraph,
    alpha: float = 0.85,
    personalization: Mapping[Any, float] | None = None,
    max_iter: int = 100,
    tol: float = 1e-6,
    nstart: Mapping[Any, float] | None = None,
    weight: Hashable = "weight",
    dangling: Mapping[Any, float] | None = None,
) -> dict[Any, float]:
    decline_if(dangling is not None, "`dangling`")
    decline_if(not is_number(alpha) or not 0 <= alpha < 1, "this `alpha`")
    if len(G) == 0:
        return {}
    jumps = _shares(G, personalization, "personalization")
    if jumps is not None and not jumps.any():
        raise ZeroDivisionError
    start = _shares(G, nstart, "nstart")
    decline_if(start is not None and not start.any(), "an `nstart` of zeros")
    snapshot = read(G, weight, "sum")
    result = vespid.pagerank(
        snapshot.graph_of_edges(),
        damping=float(alpha),
        max_iterations=_limits(max_iter, tol),
        tolerance=len(snapshot) * tol,
        personalization=jumps,
        start=start,
    )
    if not result.converged:
        raise nx.PowerIterationFailedConvergence(max_iter)
    return snapshot.by_node(result.rank)


def katz_centrality(
    G: NxGraph,
    alpha: float = 0.1,
    beta: float = 1.0,
    max_iter: int = 1000,
    tol: float = 1e-6,
    nstart: Mapping[Any, float] | None = None,
    normalized: bool = True,
    weight: Hashable = None,
) -> dict[Any, float]:
    decline_if(nstart is not None, "`nstart`")
    decline_if(not is_number(alpha) or not 0 < alpha < np.inf, "this `alpha`")
    decline_if(not is_number(beta) or not 0 < beta < np.inf, "this `beta`")
    if len(G) == 0:
        return {}
    snapshot = read(G, weight)
    graph, limit = snapshot.graph_of_arcs(), _limits(max_iter, tol)

    def solve(tolerance: float) -> NDArray[np.float64]:
        try:
            result = vespid.katz(
                graph, alpha=float(alpha), tolerance=tolerance, max_iterations=limit
            )
        except ValueError as overflow:
            raise nx.PowerIterationFailedConvergence(max_iter) from overflow
        if not result.converged:
            raise nx.PowerIterationFailedConvergence(max_iter)
        return np.asarray(result.centrality, np.float64) * float(beta)

    # NetworkX bounds the mean change, and Vespid the change as a part of the sum. So a first run
    # finds the sum.
    values = solve(max(tol / beta, 1e-3))
    values = solve(tol / values.mean())
    return snapshot.by_node(values / np.linalg.norm(values) if normalized else values)


def _start(G: NxGraph, nstart: Mapping[Any, float] | None) -> NDArray[np.float64]:
    """Values that sum to 1."""
    decline_if(nstart is not None and nstart.keys() != set(G), "an `nstart` for other nodes")
    given = _shares(G, nstart, "nstart")
    values = np.ones(len(G)) if given is None else given
    decline_if(not values.any(), "an `nstart` of zeros")
    return np.asarray(values / values.sum())


def _product(graph: vespid.Graph, x: NDArray[Any], *, transposed: bool) -> NDArray[np.float64]:
    return vespid.multiply(graph, x, transposed=transposed, use_weights=True).to_numpy()


def _require_nodes(G: NxGraph) -> None:
    if len(G) == 0:
        raise nx.NetworkXPointlessConcept("A graph without nodes has no eigenvector.")


def eigenvector_centrality(
    G: NxGraph,
    max_iter: int = 100,
    tol: float = 1e-6,
    nstart: Mapping[Any, float] | None = None,
    weight: Hashable = None,
) -> dict[Any, float]:
    """NetworkX's result is where its iteration stops, also in a graph with no single eigenvector.

    So this takes the same steps, and does not call `vespid.eigenvector_centrality`.
    """
    _require_nodes(G)
    values, limit = _start(G, nstart), _limits(max_iter, tol)
    snapshot = read(G, weight or None)
    decline_if(snapshot.total_weight > _MOST_WEIGHT, "weights this large")
    graph = snapshot.graph_of_arcs()
    for _ in range(limit):
        before = values
        values = before + _product(graph, before, transposed=True)
        values /= np.sqrt(np.square(values).sum())
        if np.abs(values - before).sum() < len(G) * tol:
            return snapshot.by_node(values)
    raise nx.PowerIterationFailedConvergence(max_iter)


def eigenvector_centrality_numpy(
    G: NxGraph, weight: Hashable = None, max_iter: int = 50, tol: float = 0
) -> dict[Any, float]:
    _require_nodes(G)
    snapshot = read(G, weight, "sum")
    graph = snapshot.graph_of_edges()
    if vespid.strong_components(graph).count > 1:
        raise nx.AmbiguousSolution(
            "An eigenvector does not give consistent results for disconnected graphs."
        )
    decline_if(len(G) < 3 or not snapshot.weights.all(), "under 3 nodes, or weights of zero")
    found = vespid.eigenvector_centrality(graph, use_weights=True, **_like_arpack(max_iter, tol))
    decline_if(not found.converged, "a graph that converges this slowly")
    return snapshot.by_node(found.centrality)


def _like_arpack(max_iter: int, tol: float) -> dict[str, Any]:
    """One iteration of the solver that NetworkX calls makes up to 20 products with the matrix."""
    decline_if(not isinstance(max_iter, int | np.integer) or max_iter <= 0, "this `max_iter`")
    decline_if(not is_number(tol) or not 0 <= tol < np.inf, "this `tol`")
    return {"max_iterations": min(20 * int(max_iter), UINT32_MAX), "tolerance": 1e-12}


def _hits_by_steps(
    graph: vespid.Graph, hubs: NDArray[np.float64], max_iter: int, tol: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    for _ in range(_limits(max_iter, tol)):
        before = hubs
        authorities = _product(graph, before, transposed=True)
        hubs = _product(graph, authorities, transposed=False)
        decline_if(not hubs.any(), "a start from which no arc leaves")
        hubs = hubs / hubs.max()
        if np.abs(hubs - before).sum() < tol:
            return hubs, authorities
    raise nx.PowerIterationFailedConvergence(max_iter)


def hits(
    G: NxGraph,
    max_iter: int = 100,
    tol: float = 1e-8,
    nstart: Mapping[Any, float] | None = None,
    normalized: bool = True,
    method: str = "svd",
) -> tuple[dict[Any, float], dict[Any, float]]:
    """NetworkX 3.7 always passes `method`. Before it there is only the singular vector."""
    decline_if(method not in ("svd", "power_iteration"), "this `method`")
    if len(G) == 0:
        return {}, {}
    snapshot = read(G, "weight", "sum")
    decline_if(len(G) < 2 or not snapshot.weights.any(), "one node, or no edge that has weight")
    decline_if(snapshot.total_weight > _MOST_WEIGHT, "weights this large")
    graph = snapshot.graph_of_edges()
    if method == "power_iteration":
        scores = _hits_by_steps(graph, _start(G, nstart), max_iter, tol)
        hubs, authorities = (one / (one.sum() if normalized else one.max()) for one in scores)
        return snapshot.by_node(hubs), snapshot.by_node(authorities)
    # Without normalizing, the sign of a singular vector is the solver's choice.
    decline_if(nstart is not None or not normalized, "`nstart`, or scores that are not normalized")
    found = vespid.hits(graph, use_weights=True, **_like_arpack(max_iter, tol))
    decline_if(not found.converged, "a graph that converges this slowly")
    return snapshot.by_node(found.hub), snapshot.by_node(found.authority)
