"""Searches and components. docs/algorithms.md defines each result."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

from . import _checks, _native
from ._arrays import Array, Edges, VertexArray, VertexResult, VertexSet
from ._checks import Direction
from ._inputs import ArrayInput
from ._native import defaults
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


@dataclass(frozen=True)
class PathResult:
    """What `shortest_path` finds."""

    vertices: Array
    """From the source to the target. Empty if no path leads there."""
    length: float
    """Infinity if no path leads there."""


@dataclass(frozen=True)
class ForestResult:
    """What `spanning_forest` finds."""

    edges: Edges
    weight: float
    trees: int
    """An isolated vertex is one."""


@dataclass(frozen=True)
class TopologicalResult(VertexResult):
    """What `topological_order` finds."""

    order: Array
    """The vertices, generation by generation."""
    generation: VertexArray
    """The number of arcs of the longest path that ends at the vertex."""
    generations: int


def _parents(native: _native.Array, vertices: VertexSet, wanted: bool) -> VertexArray | None:
    return VertexArray(native, vertices, "parent", vertices.ids) if wanted else None


def bfs_options(
    parents: bool, max_depth: int | None, direction: Direction = "out"
) -> _native.BfsOptions:
    limit = _checks.UINT32_MAX if max_depth is None else _checks.whole("max_depth", max_depth)
    return _native.BfsOptions(_checks.flag("parents", parents), limit, _checks.direction(direction))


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
    parents: bool = defaults.bfs.parents,
    max_depth: int | None = None,
    direction: Direction = defaults.bfs.direction,
) -> BfsResult:
    """Breadth-first search from one vertex, or from the nearest of a list, set or array of them.

    Vertices that lie deeper than `max_depth` are left unreached. An unknown source is a KeyError.
    The `direction` ``"in"`` goes against the arcs, and ``"both"`` either way.
    """
    options = bfs_options(parents, max_depth, direction)
    with reading(graph) as native:
        fields = _native.bfs(native, graph._one_or_more("source", source), options)
        return bfs_result(fields, graph._vertex_set(), parents)


def shortest_paths(
    graph: GraphView,
    source: Hashable | ArrayInput,
    *,
    parents: bool = defaults.shortest_paths.parents,
    direction: Direction = defaults.shortest_paths.direction,
) -> PathsResult:
    """Distances from one vertex, or from the nearest of several. Without weights, edges weigh 1.

    An unknown source is a KeyError, and a negative or infinite weight a ValueError.
    """
    with reading(graph) as native:
        sources = graph._one_or_more("source", source)
        fields = _native.shortest_paths(
            native, sources, _checks.flag("parents", parents), _checks.direction(direction)
        )
        return paths_result(fields, graph._vertex_set(), parents)


def shortest_path(
    graph: GraphView,
    source: Hashable,
    target: Hashable,
    *,
    use_weights: bool = defaults.shortest_path.use_weights,
    direction: Direction = defaults.shortest_path.direction,
) -> PathResult:
    """A shortest path between two vertices. The search stops once it has found one."""
    options = _checks.flag("use_weights", use_weights), _checks.direction(direction)
    with reading(graph) as native:
        ends = graph._position(source), graph._position(target)
        vertices, length = _native.shortest_path(native, *ends, *options)
        return PathResult(Array(vertices, graph._ids), length)


def connected_components(graph: GraphView) -> ComponentsResult:
    """The components. In a directed graph these are the weak ones: directions are ignored."""
    with reading(graph) as native:
        return components_result(_native.connected_components(native), graph._vertex_set())


def strong_components(graph: GraphView) -> ComponentsResult:
    """The largest sets in which a path leads from every vertex to every other."""
    with reading(graph) as native:
        return components_result(_native.strong_components(native), graph._vertex_set())


def spanning_forest(
    graph: GraphView,
    *,
    maximum: bool = defaults.spanning_forest.maximum,
    use_weights: bool = defaults.spanning_forest.use_weights,
) -> ForestResult:
    """The lightest edges that keep each component connected, or the heaviest.

    Directions are ignored. ``edge_subgraph(graph, result.edges)`` makes a graph of them.
    """
    options = _checks.flag("maximum", maximum), _checks.flag("use_weights", use_weights)
    with reading(graph) as native:
        edges, weight, trees = _native.spanning_forest(native, *options)
        return ForestResult(graph._edges(edges), weight, trees)


def topological_order(graph: GraphView) -> TopologicalResult:
    """An order in which every arc leads forwards. A cycle is a ValueError that names an edge."""
    with reading(graph) as native:
        order, generation, generations = _native.topological_order(native)
        values = VertexArray(generation, graph._vertex_set(), "generation")
        return TopologicalResult(Array(order, graph._ids), values, generations)
