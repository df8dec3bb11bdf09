"""What a replay can track, summed up under the same keys as in the program's JSON."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import incremental
from ._centrality import PageRankResult
from ._cohesion import CoefficientsResult, CoresResult, core_numbers
from ._communities import LeidenResult
from ._graph import Changes
from ._paths import BfsResult, ComponentsResult, PathsResult
from ._view import GraphView

Facts = dict[str, Any]


def _bfs(result: BfsResult) -> Facts:
    depths = result.depth._of_vertices()
    depths = depths[depths >= 0]
    return {
        "reached": len(depths),
        "max_depth": int(depths.max(initial=0)),
        "sum_depth": int(depths.sum(dtype=np.int64)),
    }


def _paths(result: PathsResult) -> Facts:
    distances = result.distance._of_vertices()
    distances = distances[np.isfinite(distances)]
    return {
        "reached": len(distances),
        "max_distance": float(distances.max(initial=0)),
        "sum_distance": float(distances.sum()),
    }


def _components(result: ComponentsResult) -> Facts:
    largest = np.bincount(result.label._of_vertices()).max(initial=0)
    return {"components": result.count, "largest_component": int(largest)}


def _ranks(result: PageRankResult) -> Facts:
    ranks, ids = result.rank._on_host, result.rank._vertices.ids
    count = min(10, len(result.rank._of_vertices()))
    best = np.flatnonzero(ranks >= np.partition(ranks, -count)[-count]) if count else np.arange(0)
    best = best[np.argsort(-ranks[best], kind="stable")[:count]]
    top = zip(ids.take(best).tolist(), ranks[best].tolist(), strict=True)
    return {
        "iterations": result.iterations,
        "converged": result.converged,
        "top": [{"vertex": vertex, "value": value} for vertex, value in top],
    }


def _triangles(result: CoefficientsResult) -> Facts:
    return {
        "triangles": result.triangles,
        "average_clustering": result.average_coefficient,
        "transitivity": result.transitivity,
    }


def _cores(result: CoresResult) -> Facts:
    return {"max_core": result.max_core}


def _communities(result: LeidenResult) -> Facts:
    return {"communities": result.count, "modularity": result.modularity}


class FreshCores:
    """Core numbers have no incremental form, but follow a graph as if they had."""

    def __init__(self, graph: GraphView) -> None:
        self._graph = graph
        self._result = core_numbers(graph)

    def update(self, changes: Changes) -> None:
        self._result = core_numbers(self._graph)

    def result(self) -> CoresResult:
        return self._result


Follower = incremental.LiveResult[Any] | FreshCores


@dataclass(frozen=True)
class Tracker:
    follower: Callable[..., Follower]
    summarize: Callable[[Any], Facts]
    without_source: Facts | None = None
    """For a search: its facts until the source exists."""


TRACKERS = {
    "bfs": Tracker(incremental.Bfs, _bfs, {"reached": 0, "max_depth": 0, "sum_depth": 0}),
    "sssp": Tracker(
        incremental.ShortestPaths, _paths, {"reached": 0, "max_distance": 0.0, "sum_distance": 0.0}
    ),
    "components": Tracker(incremental.Components, _components),
    "pagerank": Tracker(incremental.PageRank, _ranks),
    "triangles": Tracker(incremental.Triangles, _triangles),
    "cores": Tracker(FreshCores, _cores),
    "cluster": Tracker(incremental.Communities, _communities),
}
