"""Values come back as they went in: numbers, dates and texts, in graphs and in windows."""

import warnings
from datetime import date, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import vespid

NANOSECONDS = 1_700_000_000_000_000_001
DATES = pd.Series(pd.to_datetime(["2024-03-31 00:30:01", None, "1969-07-20 20:17:40"]))


def path_with(**columns):
    return vespid.Graph([0, 1, 2], [1, 2, 3], columns=columns)


def values_of(graph, name="time"):
    return graph.to_pandas()[name].tolist()


@pytest.mark.parametrize(
    "values",
    [
        pd.Series([0.5, np.nan, -np.inf]),
        pd.Series([0.1, np.nan, 3], dtype="float32"),
        pd.Series([2**64 - 1, 0, 5], dtype="uint64"),
        pd.Series([-(2**63), NANOSECONDS, 0]),
        *(DATES.dt.as_unit(unit) for unit in ("s", "ms", "us", "ns")),
        pd.Series(pd.to_datetime([1709251200.123, 1, 2], unit="s")),
        pd.Series(np.array(["0001-01-01", "9999-12-31", "NaT"], "datetime64[s]")),
        DATES.dt.tz_localize("Europe/Paris"),
        DATES.dt.tz_localize("UTC"),
        DATES.dt.tz_localize(timezone(-timedelta(hours=3, minutes=30))),
        pd.Series(pd.Categorical(["eur", None, "chf"], ["usd", "eur", "chf"])),
    ],
    ids=lambda values: str(values.dtype),
)
def test_a_column_comes_back(values):
    graph = path_with(x=values)
    assert graph.column_types == {"x": values.dtype}
    assert_series_equal(graph.to_pandas()["x"], values, check_names=False, check_exact=True)
    for columns in (graph.to_coo().columns, graph.snapshot().to_coo().columns):
        arcs = graph.to_coo()
        again = vespid.Graph(arcs.sources, arcs.targets, columns=columns)
        assert_frame_equal(again.to_pandas(), graph.to_pandas(), check_exact=True)
    declared = vespid.Graph(column_types=graph.column_types)
    declared.insert_edges([0, 1, 2], [1, 2, 3], columns={"x": values})
    assert_frame_equal(declared.to_pandas(), graph.to_pandas(), check_exact=True)


@pytest.mark.parametrize("container", [list, pd.Series, lambda texts: np.array(texts, object)])
def test_texts_keep_every_character(container):
    for texts in (["1001", None, ""], ["a\0b", "a\0c", "né"], ["NaN", "2024-03-01", "None"]):
        graph = vespid.Graph([0, 1, 2], [1, 2, 3], columns={"x": container(texts)}, directed=True)
        assert graph.to_coo().columns["x"].tolist() == texts
        assert graph.to_coo().columns["x"][2] == texts[2]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1.5, None, np.nan], pd.Series([1.5, np.nan, np.nan])),
        (pd.array([1.5, None, 2], "Float64"), pd.Series([1.5, np.nan, 2])),
        ([2**63 + 1, 1, 0], pd.Series([2**63 + 1, 1, 0], dtype="uint64")),
        (pd.Categorical([None] * 3), pd.Series(pd.Categorical([None] * 3, pd.Index([])))),
        (np.array([1, 2, 3], "M8[10ms]"), pd.Series(np.array([10, 20, 30], "M8[ms]"))),
    ],
)
def test_a_column_takes_the_type_that_holds_its_values(values, expected):
    assert_series_equal(path_with(x=values).to_pandas()["x"], expected, check_names=False)


def test_categories_grow_only_with_a_batch_that_succeeds():
    graph = vespid.Graph(column_types={"coin": "category", "day": "date"}, directed=True)
    graph.insert_edges([1, 2], [2, 3], [1, 1], columns={"coin": ["eur", "usd"]})
    past = graph.snapshot()
    with pytest.raises(ValueError, match="NaN"):
        graph.insert_edges([5], [6], [np.nan], columns={"coin": ["yen"]})
    graph.insert_edges([3, 4], [4, 5], columns={"coin": pd.Categorical(["usd", "chf"])})
    graph.insert_edges([5], [6], columns={"day": [date(2024, 3, 1)]})
    assert graph.to_coo().columns["coin"].tolist() == ["eur", "usd", "usd", "chf", None]
    assert graph.column_types["coin"].categories.tolist() == ["eur", "usd", "chf"]
    assert past.column_types["coin"].categories.tolist() == ["eur", "usd"]
    assert values_of(graph, "day") == [pd.NaT] * 4 + [pd.Timestamp("2024-03-01")]


@pytest.mark.parametrize(
    ("dtype", "values", "error", "message"),
    [
        ("datetime64[s]", ["2024-03-01 00:00:00.5"], ValueError, "unit 's' cannot hold"),
        ("date", np.array(["3000-01-01"], "datetime64[D]"), ValueError, "unit 'ns' cannot hold"),
        ("date", ["01/02/2024"], ValueError, "'01/02/2024', which is no date"),
        ("date", ["2024-02-30"], ValueError, "'2024-02-30', which is no date"),
        ("date", np.array([1500], "datetime64[ps]"), ValueError, "finer than a nanosecond"),
        ("date", ["1234.5"], ValueError, "'1234.5', which is no date"),
        ("date", ["now"], ValueError, "'now', which is no date"),
        ("date", [NANOSECONDS], ValueError, "too large to count seconds"),
        ("category", [7], TypeError, "must be a str, not int"),
        ("float64", ["7"], TypeError, "must hold numbers, not str"),
        ("int64", [None], ValueError, "missing values"),
        ("int64", pd.Series([None], dtype="Int64"), ValueError, "missing values"),
    ],
)
def test_what_a_column_cannot_hold_is_refused(dtype, values, error, message):
    graph = vespid.Graph(column_types={"x": dtype})
    with pytest.raises(error, match=message):
        graph.insert_edges([0], [1], columns={"x": values})
    assert graph.num_vertices == 0


@pytest.mark.parametrize("directed", [False, True])
def test_a_graph_comes_back_from_its_frame_and_from_networkx(directed):
    graph = vespid.Graph(
        list("abb"),
        list("bac" if directed else "bbc"),
        [0.5, 7, 1],
        columns={"coin": ["eur", None, "usd"], "time": DATES.dt.tz_localize("Asia/Tokyo")},
        directed=directed,
    )
    frame = graph.to_pandas()
    again = vespid.from_pandas(frame)
    assert again.directed == directed
    assert_frame_equal(again.to_pandas(), frame)
    copied = vespid.from_networkx(graph.to_networkx(), columns=["coin", "time"])
    assert_frame_equal(copied.to_pandas(), frame)
    bare = vespid.from_pandas(frame, weight=None, time=None, columns=[], directed=True)
    assert (bare.weight_type, bare.column_types, bare.directed) == (None, {}, True)


def test_a_frames_weight_and_time_are_found_by_name_unless_they_have_another_use():
    frame = pd.DataFrame(
        {"source": [1], "target": [2], "weight": [5], "time": ["2022/09/01 00:20"], "n": [3]}
    )
    assert vespid.from_pandas(frame).to_pandas().iloc[0].tolist() == [
        *(1, 2, 5),
        pd.Timestamp("2022-09-01 00:20"),
    ]
    assert vespid.from_pandas(frame, columns=["weight"]).weight_type is None
    assert values_of(vespid.from_pandas(frame, time="n")) == [3]
    with pytest.warns(vespid.Notice, match="'time' is left out"):
        assert vespid.from_pandas(frame.assign(time=pd.Timedelta(1))).column_types == {}
    with pytest.raises(KeyError, match="no column 'weight'"):
        vespid.from_pandas(frame[["source", "target"]], weight="weight")
    with pytest.raises(ValueError, match="'noon', which is no date"):
        vespid.from_pandas(frame.assign(n="noon"), time="n")


def test_samples_take_dates_and_pass_over_edges_without_one():
    days = np.array(["2024-03-01", "NaT", "2024-03-03"], "datetime64[D]")
    graph = vespid.Graph([0, 0, 0], [1, 2, 3], columns={"time": days, "kind": list("xyz")})
    for before, kinds in (("2024-03-03", ["x"]), ("2024-03-03 00:00:00.1", ["x", "z"])):
        sample = vespid.sample_neighbors(graph, [0], [None], before=[before], columns=["kind"])
        assert sample.hops[0].columns["kind"].tolist() == kinds


@pytest.mark.parametrize("length", ["7d", "1w", timedelta(days=7), np.timedelta64(7, "D")])
def test_milliseconds_are_not_taken_for_seconds(length):
    batch = {"sources": [1, 2], "targets": [2, 3], "times": [1700000000000, 1700086400000]}
    window = vespid.SlidingWindow(length)
    with pytest.raises(ValueError, match=r"taken for seconds.*time_unit"):
        window.apply(**batch)
    assert (window.num_vertices, window.now) == (0, None)
    window = vespid.SlidingWindow(length, time_unit="ms")
    assert window.apply(**batch).inserted == 2
    assert window.length == 7 * 86_400_000
    assert window.advance_to("2023-11-21 22:13:20").erased == 0
    assert window.advance_to("2023-11-21 22:13:20.001").erased == 1


@pytest.mark.parametrize(
    ("length", "kind"), [(100, int), ("100ns", pd.Timestamp), (pd.Timedelta(100), pd.Timestamp)]
)
def test_nanoseconds_are_exact(length, kind):
    window = vespid.SlidingWindow(length)
    times = [kind(NANOSECONDS + 1), kind(NANOSECONDS)]
    window.apply([1, 2], [2, 3], times=times)
    assert values_of(window) == times
    assert window.advance_to(kind(NANOSECONDS + 100)).erased == 0
    assert window.advance_to(kind(NANOSECONDS + 101)).erased == 1
    assert values_of(window) == times[:1]


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (["2022/09/01 00:20"], pd.Timestamp("2022-09-01 00:20")),
        (["2024-03-01T12:00:00.000000001+01:00"], pd.Timestamp("2024-03-01 11:00:00.000000001Z")),
        (pd.Series(["2024-03-01"]), pd.Timestamp("2024-03-01")),
        (pd.to_datetime([1709251200.123], unit="s"), pd.to_datetime(1709251200.123, unit="s")),
        ([datetime(1500, 1, 1)], pd.Timestamp("1500-01-01")),
    ],
)
def test_a_window_reads_ordinary_dates(times, expected):
    window = vespid.SlidingWindow("1h")
    window.apply([1], [2], times=times)
    assert values_of(window) == [expected]


def test_a_window_takes_numbers_and_dates_in_any_order():
    numbers = vespid.SlidingWindow(10)
    parts = vespid.incremental.Components(numbers)
    parts.update(numbers.apply([1], [2], times=[3]))
    past = numbers.snapshot()
    parts.update(numbers.apply([2], [3], times=[4.5]))
    parts.update(numbers.apply([3], [4], times=["1970-01-01 00:00:13.25"]))
    assert (values_of(numbers), numbers.now, parts.result().count) == ([4.5, 13.25], 13.25, 1)
    assert (values_of(past), past.column_types) == ([3], {"time": np.int64})

    dates = vespid.SlidingWindow(10)
    with pytest.raises(ValueError, match="missing"):
        dates.apply([1], [2], times=pd.to_datetime([None]))
    dates.apply([1], [2], times=["1970-01-01 00:00:03"])
    assert dates.apply([2], [3], times=[13.1]).erased == 1
    assert (values_of(dates), dates.now, dates.length) == ([pd.Timestamp(13_100_000_000)], 13.1, 10)


def test_a_window_keeps_whole_times_rather_than_round_them():
    window = vespid.SlidingWindow(1e30)
    window.apply([1], [2], times=[NANOSECONDS])
    with pytest.raises(ValueError, match=f"{NANOSECONDS} would change"):
        window.apply([2], [3], times=[0.5])
    assert window.now == NANOSECONDS


def test_a_refused_batch_leaves_no_category_behind():
    graph = vespid.Graph([1, 2], [2, 3], [1, 1], columns={"coin": ["eur", "usd"]})
    with pytest.raises(ValueError, match="NaN"):
        graph.insert_edges([3], [4], [float("nan")], columns={"coin": ["gbp"]})
    graph.insert_edges([3, 4, 5], [4, 5, 6], columns={"coin": ["yen", None, "usd"]})
    coins = graph.to_pandas().coin
    assert coins.cat.categories.tolist() == ["eur", "usd", "yen"]
    assert coins.cat.codes.tolist() == [0, 1, 2, -1, 1]


@pytest.mark.parametrize("options", [{"drop_loops": True}, {"start": "2030-01-01"}])
def test_a_file_keeps_its_times_when_no_row_is_left(options, tmp_path):
    (tmp_path / "loop.csv").write_text("source,target,time\na,a,2024-03-01\n")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", vespid.Notice)
        graph = vespid.read_graph(tmp_path / "loop.csv", **options)
    graph.insert_edges(["a"], ["b"], columns={"time": DATES[:1]})
    assert graph.to_pandas().time.tolist() == [DATES[0]]
