"""Other libraries' tables, and copies of graphs. pandas gives the answers."""

import copy
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import vespid

pa = pytest.importorskip("pyarrow")


@pytest.fixture
def frame():
    return pd.DataFrame(
        {
            "source": ["ann", "bob", "ann", "é"],
            "target": ["bob", "cy", "bob", "ann"],
            "weight": [0.5, 2, 1, 4],
            "coin": ["eur", None, "usd", "eur"],
            "time": pd.date_range("2024-03-01", periods=4, tz="UTC", unit="us"),
        }
    )


def edges_of(table):
    graph = vespid.from_pandas(table, columns=["coin"], directed=True, duplicates="sum")
    edges = graph.to_pandas()
    return (
        edges.assign(time=edges.time.dt.tz_convert("UTC"))
        .astype(object)
        .fillna("")
        .to_numpy()
        .tolist()
    )


@pytest.mark.parametrize("library", ["pyarrow", "polars", "duckdb"])
def test_any_arrow_table_gives_the_graph_of_its_frame(frame, library):
    module = pytest.importorskip(library)
    table = pa.Table.from_pandas(frame)
    if library == "pyarrow":
        table = pa.RecordBatchReader.from_batches(table.schema, table.to_batches(3))
    else:
        table = module.from_arrow(table)
    assert edges_of(table) == edges_of(frame)


def test_a_polars_column_is_an_array():
    pl = pytest.importorskip("polars")
    graph = vespid.Graph(
        pl.Series(["a", "b"]), pl.Series(["b", "c"]), pl.Series([Decimal("0.1"), Decimal("2.7")])
    )
    assert graph.to_pandas().to_numpy().tolist() == [["a", "b", 0.1], ["b", "c", 2.7]]
    with pytest.raises(ValueError, match="missing values"):
        graph.insert_edges(pl.Series(["a", None]), ["x", "y"], [1, 1])


def test_whole_floats_decimals_and_gaps_are_read():
    fee = pd.Series([7, None], dtype="Int64")
    graph = vespid.Graph(np.array([1.0, 2.0]), [2, 3], [Decimal("0.1"), 2], columns={"fee": fee})
    expected = pd.DataFrame(
        {"source": [1, 2], "target": [2, 3], "weight": [0.1, 2], "fee": [7, np.nan]}
    )
    pd.testing.assert_frame_equal(graph.to_pandas(), expected)
    for rounded in np.array([2.0**53]), np.float32([2**24]), pa.array([0.5]):
        with pytest.raises(TypeError, match="integers or names"):
            vespid.Graph(rounded, [1])
    with pytest.raises(ValueError, match="too large for reals"):
        vespid.Graph([1, 2], [2, 3], columns={"wei": pa.array([2**60 + 1, None])})


def test_edges_and_results_go_out_as_arrow(frame):
    graph = vespid.from_pandas(frame, directed=True, duplicates="sum")
    pd.testing.assert_frame_equal(graph.to_arrow().to_pandas(), graph.to_pandas())
    assert graph.to_coo().to_arrow() == graph.to_arrow()
    assert vespid.shortest_paths(graph, "bob", parents=True).distance.to_arrow().to_pydict() == {
        "vertex": ["ann", "bob", "cy", "é"],
        "distance": [np.inf, 0, 2, np.inf],
    }


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, through_pickle])
@pytest.mark.parametrize("directed", [False, True])
def test_a_copy_is_a_graph_of_its_own(frame, duplicate, directed):
    graph = vespid.from_pandas(
        frame, columns=["coin"], directed=directed, duplicates="sum", in_edges=True
    )
    graph.add_vertices(["alone"])
    graph.erase_vertices(["cy"])
    before = graph.to_pandas()
    other = duplicate(graph)
    for each in other, duplicate(graph.snapshot()):
        pd.testing.assert_frame_equal(each.to_pandas(), before)
        assert (each.ids.tolist(), each.vertices.tolist()) == (
            graph.ids.tolist(),
            graph.vertices.tolist(),
        )
    assert other.memory().used == graph.memory().used
    other.insert_edges(["new"], ["ann"], [1], columns={"coin": ["gbp"]})
    pd.testing.assert_frame_equal(graph.to_pandas(), before)
    assert "new" in other and "new" not in graph


def test_copies_keep_the_kind_of_their_ids():
    numbered = through_pickle(vespid.Graph([0], [3], numbered=True))
    assert (numbered.numbered, numbered.num_vertices) == (True, 4)
    assert through_pickle(vespid.Graph([(1, 2)], ["x"])).has_edge("x", (1, 2))
    empty = through_pickle(vespid.Graph())
    assert empty.insert_edges(["a"], ["b"], [2.5]).inserted == 1
