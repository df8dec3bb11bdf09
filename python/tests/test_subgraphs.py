"""Reading and cutting a graph, and the columns of its vertices."""

import pickle

import matplotlib
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import vespid

matplotlib.use("agg")


def assert_same(part, expected):
    part.validate()
    assert part.directed == expected.is_directed()
    assert nx.utils.graphs_equal(part.to_networkx(), expected.copy())


@pytest.fixture
def payments():
    frame = pd.DataFrame(
        {
            "source": ["ann", "bob", "bob", "cy", "di"],
            "target": ["bob", "ann", "cy", "di", "di"],
            "weight": [5.0, 7.0, 100.0, 0.1, 3.0],
            "coin": ["eur", "chf", "eur", None, "eur"],
            "fee": [1, 2, 2**60 + 1, 4, 5],
            "day": pd.date_range("2024-03-01", periods=5, tz="Europe/Paris"),
        }
    )
    return vespid.from_pandas(frame, directed=True, columns=["coin", "fee", "day"])


def test_neighbors_and_degrees(changed):
    graph, model = changed
    for weight in (None, "weight"):
        options = {"weighted": bool(weight)}
        assert graph.degrees("both", **options).to_dict() == dict(model.degree(weight=weight))
        if graph.directed:
            assert graph.degrees(**options).to_dict() == dict(model.out_degree(weight=weight))
            assert graph.degrees("in", **options).to_dict() == dict(model.in_degree(weight=weight))
    for v in model:
        assert set(graph.neighbors(v)) == set(model[v])
        assert sorted(graph.neighbors(v, "both")) == sorted(set(nx.all_neighbors(model, v)))
        entering = set(model.in_edges(v, "weight")) if graph.directed else set()
        rows = graph.edges_at(v, "both").to_pandas().itertuples(index=False, name=None)
        assert sorted(rows) == sorted(set(model.edges(v, "weight")) | entering)
    with pytest.raises(KeyError, match="nobody"):
        graph.neighbors("nobody")


def test_values_of_pairs(payments):
    whole = payments.to_pandas()
    found = payments.find_edges(["cy", "bob"], ["di", "cy"]).to_pandas()
    pd.testing.assert_frame_equal(found, whole.iloc[[3, 2]].reset_index(drop=True))
    assert payments.edges_at("ann", "in").to_pandas().coin.tolist() == ["chf"]
    with pytest.raises(ValueError, match="from 'cy' to 'bob' is not in the graph"):
        payments.find_edges(["cy"], ["bob"])


def test_parts_that_algorithms_find(changed):
    graph, model = changed
    some, hub = list(model)[::2], max(model, key=model.degree)
    assert_same(vespid.induced_subgraph(graph, some), model.subgraph(some))
    assert_same(vespid.ego_graph(graph, hub, 2), nx.ego_graph(model, hub, 2))
    assert_same(
        vespid.ego_graph(graph, hub, direction="both"), nx.ego_graph(model, hub, undirected=True)
    )
    simple = nx.Graph(model)
    simple.remove_edges_from(list(nx.selfloop_edges(simple)))
    giant = max(nx.connected_components(simple), key=len)
    assert_same(vespid.largest_component(graph), model.subgraph(giant))
    if graph.directed:
        giant = max(nx.strongly_connected_components(model), key=len)
        assert_same(vespid.largest_component(graph, strong=True), model.subgraph(giant))
    for k in (None, 2, 99):
        assert_same(vespid.k_core(graph, k), model.subgraph(nx.k_core(simple, k)))
    truss = nx.k_truss(simple, 3)
    in_truss = [edge for edge in model.edges if truss.has_edge(*edge)]
    assert_same(vespid.k_truss(graph, 3), model.edge_subgraph(in_truss))


def test_masks_of_edges(changed):
    graph, model = changed
    expected = model.edge_subgraph((u, v) for u, v, w in model.edges(data="weight") if w > 2)
    frame = graph.to_pandas().sort_values("weight")
    by_arc = graph.to_coo().weights > 2
    for chosen in (frame.weight > 2, frame[frame.weight > 2], by_arc, list(expected.edges)):
        assert_same(vespid.edge_subgraph(graph, chosen), expected)
    with pytest.raises(ValueError, match="one entry for each edge"):
        vespid.edge_subgraph(graph, [True])
    with pytest.raises(TypeError, match="True and False"):
        vespid.edge_subgraph(graph, np.ones(graph.num_edges, int))


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ({"coin": "eur"}, [0, 2, 4]),
        ({"coin": ["eur", "chf"], "weight": (5, 50)}, [0, 1]),
        ({"fee": 2**60 + 1}, [2]),
        ({"day": "2024-03-02"}, [1]),
        ({"day": (pd.Timestamp("2024-03-04", tz="Europe/Paris"), None)}, [3, 4]),
    ],
)
def test_edges_by_their_values(payments, where, rows):
    expected = payments.to_pandas().iloc[rows].reset_index(drop=True)
    pd.testing.assert_frame_equal(vespid.edges_where(payments, where).to_pandas(), expected)


def test_a_part_knows_nothing_of_other_vertices(payments, tmp_path):
    payments.set_vertex_column("age", {"ann": 30, "di": 77})
    part = vespid.ego_graph(payments, "ann")
    assert part.ids.tolist() == ["ann", "bob"]
    vespid.write_graph(part, tmp_path / "part.vespid")
    assert vespid.read_graph(tmp_path / "part.vespid").ids.tolist() == ["ann", "bob"]
    part.insert_edges(["bob"], ["zoe"])
    assert "zoe" not in payments


def test_numbers_stay_the_ids_of_a_part():
    graph = vespid.Graph([0, 7, 8], [1, 8, 9], numbered=True)
    assert vespid.bfs(vespid.largest_component(graph), 7).depth.to_dict() == {7: 0, 8: 1, 9: 2}


def test_copies(payments):
    whole = payments.to_pandas()
    turned = vespid.reversed_graph(payments)
    assert turned.find_edges(whole.target, whole.source).to_pandas().fee.equals(whole.fee)
    turned.insert_edges(["zoe"], ["ann"])
    payments.add_vertices(["yan"])
    assert (turned.ids[-1], payments.ids[-1]) == ("zoe", "yan")

    with pytest.raises(ValueError, match=r"'ann', 'bob'.*duplicates"):
        vespid.undirected_graph(payments)
    summed = vespid.undirected_graph(payments, duplicates="sum")
    assert summed.to_pandas().weight.tolist() == [12, 100, 0.1, 3]

    by_fee = vespid.weighted_by(payments, "fee")
    assert vespid.shortest_path(by_fee, "bob", "ann").length == 2
    with pytest.raises(ValueError, match="'coin' holds values of type category"):
        vespid.weighted_by(payments, "coin")


def test_parts_of_an_event_graph():
    events = vespid.EventGraph(window=10, directed=True)
    events.append(["old", "a", "a", "b"], ["a", "b", "b", "c"], [9, 1, 2, 4], times=[0, 8, 9, 12])
    part = vespid.ego_graph(events, "a")
    assert part.to_pandas()[["source", "weight", "count"]].values.tolist() == [["a", 3, 2]]
    assert vespid.closeness(events).reached.to_dict() == {"a": 1, "b": 2, "c": 3}
    events.append(["c"], ["a"], [1], times=[13])
    assert vespid.closeness(events).reached.to_dict() == {"a": 3, "b": 3, "c": 3}


def test_columns_of_vertices(payments, tmp_path):
    expected = pd.DataFrame(
        {
            "account": pd.array([2**60 + 1, None, 7, 8], "Int64"),
            "land": pd.Categorical(["fr", "ch", None, "fr"]),
            "since": pd.to_datetime(["2020-01-01", None, "2021-06-01", "2022-01-01"]),
            "risk": [0.5, np.nan, 0.25, 0.0],
        },
        payments.vertices,
    )
    for name, values in expected.items():
        payments.set_vertex_column(name, values)
    vespid.write_graph(payments, tmp_path / "all.vespid")
    copies = payments.snapshot(), pickle.loads(pickle.dumps(payments))
    for graph in (payments, *copies, vespid.read_graph(tmp_path / "all.vespid")):
        pd.testing.assert_frame_equal(graph.vertex_columns(), expected)

    french = vespid.vertices_where(payments, {"land": "fr", "risk": (None, 0.4)})
    assert french.vertex_columns().account.to_dict() == {"di": 8}
    assert french.num_edges == 1
    vespid.write_graph(payments, tmp_path / "all.graphml")
    assert nx.read_graphml(tmp_path / "all.graphml").nodes["bob"]["land"] == "ch"
    with pytest.warns(vespid.Notice, match="vertices' own columns are lost"):
        vespid.write_graph(payments, tmp_path / "all.txt")

    payments.erase_vertex_column("risk")
    assert "risk" in copies[0].vertex_columns()
    with pytest.raises(ValueError, match="no column named 'risk'"):
        vespid.vertices_where(payments, {"risk": 1})
    with pytest.raises(ValueError, match="'zoe', which is no vertex"):
        payments.set_vertex_column("risk", {"zoe": 1})


def test_a_vertex_without_an_answer_has_no_value(payments):
    found = vespid.bfs(payments, "cy")
    payments.set_vertex_column("depth", found.depth)
    assert vespid.vertices_where(payments, {"depth": (None, 1)}).ids.tolist() == ["cy", "di"]
    payments.erase_vertices(["di"])
    payments.insert_edges(["di"], ["ann"])
    assert payments.vertex_columns().depth.dropna().to_dict() == {"cy": 0}
    with pytest.raises(TypeError, match=r"such as \.depth"):
        payments.set_vertex_column("depth", found)
    with pytest.raises(TypeError, match="no mask"):
        vespid.induced_subgraph(vespid.Graph([0], [1]), [True, False])


def test_drawing(payments):
    payments.set_vertex_column("land", {"ann": "$fr_$", "bob": "ch"})
    rank = vespid.pagerank(payments).rank
    axes = vespid.plot.draw(vespid.ego_graph(payments, "bob"), color="land", size=rank)
    axes.figure.canvas.draw()
    assert [text.get_text() for text in axes.texts] == ["ann", "bob", "cy"]
    assert {text.get_text() for text in axes.get_legend().texts} == {"$fr_$", "ch"}
    assert len(axes.patches) == 3

    axes = vespid.plot.draw(vespid.from_networkx(nx.path_graph(9)), color=np.arange(9.0))
    points = np.array([text.get_position() for text in axes.texts])
    assert np.linalg.norm(points - points[0], axis=1) == pytest.approx(range(9), abs=0.1)
    with pytest.raises(ValueError, match="room for 1000 vertices"):
        vespid.plot.draw(vespid.Graph(vertices=1001))
    matplotlib.pyplot.close("all")
