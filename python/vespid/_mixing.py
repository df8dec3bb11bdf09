"""What the two ends of an edge have in common. docs/algorithms.md defines each result."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from . import _checks, _inputs, _native
from ._arrays import VertexArray, VertexResult
from ._checks import Direction
from ._communities import numbered_labels
from ._inputs import ArrayInput
from ._native import defaults
from ._view import GraphView, reading


@dataclass(frozen=True)
class ReciprocityResult(VertexResult):
    """What `reciprocity` finds."""

    overall: float
    at_vertex: VertexArray
    """The same share of the arcs that leave or enter each vertex."""


def _column_or(graph: GraphView, values: str | ArrayInput) -> ArrayInput:
    if not isinstance(values, str):
        return values
    columns = graph.vertex_columns()
    if values not in columns:
        raise ValueError(f"the graph's vertices have no column named {values!r}")
    return columns[values].dropna()


def degree_assortativity(
    graph: GraphView,
    *,
    at_source: Direction = defaults.degree_assortativity.at_source,
    at_target: Direction = defaults.degree_assortativity.at_target,
    use_weights: bool = defaults.degree_assortativity.use_weights,
) -> float:
    """The correlation of the degrees at the two ends of an edge. NaN if they do not vary.

    Args:
        at_source, at_target: Which degree counts at each end of an arc.
        use_weights: Whether the degrees are weighted.
    """
    ways = _checks.direction(at_source, "at_source"), _checks.direction(at_target, "at_target")
    with reading(graph) as native:
        return _native.degree_assortativity(native, *ways, _checks.flag("use_weights", use_weights))


def value_assortativity(graph: GraphView, values: str | ArrayInput) -> float:
    """The correlation of numbers at the two ends of an edge. NaN if they do not vary.

    `values` is a column of the vertices, a dict or a Series by id, or an array in order of ``ids``.
    """
    with reading(graph) as native:
        given = _column_or(graph, values)
        by_id = isinstance(given, Mapping | pd.Series)
        if by_id and (lacking := set(graph.vertices).difference(given.keys())):
            raise ValueError(f"values has nothing for vertex {lacking.pop()!r}")
        numbers = graph._by_position("values", given, _inputs.reals)
        return _native.value_assortativity(native, numbers)


def group_assortativity(graph: GraphView, labels: str | ArrayInput) -> float:
    """From -1 to 1, how much more often than by chance an edge stays in one group.

    `labels` is a column of the vertices, or anything that `modularity` takes.
    """
    with reading(graph) as native:
        groups = numbered_labels(graph, _column_or(graph, labels))
        return _native.group_assortativity(native, groups)


def reciprocity(graph: GraphView) -> ReciprocityResult:
    """The share of a directed graph's arcs that have an opposite."""
    with reading(graph) as native:
        overall, at_vertex = _native.reciprocity(native)
        return ReciprocityResult(
            overall, VertexArray(at_vertex, graph._vertex_set(), "reciprocity")
        )
