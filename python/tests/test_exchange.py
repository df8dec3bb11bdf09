"""The exchange formats and archives, against NetworkX and the standard library."""

import random
import tarfile
import zipfile

import networkx as nx
import pandas as pd
import pytest
from pytest import approx

import vespid

FORMATS = {
    "graphml": (nx.read_graphml, nx.write_graphml),
    "gml": (nx.read_gml, nx.write_gml),
    "net": (nx.read_pajek, nx.write_pajek),
}


def meaning(graph):
    ends = tuple if graph.is_directed() else frozenset
    weights = {ends((u, v)): weight for u, v, weight in graph.edges(data="weight")}
    return graph.is_directed(), set(graph), weights


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_networkx_reads_what_it_wrote_after_vespid_has(tmp_path, extension, kind):
    read, write = FORMATS[extension]
    names = ["a b", "x<y", "R&D", "é€", "7", "007", "n0"]
    chance = random.Random(1)
    graph = kind()
    graph.add_nodes_from([*names, "alone"])
    for weight in [1.0, 0.1, 1e20, -3.0, 1e-7] * 3:
        graph.add_edge(chance.choice(names), chance.choice(names), weight=weight)
    write(graph, tmp_path / "theirs")
    vespid.write_graph(vespid.read_graph(tmp_path / "theirs"), tmp_path / f"ours.{extension}")
    assert meaning(read(tmp_path / f"ours.{extension}")) == meaning(graph)


@pytest.mark.parametrize("extension", ["graphml", "gml"])
def test_attributes_keep_their_vertices_and_types(tmp_path, extension):
    graph = vespid.Graph(["b", "a", "gone"], ["c", "b", "a"])
    graph.erase_vertices(["gone"])
    rank = vespid.pagerank(graph).rank
    attributes = {
        "rank": rank,
        "part": vespid.connected_components(graph).label,
        "age": {"c": 30, "a": None},
        "town": pd.Series(["<Oslo>", "007"], ["c", "a"]),
        "place": [graph.ids.get_loc(vertex) for vertex in graph.ids],
    }
    vespid.write_graph(graph, tmp_path / f"g.{extension}", attributes=attributes)
    back = FORMATS[extension][0](tmp_path / f"g.{extension}")
    assert dict(back.nodes(data="rank")) == approx(rank.to_dict())
    assert dict(back.nodes(data="part")) == attributes["part"].to_dict()
    assert dict(back.nodes(data="age")) == {"a": None, "b": None, "c": 30}
    assert type(back.nodes["c"]["age"]) is int
    assert dict(back.nodes(data="town")) == {"a": "007", "b": None, "c": "<Oslo>"}
    assert all(graph.ids[place] == vertex for vertex, place in back.nodes(data="place"))


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("g.graphml", {"z": 1}, "'z', which is no vertex"),
        ("g.graphml", [1], "1 values, but the graph has 2 ids"),
        ("g.csv", [1, 2], "only GraphML and GML"),
        ("g.parquet", [1, 2], "Parquet"),
    ],
)
def test_attributes_that_do_not_fit_are_refused(tmp_path, name, values, cause):
    with pytest.raises(ValueError, match=cause):
        vespid.write_graph(vespid.Graph(["a"], ["b"]), tmp_path / name, attributes={"x": values})
    assert not list(tmp_path.iterdir())


def test_a_member_is_named_where_there_are_several(tmp_path, archives):
    with (
        zipfile.ZipFile(tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED) as zipped,
        tarfile.open(tmp_path / "all.tgz", "w:gz") as tarred,
    ):
        for name, rows in {"one.csv": "1,2\n", "two.csv": "1,2\n2,3\n"}.items():
            (tmp_path / name).write_text(rows)
            zipped.write(tmp_path / name, f"data/{name}")
            tarred.add(tmp_path / name, f"data/{name}")
    for archive in ["all.zip", "all.tgz"]:
        assert vespid.read_graph(tmp_path / archive, member="two.csv").num_edges == 2
        with pytest.raises(ValueError, match=r"data/one\.csv, data/two\.csv; name one"):
            vespid.read_graph(tmp_path / archive)
