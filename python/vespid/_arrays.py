"""The arrays that results come in. They stay on their device until they are asked for elsewhere."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike, NDArray

from . import _checks, _inputs, _native
from ._ids import ABSENT, NUMBERS, Ids, borrow_positions

#: Picks some of an array's rows.
Rows = NDArray[np.bool_] | slice
_ALL = slice(None)


def _are_vertices(positions: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray((positions >= 0) & (positions != ABSENT))


class Array(NDArrayOperatorsMixin):
    """A vector or a matrix on the CPU or a GPU.

    ``torch.from_dlpack`` and ``cupy.from_dlpack`` take it without a copy, and ``numpy.asarray``
    brings it to the host, as indexing and arithmetic do. If its values are vertices, NumPy gets
    them under your own ids.
    """

    def __init__(self, native: _native.Array, names: Ids = NUMBERS) -> None:
        self._native = native
        self._names = names

    @property
    def device(self) -> str:
        """``"cpu"``, or ``"cuda:"`` and the GPU's number."""
        return self._native.device.name

    @property
    def shape(self) -> tuple[int, ...]:
        """The length, and for a matrix the number of columns."""
        columns = self._native.columns
        return (len(self),) if columns is None else (len(self), columns)

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of the values on the device."""
        return np.dtype(self._native.element.name)

    @property
    def positions(self) -> Array:
        """The same memory, with each vertex as its position in ``Graph.ids``, and -1 for none."""
        return Array(self._native)

    def to_numpy(self) -> NDArray[Any]:
        """The values on the host. A missing vertex is -1 in a numbered graph, and else None."""
        return self._named(_inputs.to_numpy(self._native))

    def tolist(self) -> list[Any]:
        """The values as Python objects."""
        values: list[Any] = self.to_numpy().tolist()
        return values

    def to_arrow(self) -> Any:
        """A PyArrow array. A missing vertex is as for `to_numpy`, and a matrix's rows are lists."""
        import pyarrow as pa

        values = self._arrow(_ALL)
        columns = self._native.columns
        return values if columns is None else pa.FixedSizeListArray.from_arrays(values, columns)

    def _arrow(self, rows: Rows) -> Any:
        import pyarrow as pa

        values = self._on_host[rows].reshape(-1)
        if self._names is NUMBERS:
            return pa.array(values)
        present = _are_vertices(values)
        if present.all():
            return self._names.arrow_at(borrow_positions(values))
        ids = self._names.arrow_at(borrow_positions(values[present]))
        return ids.take(pa.array(present.cumsum() - 1, mask=~present))

    @cached_property
    def _on_host(self) -> NDArray[Any]:
        return _inputs.to_numpy(self._native)

    def _named(self, values: NDArray[Any]) -> NDArray[Any]:
        if self._names is NUMBERS:
            return values
        present = _are_vertices(values)
        ids = self._names.take(values[present])
        if present.all():
            return ids.reshape(values.shape)
        named = np.full(values.shape, None)
        named[present] = ids
        return named

    def _series(self, name: str) -> pd.Series[Any]:
        has_names = self._names is not NUMBERS and _are_vertices(self._on_host).all()
        values = self._names.pandas_at(self._native) if has_names else self.to_numpy()
        return pd.Series(values, name=name)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_on_host"}

    def __copy__(self) -> Array:
        return copy.deepcopy(self)

    def __len__(self) -> int:
        return len(self._native)

    def __getitem__(self, index: Any) -> Any:
        values = self._named(np.asarray(self._on_host[index]))
        return values.item() if values.ndim == 0 else values

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(out, Array) for out in options.get("out", ())):
            return NotImplemented
        operands = (each.to_numpy() if isinstance(each, Array) else each for each in inputs)
        return getattr(ufunc, method)(*operands, **options)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False and (self.device != "cpu" or self._names is not NUMBERS):
            raise ValueError("this array cannot reach NumPy without a copy")
        values = np.asarray(self.to_numpy(), dtype)
        return values.copy() if copy else values

    def __dlpack_device__(self) -> tuple[int, int]:
        kind, _, index = self.device.partition(":")
        return (1, 0) if kind == "cpu" else (2, int(index))

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        # The values are finished, so `stream` has nothing to wait for.
        if self._names is not NUMBERS:
            raise BufferError("DLPack cannot carry ids of your own; use .positions or .to_numpy()")
        native = self._native
        if dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            if copy is False or tuple(dl_device) != (1, 0):
                raise BufferError(f"the array is on {self.device}")
            native = native.copied_to(_native.Device.cpu())
        elif copy:
            native = native.copied_to(native.device)
        return native.lend().__dlpack__(max_version=max_version)

    def __repr__(self) -> str:
        values = np.array2string(self.to_numpy(), separator=", ", threshold=12)
        return f"{type(self).__name__}({values}, device={self.device!r})"


@dataclass(frozen=True)
class VertexSet:
    """A graph's vertices at one moment."""

    ids: Ids
    bound: int
    presence: _native.Array | None
    """For each position, whether it is a vertex. None if all are."""
    described: str = "a vertex of the graph"

    @cached_property
    def present(self) -> Rows:
        """What picks the vertices from an array that has an entry for each position."""
        return _ALL if self.presence is None else _inputs.to_numpy(self.presence)

    @cached_property
    def index(self) -> pd.Index[Any]:
        return self.ids.index(self.bound)[self.present]

    def table(self, columns: dict[str, VertexArray]) -> Any:
        import pyarrow as pa

        ids = self.ids.arrow_at(borrow_positions(np.arange(self.bound)[self.present]))
        values = [column._arrow(self.present) for column in columns.values()]
        return pa.table([ids, *values], ["vertex", *columns])

    def __reduce__(self) -> tuple[Any, ...]:
        return VertexSet, (self.ids, self.bound, self.presence, self.described)

    def position(self, vertex: Hashable) -> int | None:
        position = self.ids.position(vertex)
        if position < self.bound and (isinstance(self.present, slice) or self.present[position]):
            return position
        return None


class VertexArray(Array):
    """A value for each vertex: ``values[id]`` is one, and ``to_pandas()`` has all under their ids.

    As an array it follows the order of ``Graph.ids``, so erased vertices keep their places in it.
    """

    def __init__(
        self, native: _native.Array, vertices: VertexSet, name: str, names: Ids = NUMBERS
    ) -> None:
        super().__init__(native, names)
        self._vertices = vertices
        self._name = name

    def _of_vertices(self) -> NDArray[Any]:
        return self._on_host[self._vertices.present]

    def to_pandas(self) -> pd.Series[Any]:
        """The values, indexed by vertex."""
        values = self._named(self._of_vertices())
        return pd.Series(values, self._vertices.index, values.dtype, self._name, copy=True)

    def to_arrow(self) -> Any:
        """A PyArrow table with the column ``vertex``, and then the values."""
        return self._vertices.table({self._name: self})

    def to_dict(self) -> dict[Any, Any]:
        """The values by vertex, as Python objects."""
        values = self._named(self._of_vertices()).tolist()
        return dict(zip(self._vertices.index.tolist(), values, strict=True))

    def __contains__(self, vertex: Hashable) -> bool:
        return self._vertices.position(vertex) is not None

    def __getitem__(self, vertex: Hashable) -> Any:
        if not isinstance(vertex, Hashable) or isinstance(vertex, slice):
            raise _checks.wrong_type("the index", vertex, "one vertex id")
        position = self._vertices.position(vertex)
        if position is None:
            raise KeyError(f"{vertex!r} is not {self._vertices.described}")
        return super().__getitem__(position)


class Table(ABC):
    """What Polars, DuckDB and PyArrow take as a table, through Arrow's interface."""

    @abstractmethod
    def to_arrow(self) -> Any: ...

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        return self.to_arrow().__arrow_c_stream__(requested_schema)


class VertexResult(Table):
    """An algorithm's result that has values for each vertex."""

    def to_arrow(self) -> Any:
        """A PyArrow table with the column ``vertex``, and one for each field that goes by it."""
        columns = {key: each for key, each in vars(self).items() if isinstance(each, VertexArray)}
        return next(iter(columns.values()))._vertices.table(columns)


@dataclass(frozen=True)
class Edges(Table):
    """Pairs of vertices, with their values."""

    sources: Array
    targets: Array
    weights: Array | None = None
    columns: dict[str, Array] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.sources)

    def _parts(self) -> list[tuple[str, Array]]:
        weights = [] if self.weights is None else [("weight", self.weights)]
        return [("source", self.sources), ("target", self.targets), *weights, *self.columns.items()]

    def _once(self, directed: bool) -> Rows:
        """Picks one of the two arcs of each undirected edge."""
        return _ALL if directed else self.sources._on_host <= self.targets._on_host

    def to_pandas(self) -> pd.DataFrame:
        """A row for each pair: ``source``, ``target``, and any ``weight`` and further columns."""
        return pd.concat([values._series(name) for name, values in self._parts()], axis=1)

    def to_arrow(self) -> Any:
        """The same as a PyArrow table."""
        return self._arrow(directed=True)

    def _arrow(self, directed: bool) -> Any:
        import pyarrow as pa

        rows, parts = self._once(directed), self._parts()
        return pa.table([values._arrow(rows) for _, values in parts], [name for name, _ in parts])
