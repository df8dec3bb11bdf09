"""Searches and components. docs/algorithms.md defines each result."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

from . import _checks, _native
from ._arrays import VertexArray, VertexResult, VertexSet
from ._inputs import ArrayInput
from ._view import GraphView, reading


@dataclass(frozen=True)
class BfsResult(VertexResult):
    """What `bfs` finds."""

    depth: VertexArray
    """The least number of arcs from a source; -1 where no path leads."""
    parent: VertexArray | None
    """If asked for: the vertex before this one on such a path. A source is its own."""


@dataclass(frozen=True)
class PathsResult(VertexResult):
    """What `shortest_paths` finds."""

    distance: VertexArray
    """The least total weight from a source; infinity where no path leads."""
    parent: VertexArray | None
    """If asked for: the vertex before this one on such a path. A source is its own."""


@dataclass(frozen=True)
class ComponentsResult(VertexResult):
    """What `connected_components` and `strong_components` find."""

    label: VertexArray
    """Each component's first vertex, in the order of ``Graph.ids``."""
    count: int


def _parents(native: _native.Array, vertices: VertexSet, wanted: bool) -> VertexArray | None:
    return VertexArray(native, vertices, "parent", vertices.ids) if wanted else None


def bfs_options(parents: bool, max_depth: int | None) -> _native.BfsOptions:
    limit = _checks.UINT32_MAX if max_depth is None else _checks.whole("max_depth", max_depth)
    return _native.BfsOptions(_checks.flag("parents", parents), limit)


def bfs_result(
    fields: tuple[_native.Array, _native.Array], vertices: VertexSet, parents: bool
) -> BfsResult:
    depth, parent = fields
    return BfsResult(VertexArray(depth, vertices, "depth"), _parents(parent, vertices, parents))


def paths_result(
    fields: tuple[_native.Array, _native.Array], vertices: VertexSet, parents: bool
) -> PathsResult:
    distance, parent = fields
    return PathsResult(
        VertexArray(distance, vertices, "distance"), _parents(parent, vertices, parents)
    )


def components_result(fields: tuple[_native.Array, int], vertices: VertexSet) -> ComponentsResult:
    label, count = fields
    return ComponentsResult(VertexArray(label, vertices, "component", vertices.ids), count)


def bfs(
    graph: GraphView,
    source: Hashable | ArrayInput,
    *,
    parents: bool = False,
    max_depth: int | None = None,
) -> BfsResult:
    """Breadth-first search from one vertex, or from the nearest of a list, set or array of them.

    Vertices that lie deeper than `max_depth` are left unreached. An unknown source is a KeyError.
    """
    options = bfs_options(parents, max_depth)
    with reading(graph) as native:
        fields = _native.bfs(native, graph._one_or_more("source", source), options)
        return bfs_result(fields, graph._vertex_set(), parents)


def shortest_paths(
    graph: GraphView, source: Hashable | ArrayInput, *, parents: bool = False
) -> PathsResult:
    """Distances from one vertex, or from the nearest of several. Without weights, edges weigh 1.

    An unknown source is a KeyError, and a negative or infinite weight a ValueError.
    """
    with reading(graph) as native:
        sources = graph._one_or_more("source", source)
        fields = _native.shortest_paths(native, sources, _checks.flag("parents", parents))
        return paths_result(fields, graph._vertex_set(), parents)


def connected_components(graph: GraphView) -> ComponentsResult:
    """The components. In a directed graph these are the weak ones: directions are ignored."""
    with reading(graph) as native:
        return components_result(_native.connected_components(native), graph._vertex_set())


def strong_components(graph: GraphView) -> ComponentsResult:
    """The largest sets in which a path leads from every vertex to every other."""
    with reading(graph) as native:
        return components_result(_native.strong_components(native), graph._vertex_set())
