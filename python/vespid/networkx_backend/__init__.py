"""The NetworkX backend: ``nx.pagerank(G, backend="vespid")`` and the like.

A function raises NotImplementedError for whatever it cannot do exactly as NetworkX defines it.
NetworkX then uses its own code, unless this backend was asked for by name.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import networkx as nx

from _vespid_entry.networkx_info import FUNCTIONS

from . import _centrality, _cohesion, _components, _paths
from ._converted import Converted

#: Below this many nodes, copying a graph takes longer than NetworkX's own code.
_WORTHWHILE_NODES = 100

_IMPLEMENTATIONS: dict[str, Callable[..., Any]] = {
    name: getattr(module, name)
    for module in (_centrality, _cohesion, _components, _paths)
    for name in FUNCTIONS
    if hasattr(module, name)
}


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in _IMPLEMENTATIONS:
        raise AttributeError(f"the vespid backend has no {name!r}")
    implementation = _IMPLEMENTATIONS[name]

    def run(*args: Any, **kwargs: Any) -> Any:
        try:
            inspect.signature(implementation).bind(*args, **kwargs)
        except TypeError as problem:  # A later NetworkX has an argument that this does not know.
            raise NotImplementedError(f"{name}: {problem}") from None
        return implementation(*args, **kwargs)

    return run


def can_run(name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> bool:
    """Whether to try. Most reasons to decline lie in the graph's data, and show only then."""
    return name in _IMPLEMENTATIONS


def should_run(name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> bool | str:
    """Asked only when NetworkX chooses a backend by itself."""
    graph = args[0] if args else kwargs.get("G")
    if isinstance(graph, nx.Graph) and len(graph) < _WORTHWHILE_NODES:
        return "the graph is small"
    return True


def convert_from_nx(graph: nx.Graph[Any], *args: Any, **wanted: Any) -> Converted:
    """Attributes are read when a function asks for them, so all of them are kept."""
    return Converted(graph)


def convert_to_nx(result: Any, *, name: str | None = None) -> Any:
    """Results are NetworkX's own types already."""
    return result.original if isinstance(result, Converted) else result
