"""Ids of one's own behave as a dict's keys do, in whatever form they come."""

import copy
import enum
import itertools
import pickle
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import vespid
from vespid import _native

NAMES = ["", "ann", "ann\0b", "Zoë", "zed", "\uffee", "😀", "€", *(f"acct/{i}" for i in range(30))]
NUMBERS = [-(2**63), 2**63 - 1, 0, -1, *range(10**12, 10**12 + 30)]


def arrow(form):
    return lambda ids: form(pytest.importorskip("pyarrow"), ids)


def kind(ids):
    return type(ids[0]) if ids else str


FORMS = {
    "list": list,
    "generator": iter,
    "numpy scalars": lambda ids: list(np.array(ids)),
    "numpy": np.array,
    "numpy reversed": lambda ids: np.array(ids[::-1])[::-1],
    "numpy swapped": lambda ids: np.array(ids, np.array(ids).dtype.newbyteorder()),
    "objects": lambda ids: pd.Series(ids, dtype=object),
    "series": pd.Series,
    "index": pd.Index,
    "nullable": lambda ids: pd.Series(ids).convert_dtypes(),
    "categorical": lambda ids: pd.Series([*ids, kind(ids)(77)], dtype="category")[:-1],
    "arrow": arrow(lambda pa, ids: pa.array(ids)),
    "arrow slice": arrow(lambda pa, ids: pa.array(ids * 3)[len(ids) : 2 * len(ids)]),
    "arrow chunks": arrow(lambda pa, ids: pa.chunked_array([ids[:3], ids[3:]])),
    "arrow dictionary": arrow(
        lambda pa, ids: pa.chunked_array(
            [pa.array(part).dictionary_encode() for part in (ids[:3], ids[3:])]
        )
    ),
    "arrow series": arrow(lambda pa, ids: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(ids)))),
}


def edges_of(graph):
    edges = graph.to_coo()
    return set(zip(edges.sources.tolist(), edges.targets.tolist(), strict=True))


def is_in_the_map(graph):
    return isinstance(graph._ids._table, _native.IdMap)


@pytest.mark.parametrize("pool", [NAMES, NUMBERS], ids=["names", "numbers"])
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_batches_in_any_form_follow_a_plain_model(form, pool):
    random = np.random.default_rng(1)

    def draw(count):
        return [pool[i] for i in random.integers(len(pool), size=count)]

    listed = draw(5)
    graph = vespid.Graph(directed=True, vertices=form(listed))
    order, edges = list(dict.fromkeys(listed)), set()
    for batch in range(6):
        sources, targets = draw(8), draw(8)
        if batch % 2 == 0:
            insert = (random.random(8) < 0.6).tolist()
            graph.apply(form(sources), form(targets), insert=insert)
        else:
            insert = [True] * 8
            graph.insert_edges(form(sources), form(targets))
        pairs = list(zip(sources, targets, strict=True))
        for pair, inserts in zip(pairs, insert, strict=True):
            (edges.add if inserts else edges.discard)(pair)
        order += sorted(set(itertools.chain(*itertools.compress(pairs, insert))) - set(order))
        assert graph.ids.tolist() == order
        assert edges_of(graph) == edges
        found = graph.has_edges(form(sources), form(targets))
        assert found.tolist() == [pair in edges for pair in pairs]
    assert is_in_the_map(graph)


class Colour(str, enum.Enum):
    RED = "red"


@pytest.mark.parametrize("first", [["b", "a"], [7, 5]], ids=["names", "numbers"])
@pytest.mark.parametrize("other", [(1, 2), 2**63, "\udc80", Colour.RED, 1.5, b"x", "c", 9])
def test_any_other_id_may_come_later(first, other):
    graph = vespid.Graph(first[:1], first[1:], directed=True)
    before = graph.snapshot()
    depth = vespid.bfs(graph, first[0]).depth
    assert other not in graph
    assert graph.erase_edges([other, first[1]], first).erased == 0
    graph.insert_edges([other], first[:1])
    graph.insert_edges(np.array(first[1:]), [other])
    assert edges_of(graph) == {tuple(first), (other, first[0]), (first[1], other)}
    assert graph.to_coo().targets.tolist()[0] == other
    assert type(graph.to_coo().targets.tolist()[0]) is type(other)
    assert before.ids.tolist() == sorted(first)
    assert depth.to_dict() == {first[0]: 0, first[1]: 1}


def test_ids_are_equal_as_the_keys_of_a_dict_are():
    numbers, names = vespid.Graph([1], [2]), vespid.Graph(["red"], ["1"])
    assert all(one in numbers for one in (1.0, True, np.uint8(1), np.float32(2), 1 + 0j))
    assert not any(one in numbers for one in ("1", 1.5, float("nan"), float("inf"), None, 2**64))
    assert Colour.RED in names
    assert not any(one in names for one in (1, b"red", "x" * 70_000))
    assert numbers.insert_edges([1.0], [2.0]).inserted == 0
    assert numbers.ids.tolist() == [1, 2]


def test_unsigned_ids_past_int64_keep_their_values():
    ids = np.array([2**64 - 1, 3], np.uint64)
    assert vespid.Graph(ids, ids[::-1]).ids.tolist() == [3, 2**64 - 1]


def test_arrow_arrays_are_not_taken_for_tensors():
    pa = pytest.importorskip("pyarrow")
    sources, targets = pa.array([10, 20]), pa.array([20, 5_000_000])
    assert vespid.Graph(sources, targets, pa.array([0.5, 2])).ids.tolist() == [10, 20, 5_000_000]
    assert vespid.Graph(sources, sources, numbered=True).num_vertices == 21
    mixed = vespid.Graph([(0, 1)], ["a"], directed=True)
    mixed.insert_edges(pa.array(["a", "b"]), sources)
    assert edges_of(mixed) == {((0, 1), "a"), ("a", 10), ("b", 20)}


def test_tensors_may_hold_sparse_ids():
    # A numbered graph's arrays are tensors on the default device.
    edges = vespid.Graph([900, 5], [70, 900], directed=True, numbered=True).to_coo()
    graph = vespid.Graph(edges.sources, edges.targets, directed=True, numbered=False)
    assert graph.ids.tolist() == [5, 70, 900]
    assert graph.has_edges(edges.sources, edges.targets).tolist() == [True, True]
    assert is_in_the_map(graph)


@pytest.mark.parametrize("form", ["numpy", "categorical", "arrow"])
def test_a_batch_makes_no_python_object_for_a_row(form):
    rows = 20_000
    ids = FORMS[form]([f"account {i % 5000}" for i in range(rows)])
    graph = vespid.Graph(ids[:9], ids[:9])
    peak = python_bytes_of(lambda: graph.insert_edges(ids, ids))
    assert graph.num_vertices == 5000
    assert peak < 2 * rows * sys.getsizeof("")


def test_no_kind_of_gap_becomes_an_id():
    graph = vespid.Graph(["a"], ["b"])
    for gap in float("nan"), pd.NA, pd.NaT:
        with pytest.raises(ValueError, match="cannot be a vertex id"):
            graph.insert_edges(["c", gap], ["d", "e"])
    for gaps in np.array([1, np.nan]), pd.Series([1, None], dtype="Int64"):
        with pytest.raises((TypeError, ValueError), match=r"nan|missing values"):
            graph.insert_edges(gaps, [2, 3])
    assert graph.ids.tolist() == ["a", "b"]
    assert is_in_the_map(graph)


def arrow_with_overrunning_offsets(pa, ids):
    # PyArrow itself checks only the first offset and the last.
    offsets = pa.py_buffer(np.array([0, 90, 3], np.int32))
    return pa.Array.from_buffers(pa.string(), 2, [None, offsets, pa.py_buffer(b"abc")])


def arrow_with_a_null_category(pa, ids):
    return pa.DictionaryArray.from_arrays([0, 1], ["new", None])


def arrow_with_backward_offsets(pa, ids):
    offsets = pa.py_buffer(np.array([0, 3, 2], np.int32))
    return pa.Array.from_buffers(pa.string(), 2, [None, offsets, pa.py_buffer(b"abc")])


@pytest.mark.parametrize(
    ("form", "sources", "weights", "message"),
    [
        (list, ["new", "x" * 65_537], None, "source 1 has 65537 bytes"),
        (list, ["new", None], None, "None cannot be a vertex id"),
        (list, ["new", "newer"], [1, float("nan")], "NaN"),
        (list, ["new", (1, 2)], [1, float("nan")], "NaN"),
        (pd.Categorical, ["new", None], None, "sources has missing values"),
        (FORMS["arrow"], ["new", None], None, "sources has missing values"),
        (arrow(arrow_with_backward_offsets), None, None, "offsets go backwards"),
        (arrow(arrow_with_overrunning_offsets), None, None, "overrun the 3 bytes"),
        (arrow(arrow_with_a_null_category), None, None, "sources has missing values"),
        (list, ["new", "newer", "newest"], None, "3 sources but 2 targets"),
    ],
)
def test_a_refused_batch_leaves_no_id_behind(form, sources, weights, message):
    graph = vespid.Graph(["a"], ["b"], [1])
    with pytest.raises(ValueError, match=message):
        graph.insert_edges(form(sources), ["c", "d"], weights)
    graph.insert_edges(["z"], ["d"])
    assert graph.ids.tolist() == ["a", "b", "d", "z"]
    assert is_in_the_map(graph)


def test_a_refused_first_batch_does_not_decide_the_kind_of_id():
    graph = vespid.Graph()
    with pytest.raises(ValueError, match="NaN"):
        graph.insert_edges(["a"], ["b"], [float("nan")])
    graph.insert_edges([8], [4])
    assert graph.ids.tolist() == [4, 8]
    assert is_in_the_map(graph)


def interrupted(call, graph, steps):
    """Raises KeyboardInterrupt after so many of the package's lines, and says whether it came."""
    counter = itertools.count()

    def trace(frame, event, argument):
        if not frame.f_globals.get("__name__", "").startswith("vespid"):
            return None
        if event == "line" and next(counter) == steps:
            raise KeyboardInterrupt
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        call(graph)
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(previous)
    return False


@pytest.mark.parametrize("last", ["e", 5], ids=["map", "dict"])
@pytest.mark.parametrize("call", ["insert_edges", "add_vertices"])
def test_ctrl_c_at_any_line_leaves_a_batch_whole_or_undone(call, last, tmp_path):
    arguments = [["c", "d"], ["d", last]] if call == "insert_edges" else [["c", "d", last]]
    outcomes = set()
    for steps in itertools.count():
        graph = vespid.Graph(["a"], ["b"])
        if not interrupted(lambda g: getattr(g, call)(*arguments), graph, steps):
            break
        is_in = graph.num_vertices > 2
        outcomes.add(is_in)
        assert graph.num_edges == (3 if is_in and call == "insert_edges" else 1)
        graph.insert_edges(["z"], ["a"])
        assert graph.ids.tolist() == (["a", "b", "c", "d", last, "z"] if is_in else ["a", "b", "z"])
        if is_in:
            vespid.write_graph(graph, tmp_path / "whole.vespid")
    assert outcomes == {False, True}


def graph_of_file(folder, ids, **options):
    """A path through the ids."""
    rows = "".join(f"{a},{b}\n" for a, b in itertools.pairwise(ids))
    (folder / "g.csv").write_bytes(f"source,target\n{rows}".encode(errors="surrogateescape"))
    return vespid.read_graph(folder / "g.csv", directed=True, **options)


FILE_POOLS = {
    "numbers": [-(2**63), 2**63 - 1, *range(-9, 90)],
    "wide numbers": [2**64, *range(99)],
    "names": ["007", "Zoë", *(f"acct/{i}" for i in range(50)), *map(str, range(50))],
}


@pytest.mark.parametrize("rows", [5, 60], ids=["few", "many"])
@pytest.mark.parametrize("pool", FILE_POOLS.values(), ids=FILE_POOLS)
@pytest.mark.parametrize("form", ["list", "numpy", "categorical", "arrow chunks"])
def test_a_files_graph_follows_a_plain_model(form, pool, rows, tmp_path):
    random = np.random.default_rng(2)
    graph = graph_of_file(tmp_path, pool[:10])
    order, edges = graph.ids.tolist(), set(itertools.pairwise(pool[:10]))
    integers = [each for each in pool if str(each).isdigit() and len(str(each)) < 3]
    for batch in range(6):
        chosen = pool if batch % 2 else integers
        pairs = [(chosen[i], chosen[j]) for i, j in random.integers(len(chosen), size=(rows, 2))]
        # The type that an id comes in does not matter.
        typed = str if batch % 2 else int
        sources, targets = ([typed(each) for each in end] for end in zip(*pairs, strict=True))
        insert = (random.random(rows) < 0.7).tolist()
        graph.apply(FORMS[form](sources), FORMS[form](targets), insert=insert)
        for pair, inserts in zip(pairs, insert, strict=True):
            (edges.add if inserts else edges.discard)(pair)
        order += sorted(set(itertools.chain(*itertools.compress(pairs, insert))) - set(order))
        assert graph.ids.tolist() == order
        assert edges_of(graph) == edges
        found = graph.has_edges(FORMS[form](sources), FORMS[form](targets))
        assert found.tolist() == [pair in edges for pair in pairs]
    vespid.write_graph(graph, tmp_path / "g.vespid")
    assert vespid.read_graph(tmp_path / "g.vespid").ids.tolist() == order


def test_a_name_does_not_turn_a_files_integers_into_strings(tmp_path):
    graph = graph_of_file(tmp_path, range(50))
    graph.insert_edges(np.arange(50), np.arange(50, 100))
    graph.insert_edges(["ann"] * 50, np.arange(100, 150).astype(str))
    assert set(graph.ids) == {"ann", *range(150)}
    assert all(graph.has_edges(["ann"] * 50, np.arange(100, 150)))
    assert pickle.loads(pickle.dumps(graph)).has_edge("ann", "100")


@pytest.mark.parametrize("bad", ["", "a\0b", "x" * 65_537], ids=["empty", "zero", "long"])
def test_an_id_that_no_file_can_hold_is_refused(bad, tmp_path):
    graph, names = graph_of_file(tmp_path, "ab"), [f"n{i}" for i in range(50)]
    with pytest.raises(ValueError, match="an id in a file"):
        graph.insert_edges([*names, bad], [*names, "a"])
    with pytest.raises(ValueError, match="NaN"):
        graph_of_file(tmp_path, "ab", weight_type="float64").insert_edges(
            names, names, [np.nan] * 50
        )
    with pytest.raises(KeyError, match="'n0'"):
        graph.erase_vertices(names)
    assert not any(graph.has_edges([*names, bad], [*names, "a"]))
    assert graph.ids.tolist() == ["a", "b"]
    if len(bad) < 9:
        with pytest.raises(ValueError, match="an id in a file"):
            vespid.write_graph(vespid.Graph(["a"], [bad]), tmp_path / "bad.csv")


def test_a_files_ids_need_not_be_utf_8(tmp_path):
    graph = graph_of_file(tmp_path, ["caf\udce9", "tea"])
    assert graph.to_pandas().to_numpy().tolist() == [graph.ids.tolist()] == [["caf\udce9", "tea"]]
    pytest.importorskip("pyarrow")
    with pytest.raises(ValueError, match="not UTF-8"):
        graph.to_arrow()


def test_ctrl_c_leaves_a_batch_for_a_files_graph_whole_or_undone(tmp_path):
    names, outcomes = np.array([f"n{i:02}" for i in range(40)]), set()
    for steps in itertools.count():
        graph = graph_of_file(tmp_path, "ab")
        if not interrupted(lambda g: g.insert_edges(names, names), graph, steps):
            break
        outcomes.add(is_in := graph.num_edges > 1)
        graph.insert_edges(["z"] * 40, ["a"] * 40)
        assert graph.ids.tolist() == ["a", "b", *(names if is_in else []), "z"]
    assert outcomes == {False, True}


def python_bytes_of(call):
    """The most memory that Python and NumPy held for the call at a time."""
    call()  # The first may import something.
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def test_files_and_arrow_make_no_python_object_for_a_row(tmp_path):
    pa = pytest.importorskip("pyarrow")
    names = [f"a rather long name for the account {i}" for i in range(20_000)]
    column, graph = pa.array(names), graph_of_file(tmp_path, names[:9999])
    table = pa.table({"source": column, "target": column.dictionary_encode()})
    own = vespid.from_pandas(table)
    (tmp_path / "stream.txt").write_text("".join(f'+ "{name}" x\n' for name in names))
    replay = vespid.Replay(tmp_path / "stream.txt", format="updates")
    list(replay)
    calls = {
        "insert": lambda: graph.insert_edges(column, column),
        "replay": lambda: replay.graph.has_edges(column, column),
        "stream": lambda: vespid.from_pandas(table.to_reader(999)),
        "write": lambda: vespid.write_graph(own, tmp_path / "own.vespid"),
        "pickle": lambda: copy.deepcopy(own),
        "edges": graph.to_arrow,
        "result": vespid.connected_components(own).to_arrow,
    }
    for what, call in calls.items():
        assert python_bytes_of(call) < len(names) * sys.getsizeof(names[0]), what


def test_a_replays_ids_keep_up_with_its_batches(tmp_path):
    pairs = [(i, i + 1) for i in range(80)] + [(f"n{i}", 0) for i in range(40)]
    (tmp_path / "stream.txt").write_text("".join(f"+ {a} {b}\n" for a, b in pairs))
    replay = vespid.Replay(tmp_path / "stream.txt", format="updates", batch=40)
    for done, _ in enumerate(replay, 1):
        for asked in pairs, pairs[:80]:
            found = replay.graph.has_edges(*(np.array(end) for end in zip(*asked, strict=True)))
            assert found.tolist() == [i < 40 * done for i in range(len(asked))]
    assert done == 3
