"""Pictures of a small graph, and of a replay's values, times and communities.

>>> vespid.plot.replay(vespid.Replay("updates.txt", track="components")).savefig("replay.png")

From the program:  vespid replay updates.txt --json | python -m vespid.plot - replay.png
"""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from matplotlib import pyplot, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import _checks
from ._drawing import draw
from ._timeline import ChangeRecords, Life, timeline_of

__all__ = ["batch_times", "communities", "draw", "replay", "to_pandas", "tracked_values"]

#: A Replay or the dicts that it gave; the program's JSON lines, or their file; or such a frame.
Records: TypeAlias = Iterable[Mapping[str, Any] | str] | str | os.PathLike[str] | pd.DataFrame

#: What is drawn unless `values` says otherwise.
_HEADLINES = (
    "edges",
    "bfs.reached",
    "sssp.max_distance",
    "components.components",
    "pagerank.top",
    "triangles.triangles",
    "cores.max_core",
    "cluster.communities",
    "cluster.modularity",
)


def _parse(number: int, record: Mapping[str, Any] | str) -> dict[str, Any]:
    try:
        facts = json.loads(record) if isinstance(record, str) else record
    except json.JSONDecodeError:
        facts = None
    if not isinstance(facts, Mapping) or "batch" not in facts:
        raise ValueError(f"line {number} is not a batch of `vespid replay --json`")
    if "track" in facts:
        raise ValueError(f"line {number} is from --changes; --groups or communities() draws those")
    return dict(facts)


def to_pandas(records: Records) -> pd.DataFrame:
    """A row for each batch, and columns such as ``edges``, ``bfs.reached`` and ``ms.update``.

    ``pagerank.top`` is the greatest rank.
    """
    if isinstance(records, pd.DataFrame):
        return records
    if isinstance(records, str | os.PathLike):
        with open(records, encoding="utf-8") as lines:
            return to_pandas(lines)
    rows = [
        _parse(number, record)
        for number, record in enumerate(records, 1)
        if not (isinstance(record, str) and record.isspace())
    ]
    if not rows:
        raise ValueError("there are no batches to draw")
    frame = pd.json_normalize(rows).set_index("batch")
    if "pagerank.top" in frame:
        frame["pagerank.top"] = [top[0]["value"] if top else None for top in frame["pagerank.top"]]
    return frame


def _chosen(frame: pd.DataFrame, values: str | Iterable[str] | None) -> list[str]:
    numeric = frame.select_dtypes("number").columns
    if values is None:
        return [name for name in _HEADLINES if name in numeric]
    names = _checks.names("values", values)
    for name in names:
        if name not in numeric:
            raise ValueError(f"the replay has no value {name!r}, only {', '.join(numeric)}")
    return names


def _draw(axes: Axes, values: pd.Series[Any], label: str, width: float) -> None:
    axes.plot(values, label=label, linewidth=width, marker="." if len(values) < 40 else None)
    axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    axes.set_xlabel("batch")
    axes.grid(visible=True, alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)


def tracked_values(
    records: Records, values: str | Iterable[str] | None = None, *, axes: Axes | None = None
) -> Axes:
    """Draws a line for each of `values`, which are columns of `to_pandas`, on one pair of axes."""
    frame = to_pandas(records)
    names = _chosen(frame, values)
    axes = axes or pyplot.subplots()[1]
    for name in names:
        _draw(axes, frame[name], name, 1.5)
    if len(names) == 1:
        axes.set_title(names[0], loc="left", fontsize="medium")
    else:
        axes.legend(frameon=False)
    return axes


def batch_times(records: Records, *, axes: Axes | None = None) -> Axes:
    """Draws the milliseconds of each batch's update and of each tracked name, on a log scale."""
    frame = to_pandas(records)
    axes = axes or pyplot.subplots()[1]
    for name in frame.columns:
        if name.startswith("ms.") and name != "ms.read":
            _draw(axes, frame[name], name.removeprefix("ms."), 1)
    axes.set_yscale("log")
    axes.set_title(
        f"milliseconds a batch, on {frame['device'].iloc[0]}", loc="left", fontsize="medium"
    )
    axes.legend(frameon=False, fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))
    return axes


def replay(records: Records, values: str | Iterable[str] | None = None) -> Figure:
    """A figure with a panel for each of `values`, and one for the batch times.

    By default the values are the number of edges and the headline of each tracked name.
    """
    frame = to_pandas(records)
    names = _chosen(frame, values)
    count = len(names) + 1
    figure, grid = pyplot.subplots(
        count, sharex=True, squeeze=False, figsize=(8, 0.6 + 1.3 * count), layout="constrained"
    )
    *panels, last = grid[:, 0]
    for name, axes in zip(names, panels, strict=True):
        tracked_values(frame, [name], axes=axes).set_xlabel("")
    batch_times(frame, axes=last)
    return figure


def _by_kinship(lives: list[Life]) -> list[Life]:
    """Each life follows the one that it split from or merged into, so that the links are short."""
    shown, order = {id(life) for life in lives}, list[Life]()
    for life in lives:
        kin = [other for other in (life.parent, life.heir) if other and id(other) in shown]
        places = [i for i, placed in enumerate(order) if any(placed is other for other in kin)]
        order.insert(places[0] + 1 if places else len(order), life)
    return order


def communities(
    records: ChangeRecords, track: str = "cluster", *, largest: int = 20, axes: Axes | None = None
) -> Axes:
    """Draws each community as a band that widens as it grows, and merges and splits as arrows.

    Args:
        records: A `Replay`, which this plays; or what ``vespid replay --changes`` wrote.
        track: ``"cluster"`` or ``"components"``.
        largest: How many to draw, by their greatest size.
    """
    timeline = timeline_of(records, track)
    by_peak = sorted(timeline.lives, key=lambda life: -life.peak)
    lives = _by_kinship(by_peak[: _checks.whole("largest", largest)])
    axes = axes or pyplot.subplots(figsize=(9, 1 + 0.28 * len(lives)), layout="constrained")[1]
    lanes = {id(life): lane for lane, life in enumerate(lives)}
    for lane, life in enumerate(lives):
        batches = [*life.sizes, timeline.last_batch + 1 if life.end is None else life.end]
        # By the root of the size, since the largest is often a thousand times the others.
        half = np.sqrt([*life.sizes.values(), 0]) / np.sqrt(by_peak[0].peak) * 0.45
        color = f"C{lane % 10}"
        axes.fill_between(
            batches, lane - half, lane + half, step="post", color=color, linewidth=0.5
        )
        arrow = {"arrowstyle": "->", "color": color, "shrinkA": 0, "shrinkB": 0}
        if id(life.parent) in lanes:
            tail = batches[0], lanes[id(life.parent)]
            axes.annotate("", (batches[0], lane), tail, arrowprops=arrow | {"linestyle": ":"})
        if id(life.heir) in lanes:
            axes.annotate(
                "", (batches[-1], lanes[id(life.heir)]), (batches[-1], lane), arrowprops=arrow
            )
    axes.set_yticks(range(len(lives)), [f"{life.id} (up to {life.peak})" for life in lives])
    axes.invert_yaxis()
    axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    axes.set_xlabel("batch")
    axes.set_title(f"{track}: merges solid, splits dotted", loc="left", fontsize="medium")
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _main() -> None:
    parser = argparse.ArgumentParser("python -m vespid.plot", description="Draws a replay.")
    parser.add_argument("lines", help="what `vespid replay --json` printed; - is standard input")
    parser.add_argument("picture", help="the file to write, such as replay.png or replay.svg")
    parser.add_argument("--values", help="what to draw, such as edges,cluster.modularity")
    parser.add_argument(
        "--groups", choices=["cluster", "components"], help="draw these, from what --changes wrote"
    )
    given = parser.parse_args()
    lines = sys.stdin if given.lines == "-" else given.lines
    try:
        if given.groups:
            communities(lines, given.groups)
        else:
            replay(lines, given.values)
        pyplot.savefig(given.picture)
    except (OSError, ValueError) as problem:
        sys.exit(f"vespid.plot: {problem}")


if __name__ == "__main__":
    _main()
