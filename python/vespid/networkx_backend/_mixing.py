"""Assortativity and reciprocity, with the arguments and the errors of NetworkX's functions."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import count
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

import vespid

from .._checks import Direction
from ._declining import amounts, decline_if
from ._reader import NxGraph, read
from ._snapshot import Snapshot


def _graph(G: NxGraph, nodes: object, weight: Hashable = None) -> vespid.Graph:
    decline_if(nodes is not None, "`nodes`")
    decline_if(G.is_multigraph(), "multigraphs here")
    graph = read(G, weight).graph()
    decline_if(graph.num_edges == 0, "a graph without edges here")
    return graph


def _defined(coefficient: float) -> float:
    """For values that do not vary, NetworkX's versions warn, raise or give rounding errors."""
    decline_if(np.isnan(coefficient), "values that are the same at all edges")
    return coefficient


def degree_assortativity_coefficient(
    G: NxGraph,
    x: Direction = "out",
    y: Direction = "in",
    weight: Hashable = None,
    nodes: object = None,
) -> float:
    decline_if(x not in ("in", "out") or y not in ("in", "out"), "this `x` or `y`")
    graph = _graph(G, nodes, weight)
    return _defined(vespid.degree_assortativity(graph, at_source=x, at_target=y, use_weights=True))


degree_pearson_correlation_coefficient = degree_assortativity_coefficient


def attribute_assortativity_coefficient(G: NxGraph, attribute: Any, nodes: object = None) -> float:
    graph = _graph(G, nodes)
    labels = [attributes.get(attribute) for attributes in G.nodes.values()]
    number = dict(zip(dict.fromkeys(labels), count()))
    return _defined(vespid.group_assortativity(graph, np.array([number[one] for one in labels])))


def numeric_assortativity_coefficient(G: NxGraph, attribute: Any, nodes: object = None) -> float:
    graph = _graph(G, nodes)
    given = [attributes[attribute] for attributes in G.nodes.values()]
    return _defined(vespid.value_assortativity(graph, amounts(given, "attributes", signed=True)[0]))


def _read_arcs(G: NxGraph) -> Snapshot:
    decline_if(not G.is_directed() or G.is_multigraph(), "undirected graphs or multigraphs here")
    return read(G)


def overall_reciprocity(G: NxGraph) -> float:
    graph = _read_arcs(G).graph()
    if graph.num_edges == 0:
        raise nx.NetworkXError("A graph without edges has no reciprocity.")
    return vespid.reciprocity(graph).overall


def _reciprocities(graph: vespid.Graph) -> NDArray[Any]:
    """An isolated vertex has None."""
    shares = vespid.reciprocity(graph).at_vertex.to_numpy().astype(object)
    shares[graph.degrees("both").to_numpy() == 0] = None
    return shares


def reciprocity(G: NxGraph, nodes: Any = None) -> Any:
    if nodes is None:
        return overall_reciprocity(G)
    snapshot = _read_arcs(G)
    shares = snapshot.for_nodes(snapshot.once(_reciprocities), G.nbunch_iter(nodes))
    if nodes not in G:
        return shares
    if shares[nodes] is None:
        raise nx.NetworkXError("An isolated node has no reciprocity.")
    return shares[nodes]
