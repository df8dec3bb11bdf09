"""Answers that stay current: after a batch, each costs what changed.

>>> parts = vespid.incremental.Components(graph)
>>> parts.update(graph.insert_edges(sources, targets))
>>> parts.result().count

The arguments are those of the functions that compute the same results afresh.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from . import _centrality, _checks, _cohesion, _communities, _native, _paths
from ._arrays import VertexSet
from ._graph import Changes
from ._inputs import ArrayInput
from ._view import GraphView, reading

__all__ = [
    "Bfs",
    "Communities",
    "Components",
    "LiveResult",
    "PageRank",
    "ShortestPaths",
    "Triangles",
]

_Result = TypeVar("_Result", covariant=True)


class _Follower(Protocol):
    @property
    def recomputed(self) -> bool: ...
    def update(self, changes: _native.Changes, /) -> None: ...
    def result(self) -> Any: ...


class LiveResult(Generic[_Result]):
    """A result that is kept up with one graph."""

    def __init__(
        self,
        graph: GraphView,
        start: Callable[[_native.Graph], _Follower],
        wrap: Callable[[Any, VertexSet], _Result],
    ) -> None:
        with reading(graph) as native:
            self._follower = start(native)
            self._vertices = graph._vertex_set()
        self._graph = graph
        self._wrap = wrap

    def update(self, changes: Changes) -> None:
        """Takes the changes of each batch, in order, before the graph takes the next.

        Changes that are another graph's or out of order are a ValueError, and do nothing. After any
        other error there is no result until an update with the graph's latest changes succeeds.
        """
        with reading(self._graph):
            self._follower.update(_checks.instance("changes", changes, Changes)._native)
            self._vertices = self._graph._vertex_set()

    def result(self) -> _Result:
        """A copy, on the device, of the result as of the last update."""
        with reading(self._graph):
            return self._wrap(self._follower.result(), self._vertices)

    @property
    def recomputed(self) -> bool:
        """Whether the result was computed afresh, as it is whenever a repair would cost more."""
        with reading(self._graph):
            return self._follower.recomputed


class Bfs(LiveResult[_paths.BfsResult]):
    """Always equal to `vespid.bfs` from the sources that have not been erased."""

    def __init__(
        self,
        graph: GraphView,
        source: Hashable | ArrayInput,
        *,
        parents: bool = False,
        max_depth: int | None = None,
    ) -> None:
        options = _paths.bfs_options(parents, max_depth)
        super().__init__(
            graph,
            lambda native: _native.LiveBfs(native, graph._one_or_more("source", source), options),
            partial(_paths.bfs_result, parents=parents),
        )


class ShortestPaths(LiveResult[_paths.PathsResult]):
    """Always equal to `vespid.shortest_paths` from the sources that have not been erased."""

    def __init__(
        self, graph: GraphView, source: Hashable | ArrayInput, *, parents: bool = False
    ) -> None:
        options = _native.PathOptions(_checks.flag("parents", parents))
        super().__init__(
            graph,
            lambda native: _native.LivePaths(native, graph._one_or_more("source", source), options),
            partial(_paths.paths_result, parents=parents),
        )


class Components(LiveResult[_paths.ComponentsResult]):
    """Always equal to `vespid.connected_components`."""

    def __init__(self, graph: GraphView) -> None:
        super().__init__(graph, _native.LiveComponents, _paths.components_result)


class PageRank(LiveResult[_centrality.PageRankResult]):
    """Meets the tolerance as `vespid.pagerank` does. Later vertices have no personalization."""

    def __init__(
        self,
        graph: GraphView,
        *,
        damping: float = 0.85,
        tolerance: float = 1e-6,
        max_iterations: int = 1000,
        use_weights: bool = True,
        personalization: ArrayInput | None = None,
        start: ArrayInput | None = None,
    ) -> None:
        def begin(native: _native.Graph) -> _native.LivePageRank:
            options = _centrality.pagerank_options(
                graph, damping, tolerance, max_iterations, None, use_weights, personalization, start
            )
            return _native.LivePageRank(native, options)

        super().__init__(graph, begin, _centrality.pagerank_result)


class Triangles(LiveResult[_cohesion.CoefficientsResult]):
    """Always equal to `vespid.clustering_coefficients`."""

    def __init__(self, graph: GraphView) -> None:
        super().__init__(graph, _native.LiveTriangles, _cohesion.coefficients_result)


class Communities(LiveResult[_communities.LeidenResult]):
    """Starts as `vespid.leiden`. Communities then keep their numbers, which come to have gaps."""

    def __init__(
        self,
        graph: GraphView,
        *,
        resolution: float = 1.0,
        seed: int = 0,
        max_iterations: int | None = None,
        use_weights: bool = True,
    ) -> None:
        options = _communities.leiden_options(resolution, seed, max_iterations, use_weights)
        super().__init__(
            graph,
            lambda native: _native.LiveCommunities(native, options),
            _communities.leiden_result,
        )
