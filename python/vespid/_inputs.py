"""Brings a caller's arrays to the library: in place if they fit, and with no value changed."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Set
from datetime import date
from decimal import Decimal
from typing import Any, TypeAlias, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _checks, _frames, _native
from ._native import Element

#: A list, a NumPy array, a pandas or PyArrow column, or anything that has ``__dlpack__``.
ArrayInput: TypeAlias = Any

_NOT_INTEGERS = (Element.float32, Element.float64, Element.bool)
_PLAIN = {np.dtype(kind) for kind in ("u1", "i4", "u4", "i8", "u8", "f4", "f8")}
_FROM_PANDAS = (pd.Series, pd.Index, pd.DataFrame)


def is_arrow(values: object) -> bool:
    """Whether it is a column of PyArrow's, which whoever has one has imported."""
    arrow = sys.modules.get("pyarrow")
    return arrow is not None and isinstance(values, arrow.Array | arrow.ChunkedArray)


def is_tensor(values: object) -> bool:
    """Whether it is another library's array, such as PyTorch's or CuPy's, on whatever device."""
    if not hasattr(type(values), "__dlpack__"):
        return False
    return not isinstance(values, np.ndarray) and not is_arrow(values)


def is_plain(values: object) -> TypeGuard[NDArray[Any]]:
    """Whether it is a NumPy array that the library reads as it is, which spares every check."""
    return type(values) is np.ndarray and values.dtype in _PLAIN and values.flags.aligned


def as_list(name: str, values: object) -> list[Any]:
    """The items of anything that has them in order. A string is one value, and no collection."""
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise _checks.wrong_type(name, values, "a list or an array")
    return list(values)


def require_no_gaps(name: str, values: ArrayInput) -> None:
    has_gaps = isinstance(values, _FROM_PANDAS) and np.asarray(values.isna()).any()
    if has_gaps or np.ma.is_masked(values) or (is_arrow(values) and values.null_count > 0):
        is_masked = np.ma.is_masked(values)
        gaps = values.mask if is_masked else values.is_null() if is_arrow(values) else values.isna()
        row = np.argwhere(np.atleast_1d(gaps))[0][0]
        raise ValueError(f"{name} has missing values, the first at index {row}")


def _from_objects(name: str, objects: NDArray[Any]) -> NDArray[Any]:
    items = [float(x) if isinstance(x, Decimal) else x for x in objects.ravel().tolist()]
    if not items:
        return np.zeros(objects.shape, np.int64)
    if all(isinstance(item, date | np.datetime64) for item in items):
        return np.asarray(pd.to_datetime(items, utc=True).tz_localize(None))
    if not all(isinstance(item, int | float | np.number | np.bool_) for item in items):
        stranger = next(x for x in items if not isinstance(x, int | float | np.number | np.bool_))
        raise TypeError(f"{name} must hold numbers, not {type(stranger).__name__}")
    array = np.array(items)
    if array.dtype.kind == "f" and all(isinstance(x, int | np.integer) and x >= 0 for x in items):
        array = np.array(items, np.uint64)
    # NumPy finds one type for all, even if that rounds a large integer.
    if array.dtype == object or (
        array.dtype.kind == "f"
        and any(isinstance(x, int | np.integer) and int(x) != float(x) for x in items)
    ):
        raise ValueError(f"{name} has an integer that is too large")
    return array.reshape(objects.shape)


def _seconds(name: str, dates: NDArray[Any]) -> NDArray[np.float64]:
    coarse = dates.astype("datetime64[us]")
    if (coarse != dates).any():
        raise ValueError(f"{name} has a date that is missing, or finer than a microsecond")
    return coarse.astype(np.int64) / 1e6


def _on_host(name: str, values: object) -> NDArray[Any]:
    if is_plain(values):
        return values
    values = _frames.through_arrow(values)
    require_no_gaps(name, values)
    if is_arrow(values):
        values = _frames.as_series(values)
    if isinstance(values, pd.DataFrame) and values.dtypes.nunique() > 1:
        columns = [reals(f"{name}[{key!r}]", column) for key, column in values.items()]
        return np.column_stack([to_numpy(column) for column in columns])
    if isinstance(values, pd.Series | pd.Index) and isinstance(values.dtype, pd.DatetimeTZDtype):
        values = pd.DatetimeIndex(values).tz_convert(None)
    array: NDArray[Any]
    if isinstance(values, range):
        array = np.arange(values.start, values.stop, values.step)
    elif hasattr(values, "__array__"):
        array = np.asarray(values)
    else:
        array = np.array(as_list(name, values), dtype=object)
    if array.dtype == object:
        array = _from_objects(name, array)
    if array.dtype.kind == "M":
        return _seconds(name, array)
    if array.dtype.kind not in "biuf" or array.dtype.itemsize > 8:
        raise TypeError(f"{name} must hold integers, float32 or float64, not {array.dtype}")
    plain = np.dtype(np.float32) if array.dtype == np.float16 else array.dtype.newbyteorder("=")
    return np.require(array, plain, ["ALIGNED"])


def borrow(name: str, values: ArrayInput, dimensions: int = 1) -> _native.Array:
    """The numbers in `values`, as they are. Dates become seconds since 1970."""
    return _native.borrow(values if is_tensor(values) else _on_host(name, values), name, dimensions)


def integers(name: str, values: ArrayInput, *, checks_next: bool = False) -> _native.Array:
    """With `checks_next`, the values may be unfinished until their check as ids has run."""
    source = values if is_tensor(values) else _on_host(name, values)
    array = _native.borrow(source, name, 1, checks_next)
    if array.element in _NOT_INTEGERS and len(array) > 0:
        raise TypeError(f"{name} must hold integers, not {array.element.name}")
    return array


def exactly(name: str, values: ArrayInput, element: Element, dimensions: int = 1) -> _native.Array:
    return _native.convert(borrow(name, values, dimensions), element, name)


def reals(name: str, values: ArrayInput) -> _native.Array:
    return exactly(name, values, Element.float64)


def to_numpy(array: _native.Array) -> NDArray[Any]:
    """Shares host memory, and copies that of a GPU."""
    if array.device.name != "cpu":
        array = _native.convert(array, array.element, "").copied_to(_native.Device.cpu())
    if len(array) == 0:
        return np.empty((0,) if array.columns is None else (0, array.columns), array.element.name)
    return np.asarray(array.lend())
