"""Components. Each function has the arguments and the errors of NetworkX's."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from graphlib import TopologicalSorter
from typing import Any

import networkx as nx
import numpy as np

import vespid

from . import _paths
from ._converted import Converted


def _require_nodes(G: Converted) -> None:
    if len(G) == 0:
        raise nx.NetworkXPointlessConcept("Connectivity is undefined for the null graph.")


def connected_components(G: Converted) -> Iterator[set[Any]]:
    yield from G.groups(vespid.connected_components(G.structure()).label)


def number_connected_components(G: Converted) -> int:
    return vespid.connected_components(G.structure()).count


def is_connected(G: Converted) -> bool:
    _require_nodes(G)
    return number_connected_components(G) == 1


def node_connected_component(G: Converted, n: Hashable) -> set[Any]:
    if n not in G:
        raise KeyError(n)
    return _paths.descendants(G, n) | {n}


weakly_connected_components = connected_components
number_weakly_connected_components = number_connected_components
is_weakly_connected = is_connected


def strongly_connected_components(G: Converted) -> Iterator[set[Any]]:
    """Each comes after all that it has a path to. NetworkX's do, and programs rely on that."""
    labels = vespid.strong_components(G.structure()).label
    distinct, number = np.unique(labels.to_numpy(), return_inverse=True)
    links = number[G.ends]
    order = TopologicalSorter(dict.fromkeys(range(len(distinct)), ()))
    for source, target in np.unique(links[links[:, 0] != links[:, 1]], axis=0).tolist():
        order.add(source, target)
    yield from map(G.groups(labels).__getitem__, order.static_order())


def number_strongly_connected_components(G: Converted) -> int:
    return vespid.strong_components(G.structure()).count


def is_strongly_connected(G: Converted) -> bool:
    _require_nodes(G)
    return number_strongly_connected_components(G) == 1
