"""How central each vertex is. docs/algorithms.md defines each result."""

from __future__ import annotations

from dataclasses import dataclass

from . import _checks, _inputs, _native, _times
from ._arrays import Array, Edges, VertexArray, VertexResult, VertexSet
from ._inputs import ArrayInput
from ._native import defaults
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


@dataclass(frozen=True)
class EdgeBetweennessResult:
    """What `edge_betweenness` finds."""

    edges: Edges
    """Each once, in the order of ``graph.to_pandas()``, with the column ``centrality``."""
    sources: Array
    """The vertices that were searched from."""


@dataclass(frozen=True)
class EigenvectorResult(VertexResult):
    """What `eigenvector_centrality` finds."""

    centrality: VertexArray
    """Their squares sum to 1."""
    eigenvalue: float
    iterations: int
    converged: bool


@dataclass(frozen=True)
class HitsResult(VertexResult):
    """What `hits` finds. Each kind of score sums to 1."""

    hub: VertexArray
    authority: VertexArray
    iterations: int
    converged: bool


def _iteration_options(
    tolerance: float, max_iterations: int, use_weights: bool
) -> tuple[float, int, bool]:
    return (
        _checks.real("tolerance", tolerance),
        _checks.whole("max_iterations", max_iterations),
        _checks.flag("use_weights", use_weights),
    )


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
    report_above: float = defaults.pagerank.report_above,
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
    damping: float = defaults.pagerank.damping,
    tolerance: float = defaults.pagerank.tolerance,
    max_iterations: int = defaults.pagerank.max_iterations,
    iterations: int | None = None,
    use_weights: bool = defaults.pagerank.use_weights,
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
    tolerance: float = defaults.katz.tolerance,
    max_iterations: int = defaults.katz.max_iterations,
    use_weights: bool = defaults.katz.use_weights,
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
            *_iteration_options(tolerance, max_iterations, use_weights),
        )
        values = VertexArray(centrality, graph._vertex_set(), "centrality")
        return KatzResult(values, alpha, iterations, converged)


def eigenvector_centrality(
    graph: GraphView,
    *,
    tolerance: float = defaults.eigenvector_centrality.tolerance,
    max_iterations: int = defaults.eigenvector_centrality.max_iterations,
    use_weights: bool = defaults.eigenvector_centrality.use_weights,
) -> EigenvectorResult:
    """Values in proportion to the weighted sum of the values whose arcs enter each vertex.

    A directed graph without a cycle has none, which is a ValueError.
    """
    options = _iteration_options(tolerance, max_iterations, use_weights)
    with reading(graph) as native:
        centrality, eigenvalue, iterations, converged = _native.eigenvector_centrality(
            native, *options
        )
        values = VertexArray(centrality, graph._vertex_set(), "centrality")
    return EigenvectorResult(values, eigenvalue, iterations, converged)


def hits(
    graph: GraphView,
    *,
    tolerance: float = defaults.hits.tolerance,
    max_iterations: int = defaults.hits.max_iterations,
    use_weights: bool = defaults.hits.use_weights,
) -> HitsResult:
    """Good hubs have arcs to good authorities, and good authorities have arcs from good hubs."""
    options = _iteration_options(tolerance, max_iterations, use_weights)
    with reading(graph) as native:
        hub, authority, iterations, converged = _native.hits(native, *options)
        vertices = graph._vertex_set()
    scores = VertexArray(hub, vertices, "hub"), VertexArray(authority, vertices, "authority")
    return HitsResult(*scores, iterations, converged)


def _betweenness_options(
    graph: GraphView, samples: int | None, seed: int, use_weights: bool, sources: ArrayInput | None
) -> tuple[int | None, int, bool, _native.Array | None]:
    return (
        _checks.optional_whole("samples", samples),
        _checks.seed(seed),
        _checks.flag("use_weights", use_weights),
        None if sources is None else graph._one_or_more("sources", sources),
    )


def betweenness(
    graph: GraphView,
    *,
    samples: int | None = None,
    seed: int = defaults.betweenness.seed,
    use_weights: bool = defaults.betweenness.use_weights,
    sources: ArrayInput | None = None,
) -> BetweennessResult:
    """For each vertex, the sum over pairs of the share of their shortest paths that pass it.

    Args:
        samples: Estimate from so many random sources.
        use_weights: Whether paths are measured by their weights, and not in arcs.
        sources: Estimate from these, in place of `samples`.
    """
    with reading(graph) as native:
        options = _betweenness_options(graph, samples, seed, use_weights, sources)
        centrality, searched = _native.betweenness(native, *options)
        values = VertexArray(centrality, graph._vertex_set(), "centrality")
        return BetweennessResult(values, Array(searched, graph._ids))


def edge_betweenness(
    graph: GraphView,
    *,
    samples: int | None = None,
    seed: int = defaults.betweenness.seed,
    use_weights: bool = defaults.betweenness.use_weights,
    sources: ArrayInput | None = None,
) -> EdgeBetweennessResult:
    """The same as `betweenness`, for each edge."""
    with reading(graph) as native:
        options = _betweenness_options(graph, samples, seed, use_weights, sources)
        first, second, centrality, searched = _native.edge_betweenness(native, *options)
        ends = Array(first, graph._ids), Array(second, graph._ids)
        edges = Edges(*ends, columns={"centrality": Array(centrality)})
        return EdgeBetweennessResult(edges, Array(searched, graph._ids))


def multiply(
    graph: GraphView,
    x: ArrayInput,
    *,
    transposed: bool = defaults.multiply.transposed,
    use_weights: bool = defaults.multiply.use_weights,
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
