"""Components. Each function has the arguments and the errors of NetworkX's."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from graphlib import TopologicalSorter
from typing import Any

import networkx as nx
import numpy as np

import vespid

from . import _traversal
from ._reader import NxGraph, Reader, read
from ._snapshot import Snapshot


def _require_nodes(G: NxGraph) -> None:
    if len(G) == 0:
        raise nx.NetworkXPointlessConcept("Connectivity is undefined for the null graph.")


def _one_by_one(
    reader: Reader,
    find: Callable[[Snapshot], list[set[Any]]],
    is_closed: Callable[[set[Any]], bool] = lambda _: True,
) -> Iterator[set[Any]]:
    """The caller may edit the graph between two components, so each is checked in its turn."""
    seen: set[Any] = set()
    while True:
        snapshot = reader.current()
        remaining = (component for component in find(snapshot) if not component <= seen)
        for turn, component in enumerate(remaining):
            if turn > 0 and not (reader.agrees(snapshot, component) and is_closed(component)):
                break
            seen |= component
            yield component
        else:
            return


def _connected(snapshot: Snapshot) -> list[set[Any]]:
    return snapshot.groups(vespid.connected_components(snapshot.graph()).label)


def connected_components(G: NxGraph) -> Iterator[set[Any]]:
    reader = Reader(G)
    if nx.is_frozen(G):
        reader.current().graph()  # It is too late to decline a view once the caller iterates.
    return _one_by_one(reader, _connected)


def weakly_connected_components(G: nx.DiGraph[Any]) -> Iterator[set[Any]]:
    def no_arc_enters(component: set[Any]) -> bool:
        return all(component.issuperset(G.predecessors(node)) for node in component)

    return _one_by_one(Reader(G), _connected, no_arc_enters)


def number_connected_components(G: NxGraph) -> int:
    return vespid.connected_components(read(G).graph()).count


def is_connected(G: NxGraph) -> bool:
    _require_nodes(G)
    return number_connected_components(G) == 1


def node_connected_component(G: NxGraph, n: Hashable) -> set[Any]:
    if n not in G:
        raise KeyError(n)
    return _traversal.descendants(G, n) | {n}


number_weakly_connected_components = number_connected_components
is_weakly_connected = is_connected


def _strongly_connected(snapshot: Snapshot) -> list[set[Any]]:
    """Each comes after all that it has a path to. NetworkX's do, and programs rely on that."""
    labels = vespid.strong_components(snapshot.graph()).label
    distinct, number = np.unique(labels.to_numpy(), return_inverse=True)
    sources, targets = (number[ends] for ends in snapshot.arcs)
    between = sources != targets
    order = TopologicalSorter(dict.fromkeys(range(len(distinct)), ()))
    for source, target in zip(sources[between].tolist(), targets[between].tolist(), strict=True):
        order.add(source, target)
    return list(map(snapshot.groups(labels).__getitem__, order.static_order()))


def strongly_connected_components(G: NxGraph) -> Iterator[set[Any]]:
    return _one_by_one(Reader(G), _strongly_connected)


def number_strongly_connected_components(G: NxGraph) -> int:
    return vespid.strong_components(read(G).graph()).count


def is_strongly_connected(G: NxGraph) -> bool:
    _require_nodes(G)
    return number_strongly_connected_components(G) == 1
