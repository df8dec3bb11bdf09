"""What `copy` and `pickle` keep of a graph or a window: its edges by position, and its ids."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _checks, _columns, _inputs, _native
from ._columns import TIME, Encoded
from ._id_map import Mapped
from ._ids import NUMBERS, Ids, borrow_positions

if TYPE_CHECKING:
    from ._view import GraphView


@dataclass(frozen=True)
class SavedColumn:
    name: str
    type: str
    unit: str | None
    zone: str
    width: int
    categories: list[str]
    values: NDArray[Any]

    def encoded(self) -> Encoded:
        unit = None if self.unit is None else _native.TimeUnit[self.unit]
        kind = _native.ColumnType[self.type]
        spec = _native.ColumnSpec(self.name, kind, unit, self.zone, self.width)
        spec.admit([text.encode(errors="surrogateescape") for text in self.categories])
        return spec, _inputs.borrow(self.name, self.values)


@dataclass(frozen=True)
class SavedGraph:
    """It holds host memory alone, so it can be restored in another process."""

    ids: NDArray[Any] | None
    bound: int
    erased: NDArray[Any]
    sources: NDArray[Any]
    targets: NDArray[Any]
    weights: NDArray[Any] | None
    columns: list[SavedColumn]
    directed: bool
    in_edges: bool
    max_memory: int
    device: str


def save(graph: GraphView) -> SavedGraph:
    with graph._lock:
        native = graph._native
        arcs = [None if each is None else _inputs.to_numpy(each) for each in native.to_coo()]
        sources, targets, weights = arcs
        assert sources is not None and targets is not None
        once = slice(None) if native.directed else sources <= targets

        def saved(spec: _native.ColumnSpec) -> SavedColumn:
            values = _inputs.to_numpy(native.column(spec.name, _columns.element_of(spec)))[once]
            unit = None if spec.unit is None else spec.unit.name
            return SavedColumn(
                spec.name, spec.type.name, unit, spec.zone, spec.width, spec.categories, values
            )

        return SavedGraph(
            ids=None if graph.numbered else graph._ids.take(np.arange(native.id_bound)),
            bound=native.id_bound,
            erased=np.flatnonzero(~_inputs.to_numpy(native.presence())),
            sources=sources[once],
            targets=targets[once],
            weights=None if weights is None else weights[once],
            columns=[saved(spec) for spec in native.columns],
            directed=native.directed,
            in_edges=native.in_edges,
            max_memory=native.max_memory,
            device=graph.device,
        )


def restore(saved: SavedGraph) -> tuple[_native.Graph, Ids]:
    columns = [each.encoded() for each in saved.columns]
    options, ids = _options(saved, [spec for spec, _ in columns])
    native = _native.Graph.build(_edges(saved, columns, _native.OnDuplicate.keep), options)
    native.erase_vertices(borrow_positions(saved.erased))
    return native, ids


def restore_window(
    saved: SavedGraph, length: _native.TimeLength, now: float | None, times_are_open: bool
) -> tuple[_native.Window, Ids]:
    """Gives a new window the edges as its first batch.

    `times_are_open` says that nobody chose the type of the times, so whole ones may yet turn real.
    """
    columns = {each.name: each.encoded() for each in saved.columns}
    specs = {name: spec for name, (spec, _) in columns.items()}
    time_spec, times = columns.pop(TIME)
    if times_are_open:
        specs[TIME] = _native.ColumnSpec(TIME, _native.ColumnType.untyped, time_spec.unit)
    options, ids = _options(saved, list(specs.values()))
    window = _native.Window(length, options)
    if now is not None:
        edges = _edges(saved, list(columns.values()), _native.OnDuplicate.replace)
        window.apply(edges, (time_spec, times))
        window.advance_to((time_spec, _inputs.borrow("now", [now])))
    window.erase_vertices(borrow_positions(saved.erased))
    return window, ids


def _edges(saved: SavedGraph, columns: list[Encoded], rule: _native.OnDuplicate) -> _native.Batch:
    ends = _native.Ends(borrow_positions(saved.sources), borrow_positions(saved.targets), True)
    weights = None if saved.weights is None else _inputs.borrow("weights", saved.weights)
    return _native.Batch(ends, weights, columns, None, rule, False)


def _options(
    saved: SavedGraph, columns: list[_native.ColumnSpec]
) -> tuple[_native.GraphOptions, Ids]:
    device = _checks.device_or_any(saved.device)
    ids: Ids = NUMBERS
    if saved.ids is not None:
        ids = Mapped(device)
        ids.enlist("vertices", saved.ids)
    weights = None if saved.weights is None else _native.WeightType[saved.weights.dtype.name]
    options = _native.GraphOptions(
        saved.directed, saved.in_edges, weights, columns, saved.bound, saved.max_memory, device
    )
    return options, ids
