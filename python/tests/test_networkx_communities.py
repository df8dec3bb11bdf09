"""The backend's communities, which are not NetworkX's very ones and so are judged by quality."""

import inspect
import random

import networkx as nx
import pytest
from networkx_cases import KINDS, tangle
from pytest import approx

from vespid import networkx_backend

leiden = getattr(nx.community, "leiden_communities", None)
has_metric = leiden is not None and "metric" in inspect.signature(leiden).parameters
BY_MODULARITY = {"metric": "modularity"} if has_metric else {}
needs_leiden = pytest.mark.skipif(leiden is None, reason="needs NetworkX 3.5")
needs_metric = pytest.mark.skipif(not has_metric, reason="needs NetworkX 3.7")


@needs_leiden
def test_leiden_finds_the_caves():
    found = leiden(nx.connected_caveman_graph(3, 5), seed=1, **BY_MODULARITY, backend="vespid")
    assert found == [set(range(start, start + 5)) for start in (0, 5, 10)]


@needs_leiden
@pytest.mark.parametrize("size", [0, 1, 3])
def test_leiden_leaves_nodes_without_edges_alone(size):
    assert leiden(nx.empty_graph(size), backend="vespid") == [{node} for node in range(size)]


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiDiGraph])
def test_opposite_arcs_both_count_towards_modularity(kind):
    graph = kind()
    graph.add_weighted_edges_from(zip("abcdbd", "badcca", [100, 1, 100, 1, 5, 5], strict=True))
    # NetworkX passes a directed graph to Leiden only from 3.7.
    found = networkx_backend.call("leiden_communities", graph, metric="modularity")
    assert found == [{"a", "b"}, {"c", "d"}]
    for backend in "vespid", "networkx":
        assert nx.community.modularity(graph, found, backend=backend) == approx(0.4528, abs=1e-4)


@needs_metric
def test_directed_leiden_reaches_the_modularity_that_networkx_does():
    graph = nx.planted_partition_graph(8, 12, 0.4, 0.03, seed=1, directed=True)
    found = (leiden(graph, seed=1, **BY_MODULARITY, backend=b) for b in ("vespid", "networkx"))
    ours, theirs = (nx.community.modularity(graph, groups) for groups in found)
    assert ours >= 0.99 * theirs > 0


def potts_leiden(graph, resolution, seed=0):
    """NetworkX passes `metric` only from 3.7, so this calls the backend as that version does."""
    arguments = {"resolution": resolution, "seed": random.Random(seed), "metric": "cpm"}
    return networkx_backend.call("leiden_communities", graph, **arguments)


def potts(graph, groups, resolution):
    price = resolution if graph.is_directed() else resolution / 2
    return sum(graph.subgraph(group).size("weight") - price * len(group) ** 2 for group in groups)


@pytest.mark.parametrize("resolution", [0, 0.1, 0.4, 1, 1e308])
@pytest.mark.parametrize("kind", KINDS)
def test_no_two_communities_of_the_potts_model_gain_by_joining(kind, resolution):
    graph = tangle(kind, loops=True)
    found = potts_leiden(graph, resolution)
    assert nx.community.is_partition(graph, found)
    for place, one in enumerate(found):
        assert potts(graph, [one], resolution) >= potts(graph, [{v} for v in one], resolution)
        for other in found[:place]:
            apart = potts(graph, [one, other], resolution)
            assert potts(graph, [one | other], resolution) <= apart + 1e-6


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_the_potts_model_keeps_a_clique_up_to_its_density(kind):
    graph = kind(nx.ring_of_cliques(30, 4))
    assert potts_leiden(graph, 0.99) == [set(range(start, start + 4)) for start in range(0, 120, 4)]
    assert len(potts_leiden(graph, 1)) == 120


@needs_metric
@pytest.mark.parametrize("kind", KINDS)
def test_plain_leiden_does_as_well_as_networkx(kind):
    graph = kind(nx.les_miserables_graph())
    ours, theirs = (leiden(graph, seed=1, backend=name) for name in ("vespid", "networkx"))
    quality = nx.community.constant_potts_model
    assert quality(graph, ours) >= 0.99 * quality(graph, theirs) > 0


@pytest.mark.parametrize("kind", KINDS)
def test_louvain_without_a_seed_does_as_well_as_networkx(kind):
    graph = kind(nx.les_miserables_graph())
    graph.add_edge("Valjean", "Valjean", weight=4)
    ours = nx.community.louvain_communities(graph, backend="vespid")
    theirs = nx.community.louvain_communities(graph, seed=1)
    assert nx.community.modularity(graph, ours) >= 0.98 * nx.community.modularity(graph, theirs)
