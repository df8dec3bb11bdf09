"""Batches, ids, snapshots and windows."""

import random
import threading
from datetime import datetime, timedelta

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import vespid


def edges_of(graph):
    return {(row[0], row[1]): row[2:] for row in graph.to_pandas().itertuples(index=False)}


@pytest.mark.parametrize(
    "name", [int, lambda v: 10**15 * v - 2**62, "v{}".format, lambda v: (v, "x")]
)
@pytest.mark.parametrize("container", [list, pd.Series])
def test_batches_agree_with_a_dict(name, container):
    draw = random.Random(1)
    graph, model, seen = vespid.Graph(directed=True), {}, set()
    for size in range(5, 25):
        rows = [
            (
                name(draw.randrange(size)),
                name(draw.randrange(size)),
                draw.random(),
                draw.random() < 0.6,
            )
            for _ in range(40)
        ]
        before = dict(model)
        for source, target, weight, inserts in rows:
            if inserts:
                model[source, target] = (weight,)
                seen |= {source, target}
            else:
                model.pop((source, target), None)
        sources, targets, weights, insert = map(container, zip(*rows, strict=True))
        made = graph.apply(sources, targets, weights, insert=insert)

        assert edges_of(graph) == model
        assert set(graph.vertices) == seen
        new, gone = made.inserted_edges(), made.erased_edges()
        assert set(zip(new.sources, new.targets, strict=True)) == model.keys() - before.keys()
        assert set(zip(gone.sources, gone.targets, strict=True)) == before.keys() - model.keys()
        assert made.changed == sum(model[e] != before[e] for e in model.keys() & before.keys())
    graph.validate()


def test_sparse_ids_are_not_taken_for_a_count():
    graph = vespid.Graph(np.array([500, 10]), np.array([70000, 500]))
    assert not graph.numbered
    assert graph.vertices.tolist() == [10, 500, 70000]
    assert vespid.bfs(graph, 10).depth[70000] == 2


def test_a_numbered_graph_grows_to_cover_its_ids():
    graph = vespid.Graph(vertices=2)
    graph.insert_edges([1], [5])
    graph.add_vertices(2)
    assert graph.numbered
    assert graph.degrees().tolist() == [0, 1, 0, 0, 0, 1, 0, 0]


def test_ids_keep_their_types_and_every_digit():
    ids = [1, "1", 2**64 - 1, 2**64 - 2, 2**80, (1, 2), 0.5, "a\0b", "a\0c"]
    graph = vespid.Graph(ids[:-1], ids[1:])
    assert graph.vertices.tolist() == ids
    assert graph.has_edges(np.array([2**64 - 1], np.uint64), [2**64 - 2]).tolist() == [True]
    assert vespid.bfs(graph, (1, 2), parents=True).parent[0.5] == (1, 2)


@pytest.mark.parametrize(
    ("duplicates", "weight"), [("replace", 4), ("keep", 3), ("sum", 9), ("least", 2)]
)
def test_duplicates(duplicates, weight):
    graph = vespid.Graph(["a"], ["b"], [3])
    graph.insert_edges(["b", "a"], ["a", "b"], [2, 4], duplicates=duplicates)
    assert edges_of(graph) == {("a", "b"): (weight,)}


def test_erased_vertices_are_passed_over_until_an_edge_brings_them_back():
    graph = vespid.Graph(list("aaaab"), list("abcdc"))
    assert graph.erase_vertices(["a"]).erased == 4
    earlier = vespid.connected_components(graph).label
    assert "a" not in graph
    with pytest.raises(KeyError, match="'a' is not a vertex"):
        vespid.bfs(graph, ["b", "a"])
    graph.insert_edges(["a"], ["d"])
    assert graph.vertices.tolist() == list("abcd")
    assert earlier.to_dict() == {"b": "b", "c": "b", "d": "d"}
    assert "a" not in earlier


def test_erasing_and_asking_add_no_vertices():
    graph = vespid.Graph()
    assert graph.has_edges(["a"], ["b"]).tolist() == [False]
    graph.insert_edges(["a"], ["b"])
    assert graph.erase_edges(["x", "b"], ["y", "a"]).erased == 1
    assert not graph.has_edge("p", "q")
    assert graph.ids.tolist() == ["a", "b"]


def test_a_graphs_own_results_can_be_passed_back():
    graph = vespid.Graph(["a"], ["b"])
    new = graph.insert_edges(["x", "a"], ["y", "y"]).inserted_edges()
    assert vespid.Graph(new.sources, new.targets).vertices.tolist() == ["a", "x", "y"]
    assert graph.erase_edges(new.sources, new.targets).erased == 2


def test_a_batch_that_fails_leaves_no_trace():
    graph = vespid.Graph(["a"], ["b"], [1.0], max_memory=32 << 20)
    with pytest.raises(ValueError, match="NaN"):
        graph.insert_edges(["c"], ["d"], [np.nan])
    many = np.arange(3_000_000)
    with pytest.raises(MemoryError):
        graph.insert_edges(many % 2000, many // 2000)
    graph.insert_edges(["e"], ["a"])
    assert edges_of(graph) == {("a", "b"): (1,), ("a", "e"): (1,)}
    assert graph.ids.tolist() == ["a", "b", "e"]


def test_frames_come_back_with_their_columns():
    frame = pd.DataFrame(
        {
            "payer": pd.Categorical(["ann", "bob"]),
            "payee": ["bob", "cy"],
            "amount": pd.array([5, 7], "Int64"),
            "receipt": np.array([2**63 + 1, 4], np.uint64),
            "time": pd.to_datetime(["1970-01-01 01:00:01.5+01:00", "1970-01-02 01:00:00.0+01:00"]),
        }
    )
    graph = vespid.from_pandas(frame, "payer", "payee", "amount", columns=["receipt", "time"])
    first, second = frame["time"]
    assert edges_of(graph) == {("ann", "bob"): (5, 2**63 + 1, first), ("bob", "cy"): (7, 4, second)}


def test_networkx_graphs_come_back(model):
    assert nx.utils.graphs_equal(vespid.from_networkx(model).to_networkx(), model)


def test_matrices_come_back():
    matrix = scipy.sparse.coo_array(([1, 2, 4], ([0, 0, 2], [1, 1, 0])), shape=(4, 4))
    assert (vespid.from_scipy(matrix).to_scipy().toarray() == matrix.toarray()).all()
    named = vespid.from_scipy(matrix, directed=False, ids="wxyz")
    assert edges_of(named) == {("w", "x"): (3,), ("w", "y"): (4,)}
    with pytest.raises(ValueError, match=r"\(0, 1\) and \(1, 0\) differ"):
        vespid.from_scipy(matrix + 2 * matrix.T, directed=False)


def test_generators_give_the_known_graphs():
    assert vespid.generate("road", 16).num_edges == 156832 // 2


def test_a_snapshot_stays_while_another_thread_writes():
    graph = vespid.Graph(range(50), range(1, 51))
    past = graph.snapshot()

    def write(live):
        for v in range(50):
            live.apply([v, v], [v + 1, f"new{v}"], insert=[False, True])

    writer = threading.Thread(target=write, args=[graph])
    writer.start()
    while writer.is_alive():
        assert vespid.bfs(past, 0).depth.to_dict() == {v: v for v in range(51)}
    assert graph.num_vertices == 101
    del graph
    assert "new3" not in past
    assert past.num_edges == 50


def test_writers_and_readers_of_one_graph_take_turns():
    graph = vespid.Graph()

    def work(name):
        for v in range(40):
            graph.insert_edges([(name, v)], [(name, v + 1)])
            vespid.connected_components(graph).label.to_dict()

    threads = [threading.Thread(target=work, args=[name]) for name in "abc"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    graph.validate()
    assert (graph.num_edges, vespid.connected_components(graph).count) == (120, 3)


def test_a_window_forgets_old_edges():
    window = vespid.SlidingWindow(timedelta(days=2))
    day = [datetime(2024, 3, number) for number in range(1, 8)]
    window.apply(["a", "b"], ["b", "c"], times=day[:2])
    made = window.apply(["c"], ["d"], times=[day[3]])
    assert (made.inserted, made.erased) == (1, 1)
    assert list(edges_of(window)) == [("b", "c"), ("c", "d")]
    assert window.advance_to(day[6]).erased == 2
    assert window.vertices.tolist() == []
