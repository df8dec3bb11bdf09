"""Triangles, cores, trusses and shared neighbours. docs/algorithms.md defines each result."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from . import _checks, _native
from ._arrays import Array, Edges, VertexArray, VertexResult, VertexSet
from ._inputs import ArrayInput
from ._native import defaults
from ._view import GraphView, reading

Measure: TypeAlias = Literal["jaccard", "overlap", "cosine"]


@dataclass(frozen=True)
class CoefficientsResult(VertexResult):
    """What `clustering_coefficients` finds."""

    triangles: int
    triangles_at: VertexArray
    coefficient: VertexArray
    """The share of the possible edges among a vertex's neighbours that exist."""
    average_coefficient: float
    transitivity: float
    """The share of the paths of two edges that a third closes."""


@dataclass(frozen=True)
class CoresResult(VertexResult):
    """What `core_numbers` finds."""

    core: VertexArray
    max_core: int


@dataclass(frozen=True)
class TrussResult:
    """What `truss_numbers` finds."""

    edges: Edges
    """Each once, with the greatest k whose truss holds it in the column ``truss``."""
    max_truss: int


def coefficients_result(
    fields: tuple[int, _native.Array, _native.Array, float, float], vertices: VertexSet
) -> CoefficientsResult:
    triangles, triangles_at, coefficient, average, transitivity = fields
    return CoefficientsResult(
        triangles,
        VertexArray(triangles_at, vertices, "triangles"),
        VertexArray(coefficient, vertices, "clustering"),
        average,
        transitivity,
    )


def count_triangles(graph: GraphView) -> int:
    """How many sets of three vertices are all joined. Loops and directions are ignored."""
    with reading(graph) as native:
        return _native.count_triangles(native)


def clustering_coefficients(graph: GraphView) -> CoefficientsResult:
    """The triangles at each vertex, and the measures that follow from them."""
    with reading(graph) as native:
        return coefficients_result(_native.clustering_coefficients(native), graph._vertex_set())


def weighted_clustering(
    graph: GraphView, *, use_weights: bool = defaults.weighted_clustering.use_weights
) -> VertexArray:
    """NetworkX's clustering coefficients, in which triangles count by weights and directions."""
    with reading(graph) as native:
        values = _native.weighted_clustering(native, _checks.flag("use_weights", use_weights))
        return VertexArray(values, graph._vertex_set(), "clustering")


def cores_result(fields: tuple[_native.Array, int], vertices: VertexSet) -> CoresResult:
    return CoresResult(VertexArray(fields[0], vertices, "core"), fields[1])


def core_numbers(graph: GraphView) -> CoresResult:
    """For each vertex, the greatest k of a subgraph that holds it and has no degree below k."""
    with reading(graph) as native:
        return cores_result(_native.core_numbers(native), graph._vertex_set())


def directed_core_numbers(graph: GraphView) -> CoresResult:
    """As `core_numbers`, with each arc in or out as one of the k, as NetworkX has it."""
    with reading(graph) as native:
        return cores_result(_native.directed_core_numbers(native), graph._vertex_set())


def truss_numbers(graph: GraphView) -> TrussResult:
    """For each edge, the greatest k of a subgraph with it, and k - 2 triangles on each edge."""
    with reading(graph) as native:
        sources, targets, truss, max_truss = _native.truss_numbers(native)
    ends = Array(sources, graph._ids), Array(targets, graph._ids)
    return TrussResult(Edges(*ends, columns={"truss": Array(truss)}), max_truss)


def similarity(
    graph: GraphView,
    first: ArrayInput,
    second: ArrayInput,
    *,
    measure: Measure = defaults.most_similar.measure,
) -> Array:
    """For each pair of vertices, the neighbours that they share, as a part of their neighbours.

    ``"jaccard"`` divides by those that either has, ``"overlap"`` by the lesser degree, and
    ``"cosine"`` by the geometric mean of the degrees.
    """
    by = _checks.choice("measure", measure, _native.Measure)
    with reading(graph) as native:
        pairs = graph._positions("first", first), graph._positions("second", second)
        return Array(_native.similarity(native, *pairs, by))


def jaccard(graph: GraphView, first: ArrayInput, second: ArrayInput) -> Array:
    """For each pair of vertices, the neighbours that they share over those that either has."""
    return similarity(graph, first, second, measure="jaccard")


def most_similar(
    graph: GraphView,
    vertices: Hashable | ArrayInput | None = None,
    *,
    k: int = defaults.most_similar.k,
    measure: Measure = defaults.most_similar.measure,
) -> Edges:
    """For each vertex, or each of some, the `k` others of the greatest `similarity`, best first.

    The vertex is the source, and the score is the column ``similarity``. Vertices that share no
    neighbour are not listed.
    """
    options = _checks.whole("k", k), _checks.choice("measure", measure, _native.Measure)
    with reading(graph) as native:
        own, similar, scores = _native.most_similar(native, graph._chosen(vertices), *options)
        ends = Array(own, graph._ids), Array(similar, graph._ids)
    return Edges(*ends, columns={"similarity": Array(scores)})
