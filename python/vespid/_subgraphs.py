"""Parts and copies of a graph, as graphs of their own. docs/subgraphs.md has the rules.

Each is a `Graph` on the same device, with the weights, the columns and your own ids.
"""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np
import pandas as pd

from . import _checks, _inputs, _native
from ._arrays import Edges
from ._checks import Direction
from ._filters import Where, edge_filters, filters
from ._graph import Graph, OnDuplicate, duplicates_rule
from ._id_map import Mapped
from ._ids import OwnIds
from ._inputs import ArrayInput
from ._native import defaults
from ._view import GraphView, reading


def _part(whole: GraphView, fields: tuple[_native.Graph, _native.Array]) -> Graph:
    """A part has only its own vertices' ids, so its results and files say nothing of the others."""
    native, positions = fields
    ids = whole._ids
    if not isinstance(ids, OwnIds):
        numbers = _native.convert(positions, _native.Element.int64, "vertices")
        return Graph._around(native, Mapped(native.device, _native.IdColumn(numbers, None)))
    packed = ids.packed_at(positions)
    own = ids.take(_inputs.to_numpy(positions)).tolist() if packed is None else packed
    return Graph._around(native, Mapped(native.device, own))


def _copy(original: GraphView, native: _native.Graph) -> Graph:
    copy = Graph._around(native, original._ids)
    copy._borrows_ids = True
    return copy


def induced_subgraph(graph: GraphView, vertices: ArrayInput) -> Graph:
    """These vertices, and the edges between them."""
    with reading(graph) as native:
        if isinstance(vertices, list) and any(isinstance(v, bool | np.bool_) for v in vertices):
            raise TypeError("vertices must be ids, and no mask; graph.ids[mask] gives those")
        chosen = graph._positions("vertices", vertices)
        return _part(graph, _native.induced_subgraph(native, chosen))


def vertices_where(graph: GraphView, where: Where) -> Graph:
    """The vertices whose own columns pass, and the edges between them. See `edges_where`."""
    with reading(graph) as native:
        specs = {spec.name: spec for spec, _, _ in native.vertex_columns()}

        def spec_of(name: str) -> _native.ColumnSpec:
            if name not in specs:
                raise ValueError(f"the graph's vertices have no column named {name!r}")
            return specs[name]

        return _part(graph, _native.vertices_where(native, filters(where, spec_of)))


def edges_where(graph: GraphView, where: Where) -> Graph:
    """The edges whose values pass, and their ends.

    Args:
        where: As in ``{"currency": "eur"}``, ``{"currency": ["eur", "chf"]}`` or
            ``{"weight": (100, None)}``. A tuple is a closed range.
    """
    with reading(graph) as native:
        return _part(graph, _native.edges_where(native, edge_filters(native, where)))


def edge_subgraph(graph: GraphView, edges: Edges | pd.DataFrame | ArrayInput) -> Graph:
    """Some edges, and their ends.

    Args:
        edges: `Edges`, a list of pairs, or a frame with the columns ``source`` and ``target``. Or a
            mask of the rows of ``graph.to_pandas()``, or of the arcs of ``graph.to_coo()``.
    """
    with reading(graph) as native:
        if isinstance(edges, list) and edges and isinstance(edges[0], tuple):
            edges = pd.DataFrame(edges, columns=["source", "target"], dtype=object)
        if isinstance(edges, Edges | pd.DataFrame):
            ends = dict(edges._parts()) if isinstance(edges, Edges) else edges
            pairs = [graph._positions(end, ends[end]) for end in ("source", "target")]
            return _part(graph, _native.pair_subgraph(native, *pairs))
        if isinstance(edges, pd.Series):
            edges = edges.sort_index()  # The frame that it came from may have been sorted.
        mask = _inputs.borrow("the mask", edges)
        if len(mask) > 0 and mask.element is not _native.Element.bool:
            raise TypeError(f"the mask must hold True and False, not {mask.element.name}")
        flags = _native.convert(mask, _native.Element.bool, "the mask")
        return _part(graph, _native.edge_subgraph(native, flags))


def ego_graph(
    graph: GraphView,
    center: Hashable | ArrayInput,
    radius: int = defaults.ego_graph.radius,
    *,
    direction: Direction = defaults.ego_graph.direction,
) -> Graph:
    """The vertices within `radius` arcs of one vertex, or of any of several, and their edges."""
    options = _checks.whole("radius", radius), _checks.direction(direction)
    with reading(graph) as native:
        centers = graph._one_or_more("center", center)
        return _part(graph, _native.ego_graph(native, centers, *options))


def largest_component(graph: GraphView, *, strong: bool = False) -> Graph:
    """The component with the most vertices. Directions count only if `strong`."""
    with reading(graph) as native:
        return _part(graph, _native.largest_component(native, _checks.flag("strong", strong)))


def k_core(graph: GraphView, k: int | None = None) -> Graph:
    """The vertices whose core number is at least `k`, or else the greatest, and their edges."""
    with reading(graph) as native:
        return _part(graph, _native.k_core(native, _checks.optional_whole("k", k)))


def k_truss(graph: GraphView, k: int | None = None) -> Graph:
    """The edges whose truss number is at least `k`, or else the greatest, and their ends."""
    with reading(graph) as native:
        return _part(graph, _native.k_truss(native, _checks.optional_whole("k", k)))


def reversed_graph(graph: GraphView) -> Graph:
    """A copy with every arc turned round."""
    with reading(graph) as native:
        return _copy(graph, _native.reversed_graph(native))


def undirected_graph(graph: GraphView, *, duplicates: OnDuplicate | None = None) -> Graph:
    """A copy without directions.

    Args:
        duplicates: How two opposite arcs become one edge, as for `Graph`. With weights, None raises
            ValueError if there are such arcs.
    """
    with reading(graph) as native:
        return _copy(graph, _native.undirected_graph(native, duplicates_rule(duplicates)))


def weighted_by(graph: GraphView, column: str) -> Graph:
    """A copy whose weights are the values of a column of numbers, for any algorithm to use."""
    with reading(graph) as native:
        return _copy(graph, _native.weighted_by(native, _checks.instance("column", column, str)))
