"""Graphs from other libraries' objects, and from the generators."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from . import _checks, _native
from ._arrays import Array
from ._graph import Graph, OnDuplicate, StorageOptions
from ._ids import Objects

if TYPE_CHECKING:
    import networkx
    from typing_extensions import Unpack


def from_pandas(
    frame: pd.DataFrame,
    source: Hashable = "source",
    target: Hashable = "target",
    weight: Hashable | None = None,
    *,
    columns: Iterable[str] = (),
    directed: bool = False,
    numbered: bool = False,
    duplicates: OnDuplicate = "replace",
    drop_loops: bool = False,
    **storage: Unpack[StorageOptions],
) -> Graph:
    """A graph with an edge for each row.

    `source`, `target`, `weight` and `columns` name columns of the frame. The other arguments are
    those of `Graph`.
    """
    _checks.instance("frame", frame, pd.DataFrame)

    def column(name: Hashable) -> Any:
        if name not in frame.columns:
            raise KeyError(f"the frame has no column {name!r}, only {frame.columns.tolist()}")
        return frame[name]

    return Graph(
        column(source),
        column(target),
        None if weight is None else column(weight),
        columns={name: column(name) for name in _checks.names("columns", columns)},
        directed=directed,
        numbered=numbered,
        duplicates=duplicates,
        drop_loops=drop_loops,
        **storage,
    )


def from_scipy(
    matrix: Any,
    *,
    directed: bool = True,
    weighted: bool = True,
    ids: Iterable[Hashable] | None = None,
    **storage: Unpack[StorageOptions],
) -> Graph:
    """A graph with an edge from row to column for each stored entry of a square sparse matrix.

    Args:
        directed: If False, the matrix must be symmetric, or hold each edge in one triangle only.
        weighted: Whether the entries become weights.
        ids: An id for each row. None makes a numbered graph.
    """
    import scipy.sparse

    is_sparse: bool = scipy.sparse.issparse(matrix)
    if not is_sparse:
        raise _checks.wrong_type("matrix", matrix, "a SciPy sparse matrix or array")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"the matrix must be square, not of shape {matrix.shape}")
    entries = scipy.sparse.coo_array(matrix, copy=True)
    entries.sum_duplicates()
    weights = entries.data if weighted else None
    size = matrix.shape[0]
    graph = Graph(entries.row, entries.col, weights, directed=directed, vertices=size, **storage)
    if weighted and not directed:
        _require_one_weight(entries.row, entries.col, entries.data)
    return graph if ids is None else _named(graph, list(ids))


def _require_one_weight(rows: Any, columns: Any, values: Any) -> None:
    low, high = np.minimum(rows, columns), np.maximum(rows, columns)
    order = np.lexsort((low, high))
    low, high, values = low[order], high[order], values[order]
    differs = (low[1:] == low[:-1]) & (high[1:] == high[:-1]) & (values[1:] != values[:-1])
    if differs.any():
        i, j = low[differs.argmax()], high[differs.argmax()]
        raise ValueError(f"the entries at ({i}, {j}) and ({j}, {i}) differ, so it is directed")


def _named(numbered: Graph, names: list[Any]) -> Graph:
    ids = Objects()
    ids.add(map(ids._admit, dict.fromkeys(names)))
    if not len(names) == len(ids) == numbered.num_vertices:
        raise ValueError(f"there must be {numbered.num_vertices} ids, and no two alike")
    return Graph._around(numbered._native, ids, numbered._column_types)


def from_networkx(
    graph: networkx.Graph[Any],
    weight: Hashable | None = "weight",
    *,
    columns: Iterable[str] = (),
    duplicates: OnDuplicate | None = None,
    **storage: Unpack[StorageOptions],
) -> Graph:
    """A copy of a NetworkX graph, with its nodes as ids and in their order.

    Args:
        weight: The attribute that holds weights. An edge without it weighs 1, and if no edge has
            it the graph has no weights.
        columns: Further attributes to keep, which every edge must have.
        duplicates: How a multigraph's parallel edges become one; see `Graph.insert_edges`.
    """
    import networkx

    _checks.instance("graph", graph, networkx.Graph)
    if graph.is_multigraph() and duplicates is None:
        raise ValueError("parallel edges become one; say how, as in duplicates='sum'")
    nodes = list(graph)
    place = {node: position for position, node in enumerate(nodes)}
    edges = list(graph.edges(data=True))
    weighted = duplicates == "sum" or (weight is not None and any(weight in e[2] for e in edges))

    def column(name: str) -> list[Any]:
        for source, target, data in edges:
            if name not in data:
                raise KeyError(f"the edge from {source!r} to {target!r} has no {name!r}")
        return [data[name] for _, _, data in edges]

    numbered = Graph(
        np.fromiter((place[edge[0]] for edge in edges), np.int32, len(edges)),
        np.fromiter((place[edge[1]] for edge in edges), np.int32, len(edges)),
        [1 if weight is None else edge[2].get(weight, 1) for edge in edges] if weighted else None,  # type: ignore[call-overload]
        columns={name: column(name) for name in _checks.names("columns", columns)},
        directed=graph.is_directed(),
        vertices=len(nodes),
        duplicates=duplicates or "replace",
        **storage,
    )
    return _named(numbered, nodes)


def generate(
    kind: Literal["kron", "urand", "road"],
    scale: int = 16,
    *,
    seed: int = 1,
    weighted: bool = False,
    **storage: Unpack[StorageOptions],
) -> Graph:
    """A numbered, undirected graph of ``2**scale`` vertices, the same on every machine.

    Args:
        kind: ``"kron"`` is like a social network, ``"road"`` like a road map (its scale is even),
            and ``"urand"`` has uniformly random edges.
        weighted: Gives the edges whole weights from 1 to 255.
    """
    sources, targets, weights = _native.generate_pairs(
        _checks.choice("kind", kind, _native.GraphKind),
        _checks.whole("scale", scale, 30),
        _checks.seed(seed),
        _checks.flag("weighted", weighted),
        _checks.device(storage.get("device", "auto")),
    )
    values = None if weights is None else Array(weights)
    return Graph(
        Array(sources), Array(targets), values, vertices=2**scale, drop_loops=True, **storage
    )
