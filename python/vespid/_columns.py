"""A user's columns on their way into a graph's numbers, dates and categories, and back."""

from __future__ import annotations

import contextlib
from datetime import date
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray
from pandas.api.extensions import ExtensionDtype

from . import _checks, _frames, _inputs, _native, _times
from ._arrays import Array, Rows
from ._inputs import ArrayInput
from ._native import ColumnSpec, ColumnType, Element, TimeUnit

#: A NumPy or pandas type, ``"date"`` or ``"category"``.
ColumnTypeLike: TypeAlias = DTypeLike | ExtensionDtype | ColumnSpec
#: A column's type after a batch, with the categories that the batch uses, and the batch's values.
Encoded: TypeAlias = tuple[ColumnSpec, _native.Array]

TIME = "time"
_NUMBER_TYPES = ("int32", "int64", "uint32", "uint64", "float32", "float64")


def spec_of(name: str, dtype: ColumnTypeLike) -> ColumnSpec:
    """From an entry of column_types. A plain "date" has no unit yet."""
    _checks.instance("a column's name", name, str)
    if isinstance(dtype, ColumnSpec):
        return dtype
    if isinstance(dtype, str) and dtype == "date":
        return ColumnSpec(name, ColumnType.date)
    found = pd.api.types.pandas_dtype(dtype)
    if isinstance(found, pd.CategoricalDtype):
        spec = ColumnSpec(name, ColumnType.category)
        if found.categories is not None:
            _admit(spec, found.categories)
        return spec
    if isinstance(found, pd.DatetimeTZDtype):
        return ColumnSpec(name, ColumnType.date, TimeUnit[found.unit], _times.zone_name(found.tz))
    if isinstance(found, np.dtype) and found.kind == "M":
        unit = np.datetime_data(found.str)[0]
        is_coarse = unit in ("Y", "M", "W", "D", "h", "m")
        known = TimeUnit.s if is_coarse else TimeUnit.__members__.get(unit)
        return ColumnSpec(name, ColumnType.date, known)
    if found.name not in _NUMBER_TYPES:
        choices = ", ".join([*_NUMBER_TYPES, "date", "category"])
        raise TypeError(f"the type of column {name!r} must be one of {choices}, not {found.name}")
    return ColumnSpec(name, ColumnType[found.name])


def dtype_of(spec: ColumnSpec) -> np.dtype[Any] | ExtensionDtype:
    if spec.type is ColumnType.category:
        return pd.CategoricalDtype(spec.categories)
    if spec.type is not ColumnType.date:
        return np.dtype(element_of(spec).name)
    unit: Any = (spec.unit or TimeUnit.ns).name
    return pd.DatetimeTZDtype(unit, spec.zone) if spec.zone else np.dtype(f"datetime64[{unit}]")


def element_of(spec: ColumnSpec) -> Element:
    """How the values are stored. An untyped column is taken for integers, or `time` for reals."""
    if spec.type.name in _NUMBER_TYPES:
        return Element[spec.type.name]
    if spec.type is ColumnType.untyped and spec.name == TIME and spec.width == 8:
        return Element.float64
    return Element.int32 if spec.width == 4 else Element.int64


def find(graph: _native.Graph, name: str, *, categories: bool = False) -> ColumnSpec:
    """A copy of the graph's spec. A batch needs none of its categories, and brings its own."""
    spec = graph.column_spec(name, categories) if isinstance(name, str) else None
    if spec is None:
        raise ValueError(f"the graph has no column named {name!r}; see column_types")
    return spec


def encode(spec: ColumnSpec, values: ArrayInput, name: str | None = None) -> Encoded:
    """`spec` gains any new categories, and the unit and zone of its first dates if it has none."""
    name = name or spec.name
    if "int" in spec.type.name:
        _inputs.require_no_gaps(name, _frames.through_arrow(values))
    given = _read(name, values)
    if spec.type is ColumnType.category:
        return spec, _inputs.borrow(name, _codes(spec, _as_series(given)))
    if spec.type is ColumnType.date:
        return spec, _inputs.borrow(name, _counts(name, spec, given))
    return spec, _native.convert(_numbers(name, spec, given), element_of(spec), name)


def encode_new(name: str, values: ArrayInput) -> Encoded:
    """A column of the type that its values have. Texts in `time` are dates if they can be."""
    given = _read(name, values)
    if isinstance(given, _native.Array):
        dtype = np.dtype(given.element.name)
        return encode(spec_of(name, np.int32 if dtype.itemsize < 4 else dtype), Array(given))
    if name == TIME and given.notna().any() and not isinstance(given.dtype, pd.CategoricalDtype):
        with contextlib.suppress(ValueError):
            given = pd.Series(_times.dates(name, given))
    if _times.are_dates(given):
        return encode(spec_of(name, "date"), given)
    return encode(spec_of(name, "category"), given)


def as_times(name: str, values: ArrayInput) -> ArrayInput:
    """Numbers or dates, for values that must be times."""
    given = _read(name, values)
    return Array(given) if isinstance(given, _native.Array) else _times.dates(name, given)


def encode_times(spec: ColumnSpec, name: str, values: ArrayInput, *, is_first: bool) -> Encoded:
    """For events, whose first times choose among dates, whole numbers and reals.

    Times that are not whole go to the library as reals, and it decides whether to take them.
    """
    given = _read(name, values)
    is_open = spec.type is ColumnType.untyped
    may_be_dates = is_open and is_first and spec.unit is None
    if may_be_dates and isinstance(given, pd.Series) and len(given) > 0:
        given = pd.Series(found := _times.dates(name, given))
        # Later dates may be finer than these, so the unit is the finest that holds their years.
        fits = ((found.year > pd.Timestamp.min.year) & (found.year < pd.Timestamp.max.year)).all()
        spec.type, spec.zone = ColumnType.date, _times.zone_name(found.tz)
        spec.unit = TimeUnit.ns if fits else TimeUnit.us
    if spec.type is ColumnType.date:
        counts = _counts(name, spec, given)
        if (gaps := counts == _times.NO_DATE).any():
            raise ValueError(f"{name} has missing values, the first at index {gaps.argmax()}")
        return spec, _inputs.exactly(name, counts, Element.int64)
    numbers = _numbers(name, spec, given)
    is_real = numbers.element.name.startswith("float")
    if spec.type is ColumnType.float64 or (is_open and is_real):
        return spec, _native.convert(numbers, Element.float64, name)
    try:
        return spec, _native.convert(numbers, Element.int64, name)
    except ValueError:
        return spec, _native.convert(numbers, Element.float64, name)


def encode_bounds(spec: ColumnSpec, name: str, values: ArrayInput) -> _native.Array:
    """Times that the column's are compared with. Dates are rounded up to its unit."""
    if spec.type is ColumnType.category:
        raise ValueError(f"column {spec.name!r} holds categories, and no times")
    if spec.type is not ColumnType.date:
        return encode(spec, values, name)[1]
    given = _dates(name, _read(name, values))
    if given.hasnans:
        raise ValueError(f"{name} has missing values")
    in_utc = given if given.tz is None else given.tz_convert(None)
    is_finer = spec.unit is not None and TimeUnit[given.unit].value > spec.unit.value
    return encode(spec, in_utc.ceil(spec.unit.name) if spec.unit and is_finer else in_utc, name)[1]


def require_same_kind(spec: ColumnSpec, name: str, times: ArrayInput) -> None:
    """Numbers and dates meet only where the numbers' unit has been given."""
    given = _read(name, times)
    if len(given) == 0:
        return
    if spec.type is ColumnType.date and isinstance(given, _native.Array):
        raise ValueError(
            f"{name} has numbers, but the graph's times are dates; give "
            " dates, or make the graph of numbers with a time_unit"
        )
    if spec.type is not ColumnType.date and spec.unit is None and isinstance(given, pd.Series):
        raise ValueError(f"{name} has dates, but the graph's times are numbers without a time_unit")


def in_shown_zone(spec: ColumnSpec, name: str, times: ArrayInput) -> ArrayInput:
    """Puts dates without a zone into the zone that the column is shown in."""
    given = _read(name, times)
    if isinstance(given, pd.Series) and spec.zone and (found := _dates(name, given)).tz is None:
        is_summer = np.ones(len(found), bool)  # An hour that comes twice means its first time.
        return found.tz_localize(spec.zone, ambiguous=is_summer, nonexistent="shift_forward")
    return times


def encode_limits(
    spec: ColumnSpec, name: str, times: ArrayInput, now: float | None
) -> _native.Array:
    """Times that events' are compared with.

    A date without a zone is in the zone that the events are shown in. Among numbers without a unit,
    a date counts seconds.
    """
    given = _read(name, times)
    if spec.type is ColumnType.date:
        return encode_bounds(spec, name, in_shown_zone(spec, name, times))
    if isinstance(given, pd.Series) and spec.unit is None and now is not None:
        _native.require_seconds(name, now, now)
    numbers = _numbers(name, spec, given)
    is_real = numbers.element.name.startswith("float")
    return _native.convert(numbers, Element.float64 if is_real else Element.int64, name)


def _read(name: str, values: ArrayInput) -> _native.Array | pd.Series[Any]:
    """Numbers as they are, and dates and texts as a Series."""
    if isinstance(values, ColumnArray):
        return values.to_pandas()
    if _inputs.is_tensor(values):
        return _inputs.borrow(name, values)
    if _inputs.is_arrow(values := _frames.through_arrow(values)):
        values = _frames.as_series(values)
    if isinstance(values, pd.Series) and values.dtype.kind in "iuf" and values.hasnans:
        is_nullable = not isinstance(values.dtype, np.dtype)
        values = _frames.gaps_as_nan(name, values) if is_nullable else values
    if not hasattr(values, "__array__") and not isinstance(values, range):
        items = _inputs.as_list(name, values)
        values = np.fromiter(items, object, len(items))
    elif not isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray | range):
        _inputs.require_no_gaps(name, values)
        values = np.asarray(values)
    if getattr(values, "ndim", 0) != 1:
        return _inputs.borrow(name, values)
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf":
        # NaN is a value that a column of reals can hold.
        return _inputs.borrow(name, np.asarray(values))
    if isinstance(values, np.ndarray) and values.dtype.kind == "M":
        values = _times.in_pandas_unit(name, values)
    series = pd.Series(values, dtype=object if values.dtype == object else None)
    if series.dtype.kind == "U":
        series = series.astype("string")
    kinds = series.cat.categories if isinstance(series.dtype, pd.CategoricalDtype) else series
    if kinds is not series and len(kinds) == 0:
        return series
    if kinds.dtype.kind == "M":
        return series.astype(kinds.dtype)
    if kinds.dtype.kind in "OU" and not (kinds.dtype == object and _holds_numbers(series)):
        return series
    if series.hasnans and any(isinstance(item, float) for item in series.tolist()):
        return _inputs.borrow(name, series.to_numpy(object, na_value=np.nan))
    return _inputs.borrow(name, series)


def _holds_numbers(objects: pd.Series[Any]) -> bool:
    """As the first value that is not missing says. An empty list counts, and so does NaN alone."""
    for item in objects:
        if not pd.api.types.is_scalar(item) or not pd.isna(item):
            return not isinstance(item, str | date | np.datetime64)
    return objects.dtype == object and all(isinstance(item, float) for item in objects)


def _as_series(given: _native.Array | pd.Series[Any]) -> pd.Series[Any]:
    return pd.Series(_inputs.to_numpy(given)) if isinstance(given, _native.Array) else given


def _admit(spec: ColumnSpec, texts: pd.Index[Any]) -> list[int]:
    name = f"each category of column {spec.name!r}"
    return spec.admit(
        [_checks.instance(name, t, str).encode(errors="surrogateescape") for t in texts]
    )


def _codes(spec: ColumnSpec, texts: pd.Series[Any]) -> NDArray[np.int32]:
    if isinstance(texts.dtype, pd.CategoricalDtype):
        places, distinct = texts.cat.codes.to_numpy(), texts.cat.categories
    elif getattr(texts.dtype, "storage", None) == "pyarrow":
        places, distinct = pd.factorize(texts)
    else:
        # pandas.factorize would take objects that differ only after a zero byte for the same.
        seen: dict[Any, int] = {}
        present = texts.notna().to_numpy()
        places = np.full(len(texts), -1)
        places[present] = [seen.setdefault(text, len(seen)) for text in texts[present].tolist()]
        distinct = pd.Index(list(seen), dtype=object, tupleize_cols=False)
    # A missing text has the place -1, and so takes the last code here.
    codes: NDArray[np.int32] = np.array([*_admit(spec, distinct), 0], np.int32)[places]
    return codes


def _dates(name: str, given: _native.Array | pd.Series[Any]) -> pd.DatetimeIndex:
    if isinstance(given, _native.Array):
        return _times.from_seconds(name, _inputs.to_numpy(given))
    return _times.dates(name, given)


def _counts(name: str, spec: ColumnSpec, given: _native.Array | pd.Series[Any]) -> NDArray[Any]:
    found = _dates(name, given)
    if spec.unit is None and isinstance(given, pd.Series):
        spec.unit, spec.zone = TimeUnit[found.unit], _times.zone_name(found.tz)
    return np.ascontiguousarray(_times.counts(name, found, spec.unit or TimeUnit.ns))


def _numbers(name: str, spec: ColumnSpec, given: _native.Array | pd.Series[Any]) -> _native.Array:
    if isinstance(given, _native.Array):
        return given
    if spec.name != TIME and not _times.are_dates(given):
        return _inputs.borrow(name, given)
    found = _times.dates(name, given)
    return _inputs.borrow(name, _times.as_numbers(name, found, spec.unit or TimeUnit.s))


def decode(spec: ColumnSpec, stored: _native.Array, row: int | None = None) -> Array:
    """A column's values, from an array of any type that has their bytes. `row` makes a matrix."""
    native = stored.seen_as(element_of(spec), row)
    is_plain = spec.type not in (ColumnType.date, ColumnType.category)
    return Array(native) if is_plain else ColumnArray(native, spec)


class ColumnArray(Array):
    """Dates or categories. NumPy gets dates in UTC, and texts with None where one is missing.

    DLPack gets what the device holds: counts since 1970, or codes from 1 with 0 for none.
    """

    def __init__(self, native: _native.Array, spec: ColumnSpec) -> None:
        super().__init__(native)
        self._spec = spec

    def to_pandas(self) -> pd.Series[Any]:
        """The dates in their time zone, or the categories in their order."""
        return self._series(self._spec.name)

    def tolist(self) -> list[Any]:
        """The values as Python objects."""
        is_date = self._spec.type is ColumnType.date
        if is_date and self._native.columns is not None:
            dates = ColumnArray(self._native.seen_as(Element.int64), self._spec).tolist()
            return list(np.array(dates, object).reshape(self.shape).tolist())
        return self.to_pandas().tolist() if is_date else super().tolist()

    def __getitem__(self, index: Any) -> Any:
        return self._named(np.asarray(self._on_host[index]))[()]

    def _named(self, values: NDArray[Any]) -> NDArray[Any]:
        if self._spec.type is ColumnType.date:
            return values.view(f"datetime64[{(self._spec.unit or TimeUnit.ns).name}]")
        return np.asarray(np.array([None, *self._spec.categories], object)[values], object)

    def _arrow(self, rows: Rows) -> Any:
        import pyarrow as pa

        values = self._on_host[rows].reshape(-1)
        if self._spec.type is ColumnType.category:
            texts = pa.array(self._spec.categories, pa.large_string())
            return pa.DictionaryArray.from_arrays(values - 1, texts, mask=values == 0)
        dates = pa.timestamp((self._spec.unit or TimeUnit.ns).name, self._spec.zone or None)
        return pa.array(values, dates, mask=values == _times.NO_DATE)

    def _series(self, name: str) -> pd.Series[Any]:
        if self._spec.type is ColumnType.category:
            categories = pd.Index(self._spec.categories)
            return pd.Series(pd.Categorical.from_codes(self._on_host - 1, categories), name=name)
        dates = pd.Series(self.to_numpy(), name=name)
        zone = self._spec.zone
        return dates.dt.tz_localize("UTC").dt.tz_convert(zone) if zone else dates
