"""How a function hands back what it cannot do exactly as NetworkX defines it."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray


def decline_if(condition: object, what: str) -> None:
    if condition:
        raise NotImplementedError(f"the vespid backend does not support {what}")


def is_number(value: object) -> bool:
    return isinstance(value, int | float | np.integer | np.float32)


def amounts(values: list[Any], what: str) -> tuple[NDArray[np.float64], bool]:
    """The values, and whether all are integers.

    Declines all but numbers that a float holds exactly, finite and not negative.
    """
    kinds = set(map(type, values))
    whole = {kind for kind in kinds if issubclass(kind, int | np.integer)}
    decline_if(
        not all(issubclass(kind, float | np.float32) for kind in kinds - whole),
        f"{what} other than int and float",
    )
    try:
        numbers = np.fromiter(values, np.float64, len(values))
    except OverflowError:
        numbers = np.array([np.inf])
    limit = 2**53 if whole else np.inf
    decline_if(not ((numbers >= 0) & (numbers < limit)).all(), f"negative, huge or NaN {what}")
    return numbers, kinds == whole
