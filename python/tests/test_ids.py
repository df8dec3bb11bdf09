"""Ids of one's own behave as a dict's keys do, in whatever form they come."""

import enum
import itertools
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
    tracemalloc.start()
    graph.insert_edges(ids, ids)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert graph.num_vertices == 5000
    assert peak < 2 * rows * sys.getsizeof("")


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
