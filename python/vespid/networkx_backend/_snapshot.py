"""A graph's arcs at one moment, as arrays, and the Vespid graph that is made of them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from itertools import count
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._arrays import Array
from .._graph import Graph
from ._declining import amounts, decline_if
from ._devices import device_for

#: How parallel edges become one: NetworkX takes the least of lengths, and adds all other weights.
Parallel: TypeAlias = Literal["sum", "least"]

Places: TypeAlias = NDArray[np.int32]
_Result = TypeVar("_Result")


class Snapshot:
    """Never changes. Its vertices are numbered by their places in `nodes`."""

    #: The sources and the targets, in the order of NetworkX's adjacency lists, which decides its
    #: ties. An undirected edge is there from both of its ends, and a loop once.
    arcs: tuple[Places, Places]

    def __init__(
        self,
        nodes: list[Any],
        weights: list[Any] | NDArray[Any],
        parallel: Parallel,
        directed: bool,
        *,
        is_view: bool = False,
        signed: bool = False,
    ) -> None:
        """`weights` has one for each arc, or is empty. A subclass sets `arcs`."""
        self.nodes = nodes
        self.directed = directed
        self._parallel = parallel
        self._is_view = is_view
        self._graphs: dict[tuple[bool, str], Graph] = {}
        self._results: dict[Hashable, Any] = {}
        self._weights, self.whole_weights = amounts(weights, "weights", signed=signed)
        self.total_weight = float(self._weights.sum())
        if parallel == "least" and (self._weights == 1).all():
            self._weights = np.empty(0)  # A graph without weights is built and searched sooner.

    def __len__(self) -> int:
        return len(self.nodes)

    @cached_property
    def place(self) -> dict[Any, int]:
        return dict(zip(self.nodes, count()))

    @property
    def weights(self) -> NDArray[np.float64]:
        """One for each arc."""
        return self._weights if len(self._weights) else np.broadcast_to(1.0, len(self.arcs[0]))

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        """Where the arcs of each vertex begin, and lastly where all end."""
        return np.concatenate([[0], np.bincount(self.arcs[0], minlength=len(self)).cumsum()])

    def arcs_from(self, places: NDArray[Any]) -> NDArray[np.int64]:
        """The indices of the arcs that leave these vertices."""
        firsts = self.starts[places]
        counts = self.starts[places + 1] - firsts
        skipped = np.repeat(firsts - (counts.cumsum() - counts), counts)
        return np.asarray(np.arange(len(skipped)) + skipped)

    @cached_property
    def edge_arcs(self) -> NDArray[np.int64]:
        """The indices of the arcs that ``G.edges`` lists."""
        sources, targets = self.arcs
        return np.arange(len(sources)) if self.directed else np.flatnonzero(sources <= targets)

    def edges(self) -> tuple[Places, Places, NDArray[np.float64]]:
        """The sources, targets and weights of ``G.edges``."""
        taken = self.edge_arcs
        return self.arcs[0][taken], self.arcs[1][taken], self.weights[taken]

    @cached_property
    def _is_lopsided(self) -> bool:
        """Whether the two ends of an undirected edge disagree about it.

        They can in a view: under a filter, or where two opposite arcs are shown as one edge.
        """
        if self.directed or not self._is_view:
            return False
        sources, targets = (ends.astype(np.int64) for ends in self.arcs)
        forward, backward = sources << 32 | targets, targets << 32 | sources
        weights = self.weights
        one, other = np.lexsort((weights, forward)), np.lexsort((weights, backward))
        return bool(((forward[one] != backward[other]) | (weights[one] != weights[other])).any())

    def require_ends_to_agree(self) -> None:
        decline_if(self._is_lopsided, "a view whose edges differ between their two ends")

    def graph(self, searches: int = 1) -> Graph:
        """For functions that count on both ends of an edge to agree."""
        self.require_ends_to_agree()
        return self._graph(self.directed, searches)

    def graph_of_arcs(self) -> Graph:
        """For functions that NetworkX computes by following ``G[u][v]`` from u to v."""
        return self._graph(self.directed or self._is_lopsided)

    def graph_of_edges(self) -> Graph:
        """For functions that NetworkX computes from ``G.edges``."""
        return self._graph(self.directed)

    def _graph(self, directed: bool, searches: int = 1) -> Graph:
        key = directed, self.device(searches)
        if key not in self._graphs:
            taken = slice(None) if directed else self.edge_arcs
            self._graphs[key] = Graph(
                self.arcs[0][taken],
                self.arcs[1][taken],
                self._weights[taken] if len(self._weights) else None,
                directed=directed,
                vertices=len(self),
                duplicates=self._parallel,
                device=key[1],
            )
        return self._graphs[key]

    def device(self, searches: int = 1) -> str:
        return device_for(len(self.arcs[0]), searches)

    def once(self, algorithm: Callable[[Graph], _Result]) -> _Result:
        """Keeps a result for all vertices, so that a loop may ask for one node after another."""
        if algorithm not in self._results:
            self._results[algorithm] = algorithm(self.graph())
        result: _Result = self._results[algorithm]
        return result

    def require_exact_sums(self) -> None:
        too_large = self.whole_weights and self.total_weight >= 2**53
        decline_if(too_large, "sums of integers this large")

    def as_length(self, length: float) -> float:
        return int(length) if self.whole_weights else float(length)

    def as_lengths(self, lengths: NDArray[Any]) -> list[Any]:
        """NetworkX adds integers up to integers."""
        numbers: list[Any] = (lengths.astype(np.int64) if self.whole_weights else lengths).tolist()
        return numbers

    def places(self, nodes: Iterable[Hashable]) -> Places:
        return np.fromiter(map(self.place.__getitem__, nodes), np.int32)

    def nodes_at(self, places: NDArray[Any]) -> list[Any]:
        return list(map(self.nodes.__getitem__, places.tolist()))

    def by_node(self, values: Array | NDArray[Any]) -> dict[Any, Any]:
        return dict(zip(self.nodes, values.tolist(), strict=True))

    def for_nodes(self, values: Array | NDArray[Any], nodes: Iterable[Hashable]) -> dict[Any, Any]:
        chosen = list(nodes)
        numbers = values.to_numpy() if isinstance(values, Array) else values
        return dict(zip(chosen, numbers[self.places(chosen)].tolist(), strict=True))

    def groups(self, labels: Array) -> list[set[Any]]:
        """The sets of nodes with one label, by ascending label."""
        numbers = labels.to_numpy()
        order = np.argsort(numbers, kind="stable")
        starts = np.flatnonzero(np.diff(numbers[order], prepend=-1)).tolist()
        nodes = self.nodes_at(order)
        return [set(nodes[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=False)]


def grouped(sources: Places, targets: Places) -> dict[int, list[int]]:
    """Each source's targets. The arcs of one source must be adjacent."""
    firsts = np.flatnonzero(np.diff(sources, prepend=-1))
    bounds, listed = [*firsts.tolist(), len(sources)], targets.tolist()
    lists = map(listed.__getitem__, map(slice, bounds, bounds[1:]))
    return dict(zip(sources[firsts].tolist(), lists, strict=True))
