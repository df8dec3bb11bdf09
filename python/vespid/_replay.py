"""Plays a stream of updates from a file, a pipe or frames."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Hashable, Iterable, Iterator, Mapping
from datetime import timedelta
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from . import _checks, _files, _native, _parquet, _times
from ._answers import ChangedAnswers, history_frame
from ._arrays import VertexArray
from ._centrality import PageRankResult
from ._changes import Changes
from ._cohesion import CoefficientsResult, CoresResult
from ._communities import LeidenResult
from ._feeds import Feed
from ._file_ids import Texts
from ._files import FileOptions, FilePath
from ._frames import origin_of
from ._graph import Storage
from ._history import EventView
from ._ids import NUMBERS
from ._paths import BfsResult, ComponentsResult, PathsResult
from ._view import GraphView, naming, reading

if TYPE_CHECKING:
    from typing_extensions import Unpack

Facts = dict[str, Any]

# A tracker that is not listed here gives its result as a plain namespace.
_RESULTS: dict[str, Any] = {
    "bfs": BfsResult,
    "sssp": PathsResult,
    "components": ComponentsResult,
    "pagerank": PageRankResult,
    "triangles": CoefficientsResult,
    "cores": CoresResult,
    "cluster": LeidenResult,
}


class ReplayTotals(NamedTuple):
    """From the beginning of the stream, over all the runs that it took."""

    batches: int
    updates: int
    late_records: int


class Replay(Iterator[Facts]):
    """Applies a stream a batch at a time. Iterating gives a dict after each.

    The dicts are the lines of ``vespid replay --json``, and `vespid.plot` draws them. A file is
    parsed on all cores while the device works. A bad line raises once the batches before it are
    given.

    Args:
        stream: The path of an update stream, an edge list or a Parquet file, where ``"-"`` is
            standard input. Or a frame, or any iterable of frames: of pandas, Polars, PyArrow or
            DuckDB. A frame or a list of them is sorted by time as a file is, and any other
            iterable is taken as it comes.
        graph: A file or a graph to start from. A graph is copied as if through a file. A
            window goes on from the events of an event graph.
        batch: Records in a batch; 10,000 by default.
        step: Go in order of time, with so much of it in a batch: a number in the times' own
            unit, a timedelta, or such as ``"7d"``.
        origin: A time at which a step begins, or ``"midnight"``, in UTC. None is the earliest time.
        window: Keep only the records of so long before a batch's end. `graph` is then an
            `EventView`.
        max_wait: Close a batch once its first record has waited so many seconds, or a timedelta, or
            such as ``"250ms"``. Frames are then taken from their iterable on another thread.
        track: Any of bfs, sssp, components, pagerank, triangles, cores and cluster. A dict gives
            each the arguments of its `vespid.incremental` class, as ``{"cluster": {"seed": 3}}``.
        source: For bfs and sssp. None takes the greatest degree, once the graph has an edge.
        checkpoint: Where the graph and the place in the stream are saved: every so often, at the
            end, on an error and on Ctrl-C. Unless resuming, it must not exist.
        checkpoint_interval: None is five seconds, or longer if saving is slow.
        position: The column that holds your own position of each record, such as a queue's offset.
            A resumed stream then need only begin at `saved_position`.
        resume: Go on from the checkpoint, if there is one.
        options: Those of `read_graph`. The format and all that describes a table are the stream's
            alone. Without `duplicates`, rows that have no signs keep the least weight of their
            pair if sssp is tracked, and else add up.

    Attributes:
        graph: The graph as of the last batch. Any algorithm can read it between batches.
        changes: Those of the last batch.
    """

    def __init__(
        self,
        stream: FilePath | Iterable[Any],
        graph: FilePath | GraphView | None = None,
        *,
        batch: int | None = None,
        step: float | timedelta | str | None = None,
        origin: _times.Time | None = None,
        window: float | timedelta | str | None = None,
        max_wait: float | timedelta | str | None = None,
        track: str | Iterable[str] | Mapping[str, Mapping[str, Any]] = (),
        source: Hashable | None = None,
        checkpoint: FilePath | None = None,
        checkpoint_interval: float | timedelta | None = None,
        position: str | None = None,
        resume: bool = False,
        **options: Unpack[FileOptions],
    ) -> None:
        if batch is not None and step is not None:
            raise ValueError("give batch or step, not both")
        requests = [
            _request(name, track[name] if isinstance(track, Mapping) else {}, source)
            for name in dict.fromkeys(_checks.names("track", track))
        ]
        how, storage = _files.split(options)
        start = _read_start(graph, how.for_another_file())
        if isinstance(stream, bytes | str | os.PathLike):
            stream = _files.file_name("stream", os.fsdecode(stream))
            if _parquet.is_parquet(stream):
                stream, notices = _parquet.read_whole(stream, how)
                _files.notify(notices)
        if how.directed is None and start is None:
            how.directed = origin_of(stream).get("directed")
        settings = _native.ReplayOptions(
            how,
            storage.options(None),
            _checks.optional_whole("batch", batch),
            None if step is None else _times.length("step", step),
            None if window is None else _times.length("window", window),
            None if max_wait is None else _times.length("max_wait", max_wait),
            position := _checks.instance("position", position or "", str),
            _times.as_text("origin", origin),
            "" if checkpoint is None else _files.file_name("checkpoint", checkpoint),
            _checks.optional_duration("checkpoint_interval", checkpoint_interval),
            _checks.flag("resume", resume),
        )
        records: str | Feed = stream if isinstance(stream, str) else ""
        if not isinstance(stream, str):
            records = Feed(stream, how, storage, position, polls=max_wait is not None)
        is_live = isinstance(records, Feed) and records.is_live
        with naming(NUMBERS if start is None else Texts(start.labels())):
            self._native = _native.Replay(records, is_live, requests, settings, start)
        self._ids = Texts(self._native.labels(), storage.device)
        self._renaming = self._native.renaming_rounds, 0
        events = self._native.events
        self.graph: GraphView = (
            GraphView(self._native.graph, self._ids)
            if events is None
            else EventView(events, self._ids)
        )
        self.changes: Changes | None = None
        self._tracked = set(_checks.names("track", track))
        _files.notify(self._native.take_notices())

    @property
    def resumed(self) -> bool:
        """Whether it began from a checkpoint."""
        return self._native.resumed

    @property
    def totals(self) -> ReplayTotals:
        """How much has been applied, and how many records came after their step."""
        with self.graph._lock:
            return ReplayTotals(*self._native.totals)

    def result(self, name: str) -> Any:
        """The whole result of a tracked name, as of the last batch."""
        with reading(self.graph):
            columns, fields = self._native.result(name) if name in self._tracked else ([], {})
            if not columns or len(columns[0][2]) < self.graph._native.id_bound:
                raise KeyError(f"{name!r} is not tracked, or its source does not exist yet")
            vertices = self.graph._vertex_set()
        for field, heading, values, are_vertices in columns:
            names = self._ids if are_vertices else NUMBERS
            fields[field] = VertexArray(values, vertices, heading, names)
        if (kind := _RESULTS.get(name)) is None:
            return SimpleNamespace(**fields)
        return kind(**{field.name: fields.get(field.name) for field in dataclasses.fields(kind)})

    def changed(self, name: str) -> ChangedAnswers:
        """The vertices whose answer for a tracked name the last batch changed."""
        with reading(self.graph):
            return ChangedAnswers._of(self._native.changed(self._known(name)), self._ids)

    def history(self, name: str) -> pd.DataFrame:
        """The last batch's births, deaths, merges and splits of ``components`` or ``cluster``."""
        with reading(self.graph):
            return history_frame(self._native.history(self._known(name)))

    def _known(self, name: str) -> str:
        if name not in self._tracked:
            raise KeyError(f"{name!r} is not tracked")
        return name

    def save(self) -> None:
        """Writes the checkpoint now, if there is one and it is out of date."""
        with self.graph._lock:
            self._native.save()

    def __next__(self) -> Facts:
        with reading(self.graph):
            try:
                while (step := self._advance()) is not None:
                    self.changes = Changes(step[0], self._ids, self.graph._native)
                    if step[1]:
                        break
            except KeyboardInterrupt:
                self.save()
                raise
        _files.notify(self._native.take_notices())
        if step is None:
            raise StopIteration
        return step[1]

    def _advance(self) -> tuple[_native.Changes, Facts] | None:
        try:
            return self._native.next()
        finally:
            self._follow_labels()

    def _follow_labels(self) -> None:
        """Once positions are set free, earlier results keep the labels and the graph new ones."""
        rounds, known = self._renaming
        if rounds != self._native.renaming_rounds:
            self.graph._ids = self._ids = Texts(self._native.labels(), self.graph._native.device)
            known = 0
        self._renaming = self._native.renaming_rounds, self._native.extend(self._ids.labels, known)
        if self._renaming[1] > known:
            self._ids.note_renaming()


def saved_position(checkpoint: FilePath) -> int | str | None:
    """The position from which to feed a `Replay` that resumes from `checkpoint`, itself included.

    None if there is no checkpoint yet, or if it was saved without `position`.
    """
    text = _native.saved_position(_files.file_name("checkpoint", checkpoint))
    is_whole = text is not None and text.removeprefix("-").isdecimal() and str(int(text)) == text
    return int(text) if text is not None and is_whole else text


def _request(name: str, arguments: Mapping[str, Any], source: Any) -> _native.TrackerRequest:
    request = _native.TrackerRequest(name)
    shared = {"source": source} if request.takes("source") else {}
    for option, value in (shared | dict(arguments)).items():
        if not request.takes(option):
            raise TypeError(f"{name} got an unexpected keyword argument {option!r}")
        if isinstance(value, Mapping | pd.Series):
            request.set_for_vertices(option, {str(key): float(x) for key, x in value.items()})
        elif np.ndim(value) > 0:
            request.set_for_vertices(option, np.asarray(value, float).tolist())
        elif isinstance(value, timedelta):
            request.set_text(option, f"{pd.Timedelta(value).value}ns".encode())
        elif value is not None:
            text = str(value).lower() if isinstance(value, bool | np.bool_) else str(value)
            request.set_text(option, text.encode(errors="surrogateescape"))
    return request


def _read_start(
    graph: FilePath | GraphView | None, how: _native.ReadOptions
) -> _native.GraphData | None:
    if graph is None or isinstance(graph, GraphView):
        return None if graph is None else _files.export(graph)
    if _parquet.is_parquet(path := _files.file_name("graph", graph)):
        rows = _parquet.read(path, how)
        _files.notify(rows.notices)
        return _files.export(rows.build(Storage(device="cpu")))
    data = _native.read_graph(path, how)
    _files.notify(data.notices)
    return data
