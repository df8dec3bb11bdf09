"""What incremental objects and replays say has changed, under the user's own ids."""

import json
import pickle
from datetime import timedelta

import matplotlib
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import vespid
from vespid import incremental
from vespid._timeline import timeline_of

matplotlib.use("agg")


def messages(count=900, names=60):
    draw = np.random.default_rng(3)
    first = draw.integers(0, names, count)
    second = (first // 10 * 10 + draw.integers(0, 11, count)) % names
    return pd.DataFrame(
        {"source": [f"u{i}" for i in first], "target": [f"u{i}" for i in second]}
    ).assign(time=np.arange(count))


def parts_of(ids):
    return {frozenset(vertex for vertex in ids if ids[vertex] == part) for part in ids.values()}


def keep_up(copy, changed, none):
    for vertex, old, new in changed.to_pandas().itertuples(index=False):
        assert copy.pop(vertex, none) == old
        if new != none:
            copy[vertex] = new


def test_changes_keep_a_dict_equal_to_networkxs_answer():
    frame, events = messages(), vespid.EventGraph(70)
    events.add_vertices(["u0"])
    live = [
        (incremental.Bfs(events, "u0"), -1),
        (incremental.Components(events), -1),
        (incremental.Cores(events), 0),
        (incremental.Triangles(events), 0),
        (incremental.PageRank(events, report_above=0.05), 0),
    ]
    copies = depth, part, core, triangles, rank = [{} for _ in live]
    for end in range(0, 400, 8):
        made = events.append_frame(frame[end - 8 : end]) if end > 0 else None
        for (each, none), copy in zip(live, copies, strict=True):
            if made is not None:
                each.update(made)
            keep_up(copy, each.changed(), none)
        model = nx.from_pandas_edgelist(frame[max(end - 71, 0) : end])
        model.add_node("u0")
        assert depth == nx.single_source_shortest_path_length(model, "u0")
        assert parts_of(part) == set(map(frozenset, nx.connected_components(model)))
        assert part == live[1][0].component_ids().to_dict()
        assert rank == approx(nx.pagerank(model, tol=1e-9, max_iter=500), rel=0.053)
        model.remove_edges_from(list(nx.selfloop_edges(model)))
        assert core == {v: k for v, k in nx.core_number(model).items() if k > 0}
        assert triangles == {v: k for v, k in nx.triangles(model).items() if k > 0}
    assert live[0][0].changed().to_arrow().column_names == ["vertex", "old", "new"]


def test_a_history_names_ids_that_a_copy_keeps():
    graph = vespid.Graph(["ann", "bob", "cy", "eve"], ["bob", "cy", "di", "fay"])
    parts = incremental.Components(graph)
    parts.update(graph.erase_edges(["ann"], ["bob"]))
    assert parts.history().values.tolist() == [["split", 2, 0, 1]]
    graph, parts = pickle.loads(pickle.dumps((graph, parts)))
    assert parts.history().dtypes.astype(str).tolist() == ["category", "int64", "Int64", "int64"]
    parts.update(graph.insert_edges(["fay", "gus"], ["ann", "hal"]))
    assert parts.history().values.tolist() == [["merge", 2, 1, 1], ["birth", 3, pd.NA, 2]]


def test_ranks_fade_as_networkxs_do_with_halved_weights(program, tmp_path):
    frame = messages(300).assign(weight=2.0)
    frame["time"] = pd.Timestamp("2024-03-01") + pd.to_timedelta(frame.time, "h")
    pairs = frame.groupby(["source", "target"], as_index=False).agg(
        {"weight": "sum", "time": "max"}
    )
    pairs["weight"] *= 0.5 ** ((pairs.time.max() - pairs.time) / pd.Timedelta("1D"))
    model = nx.from_pandas_edgelist(pairs, edge_attr="weight", create_using=nx.DiGraph)
    expected = approx(nx.pagerank(model, tol=1e-10, max_iter=500), abs=1e-5)

    events = vespid.EventGraph.from_pandas(frame, directed=True)
    assert vespid.pagerank(events, half_life="1d").rank.to_dict() == expected
    fading = {"pagerank": {"half_life": timedelta(days=1)}}
    run = vespid.Replay(
        frame, step="1d", window="30d", track=fading, directed=True, duplicates="sum"
    )
    assert len(list(run)) == 13
    assert run.result("pagerank").rank.to_dict() == expected
    with pytest.raises(ValueError, match="`half_life` needs `window`"):
        vespid.Replay(frame, track=fading)

    frame.to_csv(file := tmp_path / "mail.csv", index=False)
    options = ["--directed", "--half-life", "1d", "--verify"]
    program("replay", file, "--step", "2d", "--window", "5d", "--track", "pagerank", *options)
    program("pagerank", file, *options, "-o", tmp_path / "ranks.csv")
    assert pd.read_csv(tmp_path / "ranks.csv", index_col=0)["rank"].to_dict() == expected


def test_a_replay_and_its_changes_file_tell_and_draw_the_same(program, tmp_path):
    messages().to_csv(file := tmp_path / "mail.csv", index=False)
    options = ["--step", 10, "--window", 90, "--track", "cluster,sssp"]
    program("replay", file, *options, "--changes", out := tmp_path / "changes.jsonl")
    lines = [json.loads(line) for line in out.read_text().splitlines()]

    def replay():
        return vespid.Replay(file, step=10, window=90, track="cluster,sssp")

    community, run, sizes = {}, replay(), {}
    for record in run:
        own = [line for line in lines if line["batch"] == record["batch"]]
        for line in own:
            if line["track"] == "cluster" and "vertex" in line:
                community[line["vertex"]] = line["new"]
        present = {vertex: part for vertex, part in community.items() if part is not None}
        assert present == run.result("cluster").community.to_dict()
        assert [line["id"] for line in own if "event" in line] == run.history("cluster").id.tolist()
        moved = [line["vertex"] for line in own if line["track"] == "sssp"]
        assert moved == run.changed("sssp").vertex.tolist()
        sizes = pd.Series(present).value_counts().to_dict()

    for records in (out, replay()):
        lives = timeline_of(records, "cluster").lives
        assert {one.id: [*one.sizes.values()][-1] for one in lives if one.end is None} == sizes
        assert any(one.heir for one in lives)
        assert any(one.parent for one in lives)
    assert len(vespid.plot.communities(out, largest=7).collections) == 7
    with pytest.raises(ValueError, match="no changes of 'components'"):
        vespid.plot.communities(out, "components")
    with pytest.raises(ValueError, match="only components and cluster"):
        run.history("sssp")


def test_a_copy_tells_what_the_original_last_changed():
    graph = vespid.Graph(["a", "c", "c"], ["b", "d", "e"])
    parts = vespid.incremental.Components(graph)
    parts.update(graph.insert_edges(["b"], ["c"]))
    other, twin = pickle.loads(pickle.dumps((graph, parts)))
    assert twin.changed().vertex.tolist() == ["a", "b"]
    assert twin.history().event.tolist() == ["merge"]
    twin.update(other.insert_edges(["a"], ["e"]))
    assert (len(twin.changed()), len(twin.history())) == (0, 0)
