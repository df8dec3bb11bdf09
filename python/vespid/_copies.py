"""What `copy` and `pickle` keep of a graph: its edges by position, and its ids."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _checks, _columns, _inputs, _native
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

    def spec(self) -> _native.ColumnSpec:
        unit = None if self.unit is None else _native.TimeUnit[self.unit]
        kind = _native.ColumnType[self.type]
        spec = _native.ColumnSpec(self.name, kind, unit, self.zone, self.width)
        spec.admit([text.encode(errors="surrogateescape") for text in self.categories])
        return spec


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
    device = _checks.device(saved.device)
    ids: Ids = NUMBERS
    if saved.ids is not None:
        ids = Mapped(device)
        ids.enlist("vertices", saved.ids)
    columns = [(each.spec(), _inputs.borrow(each.name, each.values)) for each in saved.columns]
    weights = None if saved.weights is None else _inputs.borrow("weights", saved.weights)
    edges = _native.Batch(
        _native.Ends(borrow_positions(saved.sources), borrow_positions(saved.targets), True),
        weights,
        columns,
        None,
        _native.OnDuplicate.keep,
        False,
    )
    options = _native.GraphOptions(
        saved.directed,
        saved.in_edges,
        None if weights is None else _native.WeightType[weights.element.name],
        [spec for spec, _ in columns],
        saved.bound,
        saved.max_memory,
        device,
    )
    native = _native.Graph.build(edges, options)
    native.erase_vertices(borrow_positions(saved.erased))
    return native, ids
