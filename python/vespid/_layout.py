"""Places a small graph's vertices in the plane, so that their distances look as they are."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

_STEPS = 300


def _hops(count: int, sources: NDArray[np.intp], targets: NDArray[np.intp]) -> NDArray[np.float64]:
    """The distances in edges. Separate components lie a little farther apart than any other two."""
    hops = np.full((count, count), np.inf)
    hops[sources, targets] = hops[targets, sources] = 1
    np.fill_diagonal(hops, 0)
    for via in range(count):
        np.minimum(hops, hops[:, via, None] + hops[via], out=hops)
    is_joined = np.isfinite(hops)
    return np.where(is_joined, hops, hops[is_joined].max(initial=0) + 1)


def layout(count: int, sources: NDArray[np.intp], targets: NDArray[np.intp]) -> NDArray[np.float64]:
    """A row of x and y for each vertex, by stress majorization (Gansner, Koren and North, 2004)."""
    if count < 2:
        return np.zeros((count, 2))
    hops = _hops(count, sources, targets)
    # Classical scaling gives the start. It puts twins on one spot, and a little noise parts them.
    squares = hops**2
    centred = squares - squares.mean(0) - squares.mean(1)[:, None] + squares.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    points = vectors[:, :-3:-1] * np.sqrt(values[:-3:-1].clip(0))
    points += np.random.default_rng(0).normal(0, 0.1, points.shape)

    weights = np.divide(1, squares, out=np.zeros_like(squares), where=squares > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(1)) - weights, hermitian=True)
    for _ in range(_STEPS):
        apart = np.hypot(*(axis[:, None] - axis for axis in points.T))
        pull = weights * hops / np.maximum(apart, 1e-9)
        points = inverse @ (pull.sum(1)[:, None] * points - pull @ points)
    return np.asarray(points)
