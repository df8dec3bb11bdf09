"""Tables with names, types and times, through every door. pandas gives the answers."""

import json
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

import vespid


def rows_of(graph, columns=None):
    frame = graph.to_pandas()
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(["category", "string"]), object))
    return sorted(frame[columns or frame.columns].itertuples(index=False, name=None))


@pytest.fixture
def payments():
    random = np.random.default_rng(5)
    count = 300
    return pd.DataFrame(
        {
            "payer": [f"#{each}" for each in random.integers(8, size=count)],
            "payee": [f"#{each}" for each in random.integers(8, size=count)],
            "amount": random.permutation(count) / 4,
            "currency": random.choice(["EUR", "007", "a,b"], count),
            "when": pd.to_datetime(1_700_000_000_000_000_000 + random.permutation(count)),
        }
    )


@pytest.mark.parametrize("rule", ["sum", "least", "replace", "keep"])
def test_one_table_gives_one_graph_at_every_door(tmp_path, program, payments, rule):
    groups = payments.groupby(["payer", "payee"])
    chosen = {"least": groups.amount.idxmin(), "keep": groups.head(1).index}
    expected = payments.loc[chosen.get(rule, groups.tail(1).index)].copy()
    expected["when"] = groups.when.transform("max")
    if rule == "sum":
        expected["amount"] = groups.amount.transform("sum")
    rows = sorted(expected.itertuples(index=False, name=None))

    table = tmp_path / "pay.csv"
    payments.to_csv(table, index=False)
    roles = "weight=amount,time=when"
    options = {"columns": roles, "keep": "currency", "directed": True, "duplicates": rule}
    flags = ["--columns", roles, "--keep", "currency", "--directed", "--duplicates", rule]
    program("convert", table, tmp_path / "converted.vespid", *flags)
    for graph in (
        vespid.read_graph(table, **options),
        vespid.read_graph(tmp_path / "converted.vespid"),
        vespid.from_pandas(
            payments,
            "payer",
            "payee",
            "amount",
            time="when",
            columns=["currency"],
            directed=True,
            duplicates=rule,
        ),
    ):
        assert rows_of(graph, ["source", "target", "weight", "currency", "time"]) == rows

    program("replay", table, "--batch", 70, "--checkpoint", tmp_path / "saved", *flags)
    run = vespid.Replay(table, batch=70, **options)
    assert len(list(run)) == 5
    for graph in run.graph, vespid.read_graph(tmp_path / "saved"):
        assert rows_of(graph) == [row[:4] for row in rows]


def test_a_repeated_pair_is_named_with_the_choices(tmp_path):
    (tmp_path / "g.csv").write_text("source,target,weight\na,b,2\na,b,1\na,b,4\n")
    with pytest.raises(ValueError, match=r"\('a', 'b'\).*`duplicates` to sum"):
        vespid.read_graph(tmp_path / "g.csv")
    assert vespid.read_edges(tmp_path / "g.csv").weight.tolist() == [2, 1, 4]
    assert vespid.read_edges(tmp_path / "g.csv", duplicates="sum").weight.tolist() == [7]
    for track, weight in ("pagerank", 7), ("sssp", 1):
        run = vespid.Replay(tmp_path / "g.csv", track=track)
        with pytest.warns(vespid.Notice, match="`duplicates` gives another rule"):
            list(run)
        assert rows_of(run.graph) == [("a", "b", weight)]
    with pytest.raises(ValueError, match="duplicates='sum'"):
        list(vespid.Replay(tmp_path / "g.csv", track="sssp,cluster"))


@pytest.mark.parametrize("ids", [["1001", "7", "8"], [1, "2", "x"], [1, 2, 3]])
def test_a_native_file_keeps_every_type(tmp_path, ids):
    frame = pd.DataFrame(
        {
            "source": pd.Series(ids[:2], dtype=object),
            "target": pd.Series(ids[1:], dtype=object),
            "fee": [0.5, np.nan],
            "wei": np.array([2**64 - 1, 0], np.uint64),
            "unit": pd.Categorical(["1001", None]),
            "due": pd.to_datetime(["2024-03-01 12:00", None]).tz_localize("Europe/Paris"),
            "time": [2**62 + 1, -1],
        }
    )
    graph = vespid.from_pandas(frame, columns=["fee", "wei", "unit", "due"], directed=True)
    vespid.write_graph(graph, tmp_path / "g.vespid")
    back = vespid.read_graph(tmp_path / "g.vespid")
    assert back.vertices.tolist() == graph.vertices.tolist()
    pd.testing.assert_frame_equal(back.to_pandas(), graph.to_pandas(), check_like=True)


def test_a_new_name_leaves_a_files_integers_as_they_are(tmp_path):
    (tmp_path / "g.txt").write_text("1 2\n")
    graph = vespid.read_graph(tmp_path / "g.txt")
    graph.insert_edges(["bob", 3], [1, 2])
    assert set(graph.vertices.tolist()) == {1, 2, 3, "bob"}
    vespid.write_graph(graph, tmp_path / "g.vespid")
    assert set(vespid.read_graph(tmp_path / "g.vespid").vertices.tolist()) == {1, 2, 3, "bob"}


def test_refusals_show_the_argument_to_give(tmp_path):
    ratings = tmp_path / "ratings.csv"
    ratings.write_text("user_id,item_id,timestamp\n0,0,1700000000000\n1,0,1700086400000\n")
    with pytest.raises(ValueError, match="columns='src=NAME,dst=NAME'"):
        vespid.read_graph(ratings)
    options = {"columns": {"src": "user_id", "dst": "item_id"}, "bipartite": True}
    assert vespid.read_graph(ratings, **options).vertices.tolist() == ["L0", "L1", "R0"]
    with pytest.raises(ValueError, match="time_unit='ms'"):
        vespid.Replay(ratings, window=timedelta(days=7), **options)
    (last,) = vespid.Replay(ratings, step="2d", window="7d", time_unit="ms", **options)
    assert (last["edges"], last["end_of_step"]) == (2, 1700172800000)


def test_dates_come_back_as_dates_or_on_request_as_seconds(tmp_path, program):
    (tmp_path / "g.csv").write_text("from,to,time\na,b,2022/09/01 00:20\n")
    assert vespid.read_edges(tmp_path / "g.csv").time[0] == pd.Timestamp("2022-09-01 00:20")
    seconds = vespid.read_edges(tmp_path / "g.csv", column_types={"time": "float64"}).time[0]
    assert seconds == 1661991600
    assert json.loads(program("info", tmp_path / "g.csv", "--json").stdout)["last_time"] == seconds


def test_a_files_rows_make_the_files_graph(tmp_path):
    (tmp_path / "g.txt").write_text("# Directed\n# source target fee\n1 2 0.5\n2 1 7\n")
    rows = vespid.read_edges(tmp_path / "g.txt", keep="fee")
    assert rows_of(vespid.from_pandas(rows)) == [(1, 2, 0.5), (2, 1, 7)]
