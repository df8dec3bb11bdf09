"""Snapshots of graphs that NetworkX keeps in dicts, with the lists that they were made from."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

from ._snapshot import Parallel, Snapshot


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


class ListSnapshot(Snapshot):
    """Keeps its lists, by which a later call can tell whether the graph has changed."""

    def __init__(
        self, nodes: list[Any], lists: Lists, parallel: Parallel, directed: bool, **kind: bool
    ) -> None:
        super().__init__(nodes, lists.weights, parallel, directed, **kind)
        self.lists = lists
        sources = np.repeat(np.arange(len(self), dtype=np.int32), lists.degrees)
        if set(map(type, nodes)) == {int} and nodes == list(range(len(self))):
            self.arcs = sources, np.fromiter(lists.targets, np.int32, len(lists.targets))
        else:
            self.arcs = sources, self.places(lists.targets)

    def lists_of(self, nodes: Iterable[Hashable]) -> Lists:
        degrees, targets, weights = self.lists
        some, starts = Lists([], [], []), self._bounds
        for place in map(self.place.__getitem__, nodes):
            span = slice(starts[place], starts[place + 1])
            some.degrees.append(degrees[place])
            some.targets.extend(targets[span])
            some.weights.extend(weights[span])
        return some

    @cached_property
    def _bounds(self) -> list[int]:
        return list(accumulate(self.lists.degrees, initial=0))
