"""Questions about time: paths that respect it, a vertex's latest events, and walks."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _checks, _columns, _inputs, _native, _times
from ._arrays import Array, Rows, VertexArray, VertexResult, VertexSet
from ._checks import Direction
from ._filters import Where, edge_filters
from ._history import Events, EventView, reading_events
from ._inputs import ArrayInput
from ._native import ColumnSpec, ColumnType, defaults
from ._view import reading


class _VertexTimes(VertexArray):
    """A time for each vertex, of which some are missing: NaT, NaN or, for whole numbers, None."""

    def __init__(self, bits: _native.Array, vertices: VertexSet, spec: ColumnSpec) -> None:
        self._times = _columns.decode(spec, bits)
        self._is_whole = spec.type is ColumnType.int64
        super().__init__(self._times._native, vertices, "time")

    def _named(self, values: NDArray[Any]) -> NDArray[Any]:
        if self._is_whole and (missing := values == _times.NO_DATE).any():
            return np.where(missing, None, values)  # type: ignore[call-overload,no-any-return]
        return self._times._named(values)

    def _series(self, name: str) -> pd.Series[Any]:
        if not self._is_whole:
            return self._times._series(name)
        values = self._on_host.copy()
        return pd.Series(pd.arrays.IntegerArray(values, values == _times.NO_DATE), name=name)

    def _arrow(self, rows: Rows) -> Any:
        import pyarrow as pa

        return pa.array(self._series("time")[rows], from_pandas=True)

    def to_pandas(self) -> pd.Series[Any]:
        return self._series("time")[self._vertices.present].set_axis(self._vertices.index)

    def to_dict(self) -> dict[Any, Any]:
        return self.to_pandas().to_dict()

    def __getitem__(self, vertex: Hashable) -> Any:
        time = super().__getitem__(vertex)
        if not isinstance(self._times, _columns.ColumnArray):
            return time
        count = self._on_host[[self._vertices.ids.position(vertex)]]
        return _columns.decode(self._times._spec, _inputs.borrow("time", count)).tolist()[0]


@dataclass(frozen=True)
class TemporalPaths(VertexResult):
    """What `earliest_arrival` and `latest_departure` find."""

    time: VertexArray
    """When a vertex is reached, or must be left. It is missing where no path leads."""
    hops: VertexArray
    """The fewest events of a path that has that time; -1 where no path leads."""
    event: VertexArray
    """The number of the event that has that time, or -1."""
    parent: VertexArray
    """That event's other end."""
    reached: int
    """How many vertices have a time, those that the search starts from included."""
    _paths: _native.TemporalPaths | None = field(default=None, repr=False, compare=False)
    _graph: EventView | None = field(default=None, repr=False, compare=False)

    def path(self, vertex: Hashable) -> Events:
        """The events of the vertex's path, in order of time. They must still be live."""
        if self._paths is None or self._graph is None:
            raise ValueError("a copy of a result has no paths")
        position = self.hops._vertices.position(vertex)
        if position is None or self.hops[vertex] < 0:
            raise KeyError(f"no time-respecting path has {vertex!r} for an end")
        return self._graph.events_at(self._paths.path(position))

    def to_pandas(self) -> pd.DataFrame:
        """A row for each vertex that was reached, indexed by vertex."""
        parts = [each.to_pandas() for each in (self.time, self.hops, self.event, self.parent)]
        return pd.concat(parts, axis=1)[parts[1].to_numpy() >= 0]

    def __reduce__(self) -> tuple[Any, ...]:
        return TemporalPaths, (self.time, self.hops, self.event, self.parent, self.reached)


def earliest_arrival(
    graph: EventView,
    sources: Hashable | ArrayInput,
    *,
    start: _times.Time | None = None,
    end: _times.Time | None = None,
    max_hops: int | None = None,
    max_wait: _times.Length | None = None,
    inclusive: bool = False,
    where: Where | None = None,
) -> TemporalPaths:
    """How early each vertex can be reached from any source, along events whose times rise.

    Args:
        start, end: All of a path's events lie between these, both included. A source's own arrival
            is `start`. None is the earliest live event's time, and ``graph.now``.
        max_hops: The most events of a path.
        max_wait: The longest time between two events of a path.
        inclusive: If True, consecutive events may have the same time.
        where: Only the events that pass; see `EventView.events`.
    """
    return _search(graph, sources, False, start, end, max_hops, max_wait, inclusive, where)


def latest_departure(
    graph: EventView,
    targets: Hashable | ArrayInput,
    *,
    start: _times.Time | None = None,
    end: _times.Time | None = None,
    max_hops: int | None = None,
    max_wait: _times.Length | None = None,
    inclusive: bool = False,
    where: Where | None = None,
) -> TemporalPaths:
    """How late each vertex can be left, and yet a target be reached by `end`.

    A target's own departure is `end`. The arguments are those of `earliest_arrival`.
    """
    return _search(graph, targets, True, start, end, max_hops, max_wait, inclusive, where)


def _search(
    graph: EventView,
    origins: Hashable | ArrayInput,
    backward: bool,
    start: _times.Time | None,
    end: _times.Time | None,
    max_hops: int | None,
    max_wait: _times.Length | None,
    inclusive: bool,
    where: Where | None,
) -> TemporalPaths:
    with reading(reading_events(graph)):
        paths = _native.TemporalPaths(
            graph._events,
            graph._one_or_more("targets" if backward else "sources", origins),
            backward,
            graph._time("start", start),
            graph._time("end", end),
            _checks.optional_whole("max_hops", max_hops),
            None if max_wait is None else _times.length("max_wait", max_wait),
            _checks.flag("inclusive", inclusive),
            edge_filters(graph._native, where),
        )
        vertices, spec = graph._vertex_set(), graph._time_spec()
    time, hops, event, parent, reached = paths.take_fields()
    return TemporalPaths(
        _VertexTimes(time, vertices, spec),
        VertexArray(hops, vertices, "hops"),
        VertexArray(event, vertices, "event"),
        VertexArray(parent, vertices, "parent", vertices.ids),
        reached,
        paths,
        graph,
    )


@dataclass(frozen=True)
class RecentEvents:
    """What `recent_events` finds: a row of k for each vertex, newest first."""

    events: Array
    """Their numbers, padded with -1."""
    neighbors: Array
    """Their other ends, padded as missing vertices are."""
    times: Array
    """Padded with NaT, NaN or, for whole numbers, the least int64."""

    def to_pandas(self) -> pd.DataFrame:
        """A row for each event, under its vertex's ``row``: ``event``, ``neighbor``, ``time``."""
        found = self.events.to_numpy() >= 0
        parts = {"event": self.events, "neighbor": self.neighbors, "time": self.times}
        frame = pd.DataFrame({name: values.to_numpy()[found] for name, values in parts.items()})
        return frame.infer_objects().set_axis(pd.Index(found.nonzero()[0], name="row"))


def recent_events(
    graph: EventView,
    vertices: ArrayInput,
    *,
    before: ArrayInput | _times.Time | None = None,
    k: int = defaults.recent_events.k,
    direction: Direction = defaults.recent_events.direction,
    inclusive: bool = defaults.recent_events.inclusive,
) -> RecentEvents:
    """The latest `k` events of each vertex. One that the graph lacks has none.

    Args:
        before: One time for all, or one for each vertex. Only strictly earlier events count.
        direction: In a directed graph, the events that go ``"out"``, come ``"in"``, or ``"both"``.
        inclusive: If True, events at `before` count too.
    """
    with reading(reading_events(graph)):
        events, neighbors, times = _native.recent_events(
            graph._events,
            graph._any_positions("vertices", vertices),
            _checks.whole("k", k),
            graph._limits("before", before),
            _checks.flag("inclusive", inclusive),
            _checks.direction(direction),
        )
        decoded = _columns.decode(graph._time_spec(), times, k)
        return RecentEvents(Array(events), Array(neighbors, graph._ids), decoded)


@dataclass(frozen=True)
class TemporalWalks:
    """What `temporal_walks` draws. A walk with no event to take ends early."""

    vertices: Array
    """A row of ``steps + 1`` for each walk."""
    events: Array
    """A row of ``steps`` numbers, padded with -1."""


def temporal_walks(
    graph: EventView,
    starts: ArrayInput,
    steps: int = defaults.temporal_walks.steps,
    *,
    start: ArrayInput | _times.Time | None = None,
    backward: bool = defaults.temporal_walks.backward,
    max_wait: _times.Length | None = None,
    inclusive: bool = defaults.temporal_walks.inclusive,
    seed: int = defaults.temporal_walks.seed,
) -> TemporalWalks:
    """Random walks along events whose times rise. Each step takes any such event alike.

    Args:
        start: One time for all, or one for each walk. Its first event is at that time or later.
        backward: Goes back in time from before `start`, and against the events' direction.
        max_wait, inclusive: As for `earliest_arrival`.
        seed: One seed draws the same walks on every device.
    """
    with reading(reading_events(graph)):
        vertices, events = _native.temporal_walks(
            graph._events,
            graph._any_positions("starts", starts),
            _checks.whole("steps", steps),
            graph._limits("start", start),
            _checks.flag("backward", backward),
            _checks.flag("inclusive", inclusive),
            None if max_wait is None else _times.length("max_wait", max_wait),
            _checks.seed(seed),
        )
        return TemporalWalks(Array(vertices, graph._ids), Array(events))
