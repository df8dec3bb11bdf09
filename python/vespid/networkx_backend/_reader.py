"""Reads a NetworkX graph as it is at this moment.

NetworkX cannot tell when a graph has changed. It misses a weight that is set in place, anything
that happens under a view, and the edges that an unfinished ``add_edges_from`` has added. So a
snapshot from an earlier call serves only once the lists that an answer rests on have been read
again and found equal, which takes a fraction of the time that a new snapshot does.
"""

from __future__ import annotations

import weakref
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any

import networkx as nx

from ._declining import decline_if
from ._edge_table import TableSnapshot
from ._frame_graph import FrameGraph
from ._frame_graph import NxGraph as NxGraph
from ._lists import Lists, ListSnapshot
from ._snapshot import Parallel, Snapshot

#: A process has addresses for some hundreds of graphs, and a program may hold thousands of
#: NetworkX's. So only this many snapshots are kept.
_MOST_KEPT = 16

#: The least recently used comes first. The reference removes its entry when the graph dies, which
#: can happen within any statement, so each access is one atomic operation and there is no lock.
_kept: dict[Hashable, tuple[Snapshot, weakref.ref[NxGraph]]] = {}

_ACCESSORS = {"__getitem__", "__iter__", "adj", "adjacency", "degree", "edges", "neighbors"}


def _redefines_edges(G: NxGraph) -> bool:
    """Whether a subclass shows other edges than it stores, as NetworkX's own _AntiGraph does."""
    mro = type(G).__mro__
    subclasses = (kind for kind in mro if not kind.__module__.startswith("networkx.classes."))
    return any(not _ACCESSORS.isdisjoint(vars(kind)) for kind in subclasses)


class Reader:
    """Takes snapshots of one graph, with the attribute `weight`, or with its arcs reversed.

    Negative weights are declined unless `signed`.
    """

    def __init__(
        self,
        G: NxGraph,
        weight: Hashable = None,
        parallel: Parallel = "least",
        *,
        reverse: bool = False,
        signed: bool = False,
    ) -> None:
        decline_if(callable(weight), "a function for `weight`")
        decline_if(_redefines_edges(G), "a class that redefines how its edges are read")
        self.original = G
        #: Whether the graph cannot change, so that no snapshot of it needs a check.
        self.is_fixed = isinstance(G, FrameGraph)
        self._weight = weight
        self._parallel = parallel if G.is_multigraph() else "least"
        self._side = "_pred" if reverse and G.is_directed() else "_adj"
        self._signed = signed
        self._key = (id(G), weight, self._parallel, self._side, signed)
        entry = _kept.get(self._key)
        #: The latest snapshot, which may be out of date.
        self.latest = None if entry is None else entry[0]

    def current(self) -> Snapshot:
        """A snapshot that agrees with the whole graph."""
        G = self.original
        if not isinstance(G, FrameGraph):
            self.latest = self._from_dicts()
        elif self.latest is None:
            self.latest = TableSnapshot(G.table, self._weight, self._side == "_pred", self._signed)
        self._keep(self.latest)
        return self.latest

    def agrees(self, snapshot: Snapshot, nodes: Collection[Hashable]) -> bool:
        """Whether these nodes, and the edges that leave them, are as the snapshot has them."""
        if not isinstance(snapshot, ListSnapshot):
            return True
        adjacency = getattr(self.original, self._side)
        try:
            return self._read(map(adjacency.__getitem__, nodes)) == snapshot.lists_of(nodes)
        except KeyError:
            return False

    def _from_dicts(self) -> Snapshot:
        G, latest = self.original, self.latest
        nodes = list(G)
        lists = self._read(map(getattr(G, self._side).__getitem__, nodes))
        if isinstance(latest, ListSnapshot) and (nodes, lists) == (latest.nodes, latest.lists):
            return latest
        kind = {"is_view": nx.is_frozen(G), "signed": self._signed}
        return ListSnapshot(nodes, lists, self._parallel, G.is_directed(), **kind)

    def _read(self, lists: Iterable[Mapping[Any, Any]]) -> Lists:
        multigraph = self.original.is_multigraph()
        if not isinstance(getattr(self.original, self._side), dict):
            # A view runs its filters on every pass and for every look-up, so it is copied first.
            needs_values = multigraph or self._weight is not None
            lists = (dict(one.items()) if needs_values else dict.fromkeys(one) for one in lists)
        return Lists.read(list(lists), self._weight, multigraph, self._parallel)

    def _keep(self, snapshot: Snapshot) -> None:
        key, forget = self._key, _kept.pop
        forget(key, None)
        if self.is_fixed or nx.config.cache_converted_graphs:
            _kept[key] = snapshot, weakref.ref(self.original, lambda _: forget(key, None))
            for oldest in list(_kept)[:-_MOST_KEPT]:
                forget(oldest, None)


def read(G: NxGraph, weight: Hashable = None, parallel: Parallel = "least") -> Snapshot:
    return Reader(G, weight, parallel).current()
