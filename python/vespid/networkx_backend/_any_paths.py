"""NetworkX's two general functions for paths, whose arguments choose among the others."""

from __future__ import annotations

import warnings
from collections.abc import Hashable
from typing import Any

from . import _paths, _weighted_paths
from ._declining import VERSION
from ._reader import NxGraph, Reader
from ._search import Found, depths, distances, route


def check_method(method: str, *further: str) -> None:
    if method not in ("dijkstra", "bellman-ford", *further):
        raise ValueError(f"method not supported: {method}")


def _from_one_end(G: NxGraph, source: Hashable, target: Hashable, weight: Hashable) -> Found:
    reader = Reader(G, weight, reverse=source is None)
    return (depths if weight is None else distances)(reader, [target if source is None else source])


def shortest_path(
    G: NxGraph,
    source: Hashable = None,
    target: Hashable = None,
    weight: Hashable = None,
    method: str = "dijkstra",
) -> Any:
    check_method(method)
    if source is not None and target is not None:
        from_both_ends = weight is None or method == "dijkstra"
        return route(G, source, target, weight, from_both_ends=from_both_ends)[1]
    if source is not None or target is not None:
        return _from_one_end(G, source, target, weight).paths(backwards=source is None)
    if weight is None:
        rows = _paths.all_pairs_shortest_path(G)
    elif method == "dijkstra":
        rows = _weighted_paths.all_pairs_dijkstra_path(G, weight=weight)
    else:
        rows = _weighted_paths.all_pairs_bellman_ford_path(G, weight)
    if VERSION >= (3, 5):
        return rows
    notice = "\n\nshortest_path of all pairs gives an iterator from NetworkX 3.5; wrap it in dict()"
    warnings.warn(notice, FutureWarning, stacklevel=2)
    return dict(rows)


def shortest_path_length(
    G: NxGraph,
    source: Hashable = None,
    target: Hashable = None,
    weight: Hashable = None,
    method: str = "dijkstra",
) -> Any:
    check_method(method)
    if source is not None and target is not None:
        return route(G, source, target, weight, from_both_ends=weight is None)[0]
    if source is not None or target is not None:
        return _from_one_end(G, source, target, weight).lengths()
    if weight is None:
        return _paths.all_pairs_shortest_path_length(G)
    if method == "dijkstra":
        return _weighted_paths.all_pairs_dijkstra_path_length(G, weight=weight)
    return _weighted_paths.all_pairs_bellman_ford_path_length(G, weight)
