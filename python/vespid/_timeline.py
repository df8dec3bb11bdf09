"""The sizes of a replay's communities, and their births, deaths, merges and splits, over time."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ._replay import Replay

#: A Replay that has yet to be played; or the lines of `vespid replay --changes`, or their file.
ChangeRecords: TypeAlias = Replay | Iterable[Mapping[str, Any] | str] | str | os.PathLike[str]


@dataclass
class Life:
    """One group, from the beginning of its id to the end. An id may have several lives."""

    id: int
    sizes: dict[int, int] = field(default_factory=dict)
    """By batch, wherever the size changed."""
    parent: Life | None = None
    heir: Life | None = None
    end: int | None = None

    @property
    def peak(self) -> int:
        return max(self.sizes.values())


@dataclass
class Timeline:
    lives: list[Life] = field(default_factory=list)
    last_batch: int = 0
    _living: dict[int, Life] = field(default_factory=dict)

    def add(self, batch: int, gains: Counter[int], events: Iterable[Mapping[str, Any]]) -> None:
        before, begun, ended = dict(self._living), {}, []
        for event in events:
            if event["event"] in ("birth", "split"):
                life = Life(event["id"], {batch: event["size"]}, before.get(event["other"]))
                begun[life.id] = life
            elif event["id"] in self._living:
                ended.append((self._living.pop(event["id"]), event["other"]))
        for number, life in self._living.items():
            if gains[number]:
                life.sizes[batch] = next(reversed(life.sizes.values())) + gains[number]
        self._living |= begun
        self.lives += begun.values()
        for life, other in ended:
            life.end, life.heir = batch, self._living.get(other)
        self.last_batch = batch


def timeline_of(records: ChangeRecords, track: str) -> Timeline:
    if isinstance(records, str | os.PathLike):
        with open(records, encoding="utf-8") as lines:
            return timeline_of(lines, track)
    timeline = _play(records, track) if isinstance(records, Replay) else _read(records, track)
    if not timeline.lives:
        raise ValueError(f"there are no changes of {track!r} to draw")
    return timeline


def _play(run: Replay, track: str) -> Timeline:
    timeline = Timeline()
    if run.resumed or run.totals.batches > 0:
        raise ValueError("the replay has begun, so the beginnings of its groups are not known")

    def add(batch: int) -> None:
        changed = run.changed(track)
        gains = Counter(changed.new.tolist())
        gains.subtract(changed.old.tolist())
        events = run.history(track).fillna({"other": -1}).to_dict("records")
        timeline.add(batch, gains, events)  # type: ignore[arg-type]

    add(0)
    for line in run:
        add(line["batch"])
    return timeline


def _read(lines: Iterable[Mapping[str, Any] | str], track: str) -> Timeline:
    timeline, batch = Timeline(), 0
    gains: Counter[int] = Counter()
    events: list[Mapping[str, Any]] = []
    for number, line in enumerate(lines, 1):
        if isinstance(line, str) and line.isspace():
            continue
        try:
            row = json.loads(line) if isinstance(line, str) else line
        except json.JSONDecodeError:
            row = None
        if not isinstance(row, Mapping) or "batch" not in row:
            raise ValueError(f"line {number} is not one of `vespid replay --changes`")
        if row.get("track") != track:
            continue
        # A batch that came in parts has several updates, each with its events last.
        if row["batch"] != batch or (events and "vertex" in row):
            timeline.add(batch, gains, events)
            batch, gains, events = row["batch"], Counter(), []
        if "event" in row:
            events.append(row)
        else:
            gains.update({row["old"]: -1, row["new"]: 1})
    timeline.add(batch, gains, events)
    return timeline
