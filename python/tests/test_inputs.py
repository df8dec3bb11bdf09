"""Whatever can be read exactly is, and all else is refused by name."""

import numpy as np
import pandas as pd
import pytest

import vespid


@pytest.mark.parametrize("numbered", [True, False])
@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", ">i4", object])
def test_ids_may_have_any_integer_type_and_layout(dtype, numbered):
    pairs = np.array([[0, 1], [1, 2], [3, 2]], dtype)
    pairs.flags.writeable = False
    graph = vespid.Graph(pairs[::-1, 0], pairs[::-1, 1], directed=True, numbered=numbered)
    assert graph.to_pandas().to_numpy().tolist() == pairs.tolist()


def test_the_fields_of_a_packed_record_are_read():
    rows = np.array([(1, 0, 2, 0.5)], "u1,i8,i4,f8")
    graph = vespid.Graph(rows["f1"], rows["f2"], rows["f3"], numbered=True)
    assert graph.to_pandas().to_numpy().tolist() == [[0, 2, 0.5]]


@pytest.mark.parametrize("numbered", [True, False, None])
def test_empty_batches_and_graphs(numbered):
    graph = vespid.Graph([], [], numbered=numbered)
    assert graph.insert_edges(np.array([]), pd.Series([]), []).inserted == 0
    assert vespid.pagerank(graph).rank.to_dict() == {}
    assert vespid.connected_components(graph).label.to_pandas().empty
    assert graph.to_pandas().empty


@pytest.mark.parametrize(
    ("sources", "error", "message"),
    [
        ([0, -1], ValueError, r"sources\[1\] is not from 0"),
        (np.array([0, -5], np.int32), ValueError, r"sources\[1\] is not from 0"),
        (np.array([2**31, 0], np.uint32), ValueError, r"sources\[0\] is not from 0"),
        (np.array([0, 2**32 + 1]), ValueError, r"sources\[1\] is not from 0"),
        ([0, 2**70], ValueError, "too large"),
        ([0, 1.5], TypeError, "must hold integers, not float64"),
        (np.array([True, False]), TypeError, "must hold integers, not bool"),
        (["a", "b"], TypeError, "must hold numbers, not str"),
        ([0, None], TypeError, "must hold numbers, not NoneType"),
        (np.zeros((2, 1), int), ValueError, "must have 1 dimension, not 2"),
        ([0], ValueError, "1 sources but 2 targets"),
        (7, TypeError, "a list or an array, not int"),
        ({0, 1}, TypeError, "a list or an array, not set"),
        (pd.Series([0, None], dtype="Int64"), ValueError, "missing values"),
        (np.ma.array([0, 1], mask=[0, 1]), ValueError, "missing values"),
    ],
)
def test_bad_numbers_for_ids(sources, error, message):
    graph = vespid.Graph(numbered=True)
    with pytest.raises(error, match=message):
        graph.insert_edges(sources, [0, 1])
    assert graph.num_vertices == 0


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
@pytest.mark.parametrize("bad", [-1, -(2**31), 2**31 - 1])
def test_a_bad_id_refuses_a_whole_batch_of_any_kind(dtype, bad):
    good, spoilt = np.array([0, 5], dtype), np.array([1, bad], dtype)
    graph = vespid.Graph([0], [1], numbered=True)
    window = vespid.SlidingWindow(1, numbered=True)
    for call in (
        graph.insert_edges,
        graph.erase_edges,
        lambda *ends: graph.apply(*ends, insert=[False, True]),
        lambda *ends: window.apply(*ends, times=[9, 0]),
        lambda *ends: vespid.Graph(*ends, numbered=True),
    ):
        with pytest.raises(ValueError, match=r"targets\[1\] is not from 0"):
            call(good, spoilt)
    assert (graph.num_vertices, graph.num_edges, window.num_vertices) == (2, 1, 0)


@pytest.mark.parametrize(
    ("sources", "error", "message"),
    [
        ("ab", TypeError, "a list or an array, not str"),
        (["a", None], ValueError, "None cannot be a vertex id"),
        (["a", float("nan")], ValueError, "nan cannot be a vertex id"),
        (pd.Series(["a", None]), ValueError, "missing values"),
        (np.array([1.0, 2.5]), TypeError, "integers or names, not float64"),
        ([["a"], ["b"]], TypeError, "unhashable"),
        (np.zeros((2, 1), int), ValueError, "must have 1 dimension, not 2"),
        (["a"], ValueError, "1 sources but 2 targets"),
    ],
)
def test_bad_ids_of_ones_own(sources, error, message):
    graph = vespid.Graph()
    with pytest.raises(error, match=message):
        graph.insert_edges(sources, ["x", "y"])
    assert graph.num_vertices == 0


@pytest.mark.parametrize(
    ("options", "arguments", "error", "message"),
    [
        (
            {"weight_type": "float32"},
            {"weights": [0.5, 0.1]},
            ValueError,
            r"weights\[1\] would change",
        ),
        ({}, {"weights": np.array([1, 2**53 + 1])}, ValueError, r"weights\[1\] would change"),
        ({}, {"weights": np.array([2**64 - 1, 1], "u8")}, ValueError, r"weights\[0\] would change"),
        ({}, {"weights": [0.5, 2**53 + 1]}, ValueError, "too large"),
        ({}, {"weights": np.array([1j, 2])}, TypeError, "not complex128"),
        ({}, {"weights": ["1", "2"]}, TypeError, "not str"),
        ({}, {"weights": []}, ValueError, "2 sources but 0 weights"),
        ({}, {"insert": []}, ValueError, "2 sources but 0 entries of insert"),
        ({}, {"insert": [1, 2]}, ValueError, r"insert\[1\] would change as bool"),
        ({}, {"columns": {"n": [1, 2]}}, ValueError, "no column named 'n'"),
        ({"column_types": {"n": "int32"}}, {"columns": {"n": [1, 2**31]}}, ValueError, r"n\[1\]"),
        ({"column_types": {"n": "int64"}}, {"columns": {"n": [1.0, 2.5]}}, ValueError, r"n\[1\]"),
        (
            {"column_types": {"n": "int64"}},
            {"columns": {"n": [2.0**63, 1.0]}},
            ValueError,
            r"n\[0\]",
        ),
        ({"column_types": {"n": "uint32"}}, {"columns": {"n": [-1, 1]}}, ValueError, r"n\[0\]"),
        ({}, {"duplicates": "max"}, ValueError, "one of 'replace', 'keep'"),
        ({}, {"drop_loops": "no"}, TypeError, "True or False"),
    ],
)
def test_no_value_is_silently_changed(options, arguments, error, message):
    graph = vespid.Graph(**options)
    with pytest.raises(error, match=message):
        graph.apply([0, 1], [1, 2], **({"insert": [True, True]} | arguments))
    assert graph.num_vertices == 0


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda g: vespid.bfs("graph", 0), TypeError, "must be a vespid.Graph, not str"),
        (lambda g: vespid.bfs(g, "z"), KeyError, "'z' is not a vertex"),
        (lambda g: vespid.bfs(g, ["a", "z"]), KeyError, "'z' is not a vertex"),
        (lambda g: vespid.bfs(g, "a", max_depth=-1), ValueError, "max_depth must be from 0"),
        (lambda g: vespid.bfs(g, "a", max_depth=1.5), TypeError, "max_depth must be an integer"),
        (lambda g: vespid.bfs(g, "a").depth["z"], KeyError, "'z' is not a vertex"),
        (lambda g: vespid.shortest_paths(g, "a"), ValueError, "from 'b' to 'c' has the weight -2"),
        (lambda g: vespid.pagerank(g, damping="high"), TypeError, "damping must be a number"),
        (lambda g: vespid.pagerank(g, damping=1), ValueError, "damping"),
        (lambda g: vespid.pagerank(g, personalization=[]), ValueError, "personalization is empty"),
        (lambda g: vespid.multiply(g, [1]), ValueError, "one entry for each"),
        (lambda g: vespid.multiply(g, {"z": 1}), KeyError, "'z' is not a vertex"),
        (lambda g: vespid.modularity(g, {"a": 0, "b": 0}), ValueError, "nothing for vertex 'c'"),
        (lambda g: vespid.jaccard(g, ["a"], ["b", "c"]), ValueError, "1.*2"),
        (lambda g: g.erase_vertices(["z"]), KeyError, "'z' is not a vertex"),
        (lambda g: g.add_vertices(3), TypeError, "a list or an array, not int"),
        (lambda g: vespid.Graph(vertices=3).erase_vertices([7]), KeyError, "7 is not a vertex"),
        (lambda g: vespid.bfs(vespid.Graph(vertices=3), [7]), KeyError, "7 is not a vertex"),
        (lambda g: vespid.Graph([0], [1]).insert_edges([1], [2], [3]), ValueError, "weight_type"),
        (lambda g: vespid.Graph([(0, 1)]), TypeError, "both sources and targets"),
        (lambda g: vespid.Graph(column_types={"n": "int8"}), TypeError, "not int8"),
        (lambda g: vespid.Graph(device="tpu"), ValueError, "device must be"),
        (lambda g: vespid.Graph(device="cuda:99"), vespid.DeviceError, "cannot use cuda:99"),
        (lambda g: vespid.from_pandas(g.to_pandas(), "from"), KeyError, "no column 'from'"),
        (lambda g: vespid.from_scipy(g.to_scipy()[:2]), ValueError, "must be square"),
        (lambda g: vespid.kmeans(np.full((9, 2), 0.1)), ValueError, "convert points to float32"),
        (lambda g: vespid.kmeans(np.zeros(9)), ValueError, "must have 2 dimensions"),
        (lambda g: vespid.pca(np.zeros((9, 0))), ValueError, "values, not 0"),
    ],
)
def test_bad_calls(call, error, message):
    with pytest.raises(error, match=message):
        call(vespid.Graph(["a", "b"], ["b", "c"], [1, -2]))
