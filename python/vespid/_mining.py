"""k-means, Gaussian mixtures and PCA on the rows of a table. docs/mining.md describes them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _inputs, _native
from ._arrays import Array
from ._inputs import ArrayInput, to_numpy
from ._native import defaults

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class KMeansResult:
    """What `kmeans` finds."""

    centers: Numbers
    label: Array
    sizes: NDArray[np.int64]
    inertia: float
    """The sum of the squared distances from points to their centres."""
    iterations: int
    converged: bool


class Mixture(NamedTuple):
    """For each cluster: its share, its mean, and its covariance matrix."""

    weights: Numbers
    means: Numbers
    covariances: Numbers


@dataclass(frozen=True)
class MixtureResult:
    """What `gaussian_mixture` finds."""

    model: Mixture
    label: Array
    """Each point's likeliest cluster."""
    log_likelihood: float
    """As a mean over the points."""
    iterations: int
    converged: bool


@dataclass(frozen=True)
class PcaResult:
    """What `pca` finds."""

    mean: Numbers
    components: Numbers
    """Unit vectors, a row each, by falling variance."""
    variances: Numbers
    total_variance: float
    scores: Array | None
    """A row for each point: its place along each component."""


def _table(
    points: ArrayInput, device: str, max_memory: int | None
) -> tuple[_native.Array, int, _native.TableOptions]:
    table = _inputs.exactly("points", points, _native.Element.float32, dimensions=2)
    if device == "auto" and table.device.name != "cpu":
        device = table.device.name
    limit = _checks.optional_whole("max_memory", max_memory, _checks.UINT64_MAX)
    return table, table.columns or 0, _native.TableOptions(_checks.device(device), limit)


def _flat(name: str, values: ArrayLike, *shape: int) -> list[float]:
    numbers = np.asarray(values)
    if numbers.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, not {numbers.shape}")
    flat: list[float] = to_numpy(_inputs.reals(name, numbers.ravel())).tolist()
    return flat


def kmeans(
    points: ArrayInput,
    clusters: int = defaults.kmeans.clusters,
    *,
    max_iterations: int = defaults.kmeans.max_iterations,
    tolerance: float = defaults.kmeans.tolerance,
    seed: int = defaults.kmeans.seed,
    starts: int = defaults.kmeans.starts,
    centers: ArrayLike | None = None,
    device: str = "auto",
    max_memory: int | None = None,
) -> KMeansResult:
    """Lloyd's iteration, from the centres that k-means++ picks.

    Args:
        points: A matrix or a frame, whose values float32 must hold exactly.
        starts: How many seedings to try. The least inertia wins.
        centers: Where to start, in place of a seeding.
        max_memory: The most bytes of points to hold on the device. The rest is streamed through it.
    """
    table, width, where = _table(points, device, max_memory)
    count = _checks.whole("clusters", clusters)
    found, label, sizes, inertia, iterations, converged = _native.kmeans(
        table,
        count,
        _checks.whole("max_iterations", max_iterations),
        _checks.real("tolerance", tolerance),
        _checks.seed(seed),
        _checks.whole("starts", starts),
        [] if centers is None else _flat("centers", centers, count, width),
        where,
    )
    rows = to_numpy(found).reshape(count, width)
    return KMeansResult(rows, Array(label), to_numpy(sizes), inertia, iterations, converged)


def gaussian_mixture(
    points: ArrayInput,
    clusters: int = defaults.gaussian_mixture.clusters,
    *,
    max_iterations: int = defaults.gaussian_mixture.max_iterations,
    tolerance: float = defaults.gaussian_mixture.tolerance,
    regularization: float = defaults.gaussian_mixture.regularization,
    seed: int = defaults.gaussian_mixture.seed,
    start: Mixture | None = None,
    device: str = "auto",
    max_memory: int | None = None,
) -> MixtureResult:
    """Gaussians with full covariances, fitted by expectation maximization.

    Args:
        points, device, max_memory: As for `kmeans`.
        regularization: Added to every variance, so that none falls to zero.
        start: None starts from the clusters that k-means finds.
    """
    table, width, where = _table(points, device, max_memory)
    count = _checks.whole("clusters", clusters)
    shapes = [(count,), (count, width), (count, width, width)]
    first = [] if start is None else zip(Mixture._fields, Mixture(*start), shapes, strict=True)
    weights, means, covariances, label, likelihood, iterations, converged = (
        _native.gaussian_mixture(
            table,
            count,
            _checks.whole("max_iterations", max_iterations),
            _checks.real("tolerance", tolerance),
            _checks.real("regularization", regularization),
            _checks.seed(seed),
            [_flat(f"start.{name}", values, *shape) for name, values, shape in first],
            where,
        )
    )
    model = Mixture(
        to_numpy(weights),
        to_numpy(means).reshape(shapes[1]),
        to_numpy(covariances).reshape(shapes[2]),
    )
    return MixtureResult(model, Array(label), likelihood, iterations, converged)


def pca(
    points: ArrayInput,
    components: int | None = None,
    *,
    project: bool = True,
    device: str = "auto",
    max_memory: int | None = None,
) -> PcaResult:
    """The eigenvectors of the columns' covariance matrix.

    Args:
        points, device, max_memory: As for `kmeans`.
        components: None finds as many as there are columns, or points if those are fewer.
        project: Whether to compute the scores.
    """
    table, width, where = _table(points, device, max_memory)
    mean, axes, variances, total, scores = _native.pca(
        table,
        _checks.optional_whole("components", components),
        _checks.flag("project", project),
        where,
    )
    return PcaResult(
        to_numpy(mean),
        to_numpy(axes).reshape(len(variances), width),
        to_numpy(variances),
        total,
        Array(scores.seen_as(scores.element, len(variances))) if project else None,
    )
