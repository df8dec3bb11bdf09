"""What can be asked of any event graph: its events, and the graph of a range of time."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from . import _checks, _columns, _copies, _inputs, _native, _times
from ._arrays import Array, Table
from ._columns import TIME
from ._filters import Where, edge_filters
from ._graph import Graph
from ._ids import Ids
from ._inputs import ArrayInput
from ._native import ColumnSpec, ColumnType, Element
from ._view import GraphView, MemoryUsage, reading


@dataclass(frozen=True)
class Events(Table):
    """Some events, on the graph's device."""

    numbers: Array
    sources: Array
    targets: Array
    times: Array
    weights: Array | None
    insert: Array | None
    """False for an erasure. None if the graph has had none."""
    columns: dict[str, Array]

    def __len__(self) -> int:
        return len(self.numbers)

    def _parts(self) -> list[tuple[str, Array]]:
        names = ("event", "source", "target", TIME, "weight", "insert")
        values = (self.numbers, self.sources, self.targets, self.times, self.weights, self.insert)
        own = [(name + "_" * (name in names), each) for name, each in self.columns.items()]
        parts = [*zip(names, values, strict=True), *own]
        return [(name, each) for name, each in parts if each is not None]

    def to_pandas(self) -> pd.DataFrame:
        """A row for each: ``event``, ``source``, ``target``, ``time``, and what else they have.

        A column of your own that has one of these names gets ``_`` added.
        """
        return pd.concat([values._series(name) for name, values in self._parts()], axis=1)

    def to_arrow(self) -> Any:
        """The same as a PyArrow table."""
        import pyarrow as pa

        names, parts = zip(*self._parts(), strict=True)
        return pa.table([values.to_arrow() for values in parts], list(names))


class EventView(GraphView):
    """Events that can be read. As a graph, it has an edge for each pair that has live events.

    A time is a date, an ISO 8601 text or, where the graph's times are numbers, a number.
    """

    _takes_seconds_for_dates = False

    def __init__(self, events: _native.Events, ids: Ids) -> None:
        super().__init__(events.graph, ids)
        self._events = events

    @property
    def num_events(self) -> int:
        """How many events are live."""
        with self._lock:
            return self._events.num_events

    @property
    def window(self) -> pd.Timedelta | float | None:
        """How long an event stays, or None."""
        with self._lock:
            length = self._events.window
        if length is None or length.unit is None:
            return None if length is None else length.count
        return pd.Timedelta(length.count * _native.nanoseconds_in(length.unit))

    @property
    def now(self) -> Any:
        """The latest time that the graph has been given, or None. It never goes back."""
        with self._lock:
            now, spec = self._events.now, self._time_spec()
        if now is None or spec.type is not ColumnType.date:
            return float(now) if now is not None and spec.type is ColumnType.float64 else now
        return _columns.decode(spec, _inputs.borrow("now", [int(now)])).tolist()[0]

    def events(
        self,
        start: _times.Time | None = None,
        end: _times.Time | None = None,
        *,
        source: Hashable | None = None,
        target: Hashable | None = None,
        vertex: Hashable | None = None,
        where: Where | None = None,
    ) -> Events:
        """The events in [start, end), in order of time and then of number.

        A range that is reversed, or begins where events have expired, is a ValueError.

        Args:
            source, target, vertex: Only the events from, to, or at either end of this vertex.
            where: Only those whose values pass, as in ``{"currency": "eur"}``,
                ``{"currency": ["eur", "chf"]}`` or ``{"weight": (100, None)}``.
        """
        with reading(self):
            ends = [None if v is None else self._position(v) for v in (source, target, vertex)]
            return self._wrap(self._events.events(self._query(start, end, where, *ends)))

    def events_at(self, numbers: ArrayInput) -> Events:
        """The events of these numbers, which must all be live."""
        with reading(self):
            wanted = _native.convert(_inputs.integers("numbers", numbers), Element.int64, "numbers")
            return self._wrap(self._events.events_at(wanted))

    def between(
        self,
        start: _times.Time | None = None,
        end: _times.Time | None = None,
        *,
        where: Where | None = None,
    ) -> Graph:
        """The graph that the events in [start, end) alone would make. See `events`."""
        with reading(self):
            graph = Graph._around(self._events.between(self._query(start, end, where)), self._ids)
        graph._borrows_ids = True
        return graph

    def snapshot(self) -> EventView:
        """The events as they are now, for any thread to read while this graph changes."""
        with self._lock:
            return EventView(self._events.snapshot(), self._ids)

    def memory(self) -> MemoryUsage:
        """What the events, their indexes and the edges take on their device."""
        with self._lock:
            return MemoryUsage(*self._events.memory())

    def validate(self) -> None:
        """Checks the graph's own structures, and raises RuntimeError if they are damaged."""
        with self._lock:
            self._events.validate()

    def __getstate__(self) -> Any:
        with self._lock:
            events = self._events
            return _copies.save(self), events.state, events.by_number(), events.declared()

    def __setstate__(self, state: Any) -> None:
        EventView.__init__(self, *_copies.restore_events(*state))

    def __repr__(self) -> str:
        return super().__repr__().replace(" edges, ", f" edges, {self.num_events} events, ")

    # The rest serves the package's other modules, which hold the lock while they use it.

    def _time_spec(self) -> ColumnSpec:
        return _columns.find(self._native, TIME)

    def _wrap(self, fields: Any) -> Events:
        numbers, sources, targets, times, weights, kinds, columns = fields
        has_weights = len(weights) == len(numbers) and self.weight_type is not None
        return Events(
            Array(numbers),
            Array(sources, self._ids),
            Array(targets, self._ids),
            _columns.decode(self._time_spec(), times),
            Array(weights) if has_weights else None,
            Array(kinds) if len(kinds) > 0 else None,
            {
                name: _columns.decode(_columns.find(self._native, name, categories=True), values)
                for name, values in columns
            },
        )

    def _limits(self, name: str, times: Any) -> _native.Array | None:
        """One time or several, in the unit of the graph's."""
        if times is None:
            return None
        is_one = isinstance(times, str | date | np.generic | int | float) or times is pd.NaT
        given = times.reshape(1) if getattr(times, "ndim", 1) == 0 and not is_one else times
        spec, given = self._time_spec(), [given] if is_one else given
        if spec.type is ColumnType.date and not self._takes_seconds_for_dates:
            _columns.require_same_kind(spec, name, given)
        return _columns.encode_limits(spec, name, given, self._events.now)

    def _time(self, name: str, time: Any) -> int | float | None:
        limits = self._limits(name, time)
        if limits is not None and len(limits) != 1:
            raise _checks.wrong_type(name, time, "one time")
        return None if limits is None else _inputs.to_numpy(limits).item()

    def _query(
        self,
        start: _times.Time | None,
        end: _times.Time | None,
        where: Where | None,
        source: int | None = None,
        target: int | None = None,
        vertex: int | None = None,
    ) -> _native.EventQuery:
        times = self._time("start", start), self._time("end", end)
        return _native.EventQuery(*times, edge_filters(self._native, where), source, target, vertex)


def reading_events(graph: object) -> EventView:
    if not isinstance(graph, EventView):
        raise _checks.wrong_type(
            "the graph", graph, "an EventGraph, or that of a Replay with a window"
        )
    return graph
