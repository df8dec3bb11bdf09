"""What `copy` and `pickle` keep of a graph: its edges by position, and its ids.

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
from ._columns import Encoded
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
copyreg.pickle(_native.EventState, lambda state: (_native.EventState, state.fields()))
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
    vertex_columns: list[tuple[_native.ColumnSpec, _native.Array, _native.Array]]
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
            vertex_columns=native.vertex_columns(),
            directed=native.directed,
            in_edges=native.in_edges,
            max_memory=native.max_memory,
            device=native.device,
        )


def restore(saved: SavedGraph) -> tuple[_native.Graph, Ids]:
    options = _options(saved, [spec for spec, _ in saved.columns])
    native = _native.Graph.build(_edges(saved, saved.columns, _native.OnDuplicate.keep), options)
    native.erase_vertices(borrow_positions(saved.erased))
    for column in saved.vertex_columns:
        native.set_vertex_column(*column)
    return native, saved.ids()


def restore_events(
    pairs: SavedGraph, state: _native.EventState, events: tuple[Any, ...], declared: _native.Array
) -> tuple[_native.Events, Ids]:
    """`events` are the fields of all live ones, in order of number."""
    native, ids = restore(pairs)
    numbers, sources, targets, times, weights, kinds, columns = events
    specs = {spec.name: spec for spec, _ in pairs.columns}

    def typed(name: str, bits: _native.Array) -> _native.Array:
        return bits.seen_as(_columns.element_of(specs[name]))

    rows = _native.Batch(
        _native.Ends(sources, targets, True),
        weights if len(weights) > 0 else None,
        [(specs[name], typed(name, bits)) for name, bits in columns],
        kinds if len(kinds) > 0 else None,
        None,
        False,
    )
    when = typed(_columns.TIME, times)
    return _native.Events.adopt(native, state, rows, when, numbers, declared), ids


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
