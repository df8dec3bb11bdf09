"""Event graphs and windows, against pandas and NetworkX."""

import copy
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal

import vespid

START = pd.Timestamp("2024-03-01")


def payments(count=600, seed=0, accounts=25):
    """Nearly in order of time, with ties, loops and hot pairs."""
    draw = np.random.default_rng(seed)
    names = np.array([f"acct{i}" for i in draw.permutation(accounts)])
    hours = np.arange(count) // 2 + draw.integers(0, 12, count)
    return pd.DataFrame(
        {
            "source": names[(draw.random(count) ** 2 * accounts).astype(int)],
            "target": names[(draw.random(count) ** 2 * accounts).astype(int)],
            "time": START + pd.to_timedelta(hours, "h"),
            "weight": draw.integers(1, 500, count).astype(float),
            "currency": draw.choice(["eur", "usd", "chf"], count),
        }
    )


def of(frame, **options):
    return vespid.EventGraph.from_pandas(frame, columns=["currency"], directed=True, **options)


def rows(frame, *columns):
    return sorted(zip(*(frame[column] for column in columns), strict=True))


def pairs_of(graph):
    return rows(graph.to_pandas(), "source", "target", "weight", "count", "time")


def summed(frame):
    pairs = frame.groupby(["source", "target"], as_index=False).agg(
        weight=("weight", "sum"), count=("weight", "size"), time=("time", "max")
    )
    return rows(pairs, *pairs.columns)


def weights_of(graph):
    return rows(graph.to_pandas(), "source", "target", "weight")


def test_a_window_is_a_group_by_of_its_live_rows():
    frame = payments()
    pay = vespid.EventGraph("2d", directed=True)
    parts = vespid.incremental.Components(pay)
    for end in range(50, 601, 50):
        made = pay.append_frame(frame[end - 50 : end], columns=["currency"])
        parts.update(made)
        live = frame[:end][lambda seen: seen.time >= seen.time.max() - pd.Timedelta("2D")]
        assert (made.first_event, pay.num_events, pay.now) == (end - 50, len(live), live.time.max())
        assert pairs_of(pay) == summed(live)
        model = nx.from_pandas_edgelist(live)
        assert set(pay.vertices) == set(model)
        assert parts.result().count == nx.number_connected_components(model)
    in_order = live.sort_values("time", kind="stable").reset_index(names="event")
    assert pay.events().to_pandas().astype(object).equals(in_order.astype(object))
    assert pay.events().to_arrow().column_names == list(in_order)
    pay.validate()


def as_polars(frame):
    return pytest.importorskip("polars").from_pandas(frame)


@pytest.mark.parametrize("kind", [pa.Table.from_pandas, as_polars, lambda f: f[::-1]])
def test_any_frame_in_any_order_gives_the_same_graph(kind):
    assert pairs_of(of(kind(payments()))) == summed(payments())


def test_sums_fall_again_however_time_passes():
    window = vespid.SlidingWindow(7)
    for day in range(0, 96, 5):
        window.apply(["a"], ["b"], [100], times=[day], duplicates="sum")
    assert weights_of(window) == [("a", "b", 200)]
    window.apply(["a"], ["b"], [1], times=[150])
    assert weights_of(window) == [("a", "b", 1)]


@pytest.mark.parametrize("insert", [True, False])
def test_a_late_event_does_not_win(insert):
    window = vespid.SlidingWindow(100)
    window.apply(["a"], ["b"], [9], times=[50])
    window.apply(["a"], ["b"], [1], times=[20], insert=[insert])
    assert weights_of(window) == [("a", "b", 9)]


def test_expired_vertices_do_not_count(corpus):
    file = corpus("soc-sign-bitcoinotc.csv.gz")
    week = vespid.read_events(file, window="7d", columns="src,dst,weight,time")
    assert (week.num_vertices, vespid.connected_components(week).count) == (15, 5)


def test_a_renewed_edge_keeps_its_past():
    window = vespid.SlidingWindow(100)
    window.apply(["a", "a", "a"], ["b", "c", "b"], times=[10, 15, 30])
    sample = vespid.sample_neighbors(window, ["a"], [5], choice="latest", before=[20])
    assert sample.vertices.tolist() == ["a", "c", "b"]
    assert sample.hops[0].times.tolist() == [15, 10]


@pytest.mark.parametrize("name", [str, int, lambda i: ("tuple", i)], ids=["text", "int", "object"])
def test_ever_new_names_take_the_places_of_expired_ones(name):
    pay = vespid.EventGraph(999)
    pay.add_vertices([name(-1)])
    earlier, held = None, []
    for first in range(0, 60_000, 1000):
        times = np.arange(first, first + 1000)
        ends = [pd.Series([name(2 * int(t) + side) for t in times]) for side in (0, 1)]
        pay.append(*ends, times=times)
        earlier = earlier or (pay.snapshot(), vespid.connected_components(pay))
        held.append((len(pay.ids), pay.memory().held))
    assert np.all(np.max(held[30:], axis=0) <= np.max(held[:30], axis=0))
    for graph in (pay, pickle.loads(pickle.dumps(pay))):
        assert set(graph.vertices) == {name(i) for i in [-1, *range(118_000, 120_000)]}
        assert graph.events().targets.tolist() == list(ends[1])
        assert name(0) not in graph
    first_names = {name(i) for i in range(-1, 2000)}
    assert set(earlier[0].vertices) == set(earlier[1].label.to_dict()) == first_names


def test_a_replay_of_ever_new_names_keeps_its_answers_and_its_size(tmp_path):
    file = tmp_path / "new.csv"
    file.write_text("from,to,time\n" + "".join(f"a{t},b{t},{t}\n" for t in range(40_000)))
    run = vespid.Replay(file, step=500, window=500, track="components")
    results = [(len(run.graph.ids), run.result("components")) for _ in run]
    assert max(size for size, _ in results) < 20_000
    for step, (_, result) in enumerate(results):
        names = {f"{end}{t}" for t in range(500 * step, 500 * step + 500) for end in "ab"}
        assert (result.count, set(result.label.to_dict())) == (500, names)


def test_history_is_a_filter_of_the_rows():
    frame = payments()
    pay = of(frame)
    day = frame[(frame.time >= "2024-03-05") & (frame.time < "2024-03-06")]
    tuesday = pay.between("2024-03-05", "2024-03-06")
    assert pairs_of(tuesday) == summed(day)
    assert set(tuesday.vertices) == {*day.source, *day.target}
    a, b = frame.groupby(["source", "target"]).size().idxmax()
    for asked, expected in [
        ({"source": a}, frame.source == a),
        ({"source": a, "target": b}, (frame.source == a) & (frame.target == b)),
        ({"vertex": b}, (frame.source == b) | (frame.target == b)),
        ({"where": {"currency": "eur"}}, frame.currency == "eur"),
        ({"where": {"currency": ["chf", "yen"]}}, frame.currency == "chf"),
        ({"where": {"weight": (400, None)}}, frame.weight >= 400),
    ]:
        found = pay.events("2024-03-03", **asked).numbers
        assert sorted(found) == list(frame.index[expected & (frame.time >= "2024-03-03")])
    assert pairs_of(pay.between(where={"currency": "usd"})) == summed(
        frame[frame.currency == "usd"]
    )

    tuesday.insert_edges(["newcomer"], [a])
    pay.append(["another"], [a], times=[START])
    assert ("newcomer" in tuesday, "another" in tuesday, "newcomer" in pay) == (True, False, False)


def test_changes_have_old_and_new_values():
    pay = vespid.EventGraph(10, directed=True)
    pay.append(["a", "b"], ["b", "c"], [5, 7], times=[1, 8])
    table = pay.append(["b", "c"], ["c", "d"], [1, 2], times=[12, 12]).to_pandas()
    expected = {
        "change": ["erased", "changed", "inserted"],
        "old_weight": [5, 7, 0],
        "new_weight": [0, 8, 2],
        "old_count": [1, 1, 0],
        "new_time": [0, 12, 12],
    }
    found = table.sort_values("source")[list(expected)].astype(object).fillna(0)
    assert found.to_dict("list") == expected


def test_events_that_come_too_old_are_reported():
    pay = vespid.EventGraph(10)
    with pytest.warns(
        vespid.Notice, match="1 of the events .* event 1 has moved the time on to 99"
    ):
        made = pay.append([1, 2, 3], [2, 3, 4], times=[5, 99, 6])
    assert (made.too_old, pay.num_events, pay.vertices.tolist()) == (1, 1, [2, 3])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda g: g.append(["x"], ["y"], times=[pd.NaT]), "missing|NaT"),
        (lambda g: g.append(["x"], ["y"], times=[None]), "missing|None"),
        (lambda g: g.append(["x"], ["y"], times=[1_709_900_000_000]), "dates"),
        (lambda g: g.append(["x"], ["y"], [np.nan], times=[g.now]), "NaN"),
        (lambda g: g.append(["x"], ["y"], times=[g.now, g.now]), "times"),
        (lambda g: g.append(["x"], ["y"], times=[g.now], columns={"fee": [1]}), "fee"),
        (lambda g: g.between("2024-03-01", "2024-03-13"), "expired"),
        (lambda g: g.events(end="2024-03-02"), "expired"),
        (lambda g: g.between("2024-03-13", "2024-03-12"), "reversed"),
        (lambda g: g.events_at([0]), "expired|live"),
        (lambda g: vespid.earliest_arrival(g, g.vertices[0], start="2024-03-02"), "expired"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, cause):
    pay = of(payments(), window="3d")
    before = pay.events().to_pandas(), pay.ids.tolist(), pay.now
    with pytest.raises((ValueError, TypeError, KeyError), match=cause):
        call(pay)
    assert_frame_equal(pay.events().to_pandas(), before[0])
    assert (pay.ids.tolist(), pay.now) == before[1:]


@pytest.mark.parametrize("name", ["days.csv", "days.parquet"])
def test_numbers_that_are_not_seconds_meet_no_dates(name, tmp_path):
    frame = pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"], "time": [45_000, 45_300]})
    (frame.to_csv if name.endswith("csv") else frame.to_parquet)(
        file := tmp_path / name, index=False
    )
    for call in (
        lambda: vespid.read_events(file, window="7d"),
        lambda: vespid.read_graph(file, start="2024-02-01"),
        lambda: vespid.read_events(file).between("2024-02-01"),
        lambda: vespid.earliest_arrival(vespid.read_events(file), "a", max_wait="2d"),
    ):
        with pytest.raises(ValueError, match="a spreadsheet's days"):
            call()
    assert vespid.read_events(file, window="7d", time_unit="d").num_events == 1


def test_a_day_is_that_of_the_zone_in_which_times_are_shown():
    frame = payments().assign(time=lambda f: f.time.dt.tz_localize("Asia/Tokyo"), event="kind")
    pay = vespid.EventGraph.from_pandas(frame, columns=["event"], window="30d")
    found = pay.events("2024-03-05", "2024-03-06").to_pandas()
    assert sorted(found.event) == list(frame.index[frame.time.dt.day == 5])
    assert (set(found.event_), pay.window) == ({"kind"}, pd.Timedelta("30D"))


def saved_and_read(graph, folder):
    vespid.write_graph(graph, folder / "pay.vespid")
    return vespid.read_events(folder / "pay.vespid")


@pytest.mark.parametrize(
    "again",
    [saved_and_read, lambda g, _: pickle.loads(pickle.dumps(g)), lambda g, _: copy.copy(g)],
    ids=["file", "pickle", "copy"],
)
def test_a_copy_goes_on_as_its_original_does(again, tmp_path):
    frame = payments()
    pay = of(frame[:400], window="3d")
    pay.add_vertices(["the bank"])
    other = again(pay, tmp_path)
    for graph in (pay, other):
        assert graph.append_frame(frame[400:450], columns=["currency"]).first_event == 400
    assert_frame_equal(other.events().to_pandas(), pay.events().to_pandas())
    assert (pairs_of(other), set(other.vertices)) == (pairs_of(pay), set(pay.vertices))
    with pytest.raises(ValueError, match="expired"):
        other.between(START)


@pytest.mark.parametrize("name", ["pay.csv", "pay.parquet"])
def test_files_give_events_and_ranges(name, tmp_path):
    frame, file = payments(), tmp_path / name
    (frame.to_csv if name.endswith("csv") else frame.to_parquet)(file, index=False)
    pay = vespid.read_events(file, directed=True, keep="currency")
    assert pairs_of(pay) == summed(frame)
    assert pay.events_at(range(600)).columns["currency"].tolist() == frame.currency.tolist()

    day = frame[(frame.time >= "2024-03-05") & (frame.time < "2024-03-06")]
    within = {"start": "2024-03-05", "end": pd.Timestamp("2024-03-06"), "directed": True}
    within["keep"] = "currency"
    assert pairs_of(vespid.read_events(file, **within)) == summed(day)
    graph = vespid.read_graph(file, duplicates="sum", **within)
    assert weights_of(graph) == [row[:3] for row in summed(day)]
    assert set(graph.vertices) == {*day.source, *day.target}
    run = vespid.Replay(file, step="1h", duplicates="sum", **within)
    assert list(run)[-1]["edges"] == graph.num_edges
    with pytest.raises(ValueError, match=r"start='2024-03-06' is after end='2024-03-05'"):
        vespid.read_graph(file, start="2024-03-06", end="2024-03-05")


def test_a_replays_steps_begin_at_midnight():
    frame = payments().assign(time=lambda f: f.time + pd.Timedelta("5h"))
    run = vespid.Replay(
        frame.drop(columns="currency"),
        step="1d",
        window="2d",
        origin="midnight",
        directed=True,
        duplicates="sum",
    )
    for record in run:
        end = START + pd.Timedelta(days=record["batch"])
        live = frame[(frame.time < end) & (frame.time >= end - pd.Timedelta("2D"))]
        assert weights_of(run.graph) == [row[:3] for row in summed(live)]
        assert run.graph.num_events == len(live)
    assert record["batch"] == (frame.time.max() - START).days + 1


def scanned(frame, source, start):
    arrival = {source: start}
    for u, v, time in zip(frame.source, frame.target, frame.time, strict=True):
        if (
            v not in arrival
            and u in arrival
            and (time >= start if u == source else time > arrival[u])
        ):
            arrival[v] = time
    return arrival


def test_money_is_followed_forward_and_back():
    frame = payments(accounts=150)
    pay, source, start = of(frame), frame.source.mode()[0], pd.Timestamp("2024-03-04")
    found = vespid.earliest_arrival(pay, source, start=start)
    expected = scanned(frame.sort_values("time"), source, start)
    assert found.to_pandas().time.to_dict() == expected
    assert found.time.to_pandas().isna().sum() == pay.num_vertices - len(expected) > 0

    farthest = found.to_pandas().hops.idxmax()
    path = found.path(farthest).to_pandas()
    assert [source, *path.target] == [*path.source, farthest]
    assert path.time.diff().dropna().gt(pd.Timedelta(0)).all()
    assert path.time.iloc[-1] == found.time[farthest] == expected[farthest]
    back = vespid.latest_departure(pay, farthest, end=expected[farthest])
    assert back.time[source] >= path.time[0]
    assert pickle.loads(pickle.dumps(found)).to_pandas().equals(found.to_pandas())
    assert found.to_arrow().num_rows == pay.num_vertices


def test_the_latest_events_before_each_message_are_those_of_a_sort(corpus):
    file = corpus("CollegeMsg.txt.gz")
    frame = pd.read_csv(file, sep=" ", names=["source", "target", "time"])
    mail = vespid.read_events(file, columns="src,dst,time", directed=True)
    found = vespid.recent_events(mail, frame.source, before=frame.time, k=10).events.to_numpy()
    assert found.shape == (59_835, 10)
    for _, own in frame.sort_values("time", kind="stable").groupby("source"):
        places = own.time.searchsorted(own.time)[:, None] - np.arange(1, 11)
        expected = np.where(places >= 0, own.index.to_numpy()[places.clip(0)], -1)
        assert np.array_equal(found[own.index], expected)
    arrival = vespid.earliest_arrival(mail, 1).to_pandas().time.to_dict()
    assert arrival == scanned(frame.sort_values("time"), 1, frame.time.min())


def test_samples_and_walks_name_real_events():
    frame = payments()
    pay, seeds = of(frame), [*frame.source[:5], "a stranger"]
    latest = vespid.recent_events(pay, seeds, k=2, direction="in")
    assert latest.neighbors.tolist()[-1] == [None, None]
    table = latest.to_pandas()
    assert table.neighbor.tolist() == frame.source[table.event].tolist() != []
    assert latest.times.to_numpy()[0, 0] == frame.time[frame.target == seeds[0]].max()

    sample = vespid.sample_neighbors(
        pay, seeds, [3, 3], before="2024-03-09", since="2024-03-05", columns=["currency"]
    )
    for hop in sample.hops:
        drawn = frame.iloc[hop.events.to_numpy()]
        assert drawn.time.between("2024-03-05", "2024-03-09", "left").all()
        assert sample.vertices[hop.neighbors.to_numpy()].tolist() == drawn.target.tolist()
        assert hop.columns["currency"].tolist() == drawn.currency.tolist() != []

    walks = vespid.temporal_walks(pay, seeds[:5], 4)
    for vertices, events in zip(walks.vertices.tolist(), walks.events.to_numpy(), strict=True):
        taken = frame.iloc[events[events >= 0]]
        assert vertices[: len(taken) + 1] == [vertices[0], *taken.target]
        assert taken.time.diff().dropna().gt(pd.Timedelta(0)).all()

    strangers = vespid.sample_negatives(pay, seeds[:5], 20).tolist()
    for seed, drawn in zip(seeds, strangers, strict=False):
        assert set(drawn).isdisjoint({seed, *frame.target[frame.source == seed]})
