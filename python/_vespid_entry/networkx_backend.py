"""The backend as NetworkX's dispatcher sees it: ``nx.pagerank(G, backend="vespid")`` and the like.

Vespid, with NumPy and pandas, is imported only once a call is taken on.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from .networkx_info import FUNCTIONS
from .networkx_worth import should_run as should_run


def _call(name: str, /, *args: Any, **kwargs: Any) -> Any:
    from vespid.networkx_backend import call

    return call(name, *args, **kwargs)


globals().update({name: partial(_call, name) for name in FUNCTIONS})


def can_run(name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> bool:
    """Whether to try. Most reasons to decline lie in the graph's data, and show only then."""
    return name in FUNCTIONS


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
    """Results are NetworkX's own types already."""
    return result
