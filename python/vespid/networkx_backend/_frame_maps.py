"""Mappings that show an EdgeTable as the dicts that NetworkX's views and algorithms read."""

from __future__ import annotations

from collections.abc import Hashable, ItemsView, Iterator, Mapping, ValuesView
from functools import cached_property
from typing import Any, NoReturn

import networkx as nx

from ._edge_table import ArcLists, EdgeTable


def refuse_edit(*args: Any, **kwargs: Any) -> NoReturn:
    raise nx.NetworkXError(
        "the nodes and edges of a graph from the vespid backend cannot be changed; "
        "change the frame, or G.copy(), which is an ordinary graph"
    )


class EdgeAttributes(dict[Any, Any]):
    """Made for each look-up, so a change to it would be lost. Its copies are plain dicts."""

    __slots__ = ()
    __setitem__ = __delitem__ = __ior__ = refuse_edit
    clear = pop = popitem = setdefault = update = refuse_edit

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class _ByNode(Mapping[Any, Any]):
    def __init__(self, table: EdgeTable) -> None:
        self.table = table

    def __len__(self) -> int:
        return len(self.table.nodes)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.table.nodes)

    def __contains__(self, node: object) -> bool:
        return node in self.table.place

    def __repr__(self) -> str:
        return repr(dict(self))


class NodeAttributes(_ByNode):
    """A node gets its dict on demand. No snapshot holds these dicts, so they may change."""

    def __init__(self, table: EdgeTable, given: dict[Any, dict[Any, Any]]) -> None:
        super().__init__(table)
        self.given = given

    def __getitem__(self, node: Hashable) -> dict[Any, Any]:
        if node not in self:
            raise KeyError(node)
        return self.given.setdefault(node, {})


class Adjacency(_ByNode):
    def __init__(self, table: EdgeTable, reverse: bool = False) -> None:
        super().__init__(table)
        self._reverse = reverse

    def __reduce__(self) -> tuple[Any, ...]:
        return Adjacency, (self.table, self._reverse)

    @cached_property
    def _lists(self) -> ArcLists:
        return self.table.entering if self._reverse else self.table.leaving

    def __getitem__(self, node: Hashable) -> Neighbors:
        return Neighbors(self.table, self._lists, self.table.place[node])


class Neighbors(Mapping[Any, Any]):
    """One node's neighbours, each with the attributes of its edge."""

    __slots__ = ("_lists", "_place", "_table")

    def __init__(self, table: EdgeTable, lists: ArcLists, place: int) -> None:
        self._table = table
        self._lists = lists
        self._place = place

    def __len__(self) -> int:
        return self._lists.starts[self._place + 1] - self._lists.starts[self._place]

    def __iter__(self) -> Iterator[Any]:
        return map(self._table.nodes.__getitem__, self._lists.targets[self._span()])

    def __contains__(self, node: object) -> bool:
        return self._row(node) is not None

    def __getitem__(self, node: Hashable) -> EdgeAttributes:
        row = self._row(node)
        if row is None:
            raise KeyError(node)
        return self._attributes(row)

    def __repr__(self) -> str:
        return repr(self.copy())

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.copy(),)

    def copy(self) -> dict[Any, EdgeAttributes]:
        rows = self._lists.rows[self._span()].tolist()
        return dict(zip(self, map(self._attributes, rows), strict=True))

    def items(self) -> ItemsView[Any, Any]:
        return self.copy().items()

    def values(self) -> ValuesView[Any]:
        return self.copy().values()

    def _span(self) -> slice:
        return slice(self._lists.starts[self._place], self._lists.starts[self._place + 1])

    def _row(self, node: object) -> int | None:
        other = self._table.place.get(node)
        return None if other is None else self._lists.row(self._place, other)

    def _attributes(self, row: int) -> EdgeAttributes:
        columns = self._table.columns.arrays
        return EdgeAttributes({name: values.item(row) for name, values in columns.items()})
