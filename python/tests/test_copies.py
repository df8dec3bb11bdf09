"""Copies and pickles of windows, changes and incremental objects. The original is the reference."""

import copy
import pickle

import pandas as pd
import pytest

import vespid
from vespid import _native, incremental


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


deep = pytest.mark.parametrize("duplicate", [copy.deepcopy, through_pickle])


def state_of(window):
    frame = window.to_pandas()
    facts = window.now, window.length, window.vertices.tolist(), window.column_types
    return frame.to_dict("list"), facts


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, through_pickle])
@pytest.mark.parametrize(
    ("length", "options", "times"),
    [
        (10, {}, [2**60 + t for t in (1, 5, 9, 12, 16)]),
        (10, {"directed": True}, [1, 5, 9, 12.5, 16]),
        (1.0, {}, [0.1, 0.5, 0.9, 1.2, 1.6]),
        ("10s", {"time_unit": "ms"}, [1000, 5000, 9000, 12000, 16000]),
        ("10d", {}, [pd.Timestamp(2024, 3, d, tz="Asia/Tokyo") for d in (1, 5, 9, 12, 16)]),
    ],
)
def test_a_copied_window_goes_on_as_the_original(duplicate, length, options, times):
    window = vespid.SlidingWindow(length, column_types={"coin": "category"}, **options)
    steps = [
        lambda w: w.apply(
            ["a", "b"], ["b", "c"], [1, 2], times=times[:2], columns={"coin": ["x", "y"]}
        ),
        lambda w: w.advance_to(times[2]),
        lambda w: w.apply(["d"], ["e"], [3], times=times[3:4], columns={"coin": ["z"]}),
        lambda w: w.erase_vertices(["d"]),
        lambda w: w.advance_to(times[4]),
    ]
    for step in steps:
        other, before = duplicate(window), state_of(window)
        assert state_of(other) == before
        made = step(other)
        assert state_of(window) == before
        assert repr(step(window)) == repr(made)
        assert state_of(other) == state_of(window)
    assert window.num_edges == 0


KINDS = {
    "bfs": (lambda g: incremental.Bfs(g, ["v0", "v37"], max_depth=2), "depth"),
    "paths": (lambda g: incremental.ShortestPaths(g, ["v0", "v37"], parents=True), "distance"),
    "components": (incremental.Components, "label"),
    "triangles": (incremental.Triangles, "coefficient"),
    "pagerank": (
        lambda g: incremental.PageRank(g, damping=0.6, tolerance=1e-10, personalization={"v37": 1}),
        "rank",
    ),
}


@deep
@pytest.mark.parametrize("kind", KINDS)
def test_a_copied_object_follows_the_copied_graph(undirected, duplicate, kind):
    begin, field = KINDS[kind]
    graph = vespid.from_networkx(undirected)
    live = begin(graph)
    live.update(graph.erase_vertices(["v0"]))
    graph.add_vertices(["late"])
    other_graph, other = duplicate((graph, live))
    batch = ["v0", "late"], ["late", "v74"], [1, 2]
    other.update(other_graph.insert_edges(*batch))
    made = graph.insert_edges(*batch)
    with pytest.raises(ValueError, match="behind its graph"):
        duplicate(live)
    with pytest.raises(ValueError, match="graph"):
        other.update(made)
    live.update(made)
    expected = getattr(live.result(), field).to_dict()
    assert getattr(other.result(), field).to_dict() == pytest.approx(expected, abs=1e-8)


def test_a_shallow_copy_follows_the_same_graph():
    graph = vespid.Graph([1, 3], [2, 4])
    parts = incremental.Components(graph)
    other = copy.copy(parts)
    other.update(graph.insert_edges([2], [3]))
    assert (parts.result().count, other.result().count) == (2, 1)


@deep
def test_copied_communities_keep_their_ids(duplicate):
    graph = vespid.Graph([0, 1, 2, 3, 4, 5, 6, 7, 8], [1, 2, 0, 4, 5, 3, 7, 8, 6])
    live = incremental.Communities(graph)
    live.update(graph.erase_vertices([0, 1, 2]))
    before = live.result().community.to_dict()
    assert before != vespid.leiden(graph).community.to_dict()
    assert duplicate(live).result().community.to_dict() == before


def test_pickled_changes_list_their_edges():
    graph = vespid.Graph(["a", "b"], ["b", "c"], [1, 1])
    parts = incremental.Components(graph)
    made = graph.apply(["a", "b", "x"], ["b", "c", "y"], [1, 5, 1], insert=[False, True, True])
    other = through_pickle(made)
    assert repr(other) == "Changes(inserted=1, erased=1, changed=1)"
    lists = other.inserted_edges(), other.erased_edges(), other.changed_edges()
    assert [each.to_pandas().values.tolist() for each in lists] == [
        [["x", "y"]],
        [["a", "b"]],
        [["b", "c"]],
    ]
    with pytest.raises(ValueError, match="graph"):
        parts.update(other)
    parts.update(copy.deepcopy(made))
    assert parts.result().count == 3
    for numbered in False, True:
        again = through_pickle(
            through_pickle(vespid.Graph(numbered=numbered).insert_edges([7], [9]))
        )
        assert (again.inserted_edges().targets.tolist(), len(again.erased_edges())) == ([9], 0)


def test_a_pickle_from_a_missing_gpu_opens_here(monkeypatch):
    window = vespid.SlidingWindow(5)
    window.apply(["a"], ["b"], times=[1])
    graph = vespid.Graph(["a"], ["b"])
    with monkeypatch.context() as patch:
        patch.setattr(_native.Device, "name", "cuda:99")
        stored = pickle.dumps((window, graph, incremental.Components(graph), graph.degrees()))
    assert b"cuda:99" in stored
    window, graph, parts, degrees = pickle.loads(stored)
    assert degrees.to_dict() == {"a": 1, "b": 1}
    assert window.has_edge("a", "b") and graph.has_edge("a", "b") and parts.result().count == 1
