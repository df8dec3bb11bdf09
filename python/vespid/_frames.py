"""Other libraries' frames and columns, which come through Arrow's interface and PyArrow."""

from __future__ import annotations

from collections.abc import Hashable
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

from . import _checks


def origin_of(frame: Any) -> dict[str, Any]:
    """What `GraphView.to_pandas` or `read_edges` said of the frame, if it came from there."""
    return frame.attrs.get("vespid", {}) if isinstance(frame, pd.DataFrame) else {}


class Frame:
    """The named columns of a pandas frame, or of any table that gives an Arrow stream."""

    def __init__(self, frame: Any) -> None:
        self._table: Any
        self.names: list[Any]
        self.origin = origin_of(frame)
        if isinstance(frame, pd.DataFrame):
            self._table, self.names = frame, frame.columns.tolist()
        elif hasattr(frame, "__arrow_c_stream__") and not isinstance(frame, pd.Series):
            import pyarrow as pa

            self._table = pa.table(frame)
            self.names = self._table.column_names
        else:
            raise _checks.wrong_type("frame", frame, "a pandas DataFrame or an Arrow table")

    def __getitem__(self, name: Hashable) -> Any:
        if name not in self.names:
            raise KeyError(f"the frame has no column {name!r}, only {self.names}")
        if self.names.count(name) > 1:
            raise ValueError(f"the frame has several columns named {name!r}")
        return self._table[name]


def through_arrow(values: Any) -> Any:
    """A column such as Polars' as PyArrow's, in place if it can be. Anything else as it is."""
    is_stream = hasattr(type(values), "__arrow_c_stream__")
    if not is_stream and not hasattr(type(values), "__arrow_c_array__"):
        return values
    is_column = len(getattr(values, "shape", (0,))) == 1 and not isinstance(values, pd.Series)
    if not is_column or not find_spec("pyarrow"):
        return values
    import pyarrow as pa

    if not isinstance(values, pa.Array | pa.ChunkedArray):
        values = pa.chunked_array(values) if is_stream else pa.array(values)
    return _without_views(values)


def _without_views(values: Any) -> Any:
    """Polars' strings are views, which have no offsets and which PyArrow can do little with."""
    import pyarrow as pa

    is_coded = pa.types.is_dictionary(values.type)
    if (values.type.value_type if is_coded else values.type) != pa.string_view():
        return values
    texts = pa.large_string()
    return values.cast(pa.dictionary(values.type.index_type, texts) if is_coded else texts)


def as_series(values: Any) -> pd.Series[Any]:
    """A PyArrow column with its gaps, its time zone and every digit of its integers."""
    import pyarrow as pa

    if pa.types.is_decimal(values.type):
        # A direct cast does not always give the nearest real.
        values = values.cast(pa.string()).cast(pa.float64())
    keeps_digits = pa.types.is_integer(values.type) and values.null_count > 0
    series: pd.Series[Any] = values.to_pandas(types_mapper=pd.ArrowDtype if keeps_digits else None)
    return series


def gaps_as_nan(name: str, numbers: pd.Series[Any]) -> np.ndarray[Any, Any]:
    """Nullable numbers that have gaps become reals, as they do in a file."""
    if numbers.dtype.kind in "iu" and (numbers.dropna().abs() > 2**53).any():
        raise ValueError(f"{name} has missing values among integers too large for reals; fill them")
    return numbers.to_numpy(np.float64, na_value=np.nan)


def arrow_texts(offsets: np.ndarray[Any, Any], text: np.ndarray[Any, Any]) -> Any:
    import pyarrow as pa

    texts = pa.LargeStringArray.from_buffers(len(offsets) - 1, *map(pa.py_buffer, (offsets, text)))
    try:
        texts.validate(full=True)
    except pa.ArrowInvalid:
        raise UnicodeError("an id is not UTF-8, so Arrow cannot hold it") from None
    return texts
