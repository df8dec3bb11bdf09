"""The edges of a data frame as arrays, with nodes and neighbours in NetworkX's own order."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._declining import decline_if
from ._snapshot import Places, Snapshot


def _is_plain(column: pd.Series[Any], kinds: str) -> bool:
    return isinstance(column.dtype, np.dtype) and column.dtype.kind in kinds


class Columns:
    """The edges' attributes, with a value for each row of the frame."""

    def __init__(self, columns: dict[Hashable, pd.Series[Any]]) -> None:
        self._columns = {name: column.copy() for name, column in columns.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        return Columns, (self._columns,)

    @cached_property
    def arrays(self) -> dict[Hashable, NDArray[Any]]:
        """``item`` gives of each what a loop over the column gives."""
        return {
            name: one.to_numpy() if _is_plain(one, "biuf") else np.fromiter(one, object, len(one))
            for name, one in self._columns.items()
        }

    def weights(self, name: Hashable, rows: NDArray[Any]) -> list[Any] | NDArray[Any]:
        """Empty if there is no such column."""
        if name is None or name not in self._columns:
            return []
        column = self._columns[name]
        return column.to_numpy()[rows] if _is_plain(column, "iuf") else list(column.iloc[rows])


class ArcLists:
    """Each node's arcs, in the order in which the frame first names them."""

    def __init__(self, size: int, sources: Places, targets: Places, rows: NDArray[Any]) -> None:
        # The keys are distinct, so a sort that is not stable serves, and is the quicker one.
        order = np.sort(sources.astype(np.int64) << 32 | np.arange(len(sources))) & 0xFFFFFFFF
        self.arcs = sources[order], targets[order]
        self.rows = rows[order]
        # A memoryview gives Python's own integers, several times sooner than an array does.
        self.starts = np.concatenate([[0], np.bincount(sources, minlength=size).cumsum()]).data
        self.targets = self.arcs[1].data

    @cached_property
    def _by_target(self) -> tuple[memoryview, memoryview]:
        sources, targets = self.arcs
        order = np.argsort(sources.astype(np.int64) << 32 | targets)
        return targets[order].data, self.rows[order].data

    def row(self, source: int, target: int) -> int | None:
        """The row that gives this arc its attributes, if there is such an arc."""
        targets, rows = self._by_target
        end = self.starts[source + 1]
        found = bisect_left(targets, target, self.starts[source], end)
        return rows[found] if found < end and targets[found] == target else None


class EdgeTable:
    """Never changes. It has each edge once, with the last of the rows that name it."""

    def __init__(
        self,
        nodes: list[Any],
        ends: tuple[Places, Places],
        rows: NDArray[Any],
        columns: Columns,
        directed: bool,
    ) -> None:
        self.nodes = nodes
        self.ends = ends
        self.rows = rows
        self.columns = columns
        self.directed = directed

    def __reduce__(self) -> tuple[Any, ...]:
        return EdgeTable, (self.nodes, self.ends, self.rows, self.columns, self.directed)

    @classmethod
    def of_rows(
        cls, sources: pd.Series[Any], targets: pd.Series[Any], columns: Columns, directed: bool
    ) -> EdgeTable:
        decline_if(len(sources) >= 2**30, "this many rows")
        nodes, places = _numbered(sources, targets)
        first, second = places[::2], places[1::2]
        if not directed:
            first, second = np.minimum(first, second), np.maximum(first, second)
        edge_of_row, pairs = pd.factorize(first * len(nodes) + second)
        rows = np.zeros(len(pairs), np.int64)
        np.maximum.at(rows, edge_of_row, np.arange(len(edge_of_row)))
        ends = first[rows].astype(np.int32), second[rows].astype(np.int32)
        return cls(nodes, ends, rows, columns, directed)

    @cached_property
    def place(self) -> dict[Any, int]:
        return dict(zip(self.nodes, count()))

    @cached_property
    def leaving(self) -> ArcLists:
        if self.directed:
            return ArcLists(len(self.nodes), *self.ends, self.rows)
        pairs = np.column_stack(self.ends)
        kept = np.ones(pairs.size, bool)
        kept[1::2] = self.ends[0] != self.ends[1]  # A loop is one arc.
        sources, targets = pairs.ravel()[kept], pairs[:, ::-1].ravel()[kept]
        return ArcLists(len(self.nodes), sources, targets, self.rows.repeat(2)[kept])

    @cached_property
    def entering(self) -> ArcLists:
        """Of a directed graph."""
        return ArcLists(len(self.nodes), self.ends[1], self.ends[0], self.rows)

    def induced(self, places: Places) -> EdgeTable:
        is_kept = np.zeros(len(self.nodes), bool)
        is_kept[places] = True
        renumbered = is_kept.cumsum(dtype=np.int32) - np.int32(1)
        edges = np.flatnonzero(is_kept[self.ends[0]] & is_kept[self.ends[1]])
        nodes = list(map(self.nodes.__getitem__, np.flatnonzero(is_kept).tolist()))
        ends = renumbered[self.ends[0][edges]], renumbered[self.ends[1][edges]]
        return EdgeTable(nodes, ends, self.rows[edges], self.columns, self.directed)


class TableSnapshot(Snapshot):
    """Shares the table's arrays, and is never out of date."""

    def __init__(self, table: EdgeTable, weight: Hashable, reverse: bool, signed: bool) -> None:
        lists = table.entering if reverse else table.leaving
        weights = table.columns.weights(weight, lists.rows)
        super().__init__(table.nodes, weights, "least", table.directed, signed=signed)
        self.arcs, self.starts = lists.arcs, np.asarray(lists.starts)
        self._table = table

    @cached_property
    def place(self) -> dict[Any, int]:
        return self._table.place


def _numbered(sources: pd.Series[Any], targets: pd.Series[Any]) -> tuple[list[Any], NDArray[Any]]:
    """The nodes in order of appearance, and the places of each row's source and target in turn."""
    if sources.dtype == targets.dtype and _is_plain(sources, "iu"):
        places, distinct = pd.factorize(np.column_stack([sources, targets]).ravel())
        return distinct.tolist(), places.astype(np.int64)
    # NetworkX makes a node of each NaN, since none equals another.
    decline_if(sources.isna().any() or targets.isna().any(), "missing values for nodes")
    ends: list[Any] = [None] * (2 * len(sources))
    ends[::2], ends[1::2] = (
        e.tolist() if e.dtype == "str" else list(e) for e in (sources, targets)
    )
    place = dict(zip(dict.fromkeys(ends), count()))
    return list(place), np.fromiter(map(place.__getitem__, ends), np.int64, len(ends))
