"""Features, cycles and motifs from Python. The C++ tests check every column's definition."""

import io
import pickle
import re
import subprocess
import sys
from datetime import timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import vespid
from vespid.sklearn import EventFeatures

WINDOWS = ["90m", "6h"]


def payments(count=300):
    random = np.random.default_rng(3)
    names = np.array([f"acc{i}" for i in range(12)])
    minutes = np.sort(random.integers(0, 200, count)) * 10
    return pd.DataFrame(
        {
            "source": names[random.integers(0, 12, count) ** 2 // 12],
            "target": names[random.integers(0, 12, count)],
            "weight": random.lognormal(3, 2, count).round(2),
            "time": pd.Timestamp("2024-03-01") + pd.to_timedelta(minutes, "m"),
        }
    )


def all_at_once(frame):
    return vespid.event_features(vespid.EventGraph.from_pandas(frame, directed=True), WINDOWS)


def test_rows_are_what_pandas_finds_and_have_the_same_bits_in_a_window():
    frame = payments()
    rows = all_at_once(frame).to_pandas()
    for i, own in frame[::7].iterrows():
        before = frame[:i][lambda rest, own=own: rest.time >= own.time - pd.Timedelta("6h")]
        sent = before[before.source == own.source]
        expected = sent.weight.sum(), sent.weight.std(ddof=0), sent.target.nunique()
        found = rows.loc[i, ["source_out_sum_6h", "source_out_std_6h", "source_out_partners_6h"]]
        assert found.tolist() == pytest.approx(np.nan_to_num(expected).tolist(), rel=1e-13)
        gap = (own.time - sent.time.max()) / pd.Timedelta("1s") if len(sent) else np.nan
        assert rows.source_out_gap[i] == pytest.approx(gap, nan_ok=True)

    pay, parts = vespid.EventGraph("6h", directed=True), []
    for first in range(0, len(frame), 23):
        pay.append_frame(frame[first : first + 23])
        parts.append(vespid.event_features(pay, WINDOWS).to_pandas())
    assert_frame_equal(pd.concat(parts), rows, check_exact=True)


def test_a_replays_steps_give_every_row_once(tmp_path):
    frame = payments()[lambda rows: ~rows.time.dt.hour.isin([3, 4, 5])].reset_index(drop=True)
    frame.to_csv(tmp_path / "pay.csv", index=False)
    replay = vespid.Replay(
        tmp_path / "pay.csv", step="1h", window="6h", directed=True, duplicates="sum"
    )
    parts = [vespid.event_features(replay.graph, WINDOWS).to_pandas() for _ in replay]
    assert_frame_equal(pd.concat(parts), all_at_once(frame).to_pandas(), rtol=1e-6)


def test_features_go_to_other_libraries():
    found = all_at_once(payments(40))
    frame = found.to_pandas()
    assert found.shape == (40, 62) and found.events == range(40) and list(frame) == found.columns
    assert frame.cycle_6h.dtype == np.int64 and frame.pair_sum_6h.dtype == np.float64
    np.testing.assert_array_equal(np.from_dlpack(found, device="cpu"), frame)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(found))["cycle_6h"], frame.cycle_6h)
    assert_frame_equal(pa.table(found).to_pandas(), frame.reset_index())
    with pytest.raises(KeyError, match="cycle_1h"):
        found["cycle_1h"]
    assert pytest.importorskip("polars").DataFrame(found)["event"].to_list() == list(range(40))


def test_windows_are_named_as_given_and_bad_requests_are_refused():
    pay = vespid.EventGraph("2h", directed=True)
    empty = vespid.event_features(pay, ["60m", timedelta(minutes=90), 30, 2.0], 0, relays=False)
    suffixes = [name.rpartition("_")[2] for name in empty.columns[:-4:27]]
    assert suffixes == ["60m", "90m", "30", "2.0"] and empty.to_pandas().shape == (0, 112)
    for times in ([0, 5000], [9000], [9001]):
        pay.append(["a"] * len(times), ["b"] * len(times), times=times)
    assert vespid.event_features(pay, "1h", events=range(2, 4))["pair_count_1h"].tolist() == [0, 1]
    for options, kind, words in [
        ({"windows": "3h"}, ValueError, "longer than the graph's"),
        ({"windows": []}, ValueError, "at least one"),
        ({"windows": ["soon"]}, ValueError, "'soon'"),
        ({"max_cycle": 13}, ValueError, "from 2 to 12"),
        ({"events": range(1, 2)}, ValueError, "expired"),
        ({"events": range(3, 9)}, ValueError, "no event numbered 4"),
        ({"events": range(0, 4, 2)}, ValueError, "consecutive"),
        ({"events": [1]}, TypeError, "range"),
    ]:
        with pytest.raises(kind, match=words):
            vespid.event_features(pay, **{"windows": "1h", **options})
    with pytest.raises(TypeError, match="EventGraph"):
        vespid.event_features(vespid.Graph([0], [1]), "1h")


def test_a_cycle_keeps_the_names_and_columns_of_events_that_have_just_expired():
    pay = vespid.EventGraph(10, directed=True)
    pay.append(["a", "b"], ["b", "c"], times=[1, 2], columns={"coin": ["eur", "usd"]})
    pay.append(["c", "x"], ["a", "y"], times=[3, 99], columns={"coin": ["chf", "eur"]})
    cycle = vespid.closed_cycles(pay, [3, 2], 10).to_pandas()
    assert cycle[["closed_by", "event", "source", "coin"]].values.tolist() == [
        [2, 0, "a", "eur"],
        [2, 1, "b", "usd"],
        [2, 2, "c", "chf"],
    ]
    assert len(vespid.closed_cycles(pay, 2, 10, max_cycle=2)) == 0
    assert vespid.closed_cycles(pay, [], 10).to_arrow().num_rows == 0


def test_motifs_come_under_the_users_ids():
    pay = vespid.EventGraph(5, directed=True)
    pay.append(["old", "a", "a", "a", "c"], ["a", "b", "b", "b", "a"], times=[0, 6, 7, 8, 9])
    found = vespid.temporal_motifs(pay, 3, by_vertex=True)
    assert {name: n for name, n in found.total.items() if n} == {"ab_ab_ab": 1, "ab_ab_ca": 3}
    assert found.matrix[5].tolist() == [1, 0, 0, 3, 0, 0]
    assert found.to_pandas().sum(axis=1).to_dict() == {"a": 4, "b": 4, "c": 3}
    assert_frame_equal(pa.table(found).to_pandas(), found.to_pandas().reset_index())
    assert pa.table(vespid.temporal_motifs(pay, 3, start=7))["ab_ab_ca"].to_pylist() == [1]


def test_the_transformer_sees_all_the_past_and_no_future():
    frame = payments().set_axis(range(1000, 1300))
    expected = all_at_once(frame).to_pandas().set_axis(frame.index)
    features = clone(EventFeatures(WINDOWS, weight="weight"))
    with pytest.raises(NotFittedError):
        features.transform(frame)
    assert_frame_equal(features.fit_transform(frame), expected)
    assert features.get_feature_names_out().tolist() == list(expected)
    # It has been fitted on these rows' future, and on the rows themselves.
    assert_frame_equal(features.transform(frame[:150:3][::-1]), expected[:150:3][::-1])
    assert features.transform(frame[:0]).shape == (0, 62)

    features = pickle.loads(pickle.dumps(features.fit(frame[:100]).partial_fit(frame[100:201])))
    assert_frame_equal(features.transform(frame[201:]), expected[201:])
    with pytest.raises(ValueError, match="'time' has no value in row 0"):
        features.transform(frame.assign(time=pd.NaT))
    with pytest.raises(ValueError, match="max_cycle"):
        clone(features).set_params(max_cycle=1).fit(frame)
    as_polars = features.transform(pytest.importorskip("polars").from_pandas(frame[201:]))
    assert_frame_equal(as_polars, expected[201:].reset_index(drop=True))


def test_the_package_does_not_import_scikit_learn():
    code = "import sys, vespid; sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_program_describes_a_saved_window(program, tmp_path):
    pay = vespid.EventGraph.from_pandas(payments(), window="12h", directed=True)
    vespid.write_graph(pay, tmp_path / "pay.vespid")
    done = program(
        "features", tmp_path / "pay.vespid", "--windows", "90m,6h", "--verify", "-o", "-"
    )
    found = pd.read_csv(io.StringIO(done.stdout), index_col="event")
    live = pay.events().to_pandas()
    expected = all_at_once(live).to_pandas().set_axis(live.event)
    assert_frame_equal(found.iloc[:, 4:], expected, check_dtype=False, rtol=1e-12)
    assert "lack their past" in done.stderr
    refused = program("features", tmp_path / "pay.vespid", "--windows", "1d", check=False)
    assert "longer than the graph's" in refused.stderr


def test_the_guide_finds_what_it_says(root, corpus, archives, monkeypatch):
    monkeypatch.chdir(corpus("exports/20K_fanin200cycle200.tgz").parent)
    text, names = (root / "docs/payments.md").read_text(), {}
    for code in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(code, names)
    for model, scores in names["scores"].items():
        stated = re.search(rf"^\| {model} \|(.*)\|$", text, re.M)[1].split("|")
        # Another release of scikit-learn may grow other trees.
        assert list(scores.values()) == pytest.approx(list(map(float, stated)), abs=0.04)
    alerts, risk = names["alerts"], names["risk"]
    assert alerts.risk.to_dict() == risk[risk > 0.5].to_dict()
    assert names["cycles"].closed_by.value_counts().to_dict() == {
        event: length for event, length in alerts.cycle_30.items() if length
    }


def test_a_kept_column_does_not_take_the_name_of_the_events_number(program, tmp_path):
    (file := tmp_path / "pay.csv").write_text("src,dst,time,event\na,b,1,launch\n")
    written = program("features", file, "--keep", "event", "--windows", "5", "-o", "-").stdout
    row = pd.read_csv(io.StringIO(written)).iloc[0]
    assert (row.event, row.event_) == (0, "launch")
