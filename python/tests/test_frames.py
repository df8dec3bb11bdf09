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


@pytest.mark.parametrize("directed", [False, True])
def test_arrow_edges_have_their_columns_types_and_gaps(frame, directed):
    frame["paid"] = frame.time.dt.tz_convert("Europe/Oslo").where(frame.coin.notna())
    graph = vespid.from_pandas(frame, columns=["coin", "paid"], directed=directed, duplicates="sum")
    expected = pa.Table.from_pandas(graph.to_pandas(), preserve_index=False)
    found = graph.to_arrow()
    assert found.to_pylist() == expected.to_pylist()
    assert found["paid"].type == expected["paid"].type and found["paid"].null_count == 1
    assert pa.types.is_dictionary(found["coin"].type)


@pytest.mark.parametrize(
    "ids", [["a", "b", "c", "d"], [-9, 3, 2**40, 2**41], [(0,), (1,), (2,), (3,)]]
)
def test_a_result_is_a_table_without_its_erased_vertices(ids):
    graph = vespid.Graph(ids[:1], ids[1:2], directed=True, vertices=ids)
    graph.erase_vertices(ids[2:3])
    result = vespid.bfs(graph, ids[0], parents=True)
    shown = [list(each) if isinstance(each, tuple) else each for each in ids]
    parents = [result.parent[ids[0]] and shown[0], shown[0], None]
    assert pa.table(result).to_pydict() == {
        "vertex": [shown[0], shown[1], shown[3]],
        "depth": [0, 1, -1],
        "parent": parents,
    }
    assert vespid.Graph(vertices=ids).to_arrow().to_pydict() == {"source": [], "target": []}


@pytest.mark.parametrize("numbered", [False, True])
def test_a_matrix_goes_out_as_a_list_for_each_row(numbered):
    graph = vespid.Graph([4, 6], [6, 9], directed=True, numbered=numbered)
    walks = vespid.random_walks(graph, [4, 9], 3)
    assert walks.to_arrow().to_pylist() == walks.tolist()


def test_duckdb_and_polars_read_edges_and_results(frame):
    duckdb, pl = pytest.importorskip("duckdb"), pytest.importorskip("polars")
    graph = vespid.from_pandas(frame, directed=True, duplicates="sum")
    edges = duckdb.from_arrow(graph.to_coo())
    assert edges.aggregate("max(source), sum(weight)").fetchall() == [("é", 7.5)]
    ranks = vespid.pagerank(graph)
    assert dict(pl.DataFrame(ranks).iter_rows()) == ranks.rank.to_dict()


def test_polars_categories_are_ids_and_values():
    pl = pytest.importorskip("polars")
    table = pl.DataFrame({"source": ["b", "a"], "target": ["c", "b"], "coin": ["x\0", "x"]})
    table = table.cast({"source": pl.Categorical, "target": pl.Enum(["unused", "c", "b"])})
    graph = vespid.from_pandas(
        table.cast({"coin": pl.Categorical}), columns=["coin"], directed=True
    )
    graph.insert_edges(table["source"], table["target"], columns={"coin": table["coin"]})
    graph.apply(table["target"], table["source"], insert=[False, False])
    assert graph.to_pandas().to_numpy().tolist() == [["a", "b", "x"], ["b", "c", "x\0"]]
    assert graph.num_vertices == 3


def test_a_column_may_offer_only_an_arrow_array():
    class Column:
        def __arrow_c_array__(self, requested_schema=None):
            return pa.array(["a", "b"]).__arrow_c_array__(requested_schema)

    assert vespid.Graph(Column(), Column()).ids.tolist() == ["a", "b"]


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


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, through_pickle])
@pytest.mark.parametrize(
    "rename", [str, ord, lambda name: (name,)], ids=["names", "numbers", "dict"]
)
def test_results_are_copied_with_their_ids(frame, duplicate, rename):
    ends = [[rename(name[0]) for name in frame[end]] for end in ("source", "target")]
    graph = vespid.Graph(*ends, columns={"coin": frame.coin, "time": frame.time}, directed=True)
    graph.erase_vertices([rename("é")])
    result, edges = vespid.bfs(graph, rename("b"), parents=True), graph.to_coo()
    walks = vespid.random_walks(graph, [rename("a")], 4)
    other = duplicate(result)
    assert other.parent.to_dict() == result.parent.to_dict()
    assert (other.depth[rename("c")], rename("é") in other.depth) == (1, False)
    assert other.depth.device == duplicate(walks).device == graph.device
    assert duplicate(walks).tolist() == walks.tolist()
    pd.testing.assert_frame_equal(duplicate(edges).to_pandas(), edges.to_pandas())
    assert all(graph.has_edges(duplicate(edges.sources), duplicate(edges.targets)))
    assert not np.shares_memory(duplicate(result.depth), result.depth)


def test_every_kind_of_result_can_be_pickled():
    graph, points = vespid.generate("urand", 5), np.random.default_rng(0).random((20, 2), "float32")
    algorithms = "pagerank katz betweenness leiden label_propagation connected_components"
    results = [getattr(vespid, name)(graph) for name in algorithms.split()]
    results += [graph.to_csr(), graph.to_coo(), vespid.sample_neighbors(graph, [0], [2, 2])]
    results += [vespid.kmeans(points, 2), vespid.gaussian_mixture(points, 2), vespid.pca(points, 1)]
    for result in results:
        # NumPy shows the type of an array of long long, but restores one of long.
        assert repr(through_pickle(result)) == repr(result).replace(", dtype=int64", "")
    assert (
        np.from_dlpack(through_pickle(graph.to_coo()).sources, device="cpu").tolist()
        == graph.to_coo().sources.tolist()
    )


def test_unsigned_ids_go_out_as_uint64():
    pa = pytest.importorskip("pyarrow")
    graph = vespid.Graph(np.array([2**63 + 1, 5], "uint64"), np.array([5, 6], "uint64"))
    edges = graph.to_arrow()
    assert edges["source"].type == edges["target"].type == pa.uint64()
    assert max(vespid.pagerank(graph).to_arrow()["vertex"].to_pylist()) == 2**63 + 1
