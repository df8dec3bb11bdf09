"""What `copy` and `pickle` keep of a graph or a window: its edges by position, and its ids.

Results need only that the library's own arrays, columns and devices can be pickled.
"""

from __future__ import annotations

import copyreg
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _checks, _columns, _inputs, _native
from ._columns import TIME, Encoded
from ._ids import Ids, borrow_positions

if TYPE_CHECKING:
    from ._view import GraphView


def _array(values: NDArray[Any], device: _native.Device) -> _native.Array:
    return _native.borrow(np.ascontiguousarray(values), "values", values.ndim).copied_to(device)


def _spec(fields: tuple[Any, ...], categories: list[str]) -> _native.ColumnSpec:
    spec = _native.ColumnSpec(*fields)
    spec.admit([text.encode(errors="surrogateescape") for text in categories])
    return spec


copyreg.pickle(_native.Device, lambda device: (_checks.device_or_any, (device.name,)))
copyreg.pickle(_native.Array, lambda array: (_array, (_inputs.to_numpy(array), array.device)))
copyreg.pickle(_native.IdColumn, lambda ids: (_native.IdColumn, (ids.values, ids.bytes)))
copyreg.pickle(
    _native.ColumnSpec,
    lambda spec: (
        _spec,
        ((spec.name, spec.type, spec.unit, spec.zone, spec.width), spec.categories),
    ),
)


@dataclass(frozen=True)
class SavedGraph:
    ids: Callable[[], Ids]
    bound: int
    erased: NDArray[Any]
    sources: NDArray[Any]
    targets: NDArray[Any]
    weights: NDArray[Any] | None
    columns: list[Encoded]
    directed: bool
    in_edges: bool
    max_memory: int
    device: _native.Device


def save(graph: GraphView) -> SavedGraph:
    with graph._lock:
        native = graph._native
        arcs = [None if each is None else _inputs.to_numpy(each) for each in native.to_coo()]
        sources, targets, weights = arcs
        assert sources is not None and targets is not None
        once = slice(None) if native.directed else sources <= targets

        def saved(spec: _native.ColumnSpec) -> Encoded:
            values = _inputs.to_numpy(native.column(spec.name, _columns.element_of(spec)))[once]
            return spec, _inputs.borrow(spec.name, values)

        return SavedGraph(
            ids=graph._ids.saved(native.id_bound),
            bound=native.id_bound,
            erased=np.flatnonzero(~_inputs.to_numpy(native.presence())),
            sources=sources[once],
            targets=targets[once],
            weights=None if weights is None else weights[once],
            columns=[saved(spec) for spec in native.columns],
            directed=native.directed,
            in_edges=native.in_edges,
            max_memory=native.max_memory,
            device=native.device,
        )


def restore(saved: SavedGraph) -> tuple[_native.Graph, Ids]:
    options = _options(saved, [spec for spec, _ in saved.columns])
    native = _native.Graph.build(_edges(saved, saved.columns, _native.OnDuplicate.keep), options)
    native.erase_vertices(borrow_positions(saved.erased))
    return native, saved.ids()


def restore_window(
    saved: SavedGraph, length: _native.TimeLength, now: float | None, times_are_open: bool
) -> tuple[_native.Window, Ids]:
    """Gives a new window the edges as its first batch.

    `times_are_open` says that nobody chose the type of the times, so whole ones may yet turn real.
    """
    columns = {spec.name: (spec, values) for spec, values in saved.columns}
    specs = {name: spec for name, (spec, _) in columns.items()}
    time_spec, times = columns.pop(TIME)
    if times_are_open:
        specs[TIME] = _native.ColumnSpec(TIME, _native.ColumnType.untyped, time_spec.unit)
    window = _native.Window(length, _options(saved, list(specs.values())))
    if now is not None:
        edges = _edges(saved, list(columns.values()), _native.OnDuplicate.replace)
        window.apply(edges, (time_spec, times))
        window.advance_to((time_spec, _inputs.borrow("now", [now])))
    window.erase_vertices(borrow_positions(saved.erased))
    return window, saved.ids()


def _edges(saved: SavedGraph, columns: list[Encoded], rule: _native.OnDuplicate) -> _native.Batch:
    ends = _native.Ends(borrow_positions(saved.sources), borrow_positions(saved.targets), True)
    weights = None if saved.weights is None else _inputs.borrow("weights", saved.weights)
    return _native.Batch(ends, weights, columns, None, rule, False)


def _options(saved: SavedGraph, columns: list[_native.ColumnSpec]) -> _native.GraphOptions:
    weights = None if saved.weights is None else _native.WeightType[saved.weights.dtype.name]
    return _native.GraphOptions(
        saved.directed,
        saved.in_edges,
        weights,
        columns,
        saved.bound,
        saved.max_memory,
        saved.device,
    )
