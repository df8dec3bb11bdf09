"""What searches from many vertices find. docs/algorithms.md defines each result."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from . import _checks, _native
from ._arrays import VertexArray, VertexResult
from ._checks import Direction
from ._inputs import ArrayInput
from ._native import defaults
from ._view import GraphView, reading


@dataclass(frozen=True)
class ClosenessResult(VertexResult):
    """What `closeness` finds."""

    centrality: VertexArray
    """1 over the mean distance of the others that are reached, times their share of all others."""
    harmonic: VertexArray
    """The sum of 1 over each distance."""
    reached: VertexArray
    """How many vertices a path joins to this one, with itself."""


@dataclass(frozen=True)
class EccentricityResult(VertexResult):
    """What `eccentricity` finds. The last three are of the vertices that were measured."""

    eccentricity: VertexArray
    radius: float
    diameter: float
    reaches_all: bool
    """Whether each of them reaches every vertex."""


@dataclass(frozen=True)
class DiameterResult:
    """What `diameter` finds."""

    diameter: float
    source: Any
    target: Any
    """The ends of a shortest path of that length. None in a graph without vertices."""
    reaches_all: bool
    """Whether every vertex reaches every other."""
    searches: int


def closeness(
    graph: GraphView,
    vertices: Hashable | ArrayInput | None = None,
    *,
    direction: Direction = defaults.closeness.direction,
    use_weights: bool = defaults.closeness.use_weights,
) -> ClosenessResult:
    """Closeness and harmonic centrality, of all vertices or of some. Each costs a search.

    The `direction` ``"in"`` measures the paths that end at a vertex, as NetworkX does.
    """
    options = _checks.direction(direction), _checks.flag("use_weights", use_weights)
    with reading(graph) as native:
        chosen = graph._chosen(vertices)
        centrality, harmonic, reached = _native.closeness(native, chosen, *options)
        measured = graph._set_of(chosen)
    return ClosenessResult(
        VertexArray(centrality, measured, "closeness"),
        VertexArray(harmonic, measured, "harmonic"),
        VertexArray(reached, measured, "reached"),
    )


def eccentricity(
    graph: GraphView,
    vertices: Hashable | ArrayInput | None = None,
    *,
    direction: Direction = defaults.eccentricity.direction,
    use_weights: bool = defaults.eccentricity.use_weights,
) -> EccentricityResult:
    """The distance to the farthest vertex that is reached, from all vertices or from some."""
    options = _checks.direction(direction), _checks.flag("use_weights", use_weights)
    with reading(graph) as native:
        chosen = graph._chosen(vertices)
        farthest, radius, greatest, reaches_all = _native.eccentricity(native, chosen, *options)
        values = VertexArray(farthest, graph._set_of(chosen), "eccentricity")
    return EccentricityResult(values, radius, greatest, reaches_all)


def diameter(
    graph: GraphView,
    *,
    direction: Direction = defaults.diameter.direction,
    use_weights: bool = defaults.diameter.use_weights,
) -> DiameterResult:
    """The greatest distance between two vertices that a path joins, from few searches as a rule."""
    options = _checks.direction(direction), _checks.flag("use_weights", use_weights)
    with reading(graph) as native:
        length, source, target, reaches_all, searches = _native.diameter(native, *options)
        ends = [graph._ids.at(end) if native.num_vertices else None for end in (source, target)]
    return DiameterResult(length, ends[0], ends[1], reaches_all, searches)
