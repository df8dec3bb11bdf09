"""Graphs from other libraries' objects, and from the generators."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from . import _checks, _columns, _native
from ._arrays import Array
from ._checks import Notice
from ._columns import TIME
from ._frames import Frame
from ._graph import Graph, OnDuplicate, StorageOptions
from ._id_map import Mapped

if TYPE_CHECKING:
    import networkx
    from typing_extensions import Unpack


def from_pandas(
    frame: Any,
    source: Hashable = "source",
    target: Hashable = "target",
    weight: Hashable | None = ...,
    *,
    time: Hashable | None = ...,
    columns: Iterable[str] | None = None,
    directed: bool | None = None,
    numbered: bool = False,
    duplicates: OnDuplicate | None = None,
    drop_loops: bool = False,
    **storage: Unpack[StorageOptions],
) -> Graph:
    """A graph with an edge for each row.

    Args:
        frame: A pandas frame, or any table that gives an Arrow stream, as those of Polars, PyArrow
            and DuckDB do. Those need PyArrow.
        source, target: The frame's columns that hold the ends.
        weight, time: Those that hold the weights and the times, which become the column ``time``.
            Left out, they are any columns of these very names. None means that there are none.
        columns: Further columns to keep.
        directed: None is False. But a frame that `GraphView.to_pandas` made knows its graph's
            direction and columns, and they are the defaults.
        numbered, duplicates, drop_loops, storage: As for `Graph`.
    """
    table = Frame(frame)
    origin = table.origin
    if columns is None:
        taken = (source, target, weight, time, *([] if time is ... else [TIME]))
        columns = [
            name for name in origin.get("columns", ()) if name in table.names and name not in taken
        ]
    kept = {name: table[name] for name in _checks.names("columns", columns)}
    unused = [name for name in table.names if name not in (source, target, weight, time, *kept)]
    if weight is ...:
        weight = "weight" if "weight" in unused else None
    if time is ... and TIME in unused:
        kept |= _unasked_times(table[TIME])
    elif time is not ... and time is not None:
        if TIME in kept and time != TIME:
            raise ValueError(f"{time!r} becomes the column 'time', so columns cannot name that too")
        kept[TIME] = _columns.as_times(str(time), table[time])

    return Graph(
        table[source],
        table[target],
        None if weight is None else table[weight],
        columns=kept,
        directed=origin.get("directed", False) if directed is None else directed,
        numbered=numbered,
        duplicates=duplicates,
        drop_loops=drop_loops,
        **storage,
    )


def _unasked_times(values: pd.Series[Any]) -> dict[str, Array]:
    """A column that only its name brought is no reason to refuse the frame."""
    try:
        return {TIME: _columns.decode(*_columns.encode_new(TIME, values))}
    except (TypeError, ValueError) as problem:
        message = f"the frame's column 'time' is left out, since {problem}; time=None says so"
        warnings.warn(message, Notice, stacklevel=3)
        return {}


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
    given = entries.data
    # SciPy adds repeated entries in their own type, which may overflow or round.
    if given.dtype.kind in "iuf":
        entries.data = given.astype(np.promote_types(given.dtype, f"{given.dtype.kind}8"))
    entries.sum_duplicates()
    if entries.nnz == len(given):
        entries.data = entries.data.astype(given.dtype)
    weights = entries.data if weighted else None
    size = matrix.shape[0]
    graph = Graph(
        entries.row,
        entries.col,
        weights,
        directed=directed,
        vertices=size,
        duplicates="replace",
        **storage,
    )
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
    ids = Mapped(numbered._native.device)
    ids.enlist("ids", names)
    if not len(names) == len(ids) == numbered.num_vertices:
        raise ValueError(f"there must be {numbered.num_vertices} ids, and no two alike")
    return Graph._around(numbered._native, ids)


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
        duplicates: How a multigraph's parallel edges become one; see `Graph`.
    """
    import networkx

    _checks.instance("graph", graph, networkx.Graph)
    edges = list(graph.edges(data=True))
    weighted = weight is not None and any(weight in data for _, _, data in edges)

    def column(name: str) -> list[Any]:
        for source, target, data in edges:
            if name not in data:
                raise KeyError(f"the edge from {source!r} to {target!r} has no {name!r}")
        return [data[name] for _, _, data in edges]

    return Graph(
        [source for source, _, _ in edges],
        [target for _, target, _ in edges],
        [data.get(weight, 1) for _, _, data in edges] if weighted else None,  # type: ignore[call-overload]
        columns={name: column(name) for name in _checks.names("columns", columns)},
        directed=graph.is_directed(),
        vertices=list(graph),
        duplicates=duplicates,
        **storage,
    )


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
        Array(sources),
        Array(targets),
        values,
        vertices=2**scale,
        duplicates="replace",
        drop_loops=True,
        **storage,
    )
