"""Brings a caller's ids into the layout that the id map reads, with no Python object for a row."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _frames, _inputs, _native
from ._arrays import Array
from ._ids import NUMBERS, borrow_positions
from ._inputs import ArrayInput


@dataclass(frozen=True)
class Packed:
    """Ids that are all integers of 64 bits, or all strings."""

    ids: _native.IdColumn
    codes: NDArray[Any] | None = None
    """For a categorical, each row's place in `ids`, which has the categories that are in use."""

    def __len__(self) -> int:
        return len(self.ids if self.codes is None else self.codes)

    def spread(self, positions: _native.Array) -> _native.Array:
        """From a position for each of `ids` to one for each of the caller's rows."""
        if self.codes is None:
            return positions
        return borrow_positions(_inputs.to_numpy(positions)[self.codes])


def as_column(name: str, values: ArrayInput) -> ArrayInput:
    """The same ids as a list or an array that has no gaps and can be read more than once."""
    if _inputs.is_plain(values) and values.dtype.kind != "f":
        return values
    # Arrow knows how many strings are missing, where pandas would look at each.
    if isinstance(values, pd.Series) and isinstance(values.array, pd.arrays.ArrowStringArray):
        values = values.array.__arrow_array__()
    values = _frames.through_arrow(values)
    _inputs.require_no_gaps(name, values)
    if isinstance(values, Array):
        return values if values._names is NUMBERS else values.to_numpy()
    if _holds_reals(values):
        return _whole(name, np.asarray(values))
    is_known = isinstance(values, list | np.ndarray | pd.Series | pd.Index | pd.Categorical)
    if is_known or _inputs.is_tensor(values) or _inputs.is_arrow(values):
        return values
    if hasattr(values, "to_numpy"):
        return values.to_numpy()
    return values if hasattr(values, "dtype") else _inputs.as_list(name, values)


def _holds_reals(values: ArrayInput) -> bool:
    if _inputs.is_arrow(values):
        return str(values.type) in ("float", "double")
    return isinstance(values, np.ndarray | pd.Series | pd.Index) and values.dtype.kind == "f"


def _whole(name: str, reals: NDArray[Any]) -> NDArray[np.int64]:
    """pandas makes reals of integers that have had a gap. Large ones may have been rounded."""
    exact = 2.0 ** (np.finfo(reals.dtype).nmant + 1)
    wrong = ~(np.abs(reals) < exact) | (reals != np.trunc(reals))
    if wrong.any():
        raise TypeError(
            f"{name} must hold integers or names, not {reals.dtype} such as {reals[wrong][0]}"
        )
    return reals.astype(np.int64)


def pack(name: str, values: ArrayInput, *, by_row: bool = False) -> Packed | None:
    """None for ids that the map cannot hold. With `by_row`, the result has no codes."""
    if isinstance(values, list):
        return _packed(_native.pack_ids(values))
    is_plain = _inputs.is_plain(values) and values.dtype.kind != "f" and values.ndim == 1
    if is_plain or _inputs.is_tensor(values):
        return _pack_integers(name, values)
    if _inputs.is_arrow(values):
        return _pack_arrow(name, values, by_row)
    if getattr(values, "ndim", None) != 1:
        return None
    if len(values) == 0:
        return pack(name, [])

    dtype = values.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return _pack_categories(name, pd.Categorical(values).codes, dtype.categories, by_row)
    if getattr(dtype, "storage", "").startswith("pyarrow"):
        return _pack_arrow(name, values.array.__arrow_array__(), by_row)
    if dtype.kind in "iu":
        return _pack_integers(name, values)
    if dtype.kind == "U" and dtype.itemsize > 0:
        texts = np.require(values, dtype.newbyteorder("="), ["C_CONTIGUOUS", "ALIGNED"])
        points = texts.view(np.uint32).reshape(len(texts), -1)
        return _packed(_native.pack_code_points(_native.borrow(points, name, 2)))
    return pack(name, np.asarray(values).tolist()) if dtype.kind in "OUT" else None


def _packed(ids: _native.IdColumn | None) -> Packed | None:
    return None if ids is None else Packed(ids)


def _pack_integers(name: str, values: ArrayInput) -> Packed | None:
    given = _inputs.integers(name, values)
    try:
        return Packed(_native.IdColumn(_native.convert(given, _native.Element.int64, name)))
    except ValueError:
        return None  # An unsigned number has its highest bit set.


def _pack_categories(
    name: str, codes: NDArray[Any], categories: ArrayInput, by_row: bool
) -> Packed | None:
    if (codes < 0).any():
        raise ValueError(f"{name} has missing values")
    # A small batch may come with all the categories of a long table.
    places, used = (None, codes) if by_row else pd.factorize(codes)
    packed = pack(name, as_column(name, categories.take(used)), by_row=True)
    return None if packed is None else Packed(packed.ids, places)


def _pack_arrow(name: str, values: Any, by_row: bool) -> Packed | None:
    import pyarrow as pa

    if len(values) == 0:
        return pack(name, [])
    chunks = values.chunks if isinstance(values, pa.ChunkedArray) else [values]
    # Offsets of 32 bits may overflow when chunks are joined.
    if values.type == pa.string() and len(chunks) > 1:
        chunks = [chunk.cast(pa.large_string()) for chunk in chunks]
    array = chunks[0] if len(chunks) == 1 else pa.concat_arrays(chunks)

    if pa.types.is_dictionary(array.type):
        return _pack_categories(name, array.indices.to_numpy(), array.dictionary, by_row)
    if pa.types.is_integer(array.type):
        return _pack_integers(name, array.to_numpy())
    if array.type not in (pa.string(), pa.large_string()):
        return None
    _, offset_buffer, byte_buffer = array.buffers()
    width = np.dtype(np.int32 if array.type == pa.string() else np.int64)
    offsets = np.frombuffer(offset_buffer, width, len(array) + 1, array.offset * width.itemsize)
    text = np.frombuffer(b"" if byte_buffer is None else byte_buffer, np.uint8)
    return Packed(_native.IdColumn(_inputs.borrow(name, offsets), _inputs.borrow(name, text)))
