"""How central each vertex is. docs/algorithms.md defines each result."""

from __future__ import annotations

from dataclasses import dataclass

from . import _checks, _inputs, _native, _times
from ._arrays import Array, VertexArray, VertexResult, VertexSet
from ._inputs import ArrayInput
from ._view import GraphView, reading


@dataclass(frozen=True)
class PageRankResult(VertexResult):
    """What `pagerank` finds."""

    rank: VertexArray
    """They sum to 1."""
    iterations: int
    converged: bool


@dataclass(frozen=True)
class KatzResult(VertexResult):
    """What `katz` finds."""

    centrality: VertexArray
    """At least 1."""
    alpha: float
    iterations: int
    converged: bool


@dataclass(frozen=True)
class BetweennessResult(VertexResult):
    """What `betweenness` finds."""

    centrality: VertexArray
    """An estimate is scaled up to all sources."""
    sources: Array
    """The vertices that were searched from."""


def shares(graph: GraphView, name: str, values: ArrayInput | None) -> _native.Array | None:
    if values is None:
        return None
    given = graph._by_position(name, values, _inputs.reals)
    if len(given) == 0 and graph.num_vertices > 0:
        raise ValueError(f"{name} is empty")
    return given


def pagerank_options(
    graph: GraphView,
    damping: float,
    tolerance: float,
    max_iterations: int,
    iterations: int | None,
    use_weights: bool,
    personalization: ArrayInput | None,
    start: ArrayInput | None,
    half_life: _times.Length | None,
    report_above: float = 0.01,
) -> _native.PageRankOptions:
    return _native.PageRankOptions(
        _checks.real("damping", damping),
        _checks.real("tolerance", tolerance),
        _checks.whole("max_iterations", max_iterations),
        _checks.optional_whole("iterations", iterations),
        _checks.flag("use_weights", use_weights),
        shares(graph, "personalization", personalization),
        shares(graph, "start", start),
        None if half_life is None else _times.length("half_life", half_life),
        _checks.real("report_above", report_above),
    )


def pagerank_result(fields: tuple[_native.Array, int, bool], vertices: VertexSet) -> PageRankResult:
    rank, iterations, converged = fields
    return PageRankResult(VertexArray(rank, vertices, "rank"), iterations, converged)


def pagerank(
    graph: GraphView,
    *,
    damping: float = 0.85,
    tolerance: float = 1e-6,
    max_iterations: int = 1000,
    iterations: int | None = None,
    use_weights: bool = True,
    personalization: ArrayInput | None = None,
    start: ArrayInput | None = None,
    half_life: _times.Length | None = None,
) -> PageRankResult:
    """The share of its time that a random walk spends at each vertex.

    Args:
        damping: The chance that the walk follows an arc rather than jumps.
        tolerance: It has converged once an iteration changes the ranks by no more in all.
        iterations: Run exactly this many, converged or not.
        personalization: In proportion to the chance of jumping to each vertex: a dict or a Series
            by id, or an array in the order of ``graph.ids``.
        start: Ranks to start from, such as those before a batch, in the same forms.
        half_life: Halves an edge's weight for each such length of its age, by the column ``time``.
    """
    with reading(graph) as native:
        options = pagerank_options(
            graph,
            damping,
            tolerance,
            max_iterations,
            iterations,
            use_weights,
            personalization,
            start,
            half_life,
        )
        return pagerank_result(_native.pagerank(native, options), graph._vertex_set())


def katz(
    graph: GraphView,
    *,
    alpha: float | None = None,
    tolerance: float = 1e-9,
    max_iterations: int = 1000,
    use_weights: bool = True,
) -> KatzResult:
    """The walks that end at each vertex, one of k arcs counting alpha**k times its weights.

    Args:
        alpha: It must be below 1 over the greatest eigenvalue. None picks one that converges:
            as a rule, 1 / (1 + the greatest weight that enters a vertex).
        tolerance: It has converged once an iteration changes no more than this part of the sum.
    """
    with reading(graph) as native:
        centrality, alpha, iterations, converged = _native.katz(
            native,
            None if alpha is None else _checks.real("alpha", alpha),
            _checks.real("tolerance", tolerance),
            _checks.whole("max_iterations", max_iterations),
            _checks.flag("use_weights", use_weights),
        )
        values = VertexArray(centrality, graph._vertex_set(), "centrality")
        return KatzResult(values, alpha, iterations, converged)


def betweenness(
    graph: GraphView, *, samples: int | None = None, seed: int = 0
) -> BetweennessResult:
    """For each vertex, the sum over pairs of the share of their shortest paths that pass it.

    Paths are measured in arcs. With `samples`, it is estimated from so many sources.
    """
    with reading(graph) as native:
        centrality, sources = _native.betweenness(
            native, _checks.optional_whole("samples", samples), _checks.seed(seed)
        )
        values = VertexArray(centrality, graph._vertex_set(), "centrality")
        return BetweennessResult(values, Array(sources, graph._ids))


def multiply(
    graph: GraphView, x: ArrayInput, *, transposed: bool = False, use_weights: bool = True
) -> VertexArray:
    """The adjacency matrix times `x`: a dict or a Series by id, or an array in order of ``ids``."""
    with reading(graph) as native:
        product = _native.multiply(
            native,
            graph._by_position("x", x, _inputs.reals),
            _checks.flag("transposed", transposed),
            _checks.flag("use_weights", use_weights),
        )
        return VertexArray(product, graph._vertex_set(), "product")
