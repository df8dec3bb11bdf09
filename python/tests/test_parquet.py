"""Parquet files. A CSV file of the same rows, which the library itself parses, is the reference."""

import errno
import json
import uuid
import warnings

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import vespid

PAYMENTS = {
    "note": ["x", "y", "z", "w", "v"],
    "Payee": ["bob", "cy", "bob", "di", "ann"],
    "payer": ["ann", "bob", "ann", "di", "bob"],
    "amount": [1.5, 2.0, 4.0, 8.0, 16.0],
    "timestamp": [5, 4, 3, 2, 1],
}
SIGNED = {
    "op": ["add", "add", "delete", "add", "remove", "add"],
    "src": [1, 2, 2, 1, 4, 5],
    "dst": [2, 3, 1, 2, 5, 4],
    "weight": [1.0, 2.0, None, 7.0, None, None],
    "time": [1, 2, 3, 4, 9, 5],
}
SUMMED = {"columns": "weight=amount", "duplicates": "sum"}


def outcome(read, path, options):
    """What a call gives and says, without the file's name."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            got = read(path, **options)
        except ValueError as problem:
            return str(problem).removeprefix(f"{path}: ").removeprefix("line 1: ")
    notices = [str(each.message).removeprefix(f"{path}: ") for each in caught]
    if isinstance(got, pd.DataFrame):
        return got.to_dict("list"), got.attrs, notices
    return got.to_pandas().to_dict("list"), got.ids.tolist(), got.directed, notices


@pytest.mark.parametrize("read", [vespid.read_graph, vespid.read_edges])
@pytest.mark.parametrize(
    ("columns", "options"),
    [
        (PAYMENTS, {}),
        (PAYMENTS, {"columns": "weight=amount"}),
        (PAYMENTS, SUMMED),
        (PAYMENTS, SUMMED | {"directed": True, "keep": "note"}),
        (PAYMENTS, SUMMED | {"drop_loops": True}),
        (PAYMENTS, SUMMED | {"bipartite": True}),
        (PAYMENTS, {"columns": "weight=amount", "unweighted": True}),
        (PAYMENTS, {"columns": "_,src,dst"}),
        (PAYMENTS, {"columns": {"src": "2", "dst": "NOTE", "time": "_"}}),
        (PAYMENTS, {"keep": "amount", "column_types": {"amount": "float32"}}),
        (PAYMENTS, {"keep": "fee"}),
        (PAYMENTS, {"columns": "src=who"}),
        ({"user": [1], "item": [2], "stars": [3]}, {}),
        ({"user": [1, 7], "item": [2, 1]}, {}),
        ({"head": [1, 7], "tail": ["a", "b"]}, {"bipartite": True}),
        ({"src": [1], "dst": [2], "Type": ["Directed"]}, {}),
        ({"src": [1], "dst": [2], "time": ["2024-03-01T10:00:00"]}, {}),
        ({"src": [1], "dst": [2], "time": ["01|03|2024"]}, {"time_format": "%d|%m|%Y"}),
        (SIGNED, {}),
        (SIGNED, {"directed": True}),
        (SIGNED, {"columns": "time=_", "duplicates": "sum"}),
    ],
)
def test_it_is_read_as_a_csv_file_is(tmp_path, read, columns, options):
    pd.DataFrame(columns).to_csv(tmp_path / "text", index=False)
    pq.write_table(pa.table(columns), tmp_path / "typed", row_group_size=2)
    expected = outcome(read, tmp_path / "text", options | {"header": True})
    assert outcome(read, tmp_path / "typed", options) == expected


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("ids", [["b", "c", "a", "d"], [-5, 2**40, 3, 4], [1, 2**64 - 1, 3, 4]])
def test_a_graph_comes_back_whole(tmp_path, directed, ids):
    columns = {
        "coin": ["eur", None],
        "from": pd.Series([7, 8], dtype="int32"),
        "time": pd.to_datetime(["2024-03-01 10:00", None]).tz_localize("Europe/Paris"),
    }
    weights = pd.Series([0.1, 2], dtype="float32")
    graph = vespid.Graph(ids[:2], [ids[1], ids[1]], weights, columns=columns, directed=directed)
    graph.add_vertices(ids[2:])
    graph.erase_vertices(ids[3:])
    vespid.write_graph(graph, tmp_path / "g.parquet")
    back = vespid.read_graph(tmp_path / "g.parquet")
    pd.testing.assert_frame_equal(back.to_pandas(), graph.to_pandas())
    assert (back.directed, set(back.vertices)) == (directed, set(ids[:3]))
    assert pq.read_table(tmp_path / "g.parquet")["source"].to_pylist() == ids[:2]


def test_graphs_without_edges_and_numbered_ones_come_back(tmp_path):
    path = tmp_path / "g.pq"
    for graph in vespid.Graph(), vespid.Graph(vertices=["b", "a"]), vespid.Graph(vertices=2):
        vespid.write_graph(graph, path)
        assert vespid.read_graph(path).vertices.tolist() == sorted(graph.vertices)
    vespid.write_graph(vespid.Graph([3], [1], vertices=5), path)
    back = vespid.read_graph(path, numbered=True)
    assert (back.numbered, back.num_vertices, back.has_edge(1, 3)) == (True, 5, True)
    assert vespid.read_graph(path, columns="dst,src").num_vertices == 5
    with pytest.warns(vespid.Notice, match="3 vertices without edges are left out"):
        assert vespid.read_graph(path, bipartite=True).num_vertices == 2


def test_the_unit_of_times_is_kept(tmp_path):
    pq.write_table(pa.table({"src": [1], "dst": [2], "time": [5]}), tmp_path / "in")
    vespid.write_graph(vespid.read_graph(tmp_path / "in", time_unit="ms"), tmp_path / "g.parquet")
    graph = vespid.read_graph(tmp_path / "g.parquet")
    graph.insert_edges([1], [2], columns={"time": ["1970-01-01T00:00:02"]})
    assert graph.to_pandas().time.tolist() == [2000]


def test_rows_with_a_missing_end_are_left_out(tmp_path):
    ends = {"src": pa.array(["a", "", "c"]).dictionary_encode(), "dst": [1.0, 2.0, float("nan")]}
    pq.write_table(pa.table(ends), tmp_path / "g")
    with pytest.warns(vespid.Notice, match="left out 2 of its rows"):
        assert vespid.read_edges(tmp_path / "g").values.tolist() == [["a", "1"]]


def test_uuids_become_strings_and_other_bytes_are_refused(tmp_path):
    ids = uuid.UUID(int=2**127), uuid.UUID(int=5)
    duckdb = pytest.importorskip("duckdb")
    duckdb.sql(f"select '{ids[0]}'::uuid src, '{ids[1]}'::uuid dst").to_parquet(f"{tmp_path}/g")
    assert vespid.read_graph(tmp_path / "g").has_edge(*map(str, ids))
    pq.write_table(pa.table({"src": [b"\xff"], "dst": [b"a"]}), tmp_path / "g")
    with pytest.raises(ValueError, match="whole numbers, texts or UUIDs, not binary"):
        vespid.read_graph(tmp_path / "g")


def test_columns_without_a_role_are_not_read(tmp_path):
    path = tmp_path / "g"
    pq.write_table(pa.table({"src": [1], "dst": [2], "junk": [3.0]}), path)
    junk = pq.read_metadata(path).row_group(0).column(2)
    with path.open("r+b") as file:
        file.seek(junk.dictionary_page_offset)
        file.write(b"\xff" * junk.total_compressed_size)
    assert vespid.read_graph(path, columns="src,dst,_").has_edge(1, 2)
    with pytest.raises(ValueError, match=str(path)):
        vespid.read_graph(path, keep="junk")


def test_bad_files_and_options_are_refused(tmp_path):
    path = tmp_path / "g"
    table = pa.table({"src": [1, 2], "dst": [2, 3], "weight": [1.0, None], "x": ["+", "?"]})
    pq.write_table(table, path)
    for options, cause in [
        ({"keep": "x"}, "weights has missing values"),
        ({"columns": "sign=x"}, "a sign is .* but this is '\\?'"),
        ({"columns": "src,dst,_,_,time"}, "expected 5 columns, but found 4"),
        ({"header": False}, "not for a Parquet file"),
    ]:
        with pytest.raises(ValueError, match=cause):
            vespid.read_graph(path, **options)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(ValueError, match=str(path)):
        vespid.read_graph(path)
    pq.write_table(table.replace_schema_metadata({"vespid": json.dumps([1])}), path)
    with pytest.raises(ValueError, match="metadata 'vespid' is damaged"):
        vespid.read_graph(path)


def test_a_refused_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "g.parquet"
    path.write_text("old")
    for graph, cause in [
        (vespid.Graph([1], ["a"]), "all integers or strings"),
        (vespid.Graph([2**70], [1]), "cannot hold an id"),
        (vespid.Graph([1], [2], columns={"source": [1]}), "two columns would be called 'source'"),
    ]:
        with pytest.raises(ValueError, match=cause):
            vespid.write_graph(graph, path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
    with pytest.raises(FileNotFoundError) as raised:
        vespid.write_graph(vespid.Graph(), path := tmp_path / "no" / "g.parquet")
    assert (raised.value.errno, raised.value.filename) == (errno.ENOENT, str(path))
