"""Plays a stream of updates from a file or a pipe."""

from __future__ import annotations

import json
import time
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from datetime import timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _checks, _files, _native, _times
from ._file_ids import Texts
from ._files import FileOptions, FilePath
from ._graph import Changes
from ._ids import NUMBERS
from ._trackers import TRACKERS, Facts, Follower
from ._view import GraphView, naming

if TYPE_CHECKING:
    from typing_extensions import Unpack


class ReplayTotals(NamedTuple):
    """From the beginning of the stream, over all the runs that it took."""

    batches: int
    updates: int
    late_records: int


class Replay(Iterator[Facts]):
    """Applies a stream a batch at a time. Iterating gives a dict after each.

    The dicts are like the lines of ``vespid replay --json``, and `vespid.plot` draws them. A thread
    reads ahead while the device works. A bad line raises once the batches before it are given.

    Args:
        stream: An update stream, or any edge list. ``"-"`` is standard input.
        graph: A file or a graph to start from. A graph is copied as if through a file.
        batch: Records in a batch; 10,000 by default.
        step: Go in order of time, with so much of it in a batch: a number in the times' own
            unit, a timedelta, or such as ``"7d"``.
        window: Erase the edges that were last seen more than this before a batch's end.
        track: Any of bfs, sssp, components, pagerank, triangles, cores and cluster. A dict gives
            each the arguments of its `vespid.incremental` class, as ``{"cluster": {"seed": 3}}``.
        source: For bfs and sssp. None takes the greatest degree, once the graph has an edge.
        checkpoint: Where the graph and the place in the stream are saved: every so often, at the
            end, on an error and on Ctrl-C. Unless resuming, it must not exist.
        checkpoint_interval: None is five seconds, or longer if saving is slow.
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
        stream: FilePath,
        graph: FilePath | GraphView | None = None,
        *,
        batch: int | None = None,
        step: float | timedelta | str | None = None,
        window: float | timedelta | str | None = None,
        track: str | Iterable[str] | Mapping[str, Mapping[str, Any]] = (),
        source: Hashable | None = None,
        checkpoint: FilePath | None = None,
        checkpoint_interval: float | timedelta | None = None,
        resume: bool = False,
        **options: Unpack[FileOptions],
    ) -> None:
        if batch is not None and step is not None:
            raise ValueError("give batch or step, not both")
        self._arguments = {
            name: dict(track[name]) if isinstance(track, Mapping) else {}
            for name in _checks.names("track", track)
        }
        if unknown := self._arguments.keys() - TRACKERS.keys():
            raise ValueError(f"cannot track {min(unknown)!r}; the names are {', '.join(TRACKERS)}")
        reading, storage = _files.split(options)
        start = _read_start(graph, reading)
        start_ids = NUMBERS if start is None else Texts(start.labels())
        with naming(start_ids):
            self._native = _native.Replay(
                _files.file_name("stream", stream),
                reading,
                10_000 if batch is None else _checks.whole("batch", batch),
                None if step is None else _times.length("step", step),
                None if window is None else _times.length("window", window),
                storage.options(None),
                None if checkpoint is None else _files.file_name("checkpoint", checkpoint),
                _checks.optional_duration("checkpoint_interval", checkpoint_interval),
                _checks.flag("resume", resume),
                start,
                _meaning_for(self._arguments),
            )
        self._notices_given = 0
        _files.notify(self._new_notices())
        if "sssp" in self._arguments and self._native.has_unread_columns:
            raise ValueError("an unread column may hold weights; give columns, or unweighted=True")

        self._ids = Texts(self._native.labels())
        self.graph = GraphView(self._native.graph, self._ids)
        self.changes: Changes | None = None
        self._source = json.loads(self._native.note or "null") if source is None else source
        self._followers: dict[str, Follower] = {}
        self._choose_source()
        for name in self._arguments:
            self._begin(name)

    @property
    def resumed(self) -> bool:
        """Whether it began from a checkpoint."""
        return self._native.resumed

    @property
    def totals(self) -> ReplayTotals:
        """How much has been applied."""
        with self.graph._lock:
            return ReplayTotals(*self._native.totals)

    def result(self, name: str) -> Any:
        """The whole result of a tracked name, as of the last batch."""
        if name in self._arguments and name not in self._followers:
            self._begin(name)
        if name not in self._followers:
            raise KeyError(f"{name!r} is not tracked, or its source does not exist yet")
        return self._followers[name].result()

    def save(self) -> None:
        """Writes the checkpoint now, if there is one and it is out of date."""
        with self.graph._lock:
            self._native.save()

    def __next__(self) -> Facts:
        with self.graph._lock:
            facts = self._next_facts()
            _files.notify(self._new_notices())
        if facts is None:
            raise StopIteration
        return facts

    def _new_notices(self) -> list[str]:
        notices = self._native.notices[self._notices_given :]
        self._notices_given += len(notices)
        return notices

    def _next_facts(self) -> Facts | None:
        try:
            while (step := self._advance()) is not None:
                self.changes = Changes(step.changes, self._ids)
                times = self._follow(self.changes)
                if not step.idle:
                    return self._record(step, times)
        except KeyboardInterrupt:
            # Some may have missed this batch, so all begin afresh with the next.
            self._followers.clear()
            self.save()
            raise
        return None

    def _advance(self) -> _native.Step | None:
        try:
            return self._native.next()
        finally:
            self._native.extend(self._ids.labels)

    def _choose_source(self) -> None:
        searches = any(TRACKERS[name].without_source for name in self._arguments)
        if searches and self._source is None and self.graph.num_edges > 0:
            degrees = self.graph.degrees().to_numpy()
            self._source = min(self._ids.take((degrees == degrees.max()).nonzero()[0]).tolist())
            self._native.note = json.dumps(self._source)

    def _begin(self, name: str) -> None:
        tracker, arguments = TRACKERS[name], self._arguments[name]
        if tracker.without_source is None:
            self._followers[name] = tracker.follower(self.graph, **arguments)
        elif self._source in self.graph:
            self._followers[name] = tracker.follower(self.graph, self._source, **arguments)

    def _follow(self, changes: Changes) -> dict[str, float]:
        self._choose_source()
        times = {}
        for name in self._arguments:
            began = time.perf_counter()
            if name in self._followers:
                self._followers[name].update(changes)
            else:
                self._begin(name)
            times[name] = time.perf_counter() - began
        return times

    def _summary(self, name: str) -> Facts:
        tracker = TRACKERS[name]
        facts = tracker.summarize(self.result(name)) if name in self._followers else {}
        if tracker.without_source is None:
            return facts
        return {"source": self._source} | tracker.without_source | facts

    def _record(self, step: _native.Step, times: dict[str, float]) -> Facts:
        times = {"read": step.read_time, "update": step.update_time} | times
        return {
            "batch": step.number,
            **({} if step.end is None else {"end_of_step": step.end}),
            "inserted": step.changes.inserted,
            "erased": step.changes.erased,
            "vertices": self.graph.num_vertices,
            "edges": self.graph.num_edges,
            "directed": self.graph.directed,
            "device": self.graph.device,
            **{name: self._summary(name) for name in self._arguments},
            "ms": {phase: 1000 * seconds for phase, seconds in times.items()},
        }


def _meaning_for(tracked: Collection[str]) -> _native.WeightMeaning:
    has_strengths = "pagerank" in tracked or "cluster" in tracked
    if "sssp" in tracked:
        return _native.WeightMeaning["both" if has_strengths else "lengths"]
    return _native.WeightMeaning["strengths" if has_strengths else "unknown"]


def _read_start(
    graph: FilePath | GraphView | None, of_stream: _native.ReadOptions
) -> _native.GraphData | None:
    if graph is None or isinstance(graph, GraphView):
        return None if graph is None else _files.export(graph)
    data = _files.read_data(graph, of_stream.for_another_file())
    _files.notify(data.notices)
    return data
