"""Graphs that change by batches."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeAlias, TypedDict, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from . import _attributes, _checks, _columns, _inputs, _native
from ._arrays import Array
from ._changes import Changes
from ._columns import ColumnTypeLike, Encoded
from ._id_map import Mapped
from ._ids import ABSENT, NUMBERS, Ids, OwnIds, Proposal, require_lengths
from ._inputs import ArrayInput
from ._native import Element
from ._view import GraphView, MemoryUsage, naming, reading

OnDuplicate: TypeAlias = Literal["replace", "keep", "sum", "least"]
_Made = TypeVar("_Made")


class StorageOptions(TypedDict, total=False):
    """Where and how a graph is kept. `Graph` describes each."""

    in_edges: bool
    weight_type: DTypeLike | None
    column_types: Mapping[str, ColumnTypeLike] | None
    max_memory: int | None
    device: str


class Storage:
    """StorageOptions, checked."""

    def __init__(
        self,
        *,
        in_edges: bool = False,
        weight_type: DTypeLike | None = None,
        column_types: Mapping[str, ColumnTypeLike] | None = None,
        max_memory: int | None = None,
        device: str = "auto",
    ) -> None:
        self.in_edges = _checks.flag("in_edges", in_edges)
        self.weights: Element | None = None
        if weight_type is not None:
            if (found := np.dtype(weight_type).name) not in ("float32", "float64"):
                raise TypeError(f"weight_type must be one of float32, float64, not {found}")
            self.weights = Element[found]
        self.columns = {
            name: _columns.spec_of(name, dtype) for name, dtype in dict(column_types or {}).items()
        }
        self.max_memory = _checks.optional_whole("max_memory", max_memory, _checks.UINT64_MAX)
        self.device = _checks.device(device)

    def add_columns(self, given: Mapping[str, ArrayInput]) -> list[Encoded]:
        """Puts the first edges' columns in front, each of its own type unless it has been named."""
        encoded = [
            _columns.encode(self.columns[name], values)
            if name in self.columns
            else _columns.encode_new(name, values)
            for name, values in given.items()
        ]
        self.columns = {spec.name: spec for spec, _ in encoded} | self.columns
        return encoded

    def options(self, directed: bool | None, num_vertices: int = 0) -> _native.GraphOptions:
        return _native.GraphOptions(
            _checks.optional_flag("directed", directed),
            self.in_edges,
            None if self.weights is None else _native.WeightType[self.weights.name],
            list(self.columns.values()),
            num_vertices,
            self.max_memory,
            self.device,
        )


def duplicates_rule(duplicates: OnDuplicate | None) -> _native.OnDuplicate | None:
    if duplicates is None:
        return None
    return _checks.choice("duplicates", duplicates, _native.OnDuplicate)


def _weights(values: ArrayInput, stored: Element | None) -> _native.Array:
    given = _inputs.borrow("weights", values)
    keeps_single = given.element is Element.float32 or stored is Element.float32
    return _native.convert(given, Element.float32 if keeps_single else Element.float64, "weights")


def _calls_for_numbers(first: ArrayInput) -> bool:
    """Whether a graph is numbered if nothing else says, and these are its first ids."""
    is_named = isinstance(first, Array) and first._names is not NUMBERS
    return _inputs.is_tensor(first) and not is_named


class _Changing(GraphView):
    """What graphs and event graphs share: vertices, and ids that grow only if a batch succeeds."""

    _owner: _native.Graph | _native.Window | _native.Events
    #: Whether the first vertices may still make it a numbered graph.
    _undecided = False

    def add_vertices(self, vertices: int | ArrayInput) -> None:
        """Adds vertices without edges: so many to a numbered graph, and else those with these ids.

        In a `Graph`, ids that it has had before are passed over, and only an edge brings an erased
        one back. Among events the vertices are *declared*, and stay when their events have gone.
        """
        with self._lock:
            self._prepare_ids()
            is_count = isinstance(vertices, int | np.integer)
            ids = NUMBERS if self._undecided and is_count else self._ids
            if isinstance(ids, OwnIds):
                new = ids.propose({"vertices": vertices}, sort=False)
                self._grow(ids, new, lambda: self._add_named(new))
            else:
                room = ABSENT - self._native.id_bound
                self._owner.add_vertices(_checks.whole("the number of vertices", vertices, room))
            self._ids, self._undecided = ids, False

    def erase_vertices(self, vertices: ArrayInput) -> Changes:
        """Erases the vertices and their edges. Algorithms pass them over from then on."""
        with reading(self):
            made = self._owner.erase_vertices(self._positions("vertices", vertices))
            return Changes(made, self._ids, self._native)

    def compact(self) -> None:
        """Lays the lists out afresh with the least room, and gives the rest back to the device."""
        with self._lock:
            self._owner.compact()

    def memory(self) -> MemoryUsage:
        """What the graph takes on its device."""
        with self._lock:
            return MemoryUsage(*self._owner.memory())

    def _prepare_ids(self) -> None:
        """Is called before new ids are proposed."""

    def _add_named(self, new: Proposal) -> None:
        self._owner.add_vertices(new.count)

    def _batch(
        self,
        ends: _native.Ends,
        weights: ArrayInput | None,
        columns: list[Encoded],
        kinds: _native.Array | None,
        duplicates: OnDuplicate | None,
        drop_loops: bool,
    ) -> _native.Batch:
        stored = self._stored_weights() if weights is not None or duplicates == "sum" else None
        return _native.Batch(
            ends,
            None if weights is None else _weights(weights, stored),
            columns,
            kinds,
            duplicates_rule(duplicates),
            _checks.flag("drop_loops", drop_loops),
        )

    def _ids_for(self, sources: ArrayInput) -> Ids:
        self._prepare_ids()
        return NUMBERS if self._undecided and _calls_for_numbers(sources) else self._ids

    def _ids_taken(self, new: Proposal, bound: int) -> int:
        """How many of the new ids a change has brought, to a graph whose id bound was `bound`."""
        return self._native.id_bound - bound

    def _grow(self, ids: Ids, new: Proposal | None, change: Callable[[], _Made]) -> _Made:
        """Makes a change to the graph, and keeps the ids of the vertices that it adds."""
        native = self._native
        before = native.id_bound, native.batches, native.num_vertices

        def keep_ids() -> None:
            if new is not None:
                new.commit(self._ids_taken(new, before[0]))
            if native.id_bound > before[0]:
                self._ids, self._undecided = ids, False

        try:
            made = change()
            keep_ids()
        except BaseException:
            # Ctrl-C can arrive once the batch is in, so the graph says whether it is.
            if (native.id_bound, native.batches, native.num_vertices) != before:
                keep_ids()
            raise
        return made

    def _encode(self, columns: Mapping[str, ArrayInput]) -> list[Encoded]:
        _checks.instance("columns", columns, Mapping)  # type: ignore[type-abstract]
        return [_columns.encode(_columns.find(self._native, n), columns[n]) for n in columns]

    def _stored_weights(self) -> Element | None:
        stored = self._native.weights
        if stored is not _native.WeightType.none:
            return Element[stored.name]
        if self._native.num_edges > 0:
            raise ValueError(
                "the graph's edges have no weights; make it with weight_type='float64'"
            )
        return None


def plan_ends(
    ids: Ids, sources: ArrayInput, targets: ArrayInput, kinds: _native.Array | None
) -> tuple[_native.Ends, Proposal | None]:
    """The ends of a batch's edges, and the ids that it brings."""
    if isinstance(ids, OwnIds):
        new = ids.propose({"sources": sources, "targets": targets}, kinds)
        return _native.Ends(new.positions[0], new.positions[1], True), new
    ends = ids.ends(sources, targets)
    require_lengths([ends], kinds)
    return ends, None


class Graph(_Changing):
    """A graph that lives on one device and takes updates in batches.

    At most one edge joins an ordered pair, and loops are allowed. A batch has the effect of its
    updates made one by one, and applies whole or not at all.

    Args:
        sources, targets, weights: The first edges, if any.
        columns: Further values of those edges, by name: numbers, dates or texts. An edge that
            several rows give has the latest of their values in the column ``time``.
        directed: Whether an edge leads one way only.
        numbered: If True, the vertices are 0, 1, 2 and so on up to the greatest id given, and
            arrays on a GPU are read in place. If False, ids are any hashable objects; integers
            or strings are looked up on the device. None: numbered if `vertices` is a count, or if
            the first ids come in tensors (PyTorch, CuPy and the like).
        vertices: Those that exist from the start: a count, or ids in the order that results
            should have.
        duplicates: How rows that repeat a pair become one edge; see `insert_edges`. If they have
            weights, None raises ValueError. But an undirected list without times may give every
            edge from both ends, with the same weight.
        drop_loops: As for `insert_edges`.
        in_edges: Whether a directed graph also keeps its arcs by target, which takes twice the
            memory and makes many algorithms faster.
        weight_type: float32 or float64. None: as the first edges have them, or float64 if summed.
        column_types: The type of each column, where `columns` does not say: numbers of 4 or 8
            bytes, ``"category"``, ``"date"``, or a NumPy or pandas type of dates or categories.
        max_memory: The most bytes that the graph may hold. Past it a batch raises MemoryError.
        device: ``"auto"``, ``"cpu"``, ``"cuda"`` or ``"cuda:N"``.
    """

    _owner: _native.Graph
    #: Whether its ids are still those of the graph that it was cut or copied from.
    _borrows_ids = False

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
        duplicates: OnDuplicate | None = None,
        drop_loops: bool = False,
        in_edges: bool = False,
        weight_type: DTypeLike | None = None,
        column_types: Mapping[str, ColumnTypeLike] | None = None,
        max_memory: int | None = None,
        device: str = "auto",
    ) -> None:
        if (sources is None) != (targets is None):
            raise TypeError("give both sources and targets; or see from_pandas and the like")
        storage = Storage(
            in_edges=in_edges,
            weight_type=weight_type,
            column_types=column_types,
            max_memory=max_memory,
            device=device,
        )
        is_open = _checks.optional_flag("numbered", numbered) is None and vertices is None
        if is_open:
            numbered = _calls_for_numbers(sources)
        elif numbered is None:
            numbered = isinstance(vertices, int | np.integer)
        ids = NUMBERS if numbered else Mapped(storage.device)

        count = 0
        if isinstance(ids, OwnIds) and vertices is not None:
            ids.enlist("vertices", vertices)
        elif vertices is not None:
            count = _checks.whole("vertices, in a numbered graph,", vertices, ABSENT)
        if sources is None:
            sources = targets = []
        ends, new = plan_ends(ids, sources, targets, None)
        if isinstance(ids, OwnIds) and new is not None:
            new.commit(new.count)
            count = len(ids)

        edges = _native.Batch(
            ends,
            None if weights is None else _weights(weights, storage.weights),
            storage.add_columns(dict(columns or {})),
            None,
            duplicates_rule(duplicates),
            _checks.flag("drop_loops", drop_loops),
        )
        with naming(ids):
            self._owner = _native.Graph.build(edges, storage.options(directed, count))
        super().__init__(self._owner, ids)
        self._undecided = is_open and self._owner.id_bound == 0

    def __getstate__(self) -> Any:
        with self._lock:
            self._prepare_ids()
            return super().__getstate__(), self._undecided

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state[0])
        self._owner, self._undecided = self._native, state[1]

    @classmethod
    def _around(cls, native: _native.Graph, ids: Ids) -> Graph:
        graph = cls.__new__(cls)
        GraphView.__init__(graph, native, ids)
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
            weights, columns: Where these are left out, a new edge gets weight 1, zeros, and no date
                or text, and a present edge keeps what it has.
            duplicates: What inserting a present edge does: ``"replace"`` its values, ``"keep"``
                them, ``"sum"`` the weights, or take the values of the ``"least"`` weight. A sum
                without weights counts the rows.
            drop_loops: If True, a loop adds its vertex but no edge.
        """
        return self._apply(sources, targets, weights, columns, None, duplicates, drop_loops)

    def erase_edges(self, sources: ArrayInput, targets: ArrayInput) -> Changes:
        """Erases the edge of each pair, if there is one. The vertices stay."""
        with self._lock:
            ids, sources, targets = self._with_ids(sources, targets)
            return Changes(
                self._owner.erase_edges(ids.ends(sources, targets)), self._ids, self._native
            )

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

    def set_vertex_column(self, name: str, values: _attributes.VertexValues) -> None:
        """Gives the vertices a column of numbers, dates or texts, in place of any of that name.

        A result, a dict or a Series goes by vertex id, and may leave vertices out. Any other array
        follows the order of ``ids``. Subgraphs, copies and ``.vespid`` files keep the column.
        """
        with reading(self):
            spec, stored, positions = _attributes.encode(name, values, self.ids, "column")
            self._owner.set_vertex_column(spec, stored, _native.convert_ids(positions, name)[0])

    def erase_vertex_column(self, name: str) -> None:
        """Takes a column from the vertices."""
        with self._lock:
            self._owner.erase_vertex_column(_checks.instance("name", name, str))

    def _prepare_ids(self) -> None:
        if self._borrows_ids and isinstance(self._ids, OwnIds):
            present = _inputs.to_numpy(self._native.presence())
            self._ids = Mapped.keeping(self._ids, self._native.device, present, reuse=False)
        self._borrows_ids = False

    def _apply(
        self,
        sources: ArrayInput,
        targets: ArrayInput,
        weights: ArrayInput | None,
        columns: Mapping[str, ArrayInput] | None,
        insert: ArrayInput | None,
        duplicates: OnDuplicate,
        drop_loops: bool,
    ) -> Changes:
        with self._lock:
            ids = self._ids_for(sources)
            kinds = None if insert is None else _inputs.exactly("insert", insert, Element.bool)
            ends, new = plan_ends(ids, sources, targets, kinds)
            encoded = [] if columns is None else self._encode(columns)
            batch = self._batch(ends, weights, encoded, kinds, duplicates, drop_loops)
            made = self._grow(ids, new, lambda: self._owner.apply(batch))
            return Changes(made, self._ids, self._native)
