"""NetworkX's functions, computed by Vespid. _vespid_entry.networkx_backend offers them to NetworkX.

A function raises NotImplementedError for whatever it cannot do exactly as NetworkX defines it.
NetworkX then uses its own code, unless this backend was asked for by name. For a FrameGraph, which
only this backend is asked about, `call` turns to NetworkX's code by itself.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from _vespid_entry.networkx_backend import has_own_graph
from _vespid_entry.networkx_info import FUNCTIONS

from . import (
    _any_paths,
    _betweenness,
    _centrality,
    _cohesion,
    _communities,
    _components,
    _dag,
    _degrees,
    _distances,
    _frame_graph,
    _mixing,
    _paths,
    _subgraphs,
    _traversal,
    _trees,
    _weighted_paths,
)
from ._declining import networkx_own
from ._frame_graph import FrameDiGraph, FrameGraph, as_plain

__all__ = ["FrameDiGraph", "FrameGraph", "call"]

_MODULES = (
    *(_any_paths, _betweenness, _centrality, _cohesion, _communities, _components, _dag, _degrees),
    *(_distances, _frame_graph, _mixing, _paths, _subgraphs, _traversal, _trees, _weighted_paths),
)

_IMPLEMENTATIONS: dict[str, Callable[..., Any]] = {
    name: value for module in _MODULES for name, value in vars(module).items() if name in FUNCTIONS
}


@cache
def _check_arguments(name: str, count: int, keywords: tuple[str, ...]) -> None:
    if name not in _IMPLEMENTATIONS:
        raise NotImplementedError(f"the vespid backend has no {name}")
    try:
        inspect.signature(_IMPLEMENTATIONS[name]).bind(*range(count), **dict.fromkeys(keywords))
    except TypeError as problem:  # A later NetworkX has an argument that this does not know.
        raise NotImplementedError(f"{name}: {problem}") from None


def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
    """Runs the function that NetworkX's dispatcher knows by this name."""
    try:
        _check_arguments(name, len(args), tuple(kwargs))
        return _IMPLEMENTATIONS[name](*args, **kwargs)
    except NotImplementedError:
        if not has_own_graph(args, kwargs):
            raise
    named = {key: as_plain(value) for key, value in kwargs.items()}
    return networkx_own(name)(*map(as_plain, args), **named)
