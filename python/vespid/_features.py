"""Features of events, the cycles that they close, and motifs. docs/features.md defines them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _checks, _inputs, _native, _times
from ._arrays import Array, Table, VertexSet
from ._filters import Where
from ._history import Events, EventView, reading_events
from ._inputs import ArrayInput
from ._native import Element, defaults
from ._view import reading

Windows: TypeAlias = _times.Length | Iterable[_times.Length]


class Features(Array, Table):
    """A matrix of float64 on the graph's device, with a row for each event and named columns.

    ``features["cycle_7d"]`` is one column, on the host.

    Attributes:
        columns: The names of the columns.
        events: The numbers of the rows' events.
    """

    def __init__(self, values: _native.Array, columns: list[tuple[str, bool]], first: int) -> None:
        super().__init__(values)
        self.columns = [name for name, _ in columns]
        self.events = range(first, first + len(values))
        self._counts = {name for name, is_whole in columns if is_whole}

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, str):
            return super().__getitem__(index)
        if index not in self.columns:
            raise KeyError(f"no feature is named {index!r}")
        values = self._on_host[:, self.columns.index(index)]
        return values.astype(np.int64 if index in self._counts else np.float64)

    def to_pandas(self) -> pd.DataFrame:
        """The rows, indexed by event. Counts are int64."""
        index = pd.RangeIndex(self.events.start, self.events.stop, name="event")
        return pd.DataFrame({name: self[name] for name in self.columns}, index)

    def to_arrow(self) -> Any:
        """A PyArrow table with the column ``event``, and then the features. Counts are int64."""
        import pyarrow as pa

        numbers = np.arange(self.events.start, self.events.stop, dtype=np.int64)
        return pa.table({"event": numbers, **{name: self[name] for name in self.columns}})

    def __repr__(self) -> str:
        return f"Features({len(self)} events, {len(self.columns)} columns, device={self.device!r})"


def _window(name: str, length: object) -> tuple[_native.TimeLength, str | None]:
    is_named = isinstance(length, str | float | np.floating)
    return _times.length(name, length), str(length) if is_named else None


def feature_options(windows: Windows, max_cycle: int, relays: bool) -> _native.FeatureOptions:
    is_one = isinstance(windows, str) or not isinstance(windows, Iterable)
    lengths: Any = [windows] if is_one else windows
    return _native.FeatureOptions(
        [_window("each of windows", length) for length in lengths],
        _checks.whole("max_cycle", max_cycle),
        _checks.flag("relays", relays),
    )


def _bounds(events: range | None) -> tuple[int, int] | None:
    if events is None:
        return None
    if _checks.instance("events", events, range).step != 1:
        raise ValueError(f"events must be consecutive, not {events}")
    most = 2**63 - 1
    start = _checks.whole("the start of events", events.start, most)
    return start, _checks.whole("the end of events", events.stop, most)


def event_features(
    graph: EventView,
    windows: Windows,
    max_cycle: int = defaults.event_features.max_cycle,
    *,
    relays: bool = True,
    events: range | None = None,
) -> Features:
    """A row for each event of the last append, made only of what had come before that event.

    A row is therefore the same however the stream was cut into batches.

    Args:
        windows: How far to look back, such as ``["1h", "7d"]``. None may be longer than the graph's
            own window. Each gives its columns their suffix.
        max_cycle: The most events of a cycle, from 2 to 12. 0 leaves out the cycles.
        relays: If False, leaves out the relays.
        events: The numbers of other events to describe. It is a ValueError if one of them needs
            events that expired before the last append.
    """
    options = feature_options(windows, max_cycle, relays)
    with reading(reading_events(graph)):
        values, first = _native.event_features(graph._events, options, _bounds(events))
    return Features(values, options.columns(), first)


@dataclass(frozen=True)
class Cycles(Events):
    """Some cycles, one after another. Each is in order of time, and ends with its closing event."""

    closed_by: Array
    """For each row, the number of its cycle's last event. A table has it as its first column."""

    def _parts(self) -> list[tuple[str, Array]]:
        return [("closed_by", self.closed_by), *super()._parts()]


def closed_cycles(
    graph: EventView,
    events: int | ArrayInput,
    window: _times.Length,
    max_cycle: int = defaults.event_features.max_cycle,
) -> Cycles:
    """For each of these events that closes a cycle, the events of one shortest such cycle.

    Args:
        events: One event's number, or several.
        window, max_cycle: As for `event_features`, whose ``cycle`` column has the cycles' lengths.
    """
    given = _inputs.integers("events", [events] if isinstance(events, int | np.integer) else events)
    with reading(reading_events(graph)):
        closed_by, fields = _native.closed_cycles(
            graph._events,
            _native.convert(given, Element.int64, "events"),
            _window("window", window),
            _checks.whole("max_cycle", max_cycle),
        )
        return Cycles(**vars(graph._wrap(fields)), closed_by=Array(closed_by))


@dataclass(frozen=True)
class MotifCounts(Table):
    """What `temporal_motifs` counts. A motif is named for its events, as ``"ab_bc_ca"`` is."""

    total: dict[str, int]
    """The instances of each motif."""
    by_vertex: Array | None
    """If it was asked for, the instances that each position of ``graph.ids`` is in: a row of 36."""
    _vertices: VertexSet = field(repr=False, compare=False)

    @property
    def matrix(self) -> NDArray[np.int64]:
        """The totals in six rows of six, as Paranjape, Benson and Leskovec lay them out."""
        return np.array(list(self.total.values()), np.int64).reshape(6, 6)

    def to_pandas(self) -> pd.DataFrame:
        """A column for each motif, and a row for each vertex, or else one row of totals."""
        if self.by_vertex is None:
            return pd.DataFrame([self.total])
        rows = self.by_vertex._on_host[self._vertices.present]
        return pd.DataFrame(rows, self._vertices.index, list(self.total), copy=True)

    def to_arrow(self) -> Any:
        """The same as a PyArrow table, with any vertices in the column ``vertex``."""
        import pyarrow as pa

        counts = pa.Table.from_pandas(self.to_pandas(), preserve_index=False)
        if self.by_vertex is None:
            return counts
        return counts.add_column(0, "vertex", self._vertices.table({})["vertex"])


def temporal_motifs(
    graph: EventView,
    within: _times.Length,
    *,
    by_vertex: bool = False,
    start: _times.Time | None = None,
    end: _times.Time | None = None,
    where: Where | None = None,
) -> MotifCounts:
    """Counts the 36 motifs of three events on two or three vertices, in a directed graph.

    Args:
        within: The longest time from a motif's first event to its last.
        by_vertex: If True, also counts the instances that each vertex is in.
        start, end, where: Only these events; see `EventView.events`.
    """
    with reading(reading_events(graph)):
        totals, rows = _native.temporal_motifs(
            graph._events,
            _times.length("within", within),
            _checks.flag("by_vertex", by_vertex),
            graph._query(start, end, where),
        )
        return MotifCounts(dict(totals), Array(rows) if by_vertex else None, graph._vertex_set())
