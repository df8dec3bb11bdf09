"""A NetworkX graph's adjacency lists at one moment, and the Vespid graph that is made of them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from itertools import accumulate, chain, count
from typing import Any, Literal, NamedTuple, TypeAlias

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._arrays import Array
from .._graph import Graph
from ._declining import amounts, decline_if

#: How parallel edges become one: NetworkX takes the least of lengths, and adds all other weights.
Parallel: TypeAlias = Literal["sum", "least"]

#: Under the device "auto", a graph with fewer arcs is not worth starting a GPU for.
_FEWEST_ARCS_FOR_GPU = 50_000


class Lists(NamedTuple):
    """Adjacency lists, end to end. They hold the graph's own objects, and so compare quickly."""

    degrees: list[int]
    targets: list[Any]
    weights: list[Any]
    """Empty if none were asked for."""

    @classmethod
    def read(
        cls, lists: list[Mapping[Any, Any]], weight: Hashable, multigraph: bool, parallel: Parallel
    ) -> Lists:
        """An edge that lacks the attribute `weight` weighs 1."""
        if multigraph and (weight is not None or parallel == "sum"):
            return cls(
                [sum(map(len, one.values())) for one in lists],
                [target for one in lists for target, edges in one.items() for _ in edges],
                [d.get(weight, 1) for one in lists for e in one.values() for d in e.values()],
            )
        return cls(
            list(map(len, lists)),
            list(chain.from_iterable(lists)),
            [] if weight is None else [d.get(weight, 1) for one in lists for d in one.values()],
        )


class Snapshot:
    """Never changes. Its vertices are numbered by their places in `nodes`."""

    def __init__(
        self, nodes: list[Any], lists: Lists, parallel: Parallel, directed: bool, is_view: bool
    ) -> None:
        self.nodes = nodes
        self.lists = lists
        self._parallel = parallel
        self._directed = directed
        self._is_view = is_view
        self._graphs: dict[tuple[bool, str], Graph] = {}
        self._weights, self.whole_weights = amounts(lists.weights, "weights")
        self.total_weight = float(self._weights.sum())
        if parallel == "least" and (self._weights == 1).all():
            self._weights = np.empty(0)  # A graph without weights is built and searched sooner.

    def __len__(self) -> int:
        return len(self.nodes)

    @cached_property
    def place(self) -> dict[Any, int]:
        return dict(zip(self.nodes, count()))

    def lists_of(self, nodes: Iterable[Hashable]) -> Lists:
        degrees, targets, weights = self.lists
        some, starts = Lists([], [], []), self._starts
        for place in map(self.place.__getitem__, nodes):
            span = slice(starts[place], starts[place + 1])
            some.degrees.append(degrees[place])
            some.targets.extend(targets[span])
            some.weights.extend(weights[span])
        return some

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate(self.lists.degrees, initial=0))

    @cached_property
    def arcs(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The sources and the targets. An undirected edge is there from both of its ends."""
        degrees, targets, _ = self.lists
        sources = np.repeat(np.arange(len(self), dtype=np.int32), degrees)
        if set(map(type, self.nodes)) == {int} and self.nodes == list(range(len(self))):
            return sources, np.fromiter(targets, np.int32, len(targets))
        return sources, self.places(targets)

    @cached_property
    def _is_lopsided(self) -> bool:
        """Whether the two ends of an undirected edge disagree about it.

        They can in a view: under a filter, or where two opposite arcs are shown as one edge.
        """
        if self._directed or not self._is_view:
            return False
        sources, targets = (ends.astype(np.int64) for ends in self.arcs)
        forward, backward = sources << 32 | targets, targets << 32 | sources
        weights = self._weights if len(self._weights) else np.ones(len(sources))
        one, other = np.lexsort((weights, forward)), np.lexsort((weights, backward))
        return bool(((forward[one] != backward[other]) | (weights[one] != weights[other])).any())

    def graph(self) -> Graph:
        """For functions that count on both ends of an edge to agree."""
        decline_if(self._is_lopsided, "a view whose edges differ between their two ends")
        return self.graph_of_edges()

    def graph_of_arcs(self) -> Graph:
        """For functions that NetworkX computes by following ``G[u][v]`` from u to v."""
        return self._graph(self._directed or self._is_lopsided)

    def graph_of_edges(self) -> Graph:
        """For functions that NetworkX computes from ``G.edges``."""
        return self._graph(self._directed)

    def edges(self) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]:
        """The sources, targets and weights of ``G.edges``."""
        sources, targets, weights = self._rows(self._directed)
        return sources, targets, np.ones(len(sources)) if weights is None else weights

    def _rows(
        self, directed: bool
    ) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64] | None]:
        sources, targets = self.arcs
        taken = slice(None) if directed else np.flatnonzero(sources <= targets)
        return sources[taken], targets[taken], self._weights[taken] if len(self._weights) else None

    def _graph(self, directed: bool) -> Graph:
        key = directed, self.device()
        if key not in self._graphs:
            self._graphs[key] = Graph(
                *self._rows(directed),
                directed=directed,
                vertices=len(self),
                duplicates=self._parallel,
                device=self.device(),
            )
        return self._graphs[key]

    def device(self) -> str:
        chosen: str = nx.config.backends.vespid.device  # type: ignore[attr-defined]
        is_small = len(self.lists.targets) < _FEWEST_ARCS_FOR_GPU
        return "cpu" if chosen == "auto" and is_small else chosen

    def places(self, nodes: Iterable[Hashable]) -> NDArray[np.int32]:
        return np.fromiter(map(self.place.__getitem__, nodes), np.int32)

    def nodes_at(self, places: NDArray[Any]) -> list[Any]:
        return list(map(self.nodes.__getitem__, places.tolist()))

    def by_node(self, values: Array | NDArray[Any]) -> dict[Any, Any]:
        return dict(zip(self.nodes, values.tolist(), strict=True))

    def groups(self, labels: Array) -> list[set[Any]]:
        """The sets of nodes with one label, by ascending label."""
        numbers = labels.to_numpy()
        order = np.argsort(numbers, kind="stable")
        starts = np.flatnonzero(np.diff(numbers[order], prepend=-1)).tolist()
        nodes = self.nodes_at(order)
        return [set(nodes[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=False)]
