"""Every algorithm, fresh and incremental, under the user's own ids and against NetworkX."""

import random
import sys
import threading
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import vespid
from vespid import incremental


def groups(labels):
    series = labels.to_pandas()
    return {frozenset(group.index) for _, group in series.groupby(series)}


def test_searches(model):
    graph = vespid.from_networkx(model)
    found = vespid.bfs(graph, "v0", parents=True)
    hops = nx.single_source_shortest_path_length(model, "v0")
    assert found.depth.to_dict() == {node: hops.get(node, -1) for node in model}
    for node, parent in found.parent.to_dict().items():
        if node not in hops:
            assert parent is None
        elif node != "v0":
            assert model.has_edge(parent, node)
            assert hops[parent] == hops[node] - 1
    assert max(vespid.bfs(graph, "v0", max_depth=1).depth) == 1

    lengths = nx.multi_source_dijkstra_path_length(model, {"v0", "v37"})
    distances = vespid.shortest_paths(graph, {"v0", "v37"}).distance.to_dict()
    assert distances == {node: lengths.get(node, np.inf) for node in model}


def test_components(model):
    graph, directed = vespid.from_networkx(model), model.to_directed()
    weak, strong = vespid.connected_components(graph), vespid.strong_components(graph)
    assert groups(weak.label) == set(map(frozenset, nx.weakly_connected_components(directed)))
    assert groups(strong.label) == set(map(frozenset, nx.strongly_connected_components(directed)))
    assert strong.count == nx.number_strongly_connected_components(directed)


def test_centralities(model):
    graph, jumps = vespid.from_networkx(model), {"v37": 3, "v0": 1}
    expected = approx(nx.pagerank(model, 0.7, jumps, tol=1e-12), abs=1e-6)
    for form in jumps, pd.Series(jumps), [jumps.get(node, 0) for node in model]:
        assert vespid.pagerank(graph, damping=0.7, personalization=form).rank.to_dict() == expected
    ranks = vespid.pagerank(graph).rank
    assert vespid.pagerank(graph, start=ranks).iterations <= 2

    walks = nx.katz_centrality(model, 0.01, normalized=False, weight="weight", tol=1e-12)
    assert vespid.katz(graph, alpha=0.01).centrality.to_dict() == approx(walks)
    between = nx.betweenness_centrality(model, normalized=False)
    assert vespid.betweenness(graph).centrality.to_dict() == approx(between)
    assert set(vespid.betweenness(graph, samples=5).sources) < set(model)
    x = np.arange(len(model))
    product = nx.to_numpy_array(model).T @ x
    assert np.asarray(vespid.multiply(graph, x, transposed=True)) == approx(product)


def test_cohesion(undirected):
    graph = vespid.from_networkx(undirected)
    found = vespid.clustering_coefficients(graph)
    assert found.triangles_at.to_dict() == nx.triangles(undirected)
    assert found.coefficient.to_dict() == approx(nx.clustering(undirected))
    assert found.transitivity == approx(nx.transitivity(undirected))
    assert vespid.count_triangles(graph) == sum(nx.triangles(undirected).values()) // 3
    assert vespid.core_numbers(graph).core.to_dict() == nx.core_number(undirected)
    truss = vespid.truss_numbers(graph).edges.to_pandas().query("truss >= 3")
    assert nx.utils.edges_equal(
        nx.from_pandas_edgelist(truss).edges, nx.k_truss(undirected, 3).edges
    )
    first, second, similarity = zip(*nx.jaccard_coefficient(undirected), strict=True)
    assert vespid.jaccard(graph, first, second).tolist() == approx(similarity)


def test_communities():
    caves = nx.relabel_nodes(nx.connected_caveman_graph(4, 6), "v{}".format)
    expected = {frozenset(f"v{v}" for v in range(6 * c, 6 * c + 6)) for c in range(4)}
    quality = approx(nx.community.modularity(caves, expected))
    graph = vespid.from_networkx(caves)
    found = vespid.leiden(graph)
    assert (groups(found.community), found.modularity) == (expected, quality)
    assert groups(vespid.spectral_clustering(graph, 4).community) == expected
    assert groups(vespid.label_propagation(graph).label) == expected
    names = {node: f"cave {int(node[1:]) // 6}" for node in reversed(list(caves))}
    for labels in found.community, names, pd.Series(names), [names[node] for node in caves]:
        assert vespid.modularity(graph, labels) == quality


@pytest.mark.parametrize("resolution", [1, 2.5])
def test_modularity_is_that_of_networkx(model, resolution):
    model.add_edge("v0", "v0", weight=3)
    graph = vespid.from_networkx(model)
    found = vespid.leiden(graph, resolution=resolution)
    expected = nx.community.modularity(model, groups(found.community), resolution=resolution)
    assert found.modularity == approx(expected)
    assert vespid.modularity(graph, found.community, resolution=resolution) == approx(expected)


def test_opposite_arcs_keep_both_weights():
    arcs = nx.DiGraph()
    arcs.add_weighted_edges_from(zip("abcdbd", "badcca", [100, 1, 100, 1, 5, 5], strict=True))
    graph = vespid.from_networkx(arcs)
    found = vespid.leiden(graph)
    assert found.modularity == approx(0.4528, abs=1e-4)
    for result in found, vespid.spectral_clustering(graph, 2):
        assert groups(result.community) == {frozenset("ab"), frozenset("cd")}


def test_katz_converges_by_default():
    heavy = nx.Graph()
    heavy.add_weighted_edges_from([("a", "b", 500), ("b", "c", 1), ("c", "d", 1)])
    for model, greatest in (heavy, 251.376437), (nx.complete_graph(101), 101):
        found = vespid.katz(vespid.from_networkx(model))
        assert found.converged
        assert max(found.centrality.to_dict().values()) == approx(greatest)


def test_incremental_results_equal_fresh_ones(model):
    graph, draw = vespid.from_networkx(model), random.Random(2)
    followers = [
        hops := incremental.Bfs(graph, "v0", parents=True),
        paths := incremental.ShortestPaths(graph, "v0"),
        parts := incremental.Components(graph),
        ranks := incremental.PageRank(graph),
        triangles := incremental.Triangles(graph),
        communities := incremental.Communities(graph),
    ]
    first, first_depths = hops.result(), hops.result().depth.to_dict()
    for number in range(8):
        names = [*graph.vertices, f"new{number}"]
        if number == 5:
            made = graph.erase_vertices(["v37"])
        else:
            old = graph.to_pandas().sample(3, random_state=number)
            made = graph.apply(
                [*old.source, *draw.sample(names, 3)],
                [*old.target, *draw.sample(names, 2), names[-1]],
                insert=[False] * 3 + [True] * 3,
            )
        for follower in followers:
            follower.update(made)

        fresh = vespid.bfs(graph, "v0", parents=True)
        assert hops.result().parent.to_dict() == fresh.parent.to_dict()
        fresh = vespid.shortest_paths(graph, "v0")
        assert paths.result().distance.to_dict() == fresh.distance.to_dict()
        assert parts.result().label.to_dict() == vespid.connected_components(graph).label.to_dict()
        assert ranks.result().rank.to_dict() == approx(
            vespid.pagerank(graph).rank.to_dict(), abs=1e-5
        )
        assert triangles.result().triangles == vespid.count_triangles(graph)
        found = communities.result()
        assert found.modularity == approx(vespid.modularity(graph, found.community))
    assert first.depth.to_dict() == first_depths


def test_incremental_results_refuse_the_wrong_changes():
    graph = vespid.Graph([0], [1])
    parts = incremental.Components(graph)
    with pytest.raises(ValueError, match="another graph's"):
        parts.update(vespid.Graph().insert_edges([0], [1]))
    with pytest.raises(TypeError, match="must be a Changes"):
        parts.update(None)
    graph.insert_edges([2], [3])
    with pytest.raises(ValueError, match="comes next"):
        parts.update(graph.insert_edges([4], [5]))
    del graph
    assert parts.result().label.to_dict() == {0: 0, 1: 0}


def test_samples_and_walks_follow_edges(model):
    graph = vespid.from_networkx(model)
    sample = vespid.sample_neighbors(graph, ["v0", "v37"], [2, None], seed=4)
    vertices = sample.vertices.tolist()
    assert (vertices[:2], len(sample.hops[0].centers)) == (["v0", "v37"], 4)
    for hop in sample.hops:
        for center, neighbor, weight in zip(hop.centers, hop.neighbors, hop.weights, strict=True):
            assert model.edges[vertices[center], vertices[neighbor]]["weight"] == weight

    isolated = next(nx.isolates(model))
    walk, stuck = vespid.random_walks(graph, ["v0", isolated], 3, q=2)
    assert all(model.has_edge(*step) for step in pairwise(walk))
    assert stuck == [isolated, None, None, None]


def test_sampling_the_latest_before_a_time():
    graph = vespid.Graph(list("aaaa"), list("bcde"), columns={"time": [10, 30, 20, 40]})
    sample = vespid.sample_neighbors(
        graph, ["a"], [2], choice="latest", before=[40], columns=["time"]
    )
    assert set(sample.vertices) == {"a", "c", "d"}
    assert sorted(sample.hops[0].columns["time"]) == [20, 30]


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, pd.DataFrame, np.ndarray.tolist])
def test_mining(form):
    noise = np.random.default_rng(3).normal(size=(200, 3))
    points = (noise + np.repeat([[0, 0, 0], [20, 10, 0]], 100, axis=0)).astype(np.float32)
    means = np.array([points[:100].mean(0), points[100:].mean(0)])

    found = vespid.kmeans(form(points), 2, centers=points[[0, 199]])
    assert found.label.tolist() == [0] * 100 + [1] * 100
    assert found.centers == approx(means, abs=1e-4)
    model = vespid.gaussian_mixture(form(points), 2).model
    first = model.means[:, 0].argmin()
    assert model.covariances[first] == approx(np.cov(points[:100].T, bias=True), abs=1e-3)
    assert vespid.gaussian_mixture(form(points), 2, start=model).iterations <= 2
    axes = vespid.pca(form(points), 2)
    assert axes.variances == approx(np.linalg.eigvalsh(np.cov(points.T))[:0:-1], rel=1e-4)
    assert np.asarray(axes.scores) == approx((points - axes.mean) @ axes.components.T, abs=1e-3)


def test_other_threads_run_during_a_call():
    graph = vespid.generate("kron", 14)
    calling, ran = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: calling.wait() and ran.set())
    other.start()
    # The other thread can now run only if this one lets go of the GIL by itself.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        calling.set()
        for _ in range(50):
            vespid.count_triangles(graph)
            if ran.is_set():
                break
        assert ran.is_set()
    finally:
        sys.setswitchinterval(interval)
        other.join()
