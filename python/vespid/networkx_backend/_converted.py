"""A NetworkX graph with its copies on the device. NetworkX caches this until the graph changes."""

from __future__ import annotations

import threading
import weakref
from collections import deque
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any, Literal, NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .._arrays import Array
from .._graph import Graph

#: A process has addresses for some hundreds of graphs, and a program may hold thousands of
#: NetworkX's. So only this many of those keep their copies.
_MOST_KEPT = 16
_kept: deque[weakref.ref[Converted]] = deque()
_kept_lock = threading.Lock()


def decline_if(condition: object, what: str) -> None:
    if condition:
        raise NotImplementedError(f"the vespid backend does not support {what}")


def is_number(value: object) -> bool:
    return isinstance(value, int | float | np.integer | np.float32)


def amounts(values: list[Any], what: str) -> NDArray[np.float64]:
    """Declines all but numbers that a float holds exactly, finite and not negative."""
    kinds = set(map(type, values))
    decline_if(
        not all(issubclass(kind, int | float | np.integer | np.float32) for kind in kinds),
        f"{what} other than int and float",
    )
    if any(issubclass(kind, int | np.integer) for kind in kinds):
        decline_if(max(values) >= 2**53 or min(values) < 0, f"negative or huge {what}")
    numbers = np.array(values, np.float64)
    decline_if(not ((numbers >= 0) & (numbers < np.inf)).all(), f"negative or infinite {what}")
    return numbers


class Copy(NamedTuple):
    graph: Graph
    """Numbered, in the order of the original's nodes."""
    whole_weights: bool
    """Whether all weights are integers, as NetworkX's sums of them then are."""
    total_weight: float


class Converted:
    __networkx_backend__ = "vespid"

    def __init__(self, original: nx.Graph[Any]) -> None:
        self.original = original
        self.nodes = list(original)
        self.place = {node: position for position, node in enumerate(self.nodes)}
        self._copies: dict[Hashable, Copy] = {}

    def is_directed(self) -> bool:
        return self.original.is_directed()

    def is_multigraph(self) -> bool:
        return self.original.is_multigraph()

    def __len__(self) -> int:
        return len(self.nodes)

    def __contains__(self, node: object) -> bool:
        return node in self.original

    @cached_property
    def ends(self) -> NDArray[np.int32]:
        """A row of two positions for each edge."""
        ends = (self.place[end] for edge in self.original.edges() for end in edge)
        return np.fromiter(ends, np.int32).reshape(-1, 2)

    def structure(self, *, reverse: bool = False) -> Graph:
        """Without weights. Parallel edges are one."""
        return self.weighted(None, "least", reverse=reverse).graph

    def weighted(
        self, weight: Hashable, parallel: Literal["sum", "least"], *, reverse: bool = False
    ) -> Copy:
        """With the attribute `weight`, or 1, for each edge. Parallel edges become one as told."""
        decline_if(callable(weight), "a function for `weight`")
        device = nx.config.backends.vespid.device  # type: ignore[attr-defined]
        counts_parallel = parallel == "sum" and self.is_multigraph()
        key = (weight, counts_parallel, reverse and self.is_directed(), device)
        if (copy := self._copies.get(key)) is None:
            copy = self._make(*key)
            self._make_room()
            self._copies[key] = copy
        return copy

    def _make(self, weight: Any, counts_parallel: bool, reverse: bool, device: str) -> Copy:
        values = []
        if weight is not None:
            values = [data.get(weight, 1) for *_, data in self.original.edges(data=True)]
        elif counts_parallel:
            values = [1] * len(self.ends)
        weights = amounts(values, "weights")
        sources, targets = self.ends.T[::-1] if reverse else self.ends.T
        graph = Graph(
            sources,
            targets,
            weights if values else None,
            directed=self.is_directed(),
            vertices=len(self),
            duplicates="sum" if counts_parallel else "least",
            device=device,
        )
        whole = all(isinstance(value, int | np.integer) for value in values)
        return Copy(graph, whole, float(weights.sum()))

    def _make_room(self) -> None:
        with _kept_lock:
            if not self._copies:
                _kept.append(weakref.ref(self))
            if len(_kept) > _MOST_KEPT and (oldest := _kept.popleft()()) is not None:
                oldest._copies.clear()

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
