"""Values for a graph's vertices, as its columns or a GraphML or GML file have them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _checks, _columns, _inputs, _native
from ._arrays import VertexArray, VertexResult
from ._inputs import ArrayInput

#: By vertex id in a result, a mapping or a Series, and else in the order of ``Graph.ids``.
VertexValues: TypeAlias = Mapping[Hashable, Any] | ArrayInput
#: A column with the values that are there, and the position of each one's vertex.
Attribute: TypeAlias = tuple[_native.ColumnSpec, _native.Array, _native.Array]


def by_id(what: str, values: VertexValues) -> VertexValues:
    """A result's field as a Series, without the vertices that a search has not reached."""
    if isinstance(values, VertexResult):
        fields = [name for name, each in vars(values).items() if isinstance(each, VertexArray)]
        raise TypeError(f"{what} is a whole result; give one of its fields, such as .{fields[0]}")
    if not isinstance(values, VertexArray):
        return values
    series = values.to_pandas()
    return series[series >= 0] if series.name == "depth" else series


def encode(
    name: str, values: VertexValues, ids: pd.Index[Any], kind: str = "attribute"
) -> Attribute:
    what = f"{kind} {_checks.instance(f'the name of each {kind}', name, str)!r}"
    values = by_id(what, values)
    if isinstance(values, Mapping):
        values = pd.Series(list(values.values()), list(values), object)

    if isinstance(values, pd.Series):
        series, positions = values, ids.get_indexer(values.index)
        if (positions < 0).any():
            raise ValueError(f"{what} has {values.index[positions < 0][0]!r}, which is no vertex")
        if not values.index.is_unique:
            raise ValueError(f"{what} has a vertex twice")
    else:
        series, positions = _in_order(what, values), np.arange(len(ids))
        if len(series) != len(ids):
            raise ValueError(f"{what} has {len(series)} values, but the graph has {len(ids)} ids")

    present = series.notna().to_numpy()
    spec, stored = _columns.encode_new(name, series[present].infer_objects())
    return spec, stored, _inputs.borrow(what, positions[present].astype(np.int64))


def decode(
    spec: _native.ColumnSpec, values: _native.Array, positions: _native.Array, rows: NDArray[Any]
) -> Any:
    """A pandas array of the values at the positions `rows`. Integers stay exact if some lack."""
    series = _columns.decode(spec, values)._series(spec.name).set_axis(_inputs.to_numpy(positions))
    if series.dtype.kind in "iu" and not np.isin(rows, series.index).all():
        series = series.convert_dtypes()
    return series.reindex(rows).array


def _in_order(what: str, values: ArrayInput) -> pd.Series[Any]:
    if isinstance(values, list | tuple):
        return pd.Series(values, dtype=object)
    if isinstance(values, np.ndarray | pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(values)
    return pd.Series(_inputs.to_numpy(_inputs.borrow(what, values)))
