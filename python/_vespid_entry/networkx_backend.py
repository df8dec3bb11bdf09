"""The backend as NetworkX's dispatcher sees it: ``nx.pagerank(G, backend="vespid")`` and the like.

Vespid, with NumPy and pandas, is imported only once a call is taken on.
"""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from .networkx_info import FUNCTIONS
from .networkx_worth import should_run as should_run


def _call(name: str, /, *args: Any, **kwargs: Any) -> Any:
    from vespid.networkx_backend import call

    return call(name, *args, **kwargs)


globals().update({name: partial(_call, name) for name in FUNCTIONS})


def __getattr__(name: str) -> Any:
    """NetworkX offers this backend's graphs to no other, so every function must be found here."""
    if name not in getattr(
        sys.modules.get("networkx.utils.backends"), "_registered_algorithms", ()
    ):
        raise AttributeError(name)
    return globals().setdefault(name, partial(_call, name))


def _is_own(value: object) -> bool:
    return getattr(type(value), "__networkx_backend__", None) == "vespid"


def has_own_graph(args: Sequence[Any], kwargs: Mapping[str, Any]) -> bool:
    """Whether a graph from this backend's ``from_pandas_edgelist`` is among the arguments."""
    for value in (*args, *kwargs.values()):
        if _is_own(value):
            return True
        is_list_of_graphs = type(value) is list and value and hasattr(value[0], "adjacency")
        if is_list_of_graphs and any(map(_is_own, value)):
            return True
    return False


def can_run(name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> bool:
    """Whether to try. Most reasons to decline lie in the graph's data, and show only then."""
    return name in FUNCTIONS or has_own_graph(args, kwargs)


def convert_from_nx(graph: Any, *args: Any, **wanted: Any) -> Any:
    """The graph itself: each function reads what it needs when it runs.

    NetworkX is about to store the result in a dict within the user's graph, where it would be
    pickled and copied, and would cause a warning on every later call. So that dict is taken out.
    """
    cache = getattr(graph, "__networkx_cache__", None) or {}
    backends = cache.get("backends", {})
    backends.pop("vespid", None)
    if not backends:
        cache.pop("backends", None)
    return graph


def convert_to_nx(result: Any, *, name: str | None = None) -> Any:
    """All other results are of NetworkX's own types already."""
    return result.copy() if _is_own(result) else result
