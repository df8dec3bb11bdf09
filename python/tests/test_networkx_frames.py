"""The graphs of ``from_pandas_edgelist(..., backend="vespid")``, against NetworkX's own."""

import copy
import inspect
import pickle
import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from networkx_cases import assert_agrees, assert_all_agree, downhill, tangle, web, with_teams

from vespid import networkx_backend
from vespid.networkx_backend import _frame_maps, _reader

pytestmark = pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])


def rows(graph):
    """In no order, with a row for each parallel edge."""
    return nx.to_pandas_edgelist(graph).fillna(1).sample(frac=1, random_state=1)


def both(frame, kind, edge_attr=True):
    given = {"edge_attr": edge_attr, "create_using": kind}
    return [nx.from_pandas_edgelist(frame, **given, backend=b) for b in ("vespid", "networkx")]


def lists(adjacency):
    return [(node, list(neighbors.items())) for node, neighbors in adjacency.items()]


def assert_same(graph, model):
    assert lists(graph.adj) == lists(model.adj)
    assert not model.is_directed() or lists(graph.pred) == lists(model.pred)
    assert list(graph.nodes(data=True)) == list(model.nodes(data=True))


@pytest.fixture
def pair(kind):
    return both(rows(web(nx.MultiDiGraph, loops=True)), kind)


@pytest.fixture
def no_fallback(monkeypatch):
    def fail(name):
        raise NotImplementedError(name)

    monkeypatch.setattr(networkx_backend, "networkx_own", fail)


@pytest.mark.parametrize("loops", [False, True])
def test_the_backends_functions_agree(kind, loops, no_fallback):
    for edges in tangle(nx.MultiDiGraph, 1, loops), web(nx.MultiDiGraph, 2, loops), downhill(kind):
        graph, model = map(with_teams, both(rows(edges), kind))
        assert_all_agree(graph, model)
        assert_agrees("betweenness_centrality", graph, model, k=5, seed=1)
        assert_agrees("shortest_path_length", graph, model, target=4, weight="weight")


def test_they_read_no_edge_in_python_and_convert_once(pair, monkeypatch):
    graph, _ = pair
    monkeypatch.delattr(_frame_maps.Adjacency, "__getitem__")
    with nx.config(cache_converted_graphs=False):
        first = _reader.read(graph, "weight").graph()
        for call in nx.pagerank, nx.clustering, nx.betweenness_centrality, nx.degree_centrality:
            assert len(call(graph)) == 24
        assert nx.dijkstra_path(graph, 0, 4)[-1] == 4
        assert _reader.read(graph, "weight").graph() is first


def test_it_answers_as_a_graph_does(pair, kind):
    graph, model = pair
    assert isinstance(graph, kind)
    assert_same(graph, model)
    questions = [
        len,
        lambda g: (g.is_directed(), g.is_multigraph(), g.number_of_edges(), g.size("weight")),
        lambda g: [node in g for node in (0, 0.0, 99, "0", None, [0])],
        lambda g: (list(g.nodes), list(g.edges), len(g.edges), list(g.edges([3, 99], "tenths"))),
        lambda g: (list(g.degree), g.degree[3], g.degree(3, "tenths"), list(g.degree([1, 2]))),
        lambda g: [list(g.neighbors(node)) for node in g],
        lambda g: [(g.has_edge(u, v), g.get_edge_data(u, v)) for u in range(25) for v in range(25)],
        lambda g: [g.number_of_edges(3, v) for v in g],
        lambda g: (str(g[3]), str(g.edges), g.edges[3, 3], nx.density(g), nx.degree_histogram(g)),
    ]
    if kind is nx.DiGraph:
        questions.append(lambda g: (list(g.in_degree), list(g.in_edges), list(g.predecessors(3))))
    for question in questions:
        assert question(graph) == question(model)
    with pytest.raises(nx.NetworkXError):
        graph.neighbors(99)


@pytest.mark.parametrize(
    "name",
    [
        lambda ids: ids.astype("uint8"),
        lambda ids: ids * 10**17 - 5,
        lambda ids: ids.astype("Int64"),
        lambda ids: ids / 2,
        lambda ids: "v" + ids.astype(str),
        lambda ids: ids.astype(str).astype("category"),
        lambda ids: ids.map(lambda v: (v, "x") if v % 2 else v),
        lambda ids: pd.to_datetime(ids, unit="D"),
        lambda ids: ids.astype(float if ids.name == "source" else int),
        lambda ids: ids.astype(str if ids.name == "source" else int),
    ],
)
def test_nodes_of_any_type(kind, name):
    frame = rows(web(nx.MultiDiGraph, loops=True))
    graph, model = both(frame.assign(source=name(frame.source), target=name(frame.target)), kind)
    assert_same(graph, model)
    assert list(map(type, graph)) == list(map(type, model))
    assert nx.pagerank(graph) == pytest.approx(nx.pagerank(model), abs=1e-4)


@pytest.mark.parametrize("edge_attr", [None, True, "label", ["when", "count"]])
def test_attributes_of_any_type(kind, edge_attr):
    frame = pd.DataFrame({"source": [1, 2, 2], "target": [2, 3, 1], "label": ["a", "b", "c"]})
    frame["when"] = pd.to_datetime([1, 2, 3], unit="D")
    frame["count"] = pd.array([4, 5, 6], "Int32")
    frame["small"], frame["flag"] = np.float32([0.1, 0.2, 0.3]), [True, False, True]
    graph, model = both(frame, kind, edge_attr)
    assert repr(lists(graph.adj)) == repr(lists(model.adj))
    for weight in "count", "small", "flag", "absent":
        assert_agrees("dijkstra_path_length", graph, model, source=1, target=3, weight=weight)


def test_a_frame_without_rows(kind):
    graph, model = both(rows(web(kind)).iloc[:0], kind)
    assert_same(graph, model)
    assert (graph.number_of_edges(), nx.pagerank(graph), nx.core_number(graph)) == (0, {}, {})


def test_networkx_answers_what_the_backend_lacks_or_declines(pair):
    questions = [
        lambda g: list(nx.dfs_edges(g, 0)),
        lambda g: nx.betweenness_centrality(g, endpoints=True),
        lambda g: nx.dijkstra_path(g, 0, 4, lambda u, v, data: data["tenths"] ** 2),
        lambda g: nx.community.louvain_communities(g, seed=1),
        lambda g: nx.maximum_flow_value(g, 0, 4, capacity="weight"),
        nx.node_connectivity,
        lambda g: nx.is_isomorphic(g, pair[1], backend="vespid" if g is pair[0] else None),
        lambda g: nx.to_numpy_array(g).tolist(),
        lambda g: lists(nx.relabel_nodes(g, str).adj),
        lambda g: lists(nx.compose_all([g, g]).adj),
        lambda g: list(nx.generate_edgelist(g)),
        lambda g: nx.clustering(g, backend="networkx"),
        lambda g: nx.pagerank(nx.restricted_view(g, [5], [])),
    ]
    for question in questions:
        assert question(pair[0]) == question(pair[1])


def test_edits_are_refused_and_change_nothing(pair):
    graph, model = pair
    edits = [
        lambda: graph.add_edge(0, 99),
        lambda: graph.remove_edges_from(nx.selfloop_edges(graph)),
        lambda: graph.update(nodes=[99]),
        lambda: graph[3][3].__setitem__("weight", 9),
        lambda: graph.edges[3, 3].update(weight=9),
        lambda: graph.to_undirected(as_view=True)[3][3].pop("weight"),
        lambda: nx.set_edge_attributes(graph, 9, "weight"),
        lambda: nx.relabel_nodes(graph, {0: 99}, copy=False),
    ]
    for edit in edits:
        with pytest.raises(nx.NetworkXError, match=r"G\.copy\(\)"):
            edit()
    assert nx.is_frozen(graph)
    assert_same(graph, model)


def test_it_does_not_follow_the_frame(kind):
    frame = rows(web(kind))
    graph, model = both(frame, kind)
    frame.iloc[:, :] = 1
    assert_same(graph, model)


def test_copies(pair, kind):
    graph, model = map(with_teams, pair)
    for twin in copy.copy(graph), copy.deepcopy(graph), pickle.loads(pickle.dumps(graph)):
        assert type(twin) is type(graph)
        assert_same(twin, model)
    copiers = [lambda g: g.copy(), lambda g: g.to_directed(), lambda g: g.to_undirected(), kind]
    for copier in copiers + [nx.reverse] * (kind is nx.DiGraph):
        ours, theirs = copier(graph), copier(model)
        assert type(ours) is type(theirs)
        for one in ours, theirs:
            one.add_edge(0, 99)
            one[3][3]["weight"] = one.nodes[3]["team"] = 9
        assert_same(ours, theirs)
    assert_same(graph, model)


def test_a_subgraph_stays_in_arrays(pair):
    chosen = random.Random(1).sample(range(30), 22)
    graph, model = (with_teams(one).subgraph(chosen) for one in pair)
    assert type(graph) is type(pair[0])
    assert graph.nodes[next(iter(graph))] is pair[0].nodes[next(iter(graph))]
    assert_same(graph, model)
    assert_all_agree(graph, model)
    assert list(nx.isolates(pair[0].subgraph([0]))) == [0]


def test_the_defaults_are_those_of_this_networkx(pair):
    leiden = getattr(nx.community, "leiden_communities", None)
    if leiden is None or "metric" not in inspect.signature(leiden).parameters:
        pytest.skip("needs NetworkX 3.7")
    assert leiden(pair[0], seed=1) == leiden(pair[1], seed=1, backend="vespid")


def test_what_it_cannot_make_is_an_error(kind):
    frame = rows(web(kind))
    for given in nx.MultiGraph, kind():
        with pytest.raises(NotImplementedError):
            nx.from_pandas_edgelist(frame, create_using=given, backend="vespid")
    with pytest.raises(NotImplementedError):
        both(frame.assign(source=np.nan), kind)
    with pytest.raises(nx.NetworkXError, match="absent"):
        both(frame, kind, "absent")
    with pytest.raises(KeyError, match="absent"):
        nx.from_pandas_edgelist(frame, "absent", backend="vespid")


def test_it_serves_more_graphs_than_a_process_can_hold(pair):
    parts = [pair[0].subgraph([0, 1]) for _ in range(800)]
    assert all(len(nx.pagerank(part)) == 2 for part in parts)
