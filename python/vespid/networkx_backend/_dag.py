"""Graphs without cycles. Each function has the arguments and the errors of NetworkX's."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

import vespid

from ._declining import networkx_own
from ._reader import NxGraph, Reader, read
from ._search import require_nodes
from ._snapshot import Snapshot, grouped


def _generation_of_each(graph: vespid.Graph) -> NDArray[Any] | None:
    """None if there is a cycle."""
    try:
        return vespid.topological_order(graph).generation.to_numpy()
    except ValueError:
        return None


def is_directed_acyclic_graph(G: NxGraph) -> bool:
    return G.is_directed() and read(G).once(_generation_of_each) is not None


def _in_order(snapshot: Snapshot, generation: NDArray[Any]) -> Iterator[list[Any]]:
    """NetworkX lists a node when it has passed the last arc that enters it."""
    sources, targets = snapshot.arcs
    is_step = generation[sources] + 1 == generation[targets]
    onward = grouped(sources[is_step], targets[is_step])
    layer = np.flatnonzero(generation == 0).tolist()
    while layer:
        yield [snapshot.nodes[place] for place in layer]
        passed = [target for place in layer for target in onward.get(place, ())]
        layer = list(dict.fromkeys(reversed(passed)))[::-1]


def _error_for_change(G: NxGraph, snapshot: Snapshot, layer: list[Any]) -> Exception:
    """To NetworkX a lost arc looks like a cycle, since its target is never released."""
    for node in layer:
        arcs = snapshot.arcs_from(snapshot.places([node]))
        if node not in G or not set(G[node]) <= set(snapshot.nodes_at(snapshot.arcs[1][arcs])):
            return RuntimeError("the graph changed during the sort")
    return nx.NetworkXUnfeasible("the graph changed during the sort")


def topological_generations(G: NxGraph) -> Iterator[list[Any]]:
    reader = Reader(G)

    def layers() -> Iterator[list[Any]]:
        if not G.is_directed():
            raise nx.NetworkXError("Only a directed graph has a topological order.")
        snapshot = reader.current()
        generation = snapshot.once(_generation_of_each)
        if generation is None:
            # NetworkX gives the generations that come before the cycle, and only then raises.
            yield from networkx_own("topological_generations")(G)
            return
        for layer in _in_order(snapshot, generation):
            if not reader.agrees(snapshot, layer):
                raise _error_for_change(G, snapshot, layer)
            yield layer

    return layers()


def topological_sort(G: NxGraph) -> Iterator[Any]:
    return (node for layer in topological_generations(G) for node in layer)


def lowest_common_ancestor(
    G: NxGraph, node1: Hashable, node2: Hashable, default: Any = None
) -> Any:
    snapshot = read(G)
    generation = snapshot.once(_generation_of_each)
    if generation is None:
        raise nx.NetworkXError("LCA only defined on directed acyclic graphs.")
    if len(G) == 0:
        raise nx.NetworkXPointlessConcept("LCA meaningless on null graphs.")
    require_nodes(G, node1, node2)
    one, other = (
        vespid.bfs(snapshot.graph(), snapshot.place[node], direction="in").depth.to_numpy() >= 0
        for node in (node1, node2)
    )
    common = np.flatnonzero(one & other)
    # Whatever descends from a node is of a later generation, so the latest has none below it.
    return snapshot.nodes[common[generation[common].argmax()]] if len(common) else default
