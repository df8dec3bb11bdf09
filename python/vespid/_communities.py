"""Communities. docs/clustering.md and docs/mining.md describe the methods."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _checks, _inputs, _native
from ._arrays import Array, VertexArray, VertexResult, VertexSet
from ._ids import NUMBERS
from ._inputs import ArrayInput
from ._native import defaults
from ._view import GraphView, reading


@dataclass(frozen=True)
class LeidenResult(VertexResult):
    """What `leiden` finds."""

    community: VertexArray
    count: int
    modularity: float
    iterations: int


@dataclass(frozen=True)
class PropagationResult(VertexResult):
    """What `label_propagation` finds."""

    label: VertexArray
    """A vertex, whose id names the community."""
    count: int
    iterations: int
    converged: bool


@dataclass(frozen=True)
class SpectralResult(VertexResult):
    """What `spectral_clustering` finds."""

    community: VertexArray
    """Numbered from 0; -1 for a vertex without an edge of positive weight."""
    count: int
    eigenvalues: NDArray[np.float64]
    iterations: int
    converged: bool


def leiden_options(
    resolution: float, seed: int, max_iterations: int | None, use_weights: bool
) -> _native.LeidenOptions:
    limit = _checks.optional_whole("max_iterations", max_iterations)
    return _native.LeidenOptions(
        _checks.real("resolution", resolution),
        _checks.seed(seed),
        _checks.UINT32_MAX if limit is None else limit,
        _checks.flag("use_weights", use_weights),
    )


def leiden_result(
    fields: tuple[_native.Array, int, float, int], vertices: VertexSet
) -> LeidenResult:
    community, count, quality, iterations = fields
    return LeidenResult(VertexArray(community, vertices, "community"), count, quality, iterations)


def leiden(
    graph: GraphView,
    *,
    resolution: float = defaults.leiden.resolution,
    seed: int = defaults.leiden.seed,
    max_iterations: int | None = None,
    use_weights: bool = defaults.leiden.use_weights,
) -> LeidenResult:
    """Connected communities of high modularity, numbered from 0.

    A directed graph has Leicht and Newman's modularity, and weakly connected communities.

    Args:
        resolution: Higher values give smaller communities.
        seed: One seed gives one result, on every device.
        max_iterations: None iterates until the result is stable.
    """
    options = leiden_options(resolution, seed, max_iterations, use_weights)
    with reading(graph) as native:
        return leiden_result(_native.leiden(native, options), graph._vertex_set())


def label_propagation(
    graph: GraphView, *, max_iterations: int = defaults.label_propagation.max_iterations
) -> PropagationResult:
    """Every vertex takes the most frequent label of its neighbours, all at once, repeatedly."""
    with reading(graph) as native:
        limit = _checks.whole("max_iterations", max_iterations)
        label, count, iterations, converged = _native.label_propagation(native, limit)
        values = VertexArray(label, graph._vertex_set(), "label", graph._ids)
        return PropagationResult(values, count, iterations, converged)


def numbered_labels(graph: GraphView, labels: ArrayInput) -> _native.Array:
    """Labels as the library wants them: numbers below the count of ids."""
    if isinstance(labels, Array):
        # The library's own labels are that already, but for the -1 of an erased vertex.
        return _native.convert(labels._native, _native.Element.int32, "labels")
    if _inputs.is_tensor(labels):
        return NUMBERS.positions("labels", labels)
    by_id = isinstance(labels, Mapping | pd.Series)
    items = list(labels.values()) if isinstance(labels, Mapping) else labels
    codes, _ = pd.factorize(pd.Series(_inputs.as_list("labels", items), dtype=object))
    if (codes < 0).any():
        raise ValueError("labels has missing values")
    if not by_id:
        return NUMBERS.positions("labels", codes)
    if lacking := set(graph.vertices).difference(labels.keys()):
        raise ValueError(f"labels has nothing for vertex {lacking.pop()!r}")
    keys = pd.Index(list(labels.keys()), dtype=object, tupleize_cols=False)
    return graph._by_position("labels", pd.Series(codes, keys), NUMBERS.positions)


def modularity(
    graph: GraphView,
    labels: ArrayInput,
    *,
    resolution: float = defaults.modularity.resolution,
    use_weights: bool = defaults.modularity.use_weights,
) -> float:
    """The modularity of given communities; in a directed graph, Leicht and Newman's.

    `labels` names each vertex's community: a dict or a Series by id, or an array in the order of
    ``graph.ids``. In a tensor they must be numbers below its length.
    """
    with reading(graph) as native:
        return _native.modularity(
            native,
            numbered_labels(graph, labels),
            _checks.real("resolution", resolution),
            _checks.flag("use_weights", use_weights),
        )


def spectral_clustering(
    graph: GraphView,
    clusters: int = defaults.spectral_clustering.clusters,
    *,
    max_iterations: int = defaults.spectral_clustering.max_iterations,
    tolerance: float = defaults.spectral_clustering.tolerance,
    seed: int = defaults.spectral_clustering.seed,
    use_weights: bool = defaults.spectral_clustering.use_weights,
) -> SpectralResult:
    """k-means on the vertices' places in the leading eigenvectors of the normalized adjacency."""
    with reading(graph) as native:
        community, count, eigenvalues, iterations, converged = _native.spectral_clustering(
            native,
            _checks.whole("clusters", clusters),
            _checks.whole("max_iterations", max_iterations),
            _checks.real("tolerance", tolerance),
            _checks.seed(seed),
            _checks.flag("use_weights", use_weights),
        )
        values = VertexArray(community, graph._vertex_set(), "community")
        return SpectralResult(values, count, _inputs.to_numpy(eigenvalues), iterations, converged)
