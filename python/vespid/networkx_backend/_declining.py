"""How a function hands back what it cannot do exactly as NetworkX defines it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

#: The major and minor version of NetworkX. Some functions are defined otherwise in each.
VERSION = tuple(map(int, re.findall(r"\d+", nx.__version__)[:2]))


def decline_if(condition: object, what: str) -> None:
    if condition:
        raise NotImplementedError(f"the vespid backend does not support {what}")


def networkx_own(name: str) -> Callable[..., Any]:
    """NetworkX's code for a function, where it is too late to decline or nobody would take over.

    Unlike a call with ``backend="networkx"``, it does not copy a FrameGraph into dicts first.
    """
    backends: Any = nx.utils.backends
    own: Callable[..., Any] = backends._registered_algorithms[name].orig_func
    return own


def is_number(value: object) -> bool:
    return isinstance(value, int | float | np.integer | np.float32)


def amounts(
    values: list[Any] | NDArray[Any], what: str, *, signed: bool = False
) -> tuple[NDArray[np.float64], bool]:
    """The values, and whether all are integers.

    Declines all but finite numbers that a float holds exactly, and negative ones unless `signed`.
    """
    kinds = set(map(type, values)) if isinstance(values, list) else {values.dtype.type}
    whole = {kind for kind in kinds if issubclass(kind, int | np.integer)}
    decline_if(
        not all(issubclass(kind, float | np.float32) for kind in kinds - whole),
        f"{what} other than int and float",
    )
    try:
        if isinstance(values, list):
            numbers = np.fromiter(values, np.float64, len(values))
        else:
            numbers = values.astype(np.float64)
    except OverflowError:
        numbers = np.array([np.inf])
    decline_if(not (np.abs(numbers) < (2**53 if whole else np.inf)).all(), f"huge or NaN {what}")
    decline_if(not signed and (numbers < 0).any(), f"negative {what}")
    return numbers, kinds == whole
