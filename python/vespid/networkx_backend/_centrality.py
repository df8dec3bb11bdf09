"""Centralities. Each function has the arguments and the errors of NetworkX's."""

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


def betweenness_centrality(
    G: NxGraph,
    k: int | None = None,
    normalized: bool = True,
    weight: Hashable = None,
    endpoints: bool = False,
    seed: object = None,
) -> dict[Any, float]:
    # With `k`, a seed would have to draw the very sources that NetworkX draws.
    decline_if(k is not None and k != len(G), "`k`")
    decline_if(weight is not None, "`weight`")
    decline_if(endpoints, "`endpoints`")
    snapshot = read(G)
    values = vespid.betweenness(snapshot.graph()).centrality.to_numpy()
    if normalized and len(G) > 2:
        pairs = (len(G) - 1) * (len(G) - 2)
        values = values / (pairs if G.is_directed() else pairs / 2)
    return snapshot.by_node(values)
