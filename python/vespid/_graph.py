"""Graphs that change: by batches, and by the passing of time."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import DTypeLike

from . import _checks, _inputs, _native
from ._arrays import Array, Edges
from ._ids import ABSENT, NUMBERS, Column, Ids, Objects, OwnIds, Pair
from ._inputs import ArrayInput
from ._native import Element
from ._view import GraphView, MemoryUsage, reading

OnDuplicate: TypeAlias = Literal["replace", "keep", "sum", "least"]

_COLUMN_TYPES = ("int32", "int64", "uint32", "uint64", "float32", "float64")


class StorageOptions(TypedDict, total=False):
    """Where and how a graph is kept. `Graph` describes each."""

    in_edges: bool
    weight_type: DTypeLike | None
    column_types: Mapping[str, DTypeLike] | None
    max_memory: int | None
    device: str


def _element(name: str, dtype: DTypeLike, allowed: tuple[str, ...]) -> Element:
    found = np.dtype(dtype).name
    if found not in allowed:
        raise TypeError(f"{name} must be one of {', '.join(allowed)}, not {found}")
    return Element[found]


class Storage:
    """StorageOptions, checked."""

    def __init__(
        self,
        *,
        in_edges: bool = False,
        weight_type: DTypeLike | None = None,
        column_types: Mapping[str, DTypeLike] | None = None,
        max_memory: int | None = None,
        device: str = "auto",
    ) -> None:
        self.in_edges = _checks.flag("in_edges", in_edges)
        self.weights: Element | None = None
        if weight_type is not None:
            self.weights = _element("weight_type", weight_type, ("float32", "float64"))
        self.columns = {
            _checks.instance("a column's name", name, str): _element(
                f"the type of column {name!r}", dtype, _COLUMN_TYPES
            )
            for name, dtype in dict(column_types or {}).items()
        }
        self.max_memory = _checks.optional_whole("max_memory", max_memory, _checks.UINT64_MAX)
        self.device = _checks.device(device)

    def options(self, directed: bool | None, num_vertices: int = 0) -> _native.GraphOptions:
        return _native.GraphOptions(
            _checks.optional_flag("directed", directed),
            self.in_edges,
            None if self.weights is None else _native.WeightType[self.weights.name],
            [(name, np.dtype(element.name).itemsize) for name, element in self.columns.items()],
            num_vertices,
            self.max_memory,
            self.device,
        )


class Changes:
    """The net effect of one batch, which is what an incremental algorithm takes.

    An edge that a batch inserts and then erases does not appear. An undirected edge appears once.
    """

    def __init__(self, native: _native.Changes, ids: Ids) -> None:
        self._native = native
        self._ids = ids

    @property
    def inserted(self) -> int:
        """How many edges are new."""
        return self._native.inserted

    @property
    def erased(self) -> int:
        """How many edges are gone."""
        return self._native.erased

    @property
    def changed(self) -> int:
        """How many edges stayed, with another weight or other column values."""
        return self._native.changed

    def inserted_edges(self) -> Edges:
        """The new edges, on the device."""
        return self._edges(self._native.inserted_edges())

    def erased_edges(self) -> Edges:
        """The edges that are gone, on the device."""
        return self._edges(self._native.erased_edges())

    def changed_edges(self) -> Edges:
        """The edges that have new values, on the device."""
        return self._edges(self._native.changed_edges())

    def _edges(self, pair: Pair) -> Edges:
        return Edges(Array(pair[0], self._ids), Array(pair[1], self._ids))

    def __repr__(self) -> str:
        return f"Changes(inserted={self.inserted}, erased={self.erased}, changed={self.changed})"


def _weights(values: ArrayInput, stored: Element | None) -> _native.Array:
    given = _inputs.borrow("weights", values)
    keeps_single = given.element is Element.float32 or stored is Element.float32
    return _native.convert(given, Element.float32 if keeps_single else Element.float64, "weights")


def _columns(
    given: Mapping[str, ArrayInput], types: dict[str, Element]
) -> list[tuple[str, _native.Array]]:
    for name in _checks.instance("columns", given, Mapping):  # type: ignore[type-abstract]
        if name not in types:
            raise ValueError(f"the graph has no column named {name!r}; see column_types")
    return [(name, _inputs.exactly(name, given[name], types[name])) for name in given]


def _calls_for_numbers(first: ArrayInput) -> bool:
    """Whether a graph is numbered if nothing else says, and these are its first ids."""
    is_named = isinstance(first, Array) and first._names is not NUMBERS
    return _inputs.is_tensor(first) and not is_named


class _Changing(GraphView):
    """What a graph and a window share: vertices, and ids that grow only when a batch succeeds."""

    _owner: _native.Graph | _native.Window
    #: Whether the first vertices may still make it a numbered graph.
    _undecided = False

    def add_vertices(self, vertices: int | ArrayInput) -> None:
        """Adds vertices without edges: so many to a numbered graph, and else those with these ids.

        Ids that the graph has had before are passed over. Only an edge brings an erased one back.
        """
        with self._lock:
            is_count = isinstance(vertices, int | np.integer)
            ids = NUMBERS if self._undecided and is_count else self._ids
            if isinstance(ids, OwnIds):
                _, new = ids.propose([Column("vertices", vertices)], sort=False)
                self._owner.add_vertices(len(new))
                ids.add(new)
            else:
                room = ABSENT - self._native.id_bound
                self._owner.add_vertices(_checks.whole("the number of vertices", vertices, room))
            self._ids, self._undecided = ids, False

    def erase_vertices(self, vertices: ArrayInput) -> Changes:
        """Erases the vertices and their edges. Algorithms pass them over from then on."""
        with reading(self):
            made = self._owner.erase_vertices(self._positions("vertices", vertices))
            return Changes(made, self._ids)

    def compact(self) -> None:
        """Lays the lists out afresh with the least room, and gives the rest back to the device."""
        with self._lock:
            self._owner.compact()

    def memory(self) -> MemoryUsage:
        """What the graph takes on its device."""
        with self._lock:
            return MemoryUsage(*self._owner.memory())

    def _apply(
        self,
        sources: ArrayInput,
        targets: ArrayInput,
        weights: ArrayInput | None,
        columns: Mapping[str, ArrayInput] | None,
        insert: ArrayInput | None,
        duplicates: OnDuplicate,
        drop_loops: bool,
        times: _native.Array | None = None,
    ) -> Changes:
        with self._lock:
            ids = NUMBERS if self._undecided and _calls_for_numbers(sources) else self._ids
            kinds = None if insert is None else _inputs.exactly("insert", insert, Element.bool)
            ends, new = _plan(ids, sources, targets, kinds)
            batch = _native.Batch(
                ends,
                None if weights is None else _weights(weights, self._stored_weights()),
                [] if columns is None else _columns(columns, self._column_types),
                kinds,
                _checks.choice("duplicates", duplicates, _native.OnDuplicate),
                _checks.flag("drop_loops", drop_loops),
            )
            bound = self._native.id_bound
            try:
                if isinstance(self._owner, _native.Graph):
                    made = self._owner.apply(batch)
                else:
                    assert times is not None
                    made = self._owner.apply(batch, times)
            finally:
                # Ctrl-C can arrive once the batch is in, so the graph says whether it is.
                if self._native.id_bound > bound:
                    self._ids, self._undecided = ids, False
                    if isinstance(ids, OwnIds):
                        ids.add(new[: self._native.id_bound - bound])
            return Changes(made, self._ids)

    def _stored_weights(self) -> Element | None:
        stored = self._native.weights
        if stored is not _native.WeightType.none:
            return Element[stored.name]
        if self._native.num_edges > 0:
            raise ValueError(
                "the graph's edges have no weights; make it with weight_type='float64'"
            )
        return None


def _plan(
    ids: Ids, sources: ArrayInput, targets: ArrayInput, kinds: _native.Array | None
) -> tuple[_native.Ends, list[Any]]:
    """The ends of a batch's edges, and the ids that it brings."""
    if isinstance(ids, OwnIds):
        both = [Column("sources", sources), Column("targets", targets)]
        if kinds is not None:
            _require_length("entries of insert", len(kinds), len(both[0]))
        _require_length("targets", len(both[1]), len(both[0]))
        (first, second), new = ids.propose(both, None if kinds is None else _inputs.to_numpy(kinds))
        return _native.Ends(first, second, True), new
    ends = ids.ends(sources, targets)
    if kinds is not None:
        _require_length("entries of insert", len(kinds), len(ends))
    return ends, []


def _require_length(what: str, length: int, sources: int) -> None:
    if length != sources:
        raise ValueError(f"there are {sources} sources but {length} {what}")


class Graph(_Changing):
    """A graph that lives on one device and takes updates in batches.

    At most one edge joins an ordered pair, and loops are allowed. A batch has the effect of its
    updates made one by one, and applies whole or not at all.

    Args:
        sources, targets, weights: The first edges, if any.
        columns: Further values of those edges, by name.
        directed: Whether an edge leads one way only.
        numbered: If True, the vertices are 0, 1, 2 and so on up to the greatest id given, and
            arrays on a GPU are read in place. If False, ids are any hashable objects, and are
            looked up on the host. None: numbered if `vertices` is a count, or if the first ids
            come in tensors (PyTorch, CuPy and the like).
        vertices: Those that exist from the start: a count, or ids in the order that results
            should have.
        duplicates, drop_loops: As for `insert_edges`.
        in_edges: Whether a directed graph also keeps its arcs by target, which takes twice the
            memory and makes many algorithms faster.
        weight_type: float32 or float64. None: as the first edges have them.
        column_types: The type of each column, of 4 or 8 bytes, where `columns` does not say.
        max_memory: The most bytes that the graph may hold. Past it a batch raises MemoryError.
        device: ``"auto"``, ``"cpu"``, ``"cuda"`` or ``"cuda:N"``.
    """

    _owner: _native.Graph

    def __init__(
        self,
        sources: ArrayInput | None = None,
        targets: ArrayInput | None = None,
        weights: ArrayInput | None = None,
        *,
        columns: Mapping[str, ArrayInput] | None = None,
        directed: bool = False,
        numbered: bool | None = None,
        vertices: int | ArrayInput | None = None,
        duplicates: OnDuplicate = "replace",
        drop_loops: bool = False,
        in_edges: bool = False,
        weight_type: DTypeLike | None = None,
        column_types: Mapping[str, DTypeLike] | None = None,
        max_memory: int | None = None,
        device: str = "auto",
    ) -> None:
        if (sources is None) != (targets is None):
            raise TypeError("give both sources and targets; or see from_pandas and the like")
        given = {name: Array(_inputs.borrow(name, v)) for name, v in dict(columns or {}).items()}
        storage = Storage(
            in_edges=in_edges,
            weight_type=weight_type,
            column_types={
                name: np.promote_types(values.dtype, np.int32)
                if values.dtype.itemsize < 4
                else values.dtype
                for name, values in given.items()
            }
            | dict(column_types or {}),
            max_memory=max_memory,
            device=device,
        )
        is_open = _checks.optional_flag("numbered", numbered) is None and vertices is None
        if is_open:
            numbered = _calls_for_numbers(sources)
        elif numbered is None:
            numbered = isinstance(vertices, int | np.integer)
        ids = NUMBERS if numbered else Objects()

        count = 0
        if isinstance(ids, OwnIds) and vertices is not None:
            ids.add(ids.propose([Column("vertices", vertices)], sort=False)[1])
        elif vertices is not None:
            count = _checks.whole("vertices, in a numbered graph,", vertices, ABSENT)
        if sources is None:
            sources = targets = []
        ends, new = _plan(ids, sources, targets, None)
        if isinstance(ids, OwnIds):
            ids.add(new)
            count = len(ids)

        edges = _native.Batch(
            ends,
            None if weights is None else _weights(weights, storage.weights),
            _columns(given, storage.columns),
            None,
            _checks.choice("duplicates", duplicates, _native.OnDuplicate),
            _checks.flag("drop_loops", drop_loops),
        )
        self._owner = _native.Graph.build(edges, storage.options(directed, count))
        super().__init__(self._owner, ids, storage.columns)
        self._undecided = is_open and self._owner.id_bound == 0

    @classmethod
    def _around(cls, native: _native.Graph, ids: Ids, column_types: dict[str, Element]) -> Graph:
        graph = cls.__new__(cls)
        GraphView.__init__(graph, native, ids, column_types)
        graph._owner = native
        return graph

    def insert_edges(
        self,
        sources: ArrayInput,
        targets: ArrayInput,
        weights: ArrayInput | None = None,
        *,
        columns: Mapping[str, ArrayInput] | None = None,
        duplicates: OnDuplicate = "replace",
        drop_loops: bool = False,
    ) -> Changes:
        """Inserts an edge for each pair, and any vertices that are new.

        Args:
            weights, columns: Where these are left out, a new edge gets weight 1 and zeros, and a
                present edge keeps what it has.
            duplicates: What inserting a present edge does: ``"replace"`` its values, ``"keep"``
                them, ``"sum"`` the weights, or take the values of the ``"least"`` weight.
            drop_loops: If True, a loop adds its vertex but no edge.
        """
        return self._apply(sources, targets, weights, columns, None, duplicates, drop_loops)

    def erase_edges(self, sources: ArrayInput, targets: ArrayInput) -> Changes:
        """Erases the edge of each pair, if there is one. The vertices stay."""
        with self._lock:
            ids, sources, targets = self._with_ids(sources, targets)
            return Changes(self._owner.erase_edges(ids.ends(sources, targets)), self._ids)

    def apply(
        self,
        sources: ArrayInput,
        targets: ArrayInput,
        weights: ArrayInput | None = None,
        *,
        insert: ArrayInput,
        columns: Mapping[str, ArrayInput] | None = None,
        duplicates: OnDuplicate = "replace",
        drop_loops: bool = False,
    ) -> Changes:
        """A batch of both kinds: inserts the pairs where `insert` is true, and erases the rest."""
        return self._apply(sources, targets, weights, columns, insert, duplicates, drop_loops)


class SlidingWindow(_Changing):
    """A graph of recent edges: each batch also erases those whose latest time has grown too old.

    Vertices stay. The column ``time`` holds each edge's latest time. Times are numbers or dates,
    and a date counts as seconds since 1970.

    Args:
        length: How long an edge stays.
        directed, numbered, in_edges, weight_type, column_types, max_memory, device: As for `Graph`.
    """

    _owner: _native.Window

    def __init__(
        self,
        length: float | timedelta,
        *,
        directed: bool = False,
        numbered: bool | None = None,
        in_edges: bool = False,
        weight_type: DTypeLike | None = None,
        column_types: Mapping[str, DTypeLike] | None = None,
        max_memory: int | None = None,
        device: str = "auto",
    ) -> None:
        storage = Storage(
            in_edges=in_edges,
            weight_type=weight_type,
            column_types=column_types,
            max_memory=max_memory,
            device=device,
        )
        ids = NUMBERS if _checks.optional_flag("numbered", numbered) else Objects()
        self._owner = _native.Window(_checks.duration("length", length), storage.options(directed))
        super().__init__(self._owner.graph, ids, storage.columns)
        self._undecided = numbered is None

    @property
    def length(self) -> float:
        """How long an edge stays."""
        return self._owner.length

    @property
    def now(self) -> float | None:
        """The latest time that the window has been given, if any. It never goes back."""
        with self._lock:
            return self._owner.now

    def apply(
        self,
        sources: ArrayInput,
        targets: ArrayInput,
        weights: ArrayInput | None = None,
        *,
        times: ArrayInput,
        insert: ArrayInput | None = None,
        columns: Mapping[str, ArrayInput] | None = None,
        duplicates: Literal["replace", "sum"] = "replace",
        drop_loops: bool = False,
    ) -> Changes:
        """Makes the updates, moves on to the latest of `times`, and erases what is then too old.

        Without `insert` all are insertions. The other arguments are those of `Graph.apply`.
        """
        seconds = _inputs.reals("times", times)
        return self._apply(
            sources, targets, weights, columns, insert, duplicates, drop_loops, seconds
        )

    def advance_to(self, time: float | date | np.datetime64) -> Changes:
        """Lets time pass without updates."""
        seconds = float(_inputs.to_numpy(_inputs.reals("time", [time]))[0])
        with self._lock:
            return Changes(self._owner.advance_to(seconds), self._ids)
