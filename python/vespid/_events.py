"""Graphs that change by events, and by the passing of time. docs/events.md has their rules."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _checks, _columns, _copies, _inputs, _native, _times
from ._changes import Changes
from ._columns import TIME, ColumnTypeLike, Encoded
from ._frames import Frame, origin_of
from ._graph import OnDuplicate, Storage, _Changing, duplicates_rule, plan_ends
from ._history import EventView
from ._id_map import Mapped
from ._ids import NUMBERS, Ids, OwnIds, Proposal
from ._inputs import ArrayInput
from ._native import ColumnSpec, ColumnType, Element


class Appended(Changes):
    """The changes of one `EventGraph.append`, and what became of its events.

    Attributes:
        first_event: The number of the batch's first event. The others follow it.
        too_old: How many had expired by the time that they arrived, and so changed nothing.
    """

    first_event: int
    too_old: int

    def __reduce__(self) -> tuple[Any, ...]:
        return *super().__reduce__(), {"first_event": self.first_event, "too_old": self.too_old}


def _time_spec(storage: Storage, time_unit: _times.Unit | None) -> None:
    if (unit := _times.optional_unit("time_unit", time_unit)) is not None:
        times = storage.columns.setdefault(TIME, ColumnSpec(TIME, ColumnType.untyped))
        if times.type is ColumnType.date:
            raise ValueError("time_unit is for numbers, but column_types makes the times dates")
        times.unit = unit


class _Appending(_Changing, EventView):
    """What an event graph and a window share."""

    _owner: _native.Window | _native.Events

    def _begin(self, owner: _native.Window | _native.Events, ids: Ids, undecided: bool) -> None:
        self._owner, self._undecided = owner, undecided
        EventView.__init__(self, owner if isinstance(owner, _native.Events) else owner.events, ids)

    def advance_to(self, time: _times.Time) -> Changes:
        """Lets time pass without events."""
        with self._lock:
            spec, encoded = self._encode_times(
                "time", _columns.in_shown_zone(self._time_spec(), "time", [time])
            )
            made = self._owner.advance_to(spec, _inputs.to_numpy(encoded).item())
            return Changes(made, self._ids, self._native)

    def __getstate__(self) -> Any:
        with self._lock:
            return EventView.__getstate__(self), self._undecided

    def _append(
        self,
        sources: ArrayInput,
        targets: ArrayInput,
        weights: ArrayInput | None,
        times: ArrayInput,
        insert: ArrayInput | None,
        columns: Mapping[str, ArrayInput] | None,
        duplicates: OnDuplicate | None,
        drop_loops: bool,
    ) -> Appended:
        with self._lock:
            when = self._encode_times("times", times)
            ids = self._ids_for(sources)
            kinds = None if insert is None else _inputs.exactly("insert", insert, Element.bool)
            # An erasure may come before the insertion that it undoes, so it brings its ids too.
            ends, new = plan_ends(ids, sources, targets, None)
            encoded, before = self._encode_first(columns or {})
            try:
                batch = self._batch(ends, weights, encoded, kinds, duplicates, drop_loops)
                fields = self._grow(ids, new, lambda: self._owner.append(batch, when))
            finally:
                if before is not None and self._events.next_event == 0:
                    self._owner.replace_columns(before)
            made = Appended(fields[0], self._ids, self._native)
            made.first_event, made.too_old = fields[1:]
            notice = self._too_old_notice(made.too_old) if made.too_old else None
        if notice:
            warnings.warn(notice, _checks.Notice, stacklevel=3)
        return made

    def _encode_first(
        self, columns: Mapping[str, ArrayInput]
    ) -> tuple[list[Encoded], list[ColumnSpec] | None]:
        """The first events may bring columns. Also returns those to go back to, if they do."""
        _checks.instance("columns", columns, Mapping)  # type: ignore[type-abstract]
        known = {spec.name for spec in self._native.bare_columns}
        if self._events.next_event > 0 or known >= columns.keys():
            return self._encode(columns), None
        fresh = [_columns.encode_new(name, columns[name]) for name in columns if name not in known]
        encoded = self._encode({name: columns[name] for name in columns if name in known})
        before = [spec for spec in self._native.columns if not self._is_count(spec)]
        self._owner.replace_columns([*before, *(spec for spec, _ in fresh)])
        return [*encoded, *fresh], before

    def _is_count(self, spec: ColumnSpec) -> bool:
        return spec.name == "count" and self._events.state.fields()[-1][2]

    def _too_old_notice(self, count: int) -> str:
        number = self._events.now_event
        cause = "advance_to" if number < 0 else f"event {number}"
        return (
            f"{count} of the events came too late for the window, and changed nothing; "
            f"{cause} has moved the time on to {EventView.now.__get__(self)}"
        )

    def _encode_times(self, name: str, times: ArrayInput) -> Encoded:
        is_first = self._events.now is None
        return _columns.encode_times(self._time_spec(), name, times, is_first=is_first)

    def _prepare_ids(self) -> None:
        """Lets new ids take the positions of expired ones. Earlier results keep the old table."""
        if not isinstance(self._ids, OwnIds):
            return
        free = self._events.reusable_positions(self._ids.unnamed)
        if len(free) > 0:
            kept = np.ones(self._native.id_bound, bool)
            kept[_inputs.to_numpy(free)] = False
            self._ids = Mapped.keeping(self._ids, self._native.device, kept, reuse=True)

    def _add_named(self, new: Proposal) -> None:
        self._owner.declare_vertices(new.positions[0])

    def _ids_taken(self, new: Proposal, bound: int) -> int:
        return new.count


class EventGraph(_Appending):
    """Every interaction kept, and the graph of their pairs, which every algorithm takes.

    Events may come late and in any order. The edges are a function of the live events alone: each
    has their ``count``, and the latest ``time``. A vertex goes with its last event, unless
    `add_vertices` declared it.

    Args:
        window: How long an event stays: a timedelta, a text such as ``"7d"``, or a plain number,
            which counts what the times count, or seconds if they are dates. None keeps all.
        duplicates: How a pair's events become its edge; see `Graph.insert_edges`. None sums the
            weights, if there are any.
        time_unit: What times count that are numbers. None is seconds if `window` has a unit, and
            then a time past 10^11 raises ValueError.
        directed, numbered, in_edges, weight_type, column_types, max_memory, device: As for `Graph`.
    """

    _owner: _native.Events

    def __init__(
        self,
        window: _times.Length | None = None,
        *,
        directed: bool = False,
        duplicates: OnDuplicate | None = None,
        time_unit: _times.Unit | None = None,
        numbered: bool | None = None,
        in_edges: bool = False,
        weight_type: DTypeLike | None = None,
        column_types: Mapping[str, ColumnTypeLike] | None = None,
        max_memory: int | None = None,
        device: str = "auto",
    ) -> None:
        storage = Storage(
            in_edges=in_edges,
            weight_type=weight_type,
            column_types=column_types,
            max_memory=max_memory,
            device=device,
        )
        _time_spec(storage, time_unit)
        length = None if window is None else _times.length("window", window)
        ids = NUMBERS if _checks.optional_flag("numbered", numbered) else Mapped(storage.device)
        owner = _native.Events(length, duplicates_rule(duplicates), storage.options(directed))
        self._begin(owner, ids, numbered is None)

    @classmethod
    def from_pandas(
        cls,
        frame: Any,
        source: Hashable = "source",
        target: Hashable = "target",
        weight: Hashable | None = ...,
        *,
        time: Hashable = "time",
        columns: Iterable[str] = (),
        **options: Any,
    ) -> EventGraph:
        """An event for each row. The arguments are those of `append_frame`, and of the class."""
        events = cls(**{"directed": origin_of(frame).get("directed", False)} | options)
        events.append_frame(frame, source, target, weight, time=time, columns=columns)
        return events

    @classmethod
    def _around(cls, events: _native.Events, ids: Ids) -> EventGraph:
        graph = cls.__new__(cls)
        graph._begin(events, ids, undecided=False)
        return graph

    def append(
        self,
        sources: ArrayInput,
        targets: ArrayInput,
        weights: ArrayInput | None = None,
        *,
        times: ArrayInput,
        columns: Mapping[str, ArrayInput] | None = None,
        insert: ArrayInput | None = None,
        drop_loops: bool = False,
    ) -> Appended:
        """Adds an event for each row, and lets what is then too old expire.

        Events that arrive too old change nothing, and are a `Notice`.

        Args:
            times: Whole numbers, reals or dates, which may be ISO 8601 texts. Numbers and dates
                mix only if the graph has a `time_unit`.
            columns: Further values by name. The first events choose the columns.
            insert: False for an event that erases its pair's earlier ones from the graph.
            drop_loops: If True, a loop takes its number and is otherwise left out.
        """
        return self._append(sources, targets, weights, times, insert, columns, None, drop_loops)

    def append_frame(
        self,
        frame: Any,
        source: Hashable = "source",
        target: Hashable = "target",
        weight: Hashable | None = ...,
        *,
        time: Hashable = "time",
        columns: Iterable[str] = (),
    ) -> Appended:
        """`append` for the rows of a pandas frame or an Arrow table, as `from_pandas` takes them.

        Left out, `weight` is any column of that name. So is ``insert``.
        """
        table = Frame(frame)
        kept = {name: table[name] for name in _checks.names("columns", columns)}
        if weight is ...:
            weight = "weight" if "weight" in table.names and "weight" not in kept else None
        has_signs = "insert" in table.names and "insert" not in kept
        return self._append(
            table[source],
            table[target],
            None if weight is None else table[weight],
            table[time],
            table["insert"] if has_signs else None,
            kept,
            None,
            False,
        )

    def __setstate__(self, state: Any) -> None:
        self._begin(*_copies.restore_events(*state[0]), state[1])

    def _encode_times(self, name: str, times: ArrayInput) -> Encoded:
        if self._events.now is not None:
            _columns.require_same_kind(self._time_spec(), name, times)
        return super()._encode_times(name, times)


class SlidingWindow(_Appending):
    """A graph of recent edges: an `EventGraph` with a window, whose edges have no ``count``.

    Its first batch chooses how a pair's events become its edge. Where numbers and dates meet among
    its times, a number counts `time_unit` since 1970.

    Args:
        length: As the window of an `EventGraph`.
        time_unit, directed, numbered, in_edges, weight_type, column_types, max_memory, device: As
            for `EventGraph`.
    """

    _owner: _native.Window
    _takes_seconds_for_dates = True

    def __init__(
        self,
        length: _times.Length,
        *,
        time_unit: _times.Unit | None = None,
        directed: bool = False,
        numbered: bool | None = None,
        in_edges: bool = False,
        weight_type: DTypeLike | None = None,
        column_types: Mapping[str, ColumnTypeLike] | None = None,
        max_memory: int | None = None,
        device: str = "auto",
    ) -> None:
        storage = Storage(
            in_edges=in_edges,
            weight_type=weight_type,
            column_types=column_types,
            max_memory=max_memory,
            device=device,
        )
        _time_spec(storage, time_unit)
        ids = NUMBERS if _checks.optional_flag("numbered", numbered) else Mapped(storage.device)
        owner = _native.Window(_times.length("length", length), storage.options(directed))
        self._begin(owner, ids, numbered is None)

    @property
    def length(self) -> float:
        """How long an edge stays, in the unit of the times, or in seconds if they are dates."""
        with self._lock:
            return self._owner.length

    @property
    def now(self) -> float | None:
        """The latest time that the window has been given, if any. It never goes back.

        A date comes as seconds since 1970.
        """
        with self._lock:
            now, spec = self._events.now, self._time_spec()
        if now is None or spec.unit is None or spec.type is not ColumnType.date:
            return super().now  # type: ignore[no-any-return]
        return now / (10**9 // _native.nanoseconds_in(spec.unit))

    def apply(
        self,
        sources: ArrayInput,
        targets: ArrayInput,
        weights: ArrayInput | None = None,
        *,
        times: ArrayInput,
        insert: ArrayInput | None = None,
        columns: Mapping[str, ArrayInput] | None = None,
        duplicates: OnDuplicate | None = None,
        drop_loops: bool = False,
    ) -> Changes:
        """As `EventGraph.append`. The first batch's `duplicates`, or replace, holds for all."""
        return self._append(
            sources, targets, weights, times, insert, columns, duplicates, drop_loops
        )

    def __setstate__(self, state: Any) -> None:
        events, ids = _copies.restore_events(*state[0])
        self._begin(_native.Window.taking(events), ids, state[1])
