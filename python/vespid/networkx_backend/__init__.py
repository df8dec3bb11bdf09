"""NetworkX's functions, computed by Vespid. _vespid_entry.networkx_backend offers them to NetworkX.

A function raises NotImplementedError for whatever it cannot do exactly as NetworkX defines it.
NetworkX then uses its own code, unless this backend was asked for by name.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from _vespid_entry.networkx_info import FUNCTIONS

from . import _centrality, _cohesion, _communities, _components, _paths

_IMPLEMENTATIONS: dict[str, Callable[..., Any]] = {
    name: getattr(module, name)
    for module in (_centrality, _cohesion, _communities, _components, _paths)
    for name in FUNCTIONS
    if hasattr(module, name)
}

_signature = cache(inspect.signature)


def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
    implementation = _IMPLEMENTATIONS[name]
    try:
        _signature(implementation).bind(*args, **kwargs)
    except TypeError as problem:  # A later NetworkX has an argument that this does not know.
        raise NotImplementedError(f"{name}: {problem}") from None
    return implementation(*args, **kwargs)
