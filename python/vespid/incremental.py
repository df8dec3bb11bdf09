"""Answers that stay current: after a batch, each costs what changed.

>>> parts = vespid.incremental.Components(graph)
>>> parts.update(graph.insert_edges(sources, targets))
>>> parts.changed().to_pandas()

The arguments are those of the functions that compute the same results afresh.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _centrality, _checks, _cohesion, _communities, _inputs, _native, _paths, _times
from ._answers import ChangedAnswers, history_frame
from ._arrays import VertexArray
from ._changes import Changes
from ._ids import borrow_positions
from ._inputs import ArrayInput
from ._native import defaults
from ._view import GraphView, reading

__all__ = [
    "Bfs",
    "Communities",
    "Components",
    "Cores",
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
    def changed(self) -> tuple[_native.Array, _native.Array, _native.Array]: ...


class LiveResult(ABC, Generic[_Result]):
    """A result that is kept up with one graph.

    `copy.copy` gives another for the same graph. `copy.deepcopy` and `pickle` copy the graph too.
    """

    #: In a copy that has had no update of its own: what the original's last update changed.
    _copied_changes: ChangedAnswers | None = None

    def __init__(self, graph: GraphView) -> None:
        self._graph = graph
        with reading(graph) as native:
            self._follower = self._start(native)
            self._keep_up()

    @abstractmethod
    def _start(self, native: _native.Graph) -> _Follower:
        """From the object's attributes, which are all that a copy has."""

    @abstractmethod
    def _wrap(self, fields: Any) -> _Result: ...

    def _for_a_copy(self) -> dict[str, Any]:
        """The attributes through which a copy goes on from the present result."""
        return {}

    def _keep_up(self) -> None:
        self._vertices = self._graph._vertex_set()
        self._batches = self._graph._native.batches

    def __getstate__(self) -> dict[str, Any]:
        with reading(self._graph) as native:
            if native.batches != self._batches:
                raise ValueError("it is behind its graph; update() it before it is copied")
            own = {k: v for k, v in vars(self).items() if k not in ("_follower", "_vertices")}
            return own | {"_copied_changes": self.changed()} | self._for_a_copy()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        LiveResult.__init__(self, self._graph)

    def update(self, changes: Changes) -> None:
        """Takes the changes of each batch, in order, before the graph takes the next.

        Changes that are another graph's or out of order are a ValueError, and do nothing. After any
        other error there is no result until an update with the graph's latest changes succeeds.
        """
        with reading(self._graph):
            self._follower.update(_checks.instance("changes", changes, Changes)._native)
            self._copied_changes = None
            self._keep_up()

    def result(self) -> _Result:
        """A copy, on the device, of the result as of the last update."""
        with reading(self._graph):
            return self._wrap(self._follower.result())

    def changed(self) -> ChangedAnswers:
        """The vertices whose answer the last update changed. At first, all that have an answer."""
        with reading(self._graph):
            if self._copied_changes is not None:
                return self._copied_changes
            return ChangedAnswers._of(self._follower.changed(), self._vertices.ids)

    @property
    def recomputed(self) -> bool:
        """Whether the result was computed afresh, as it is whenever a repair would cost more."""
        with reading(self._graph):
            return self._follower.recomputed


class _Saving(LiveResult[_Result]):
    """One whose answer depends on its past, which a copy takes along."""

    _follower: _native.LiveComponents | _native.LiveCommunities | _native.LivePageRank
    _saved = b""

    def _take_saved(self) -> _native.SavedState:
        saved, self._saved = self._saved, b""
        return _native.SavedState(saved)

    def _for_a_copy(self) -> dict[str, Any]:
        return {"_saved": self._follower.save().bytes}


class _Groups(_Saving[_Result]):
    _follower: _native.LiveComponents | _native.LiveCommunities
    _copied_history: pd.DataFrame

    def _for_a_copy(self) -> dict[str, Any]:
        return super()._for_a_copy() | {"_copied_history": self.history()}

    def history(self) -> pd.DataFrame:
        """A row for each id that the last update ended or began.

        Its ``event`` is a ``"death"``, a ``"merge"`` of ``id`` into ``other``, a ``"birth"``, or a
        ``"split"`` of ``id`` from ``other``. ``size`` is the group's last, or its first.
        """
        with reading(self._graph):
            if self._copied_changes is not None:
                return self._copied_history.copy()
            return history_frame(self._follower.history())


def _positions(graph: GraphView, source: Hashable | ArrayInput) -> NDArray[Any]:
    with reading(graph):
        return _inputs.to_numpy(graph._one_or_more("source", source)).copy()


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
        self._sources = _positions(graph, source)
        self._parents, self._max_depth = parents, max_depth
        super().__init__(graph)

    def _start(self, native: _native.Graph) -> _Follower:
        options = _paths.bfs_options(self._parents, self._max_depth)
        return _native.LiveBfs(native, borrow_positions(self._sources), options)

    def _wrap(self, fields: Any) -> _paths.BfsResult:
        return _paths.bfs_result(fields, self._vertices, self._parents)


class ShortestPaths(LiveResult[_paths.PathsResult]):
    """Always equal to `vespid.shortest_paths` from the sources that have not been erased."""

    def __init__(
        self, graph: GraphView, source: Hashable | ArrayInput, *, parents: bool = False
    ) -> None:
        self._sources = _positions(graph, source)
        self._parents = _checks.flag("parents", parents)
        super().__init__(graph)

    def _start(self, native: _native.Graph) -> _Follower:
        options = _native.PathOptions(self._parents)
        return _native.LivePaths(native, borrow_positions(self._sources), options)

    def _wrap(self, fields: Any) -> _paths.PathsResult:
        return _paths.paths_result(fields, self._vertices, self._parents)


class Components(_Groups[_paths.ComponentsResult]):
    """Always equal to `vespid.connected_components`.

    `changed` and `history` go by lasting ids, which stay with the larger part of a split or merge.
    """

    _follower: _native.LiveComponents

    def component_ids(self) -> VertexArray:
        """A copy of each vertex's lasting id."""
        with reading(self._graph):
            return VertexArray(self._follower.ids(), self._vertices, "component")

    def _start(self, native: _native.Graph) -> _Follower:
        return _native.LiveComponents(native, self._take_saved())

    def _wrap(self, fields: Any) -> _paths.ComponentsResult:
        return _paths.components_result(fields, self._vertices)


class PageRank(_Saving[_centrality.PageRankResult]):
    """Meets the tolerance as `vespid.pagerank` does. Later vertices have no personalization.

    Args:
        report_above: `changed` has a vertex once its rank differs by more than this share from what
            it last gave.
    """

    def __init__(
        self,
        graph: GraphView,
        *,
        damping: float = defaults.pagerank.damping,
        tolerance: float = defaults.pagerank.tolerance,
        max_iterations: int = defaults.pagerank.max_iterations,
        use_weights: bool = defaults.pagerank.use_weights,
        personalization: ArrayInput | None = None,
        start: ArrayInput | None = None,
        half_life: _times.Length | None = None,
        report_above: float = defaults.pagerank.report_above,
    ) -> None:
        self._half_life, self._report_above = half_life, report_above
        self._options = damping, tolerance, max_iterations, None, use_weights
        with reading(graph):
            shares = _centrality.shares(graph, "personalization", personalization)
            self._personalization = None if shares is None else _inputs.to_numpy(shares).copy()
            self._first_ranks = start
            super().__init__(graph)

    def _start(self, native: _native.Graph) -> _Follower:
        start, self._first_ranks = self._first_ranks, None
        options = _centrality.pagerank_options(
            self._graph,
            *self._options,
            self._personalization,
            start,
            self._half_life,
            self._report_above,
        )
        return _native.LivePageRank(native, options, self._take_saved())

    def _wrap(self, fields: Any) -> _centrality.PageRankResult:
        return _centrality.pagerank_result(fields, self._vertices)

    def _for_a_copy(self) -> dict[str, Any]:
        shares = self._personalization
        if shares is not None:
            shares = np.pad(shares, (0, self._graph._native.id_bound - len(shares)))
        return super()._for_a_copy() | {"_personalization": shares}


class Triangles(LiveResult[_cohesion.CoefficientsResult]):
    """Always equal to `vespid.clustering_coefficients`. `changed` has counts of triangles."""

    def _start(self, native: _native.Graph) -> _Follower:
        return _native.LiveTriangles(native)

    def _wrap(self, fields: Any) -> _cohesion.CoefficientsResult:
        return _cohesion.coefficients_result(fields, self._vertices)


class Cores(LiveResult[_cohesion.CoresResult]):
    """Always equal to `vespid.core_numbers`."""

    def _start(self, native: _native.Graph) -> _Follower:
        return _native.LiveCores(native)

    def _wrap(self, fields: Any) -> _cohesion.CoresResult:
        return _cohesion.cores_result(fields, self._vertices)


class Communities(_Groups[_communities.LeidenResult]):
    """Starts as `vespid.leiden`. Communities then keep their numbers, which come to have gaps."""

    def __init__(
        self,
        graph: GraphView,
        *,
        resolution: float = defaults.leiden.resolution,
        seed: int = defaults.leiden.seed,
        max_iterations: int | None = None,
        use_weights: bool = defaults.leiden.use_weights,
    ) -> None:
        self._options = resolution, seed, max_iterations, use_weights
        super().__init__(graph)

    def _start(self, native: _native.Graph) -> _Follower:
        options = _communities.leiden_options(*self._options)
        return _native.LiveCommunities(native, options, self._take_saved())

    def _wrap(self, fields: Any) -> _communities.LeidenResult:
        return _communities.leiden_result(fields, self._vertices)
