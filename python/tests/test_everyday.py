"""Paths, centralities, forests and mixing, against NetworkX on graphs that have changed."""

import inspect
import itertools
import math
import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import vespid


def followed(model, direction):
    if not model.is_directed() or direction == "out":
        return model
    if direction == "in":
        return model.reverse()
    lighter_last = sorted(model.edges(data="weight"), key=lambda edge: -edge[2])
    either_way = nx.empty_graph(model.nodes)
    either_way.add_weighted_edges_from(lighter_last)
    return either_way


def by_pair(edges, column, directed):
    frame = edges.to_pandas()
    ends = zip(frame.source, frame.target, strict=True)
    return dict(zip(map(tuple if directed else frozenset, ends), frame[column], strict=True))


@pytest.mark.parametrize("direction", ["out", "in", "both"])
def test_searches_in_each_direction(changed, direction):
    graph, model = changed
    lists, source = followed(model, direction), max(model, key=model.degree)
    depth = vespid.bfs(graph, source, direction=direction).depth.to_dict()
    assert {v: d for v, d in depth.items() if d >= 0} == nx.shortest_path_length(lists, source)
    expected = nx.single_source_dijkstra_path_length(lists, source)
    distance = vespid.shortest_paths(graph, source, direction=direction).distance.to_dict()
    assert {v: d for v, d in distance.items() if d < math.inf} == expected

    for target in model:
        path = vespid.shortest_path(graph, source, target, direction=direction)
        assert path.length == expected.get(target, math.inf)
        steps = path.vertices.tolist()
        assert steps[:1] + steps[-1:] == ([source, target] if target in expected else [])
        assert not steps or nx.path_weight(lists, steps, "weight") == path.length


@pytest.mark.parametrize("weight", [None, "weight"])
def test_distances_from_many_sources(changed, weight):
    graph, model = changed
    found = vespid.closeness(graph, use_weights=bool(weight))
    assert found.centrality.to_dict() == pytest.approx(nx.closeness_centrality(model, None, weight))
    assert found.harmonic.to_dict() == pytest.approx(nx.harmonic_centrality(model, None, weight))

    lengths = dict(nx.shortest_path_length(model, weight=weight))
    farthest = {v: max(row.values()) for v, row in lengths.items()}
    found = vespid.eccentricity(graph, use_weights=bool(weight))
    assert found.eccentricity.to_dict() == farthest
    assert (found.radius, found.diameter, found.reaches_all) == (0, max(farthest.values()), False)
    found = vespid.diameter(graph, use_weights=bool(weight))
    assert found.diameter == lengths[found.source][found.target] == max(farthest.values())


def test_only_chosen_vertices_are_measured(changed):
    graph, model = changed
    some = list(model)[3:6]
    expected = {v: nx.closeness_centrality(model, v, "weight") for v in some}
    assert vespid.closeness(graph, some).centrality.to_dict() == pytest.approx(expected)
    assert vespid.closeness(graph, []).centrality.to_dict() == {}
    with pytest.raises(KeyError, match="nobody"):
        vespid.eccentricity(graph, "nobody")


def test_the_diameter_of_a_grid_takes_few_searches():
    found = vespid.diameter(vespid.from_networkx(nx.grid_2d_graph(30, 50)))
    assert (found.diameter, found.reaches_all) == (78, True)
    assert found.searches < 20
    assert vespid.diameter(vespid.Graph()).source is None


@pytest.mark.parametrize("weight", [None, "weight"])
def test_betweenness(changed, weight):
    graph, model = changed
    options = {"normalized": False, "weight": weight}
    found = vespid.betweenness(graph, use_weights=bool(weight)).centrality.to_dict()
    assert found == pytest.approx(nx.betweenness_centrality(model, **options))
    expected = nx.edge_betweenness_centrality(model, **options)
    key = tuple if graph.directed else frozenset
    found = vespid.edge_betweenness(graph, use_weights=bool(weight)).edges
    assert by_pair(found, "centrality", graph.directed) == pytest.approx(
        {key(edge): value for edge, value in expected.items()}
    )


def test_betweenness_from_given_sources(changed):
    graph, model = changed
    some = list(model)[:7]
    expected = nx.betweenness_centrality_subset(model, some, list(model))
    found = vespid.betweenness(graph, sources=some).centrality.to_dict()
    assert found == pytest.approx({v: own * len(model) / 7 for v, own in expected.items()})


def test_betweenness_names_an_edge_without_length():
    graph = vespid.Graph(["a", "b", "c"], ["b", "c", "d"], [1, 0, 1])
    with pytest.raises(ValueError, match="from 'b' to 'c' weighs so little"):
        vespid.betweenness(graph, use_weights=True)


def test_leading_eigenvectors(changed):
    graph, model = changed
    matrix = nx.to_numpy_array(model)
    values, vectors = np.linalg.eig(matrix.T)
    leading = np.abs(vectors[:, values.real.argmax()])
    found = vespid.eigenvector_centrality(graph)
    assert found.converged
    assert found.eigenvalue == pytest.approx(values.real.max())
    expected = dict(zip(model, leading, strict=True))
    assert found.centrality.to_dict() == pytest.approx(expected, abs=1e-8)

    found = vespid.hits(graph)
    hubs, authorities = nx.hits(model, tol=1e-12)
    assert found.hub.to_dict() == pytest.approx(hubs, abs=1e-8)
    assert found.authority.to_dict() == pytest.approx(authorities, abs=1e-8)


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_the_eigenvector_of_a_long_path_at_any_scale(scale):
    count = 300
    graph = vespid.Graph(range(count - 1), range(1, count), [scale] * (count - 1))
    wave = np.sin(np.pi * np.arange(1, count + 1) / (count + 1))
    found = vespid.eigenvector_centrality(graph)
    assert found.converged
    assert found.centrality.to_numpy() == pytest.approx(wave / np.linalg.norm(wave), abs=1e-5)


@pytest.mark.parametrize(
    ("arcs", "expected"),
    [
        # A heavy path into a loop, a chain of equal cycles, and a loop before a heavy path.
        ([(v, v + 1, 10) for v in range(19)] + [(19, 19, 1)], {19: 1}),
        (
            [(v, v + 1, 1) for v in range(39)] + [(v + 1, v, 1) for v in range(0, 40, 2)],
            {38: 1, 39: 1},
        ),
        ([(0, 0, 1)] + [(v, v + 1, 10) for v in range(19)], {v: 10.0**v for v in range(20)}),
    ],
)
def test_eigenvectors_that_a_small_residual_does_not_prove(arcs, expected):
    found = vespid.eigenvector_centrality(vespid.Graph(*zip(*arcs, strict=True), directed=True))
    assert (found.converged, found.eigenvalue) == (True, pytest.approx(1))
    length = math.hypot(*expected.values())
    values = {v: value * length for v, value in found.centrality.to_dict().items() if value > 0}
    assert values == pytest.approx(expected, rel=1e-3)


def test_an_acyclic_graph_has_no_eigenvector():
    with pytest.raises(ValueError, match="no cycle"):
        vespid.eigenvector_centrality(vespid.Graph([0, 1], [1, 2], directed=True))


@pytest.mark.parametrize("maximum", [False, True])
def test_spanning_forest(changed, maximum):
    graph, model = changed
    parallel = nx.MultiGraph()
    parallel.add_nodes_from(model)
    parallel.add_weighted_edges_from(model.edges(data="weight"))
    expected = (nx.maximum_spanning_tree if maximum else nx.minimum_spanning_tree)(parallel)
    found = vespid.spanning_forest(graph, maximum=maximum)
    assert found.weight == expected.size("weight") == found.edges.weights.to_numpy().sum()
    assert found.trees == nx.number_connected_components(expected)
    assert nx.is_forest(vespid.edge_subgraph(graph, found.edges).to_networkx())


@pytest.mark.parametrize("weight", [None, "weight"])
def test_degree_assortativity_and_clustering(changed, weight):
    graph, model = changed
    found = vespid.degree_assortativity(graph, use_weights=bool(weight))
    assert found == pytest.approx(nx.degree_pearson_correlation_coefficient(model, weight=weight))
    found = vespid.weighted_clustering(graph, use_weights=bool(weight)).to_dict()
    assert found == pytest.approx(nx.clustering(model, weight=weight))


def test_assortativity_of_columns(changed):
    graph, model = changed
    for name, make in {"age": lambda v: int(v[1:]) + 10**9, "team": lambda v: v[-1]}.items():
        nx.set_node_attributes(model, {v: make(v) for v in model}, name)
        graph.set_vertex_column(name, nx.get_node_attributes(model, name))
    ages = np.array(list(nx.node_attribute_xy(model, "age")))
    assert vespid.value_assortativity(graph, "age") == pytest.approx(np.corrcoef(ages.T)[0, 1])
    expected = nx.attribute_assortativity_coefficient(model, "team")
    assert vespid.group_assortativity(graph, "team") == pytest.approx(expected)
    assert math.isnan(vespid.value_assortativity(graph, dict.fromkeys(model, 0.1)))
    with pytest.raises(ValueError, match="nothing for vertex"):
        vespid.value_assortativity(graph, {next(iter(model)): 1})


@pytest.mark.parametrize("model", [True], indirect=True)
def test_reciprocity_and_directed_cores(changed):
    graph, model = changed
    found = vespid.reciprocity(graph)
    assert found.overall == pytest.approx(nx.overall_reciprocity(model))
    expected = {v: share or 0 for v, share in nx.reciprocity(model, model.nodes).items()}
    assert found.at_vertex.to_dict() == pytest.approx(expected)
    model.remove_edges_from(list(nx.selfloop_edges(model)))
    assert vespid.directed_core_numbers(graph).core.to_dict() == nx.core_number(model)
    with pytest.raises(ValueError, match="needs a directed graph"):
        vespid.reciprocity(vespid.Graph([0], [1]))


@pytest.mark.parametrize(
    ("measure", "divisor"),
    [
        ("jaccard", lambda a, b: len(a | b)),
        ("overlap", lambda a, b: min(len(a), len(b))),
        ("cosine", lambda a, b: math.sqrt(len(a) * len(b))),
    ],
)
def test_similarity(changed, measure, divisor):
    graph, model = changed
    pairs = list(itertools.permutations(graph.vertices, 2))
    lists = [(set(model[u]), set(model[v])) for u, v in pairs]
    rows = pd.DataFrame(pairs, columns=["source", "target"])
    rows["similarity"] = [len(a & b) / divisor(a, b) if a & b else 0 for a, b in lists]
    found = vespid.similarity(graph, rows.source, rows.target, measure=measure)
    assert found.tolist() == pytest.approx(rows.similarity.tolist())

    ranked = (
        rows[rows.similarity > 0]
        .round(12)
        .sort_values("similarity", ascending=False, kind="stable")
    )
    expected = ranked.groupby("source").head(3).groupby("source").target.agg(list)
    found = vespid.most_similar(graph, k=3, measure=measure).to_pandas()
    assert found.groupby("source").target.agg(list).to_dict() == expected.to_dict()


def test_topological_order():
    draw = random.Random(3)
    rank = draw.sample(range(80), 80)
    model = nx.DiGraph(sorted(draw.sample(range(80), 2), key=rank.index) for _ in range(200))
    graph = vespid.from_networkx(model)
    found = vespid.topological_order(graph)
    layers = list(nx.topological_generations(model))
    assert found.generation.to_dict() == {v: k for k, layer in enumerate(layers) for v in layer}
    assert [found.generation[v] for v in found.order] == sorted(found.generation.to_dict().values())
    assert found.generations == len(layers)

    graph.insert_edges([100, 101, 101], [101, 100, 0])
    with pytest.raises(ValueError, match="from 100 to 101 lies on a cycle"):
        vespid.topological_order(graph)


def test_signatures_show_the_librarys_defaults():
    assert inspect.signature(vespid.pagerank).parameters["damping"].default == 0.85
    assert inspect.signature(vespid.closeness).parameters["direction"].default == "in"
    assert inspect.signature(vespid.most_similar).parameters["measure"].default == "jaccard"
