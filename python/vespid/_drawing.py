"""A picture of a small graph."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps, pyplot
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import FancyArrowPatch
from numpy.typing import NDArray

from . import _checks
from ._attributes import VertexValues, by_id
from ._layout import layout
from ._view import GraphView

_MOST_VERTICES = 1000
_MOST_EDGES = 10_000
_MOST_LABELS = 60
_MOST_GROUPS = 20


def _by_vertex(graph: GraphView, name: str, values: str | VertexValues) -> pd.Series[Any]:
    """Values may be of a larger graph, such as the one that this was cut from."""
    if isinstance(values, str):
        columns = graph.vertex_columns()
        if values not in columns:
            raise ValueError(f"{name} is {values!r}, but the vertices have no such column")
        return columns[values]
    values = by_id(name, values)
    series = pd.Series(values) if hasattr(values, "keys") else pd.Series(values, graph.ids)
    return series.reindex(graph.vertices)


def _draw_edges(axes: Axes, ends: NDArray[np.float64], radii: NDArray[Any], directed: bool) -> None:
    """`ends` has two points for each edge, and `radii` the size in points of each target."""
    is_loop = (ends[:, 0] == ends[:, 1]).all(axis=1)
    x, y = ends[is_loop, 0].T
    axes.scatter(x, y, (3 * radii[is_loop]) ** 2, "none", edgecolors="0.6")
    if not directed:
        axes.add_collection(LineCollection(list(ends), colors="0.6", linewidths=0.8, zorder=1))
        return
    for (tail, head), radius in zip(ends[~is_loop], radii[~is_loop], strict=True):
        arrow = FancyArrowPatch(
            tail, head, arrowstyle="-|>", shrinkB=radius, mutation_scale=9, color="0.6", lw=0.8
        )
        axes.add_artist(arrow)


def _draw_vertices(
    axes: Axes, points: NDArray[np.float64], areas: NDArray[Any], color: pd.Series[Any] | None
) -> None:
    def dots(rows: Any, **look: Any) -> Any:
        x, y = points[rows].T
        return axes.scatter(x, y, areas[rows], edgecolors="white", zorder=2, **look)

    if color is None:
        dots(slice(None))
        return
    known = color.notna().to_numpy()
    dots(~known, color="0.8")
    if color.dtype.kind == "f":
        scale = dots(known, c=color[known].to_numpy(float))
        axes.figure.colorbar(scale, ax=axes, label=str(color.name or ""), shrink=0.6)
        return
    codes, groups = pd.factorize(color, sort=color.dtype.kind != "O")
    palette = colormaps["tab10" if len(groups) <= 10 else "tab20"]
    drawn = [dots(codes == code, color=palette(code % palette.N)) for code in range(len(groups))]
    if 0 < len(groups) <= _MOST_GROUPS:
        legend = axes.legend(drawn, list(map(str, groups)), loc="upper left", bbox_to_anchor=(1, 1))
        for text in legend.get_texts():
            text.set_parse_math(False)


def draw(
    graph: GraphView,
    *,
    color: str | VertexValues | None = None,
    size: str | VertexValues | None = None,
    labels: bool | None = None,
    axes: Axes | None = None,
) -> Axes:
    """Draws a graph of up to 1,000 vertices and 10,000 edges, such as an `ego_graph`.

    Args:
        color, size: A column of the vertices, a result, or a dict or a Series by id. They may be
            of the whole graph. Reals get a scale of colours, and other values a colour each.
        labels: Whether to write the ids. None does so for up to 60 vertices.
    """
    _checks.instance("graph", graph, GraphView)
    if graph.num_vertices > _MOST_VERTICES or graph.num_edges > _MOST_EDGES:
        raise ValueError(
            f"a drawing has room for {_MOST_VERTICES} vertices and {_MOST_EDGES} edges, not "
            f"{graph.num_vertices} and {graph.num_edges}; cut a part out, as ego_graph does"
        )
    graph = graph.snapshot()
    arcs, vertices = graph.to_coo(), graph._vertex_set()
    rows, once = np.arange(vertices.bound)[vertices.present], arcs._once(graph.directed)
    sources = np.searchsorted(rows, arcs.sources.positions.to_numpy()[once])
    targets = np.searchsorted(rows, arcs.targets.positions.to_numpy()[once])
    points = layout(len(rows), sources, targets)

    areas = np.full(len(rows), np.clip(6000 / max(len(rows), 1), 15, 200))
    if size is not None:
        given = _by_vertex(graph, "size", size).to_numpy(float, na_value=0)
        if not (np.isfinite(given) & (given >= 0)).all():
            raise ValueError("size must be finite and not negative")
        areas *= 0.2 + 3 * given / (given.max(initial=0) or 1)
    colors = None if color is None else _by_vertex(graph, "color", color)

    axes = axes or pyplot.figure(figsize=(7, 6), layout="constrained").add_subplot()
    ends = np.stack([points[sources], points[targets]], axis=1)
    _draw_edges(axes, ends, np.sqrt(areas[targets]) / 2, graph.directed)
    _draw_vertices(axes, points, areas, colors)
    if len(rows) <= _MOST_LABELS if labels is None else labels:
        for vertex, (x, y) in zip(vertices.index, points, strict=True):
            axes.text(x, y, str(vertex), ha="center", va="center", size=8, parse_math=False)
    axes.set_aspect("equal", "datalim")
    axes.set_axis_off()
    return axes
