"""Frames as a replay's records. Their columns get roles by the library's rules for a header."""

from __future__ import annotations

import io
import queue
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from . import _checks, _columns, _files, _frames, _inputs, _native
from ._columns import TIME, Encoded
from ._frames import Frame
from ._graph import Storage
from ._id_columns import as_column, pack

_NAME = "the frame"
_END = object()


class Feed:
    """Each call gives the next frame's records, True if there are none yet, or False at the end."""

    def __init__(
        self, stream: Any, how: _native.ReadOptions, storage: Storage, position: str, polls: bool
    ) -> None:
        is_frame = hasattr(stream, "__arrow_c_stream__") and not isinstance(stream, Iterator)
        if is_frame or isinstance(stream, pd.DataFrame):
            stream = [stream]
        if not isinstance(stream, Iterable) or isinstance(stream, Mapping | io.IOBase):
            raise _checks.wrong_type("stream", stream, "a path, a frame or an iterable of frames")
        self.is_live = not isinstance(stream, Sequence)
        self._frames = _Polled(stream) if polls and self.is_live else iter(stream)
        self._how, self._storage, self._position = how, storage, position
        how.keep = [*how.keep, position] if position else how.keep
        self._names: list[Any] = []
        self._pending: Any = None
        self._roles: dict[str, Any] = {}
        self._kept: dict[str, Any] = {}

    def __call__(self) -> _native.Records | bool:
        # A frame that is refused stays, so that asking again cannot pass over it.
        if self._pending is None:
            self._pending = next(self._frames, _END)
        if self._pending is _END or self._pending is None:
            return self._pending is None
        frame = Frame(self._pending)
        has_rows = len(frame.names) > 0 and len(frame[frame.names[0]]) > 0
        records = self._records(frame) if has_rows else True
        self._pending = None
        return records

    def _find_roles(self, frame: Frame) -> None:
        names = [str(name) for name in frame.names]
        heads = (_series(frame[name][: _native.deciding_rows]) for name in frame.names)
        texts = [[cell if isinstance(cell, str) else "" for cell in head] for head in heads]
        rows = [list(row) for row in zip(*texts, strict=True)]
        roles, kept, _, notices = _native.find_layout(_NAME, names, rows, self._how)
        _files.notify(notices)
        self._kept = {name: frame.names[column] for name, column in kept.items()}
        if self._position == TIME and "time" in roles:
            self._kept[TIME] = frame.names[roles["time"]]
        self._roles = {role: frame.names[column] for role, column in roles.items()}
        self._names = frame.names

    def _records(self, frame: Frame) -> _native.Records:
        # The library refuses a role that the first frame lacked, and so must be shown it.
        if frame.names != self._names:
            self._find_roles(frame)
        given = {role: frame[name] for role, name in self._roles.items()}
        weights = _series(given["weight"]) if "weight" in given else None
        return _native.Records(
            _ids(str(self._roles["src"]), given["src"]),
            _ids(str(self._roles["dst"]), given["dst"]),
            None if weights is None else _columns.encode(_WEIGHTS, weights)[1],
            _inserts(given["sign"]) if "sign" in given else None,
            self._times(given["time"]) if "time" in given else None,
            [self._column(name, frame[column]) for name, column in self._kept.items()],
        )

    def _times(self, values: Any) -> Encoded:
        if pattern := self._how.time_format:
            texts = _series(values).astype(str)
            values = pd.to_datetime(texts, format=pattern, utc="%z" in pattern)
        return _columns.encode_new(TIME, _columns.as_times(TIME, values))

    def _column(self, name: str, values: Any) -> Encoded:
        named = self._storage.columns.get(name)
        if named is None or named.type is _native.ColumnType.category:
            return _columns.encode_new(name, values)
        return _columns.encode(named, values)


_WEIGHTS = _columns.spec_of("weights", np.float64)


def _series(values: Any) -> pd.Series[Any]:
    return values if isinstance(values, pd.Series) else _frames.as_series(values)


def _ids(name: str, values: Any) -> _native.IdColumn:
    packed = pack(name, as_column(name, values), by_row=True)
    if packed is None:
        raise TypeError(
            f"{name} must hold ids that are all signed integers of 64 bits, or all strings; "
            "give any other ids as strings"
        )
    return packed.ids


def _inserts(signs: Any) -> _native.Array:
    codes, distinct = pd.factorize(_series(signs), use_na_sentinel=False)
    words = (str(int(sign)) if isinstance(sign, bool) else str(sign) for sign in distinct.tolist())
    meanings = np.array([_native.sign_inserts(_NAME, word) for word in words], bool)
    return _inputs.borrow("signs", meanings[codes])


class _Polled(Iterator[Any]):
    """Takes the frames on a thread of its own, and gives None if none has come for a while."""

    def __init__(self, frames: Iterable[Any]) -> None:
        self._arrived: queue.Queue[tuple[Any, BaseException | None]] = queue.Queue(1)
        self._ended = False
        abandoned = threading.Event()
        weakref.finalize(self, abandoned.set)
        arguments = (frames, self._arrived, abandoned)
        threading.Thread(target=self._take_all, args=arguments, daemon=True).start()

    @staticmethod
    def _take_all(frames: Iterable[Any], out: queue.Queue[Any], abandoned: threading.Event) -> None:
        def put(item: Any, problem: BaseException | None = None) -> bool:
            while not abandoned.is_set():
                try:
                    out.put((item, problem), timeout=0.1)
                except queue.Full:
                    continue
                return True
            return False

        try:
            if all(map(put, frames)):
                put(_END)
        except BaseException as problem:
            put(_END, problem)

    def __next__(self) -> Any:
        if self._ended:
            raise StopIteration
        try:
            frame, problem = self._arrived.get(timeout=0.005)
        except queue.Empty:
            return None
        self._ended = frame is _END
        if problem is not None:
            raise problem
        return frame
