"""Replays of frames, live feeds, and checkpoints that pass between Python and the program."""

import json
import sqlite3
import threading

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import vespid

ALL = "bfs,sssp,components,pagerank,triangles,cores,cluster"


def payments(rows=400):
    random = np.random.default_rng(4)
    names = np.array([f"acc {i}" for i in range(40)])
    return pd.DataFrame(
        {
            "payer": random.choice(names, rows),
            "payee": random.choice(names, rows),
            "weight": random.integers(1, 50, rows) / 2,
            "time": pd.Timestamp("2024-03-01") + pd.to_timedelta(np.arange(rows) * 7, "min"),
        }
    )


def parts(frame, rows):
    return (frame[first : first + rows] for first in range(0, len(frame), rows))


def lines(records):
    return [{key: value for key, value in line.items() if key != "ms"} for line in records]


def as_kind(frame, kind):
    if kind == "pandas":
        return frame
    library = pytest.importorskip(kind)
    return library.from_pandas(frame) if kind == "polars" else library.table(frame)


@pytest.mark.parametrize("kind", ["pandas", "pyarrow", "polars"])
def test_frames_give_the_lines_of_their_file(tmp_path, kind):
    frame = payments()
    frame.to_csv(tmp_path / "pay.csv", index=False)
    options = {"step": "4h", "window": "9h", "track": ALL, "duplicates": "sum", "directed": True}
    expected = lines(vespid.Replay(tmp_path / "pay.csv", **options))
    assert len(expected) == 12
    run = vespid.Replay((as_kind(part, kind) for part in parts(frame, 37)), **options)
    assert lines(run) == expected
    shuffled = as_kind(frame.sample(frac=1, random_state=1, ignore_index=True), kind)
    assert lines(vespid.Replay(shuffled, **options)) == expected

    live = frame[frame.time >= frame.time[0] + pd.Timedelta(hours=48 - 9)]
    sums = live.groupby(["payer", "payee"]).weight.sum().to_dict()
    assert run.graph.to_pandas().set_index(["source", "target"]).weight.to_dict() == sums
    model = nx.DiGraph([(*pair, {"weight": weight}) for pair, weight in sums.items()])
    model.add_nodes_from(run.graph.vertices)
    assert run.result("pagerank").rank.to_dict() == pytest.approx(nx.pagerank(model), abs=1e-4)
    assert run.result("components").count == nx.number_weakly_connected_components(model)


def test_ids_signs_and_columns_of_frames_keep_their_types(tmp_path):
    frame = pd.DataFrame(
        {
            "action": ["add", "add", "delete", "add"],
            "a": pd.Categorical(["10", "20", "10", "7"]),
            "b": ["20", "7", "20", "10"],
            "fee": [0.5, np.nan, 0, 2],
            "unit": ["EUR", None, "EUR", "USD"],
        }
    )
    options = {"columns": "src=a,dst=b,sign=action", "keep": "fee,unit", "directed": True}
    run = vespid.Replay(parts(frame, 1), batch=2, checkpoint=tmp_path / "saved", **options)
    assert [line["edges"] for line in run] == [2, 2]
    for graph in run.graph, vespid.read_graph(tmp_path / "saved"):
        edges = graph.to_pandas()
        assert (edges.source.tolist(), edges.target.tolist()) == (["20", "7"], ["7", "10"])
        assert edges.fee.isna().tolist() == edges.unit.isna().tolist() == [True, False]


@pytest.mark.parametrize(
    ("sources", "error", "cause"),
    [
        ([3, None], ValueError, "missing values, the first at index 1"),
        ([3.5, 1], TypeError, "integers or names"),
        ([3, "x"], TypeError, "integers of 64 bits, or all strings"),
        (["3", "4"], ValueError, "both be numbers"),
    ],
)
def test_a_bad_frame_is_never_passed_over(sources, error, cause):
    good = pd.DataFrame({"src": [1, 2], "dst": [2, 3]})
    run = vespid.Replay(iter([good, good.assign(src=sources), good + 5]), batch=2)
    next(run)
    for _ in range(2):
        with pytest.raises(error, match=cause):
            next(run)
    assert run.graph.vertices.tolist() == [1, 2, 3]


def test_parquet_serves_as_a_stream_and_as_a_start(tmp_path):
    pytest.importorskip("pyarrow")
    vespid.write_graph(vespid.Graph(["x"], ["acc 1"], directed=True), tmp_path / "start.parquet")
    frame = payments(60)
    pd.concat([frame, frame[:2].assign(payer=None)]).to_parquet(tmp_path / "pay", index=False)
    with pytest.warns(vespid.Notice, match="left out 2"):
        run = vespid.Replay(tmp_path / "pay", tmp_path / "start.parquet", duplicates="sum")
    pairs = set(zip(frame.payer, frame.payee, strict=True))
    assert [(line["edges"], line["directed"]) for line in run] == [(len(pairs) + 1, True)]


def edge(target, **columns):
    return pd.DataFrame({"src": [1], "dst": [target], **columns})


@pytest.mark.filterwarnings("ignore:.*says whether a row inserts")
@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ({}, {"weight": [2.5]}, "comes with numbers as ids, weights"),
        ({}, {"op": ["delete"]}, "comes with numbers as ids, signs"),
        ({"m": np.float32([1])}, {"m": [1234567.89]}, "would change as float32"),
        ({"m": [1.0]}, {"m": [2**53 + 1]}, "would change as float64"),
        ({"m": [None]}, {"m": [2.5]}, "would change as category"),
        ({"m": [1]}, {"m": [np.nan]}, "'m': 'float64'"),
        ({"m": np.int32([1])}, {"m": [2**40]}, "'m': 'int64'"),
    ],
)
def test_a_later_frame_loses_nothing_to_the_first(first, second, cause):
    with pytest.raises(ValueError, match=cause):
        list(vespid.Replay([edge(2, **first), edge(3, **second)], keep=list(first)))


def test_a_feed_goes_on_with_the_type_that_its_error_advises(tmp_path):
    frames = [edge(2, fee=[1]), edge(3, fee=[2.0]), edge(4, fee=[2.5])]
    options = {"keep": "fee", "batch": 1, "checkpoint": tmp_path / "saved"}
    with pytest.raises(ValueError, match=r"record 3.*'fee': 'float64'"):
        list(vespid.Replay(iter(frames), **options))
    run = vespid.Replay(iter(frames), resume=True, column_types={"fee": "float64"}, **options)
    assert len(list(run)) == 1
    assert run.graph.to_pandas().fee.tolist() == [1, 2, 2.5]


def test_times_can_be_positions_and_none_may_be_missing(tmp_path):
    frame = pd.concat([edge(2, time=[5]), edge(3, time=[7])])
    frame.to_csv(tmp_path / "pay.csv", index=False)
    for number, stream in enumerate([frame, tmp_path / "pay.csv"]):
        list(vespid.Replay(stream, position="time", checkpoint=tmp_path / str(number)))
        assert vespid.saved_position(tmp_path / str(number)) == 7
    with pytest.raises(ValueError, match="record 2 has no position"):
        list(vespid.Replay([edge(2, at=["a"]), edge(3, at=[None])], position="at"))


def test_texts_and_times_may_be_backed_by_arrow():
    pytest.importorskip("pyarrow")
    frame = edge(2, coin=["e"], time=["2024-03-01"]).convert_dtypes(dtype_backend="pyarrow")
    edges = vespid.from_pandas(frame, "src", "dst", columns=["coin"]).to_pandas()
    assert (edges.coin[0], edges.time[0]) == ("e", pd.Timestamp("2024-03-01"))
    run = vespid.Replay(frame, keep="coin", step="1d")
    assert next(run)["end_of_step"] == pd.Timestamp("2024-03-02").timestamp()


def test_frames_are_taken_on_the_callers_thread():
    database = sqlite3.connect(":memory:")
    payments(30)[["payer", "payee"]].to_sql("pay", database, index=False)
    run = vespid.Replay(pd.read_sql("select * from pay", database, chunksize=4), batch=10)
    assert [line["batch"] for line in run] == [1, 2, 3]
    database.close()
    assert list(vespid.Replay([])) == []
    with pytest.raises(ValueError, match="columns='src=NAME,dst=NAME'"):
        vespid.Replay(pd.DataFrame({"x": [1], "y": [2], "z": [3]}))


# A replay that waited for a full batch would hang here.
def test_the_clock_closes_a_batch_while_a_feed_is_silent():
    goes_on = threading.Event()

    def feed():
        yield pd.DataFrame({"src": ["a"], "dst": ["b"]})
        goes_on.wait()
        raise ConnectionError("the queue is gone")

    run = vespid.Replay(feed(), max_wait="10ms")
    assert next(run)["edges"] == 1
    goes_on.set()
    with pytest.raises(ConnectionError):
        next(run)


@pytest.mark.parametrize("window", [None, "5h"])
def test_a_feed_resumes_from_its_own_position(tmp_path, window):
    frame = payments(900).assign(offset=np.arange(900) // 3 + 100)
    options = {"batch": 50, "window": window, "track": "components", "duplicates": "sum"}
    expected = lines(vespid.Replay(frame.drop(columns="offset"), **options))
    options |= {"checkpoint": tmp_path / "saved", "position": "offset"}

    def breaking():
        yield from parts(frame[:720], 40)
        raise ConnectionError

    assert vespid.saved_position(tmp_path / "saved") is None
    found = []
    with pytest.raises(ConnectionError):
        found.extend(vespid.Replay(breaking(), **options))
    options["resume"] = True
    offset = vespid.saved_position(tmp_path / "saved")
    assert offset == 333
    with pytest.raises(ValueError, match=f"must go on from the position '{offset}'"):
        vespid.Replay(parts(frame[frame.offset > offset], 40), **options)
    found.extend(vespid.Replay(parts(frame[frame.offset >= offset], 40), **options))
    assert lines(found) == expected


def test_the_program_and_python_resume_each_others_checkpoints(tmp_path, program):
    stream, frame = tmp_path / "pay.csv", payments()

    def by_program(saved):
        flags = ["--batch", 25, "--track", ALL, "--duplicates", "sum", "--json", "--resume"]
        printed = program("replay", stream, *flags, "--checkpoint", saved).stdout
        return lines(map(json.loads, printed.splitlines()))

    def by_python(saved):
        options = {"batch": 25, "track": ALL, "duplicates": "sum", "resume": saved.exists()}
        return lines(vespid.Replay(stream, checkpoint=saved, **options))

    runs = []
    for first in by_program, by_python:
        for second in by_program, by_python:
            saved = tmp_path / f"saved{len(runs)}"
            frame[:50].to_csv(stream, index=False)
            begun = first(saved)
            frame.to_csv(stream, index=False)
            runs.append(begun + second(saved))
    assert len(runs[0]) == 16
    assert len({line["bfs"]["source"] for line in runs[0]}) == 1
    assert all(run == runs[0] for run in runs)


def test_communities_keep_their_ids_when_python_resumes(tmp_path):
    edges = [(1, 2), (3, 4), (5, 6), (1, 3), (1, 4), (2, 3), (2, 4), (7, 8), (7, 9)]
    frame = pd.DataFrame(edges, columns=["src", "dst"])
    options = {"batch": 2, "track": "cluster", "checkpoint": tmp_path / "saved"}
    list(before := vespid.Replay(frame[:8], **options))
    list(after := vespid.Replay(frame, resume=True, **options))
    ids = before.result("cluster").community.to_dict()
    assert after.result("cluster").community.to_dict() == ids | {9: ids[7]}
    assert ids != vespid.leiden(before.graph).community.to_dict()


def test_trackers_take_the_arguments_of_their_classes():
    start = vespid.Graph(["a", "b", "c"], ["b", "c", "a"], directed=True)
    track = {"bfs": {"parents": True, "max_depth": 1}, "pagerank": {"personalization": {"b": 1}}}
    run = vespid.Replay(pd.DataFrame({"src": ["b"], "dst": ["d"]}), start, track=track, source="b")
    list(run)
    assert run.result("bfs").parent.to_dict() == {"a": None, "b": "b", "c": "b", "d": "b"}
    expected = nx.pagerank(
        run.graph.to_networkx(), personalization={"b": 1}, tol=1e-10, max_iter=999
    )
    assert run.result("pagerank").rank.to_dict() == pytest.approx(expected, abs=1e-4)
    with pytest.raises(KeyError, match="cores"):
        run.result("cores")
    with pytest.raises(TypeError, match="depth"):
        vespid.Replay([], track={"bfs": {"depth": 1}})
    with pytest.raises(ValueError, match="any of bfs"):
        vespid.Replay([], track="katz")


def dated(*rows):
    frame = pd.DataFrame(rows, columns=["source", "target", "time", "weight"])
    return frame.assign(time=pd.to_datetime(frame.time))


def test_a_window_goes_on_from_the_events_of_its_start(tmp_path):
    march = dated(("a", "b", "2024-03-01", 1.0), ("b", "c", "2024-03-03", 2.0))
    later = dated(("a", "b", "2024-03-06", 10.0), ("x", "y", "2024-06-01", 1.0))
    events = vespid.EventGraph.from_pandas(march, directed=True)
    vespid.write_graph(events, tmp_path / "march.vespid")
    for start in events, tmp_path / "march.vespid":
        run = vespid.Replay(later, start, step="1d", window="30d")
        next(run)
        edges = run.graph.to_pandas()[["source", "target", "weight", "count"]]
        assert edges.values.tolist() == [["a", "b", 11, 2], ["b", "c", 2, 1]]
        list(run)
        assert (run.graph.num_vertices, run.graph.num_events) == (2, 1)

    with pytest.raises(ValueError, match="one has dates for times"):
        vespid.Replay(later.assign(time=[1, 2]), events, step=1, window=5)
    with pytest.raises(ValueError, match="only one of them has weights"):
        vespid.Replay(later.drop(columns="weight"), events, step="1d", window="30d")
    with pytest.raises(ValueError, match="saved with duplicates"):
        vespid.Replay(later, events, step="1d", window="30d", duplicates="least")
    assert "count" not in vespid.Replay(later, events).graph.to_pandas()


def test_a_date_without_a_zone_never_means_two_moments(tmp_path):
    rows = dated(("a", "b", "2024-03-01 00:30", 1.0), ("b", "c", "2024-03-02 00:30", 1.0))
    rows["time"] = rows.time.dt.tz_localize("Asia/Tokyo")
    run = vespid.Replay(rows, step="1d", window="7d")
    list(run)
    assert run.graph.between("2024-03-02").num_edges == 1

    events = vespid.EventGraph.from_pandas(rows)
    events.advance_to("2024-03-10")
    assert events.now == pd.Timestamp("2024-03-10", tz="Asia/Tokyo")

    rows.to_parquet(tmp_path / "tokyo.parquet")
    vespid.write_graph(events, tmp_path / "tokyo.vespid")
    for file in tmp_path.iterdir():
        with pytest.raises(ValueError, match="needs its offset from UTC"):
            vespid.read_graph(file, start="2024-03-02")
        assert vespid.read_graph(file, start="2024-03-02T00:00+09:00").num_edges == 1


@pytest.mark.parametrize("erased_weight", [5.0, np.nan])
def test_a_file_resumes_a_frame_whose_erasures_have_weights(tmp_path, erased_weight):
    rows = pd.DataFrame(
        {
            "src": [1, 1, 2],
            "dst": [2, 2, 3],
            "weight": [5.0, erased_weight, 7.0],
            "op": ["add", "remove", "add"],
        }
    )
    rows.to_csv(tmp_path / "rows.csv", index=False)
    saving = {"columns": "sign=op", "batch": 1, "checkpoint": tmp_path / "saved"}
    list(vespid.Replay(rows[:2], **saving))
    (last,) = vespid.Replay(tmp_path / "rows.csv", resume=True, **saving)
    assert (last["batch"], last["edges"]) == (3, 1)


def test_says_when_records_never_reach_the_graph():
    rows = pd.DataFrame({"src": [1, 2, 3], "dst": [2, 3, 4], "time": [100, 1, 111]})
    with pytest.warns(vespid.Notice, match="batch 1 has records of an earlier step"):
        list(vespid.Replay(iter([rows]), step=10, window=20))
    with pytest.warns(vespid.Notice, match="is shorter than"):
        vespid.Replay(rows, step=10, window=2)
    with pytest.warns(vespid.Notice, match="no row lies in the range"):
        assert list(vespid.Replay(rows, start=500)) == []


def test_a_graphs_frame_keeps_its_direction():
    rows = vespid.Graph([1], [2], columns={"time": [5]}, directed=True).to_pandas()
    assert vespid.Replay(rows).graph.directed
    assert vespid.EventGraph.from_pandas(rows).directed
    assert not vespid.EventGraph.from_pandas(rows, directed=False).directed
