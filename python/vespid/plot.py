"""Pictures of a replay: its tracked values, and the time that each batch took.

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

import pandas as pd
from matplotlib import pyplot, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import _checks

__all__ = ["batch_times", "replay", "to_pandas", "tracked_values"]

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


def _main() -> None:
    parser = argparse.ArgumentParser("python -m vespid.plot", description="Draws a replay.")
    parser.add_argument("lines", help="what `vespid replay --json` printed; - is standard input")
    parser.add_argument("picture", help="the file to write, such as replay.png or replay.svg")
    parser.add_argument("--values", help="what to draw, such as edges,cluster.modularity")
    given = parser.parse_args()
    try:
        replay(sys.stdin if given.lines == "-" else given.lines, given.values).savefig(
            given.picture
        )
    except (OSError, ValueError) as problem:
        sys.exit(f"vespid.plot: {problem}")


if __name__ == "__main__":
    _main()
