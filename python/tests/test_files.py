"""Files, replay, pictures and the program."""

import json
import os
import signal
import threading

import matplotlib
import pandas as pd
import pytest
from pytest import approx

import vespid

matplotlib.use("agg")
TRACKED = "bfs,sssp,components,pagerank,triangles,cores,cluster"


def edges_of(graph):
    return sorted(graph.to_pandas().itertuples(index=False, name=None))


@pytest.mark.parametrize("name", ["graph.vespid", "graph.csv.gz"])
@pytest.mark.parametrize("ids", [[-5, 2**62, 7], [1, 2, 10**30], ["a,b", 'say "é"', "007"]])
def test_ids_weights_and_times_come_back(tmp_path, name, ids):
    graph = vespid.Graph(ids[:2], ids[1:], [0.1, 2], columns={"time": [5.0, 7.5]})
    vespid.write_graph(graph, tmp_path / name)
    back = vespid.read_graph(tmp_path / name)
    assert set(back.vertices) == set(ids)
    assert {(frozenset(e[:2]), e[2:]) for e in edges_of(back)} == {
        (frozenset(e[:2]), e[2:]) for e in edges_of(graph)
    }


def test_a_native_file_keeps_columns_and_erased_vertices(tmp_path):
    graph = vespid.Graph([0, 1], [1, 2], columns={"cost": [0.5, 1.5]}, numbered=True, directed=True)
    graph.erase_vertices([0])
    vespid.write_graph(graph, tmp_path / "g.vespid")
    back = vespid.read_graph(tmp_path / "g.vespid", numbered=True)
    assert (back.vertices.tolist(), edges_of(back)) == ([1, 2], [(1, 2, 1.5)])
    with pytest.raises(ValueError, match="8 bytes wide"):
        vespid.read_graph(tmp_path / "g.vespid", column_types={"cost": "float32"})


def test_a_files_graph_takes_new_ids(tmp_path):
    (tmp_path / "g.txt").write_text("10 500\n")
    graph = vespid.read_graph(tmp_path / "g.txt")
    past = graph.snapshot()
    graph.insert_edges([500, "500"], [70000, "70000"])
    with pytest.raises(TypeError, match="an integer or a string"):
        graph.insert_edges([3], [(1, 2)])
    assert vespid.bfs(graph, 10).depth.to_dict() == {10: 0, 500: 1, 70000: 2}
    vespid.write_graph(past, tmp_path / "past.txt")
    assert edges_of(vespid.read_graph(tmp_path / "past.txt")) == [(10, 500)]


def test_records_and_tables(tmp_path):
    (tmp_path / "mail.txt").write_text("a b 7\na b 9\n")
    with pytest.warns(vespid.Notice, match="columns='src,dst"):
        vespid.read_graph(tmp_path / "mail.txt")
    records = vespid.read_edges(tmp_path / "mail.txt", columns="src,dst,time")
    assert records.to_numpy().tolist() == [["a", "b", 7], ["a", "b", 9]]
    (tmp_path / "points.csv").write_text("x,y,kind\n1,2,a\n3,4,b\n")
    table = vespid.read_table(tmp_path / "points.csv", columns=["y", "x"])
    assert table.to_dict("list") == {"y": [2, 4], "x": [1, 3]}


def test_trouble_with_files(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        vespid.read_graph(tmp_path / "absent")
    with pytest.raises(IsADirectoryError):
        vespid.read_graph(tmp_path)
    with pytest.raises(FileNotFoundError):
        vespid.write_graph(vespid.Graph(), tmp_path / "absent" / "g.csv")
    with pytest.raises(ValueError, match="the same in a file"):
        vespid.write_graph(vespid.Graph([1], ["1"]), tmp_path / "g.csv")
    (tmp_path / "bad.gr").write_bytes(b"p sp 2 1\na 0 \xff 5\n")
    with pytest.raises(ValueError, match=r"bad\.gr.*2"):
        vespid.read_graph(tmp_path / "bad.gr")
    with pytest.raises(TypeError, match="'weighted'"):
        vespid.read_graph(tmp_path / "bad.gr", weighted=True)


def test_replay_agrees_with_the_program(samples, program):
    stream, start = samples / "updates.txt", samples / "roads.graph"
    printed = program(
        "replay", stream, "--graph", start, "--batch", 700, "--track", TRACKED, "--json"
    )
    lines = [json.loads(line) for line in printed.stdout.splitlines()]
    for graph in start, vespid.read_graph(start):
        run = vespid.Replay(stream, graph, batch=700, track=TRACKED)
        for line, record in zip(lines, run, strict=True):
            assert record.keys() == line.keys()
            assert record["ms"].keys() == line["ms"].keys()
            assert record["pagerank"]["top"][0] == approx(line["pagerank"]["top"][0], abs=1e-6)
            for key in line.keys() - {"ms", "pagerank"}:
                assert record[key] == approx(line[key])
        assert run.result("components").count == vespid.connected_components(run.graph).count


def test_replay_in_time_with_a_source_that_comes_late(tmp_path):
    (tmp_path / "mail.csv").write_text("from,to,time\na,b,0\nb,c,10\nc,d,50\n")
    run = vespid.Replay(tmp_path / "mail.csv", step=10, window=20, track="bfs", source="c")
    seen = [(record["batch"], record["edges"], record["bfs"]["reached"]) for record in run]
    assert seen == [(1, 1, 0), (2, 2, 3), (3, 1, 2), (4, 0, 0), (6, 1, 2)]


def test_replay_resumes_after_a_bad_line(tmp_path):
    stream, options = tmp_path / "updates.txt", {"batch": 1, "track": "bfs"}
    stream.write_text("+ 1 2\n+ 2 3\n+ 3\n")
    run = vespid.Replay(stream, checkpoint=tmp_path / "saved", **options)
    assert [next(run)["edges"], next(run)["edges"]] == [1, 2]
    with pytest.raises(ValueError, match="3"):
        next(run)
    stream.write_text("+ 1 2\n+ 2 3\n+ 3 4\n")
    (last,) = vespid.Replay(stream, checkpoint=tmp_path / "saved", resume=True, **options)
    assert (last["batch"], last["bfs"]["source"], last["bfs"]["max_depth"]) == (3, 1, 3)


@pytest.fixture
def ctrl_c_raises():
    """A shell starts background jobs with SIGINT ignored, and Python then leaves it so."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.usefixtures("ctrl_c_raises")
def test_ctrl_c_ends_the_wait_for_a_pipe():
    reading, writing = os.pipe()
    os.write(writing, b"+ 1 2\n")
    run = vespid.Replay(f"/dev/fd/{reading}", batch=1, format="updates")
    assert next(run)["edges"] == 1
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        next(run)
    os.write(writing, b"+ 2 3\n")
    os.close(writing)
    assert [record["edges"] for record in run] == [2]
    os.close(reading)


def test_pictures_show_the_programs_lines_and_pythons_alike(samples, program, tmp_path):
    stream = samples / "updates.txt"
    lines = program("replay", stream, "--batch", 500, "--track", "components", "--json").stdout
    (tmp_path / "lines").write_text(lines)
    counts = [json.loads(line)["components"]["components"] for line in lines.splitlines()]
    for records in tmp_path / "lines", vespid.Replay(stream, batch=500, track="components"):
        figure = vespid.plot.replay(records)
        _, components, times = figure.axes
        assert components.lines[0].get_ydata().tolist() == counts
        assert [line.get_label() for line in times.lines] == ["update", "components"]
        figure.savefig(tmp_path / "replay.png")
    with pytest.raises(ValueError, match=r"no value 'bfs\.reached'"):
        vespid.plot.tracked_values(tmp_path / "lines", "bfs.reached")
    with pytest.raises(ValueError, match="line 1 is not a batch"):
        vespid.plot.replay(stream)


def test_the_program_comes_with_the_package(program):
    assert program("--version").stdout.startswith(f"vespid {vespid.__version__}\n")
    assert program("nonsense", check=False).returncode == 2


def test_errors_have_fields_and_a_cell_is_never_taken_for_an_option(tmp_path):
    with pytest.raises(IsADirectoryError) as refused:
        vespid.read_graph(tmp_path)
    assert refused.value.filename == str(tmp_path)
    (path := tmp_path / "--directed").write_text("src,dst,weight\n1,2,3\n1,3,--header\n")
    with pytest.raises(ValueError, match=r"--directed: .*'--header' .*unweighted=True") as raised:
        vespid.read_graph(path)
    assert (raised.value.filename, raised.value.lineno) == (str(path), 3)


@pytest.mark.parametrize("gap", ["NA", "NULL", "\\N"])
def test_says_if_an_end_may_be_missing(tmp_path, gap):
    (tmp_path / "rows.csv").write_text(f"source,target\nann,{gap}\n")
    with pytest.warns(vespid.Notice, match="is read as a vertex"):
        assert vespid.read_graph(tmp_path / "rows.csv").has_edge("ann", gap)


def test_says_how_to_read_edges_without_a_time_again(tmp_path):
    times = pd.to_datetime(["2024-03-01", None])
    graph = vespid.Graph([1, 2], [2, 3], columns={"time": times})
    with pytest.warns(vespid.Notice, match="some edges have no time"):
        vespid.write_graph(graph, tmp_path / "rows.csv")
    again = vespid.read_graph(tmp_path / "rows.csv", columns="time=_", keep="time")
    assert again.to_pandas().time.tolist() == times.tolist()


def test_a_graph_of_pairs_is_not_taken_for_its_events(tmp_path):
    events = vespid.EventGraph()
    events.append([1, 1], [2, 2], times=[1, 5])
    with pytest.warns(vespid.Notice, match="only each pair's edge is written"):
        vespid.write_graph(events, tmp_path / "pairs.parquet")
    vespid.write_graph(events.between(), tmp_path / "pairs.vespid")
    for file in tmp_path.iterdir():
        with pytest.raises(ValueError, match="graph of pairs"):
            vespid.read_events(file)
