"""What can be asked of any graph: a live one, a snapshot, a window or a replay's."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionDtype

from . import _attributes, _checks, _columns, _copies, _inputs, _native
from ._arrays import Array, Edges, VertexArray, VertexSet
from ._checks import Direction
from ._ids import NUMBERS, Ids, Pair, borrow_positions
from ._inputs import ArrayInput
from ._locks import lock_for

if TYPE_CHECKING:
    import networkx
    import scipy.sparse


#: Sources, targets, any weights, and the bits of each column.
EdgeFields: TypeAlias = tuple[
    _native.Array, _native.Array, _native.Array | None, list[_native.Array]
]


class MemoryUsage(NamedTuple):
    """In bytes."""

    used: int
    """What the same graph would take with no gaps."""
    held: int
    """All that it holds, with the copies kept for algorithms. ``max_memory`` limits this."""
    scratch: int
    """Kept between batches, so that the next need not allocate."""


class Csr(NamedTuple):
    """The arcs at position v are those from ``offsets[v]`` up to ``offsets[v + 1]``."""

    offsets: Array
    targets: Array
    """Positions."""
    weights: Array | None


class GraphView:
    """A graph that can be read. Every algorithm takes one.

    Calls on one graph from several threads take turns. To compute beside a writer, take a snapshot.
    """

    def __init__(self, native: _native.Graph, ids: Ids) -> None:
        self._native = native
        self._ids = ids
        # The library runs without the GIL, and has no locks of its own.
        self._lock = lock_for(self, "_lock")

    @property
    def device(self) -> str:
        """``"cpu"``, or ``"cuda:"`` and the GPU's number."""
        return self._native.device.name

    @property
    def directed(self) -> bool:
        """Whether an edge leads one way only."""
        return self._native.directed

    @property
    def numbered(self) -> bool:
        """Whether the vertices are 0, 1, 2 and so on, rather than ids that are looked up."""
        return self._ids is NUMBERS

    @property
    def weight_type(self) -> np.dtype[Any] | None:
        """float32, float64, or None if the edges have no weights."""
        with self._lock:
            name = self._native.weights.name
        return None if name == "none" else np.dtype(name)

    @property
    def column_types(self) -> dict[str, np.dtype[Any] | ExtensionDtype]:
        """The type of each column of values that the edges carry, as `to_pandas` gives it."""
        with self._lock:
            return {spec.name: _columns.dtype_of(spec) for spec in self._native.columns}

    @property
    def num_vertices(self) -> int:
        """Erased vertices do not count."""
        with self._lock:
            return self._native.num_vertices

    @property
    def num_edges(self) -> int:
        """An undirected edge counts once."""
        with self._lock:
            return self._native.num_edges

    @property
    def num_loops(self) -> int:
        """How many edges join a vertex to itself."""
        with self._lock:
            return self._native.num_loops

    @property
    def ids(self) -> pd.Index[Any]:
        """The id at each position of a result. None shifts: erased vertices keep theirs."""
        with self._lock:
            return self._ids.index(self._native.id_bound)

    @property
    def vertices(self) -> pd.Index[Any]:
        """The ids that are vertices now."""
        with self._lock:
            return self._vertex_set().index

    def memory(self) -> MemoryUsage:
        """What the graph takes on its device."""
        with self._lock:
            return MemoryUsage(*self._native.memory())

    def snapshot(self) -> GraphView:
        """A graph that stays as this one is now, for any thread to read while this one changes.

        It costs 8 bytes a vertex, and the lists that have changed since.
        """
        with self._lock:
            return GraphView(self._native.snapshot(), self._ids)

    def validate(self) -> None:
        """Checks the graph's own structures, and raises RuntimeError if they are damaged."""
        with self._lock:
            self._native.validate()

    def has_vertex(self, vertex: Hashable) -> bool:
        """The same as ``vertex in graph``."""
        with self._lock:
            return self._native.has_vertex(self._ids.position(vertex))

    def has_edge(self, source: Hashable, target: Hashable) -> bool:
        """For one pair. ``has_edges`` answers many in about the same time."""
        return source in self and target in self and self.has_edges([source], [target])[0]

    def has_edges(self, sources: ArrayInput, targets: ArrayInput) -> Array:
        """True for each pair that is an edge."""
        with self._lock:
            return Array(self._native.has_edges(*self._pairs(sources, targets)))

    def degrees(self, direction: Direction = "out", *, weighted: bool = False) -> VertexArray:
        """How many arcs leave each vertex, enter it, or both; or with `weighted`, their weight.

        ``"both"`` counts a loop twice, as NetworkX does. Else an undirected loop counts once.
        """
        way, weighted = _checks.direction(direction), _checks.flag("weighted", weighted)
        with reading(self) as native:
            return VertexArray(_native.degrees(native, way, weighted), self._vertex_set(), "degree")

    def neighbors(self, vertex: Hashable, direction: Direction = "out") -> Array:
        """One vertex's neighbours, each once. `edges_at` answers for many in one call."""
        with reading(self) as native:
            one = borrow_positions(np.array([self._position(vertex)]))
            return Array(_native.neighbors(native, one, _checks.direction(direction))[1], self._ids)

    def edges_at(self, vertices: Hashable | ArrayInput, direction: Direction = "out") -> Edges:
        """The edges of each of `vertices` in turn, with their values.

        In an undirected graph the given vertex is the source.
        """
        with reading(self) as native:
            given = self._one_or_more("vertices", vertices)
            return self._edges(_native.edges_at(native, given, _checks.direction(direction)))

    def find_edges(self, sources: ArrayInput, targets: ArrayInput) -> Edges:
        """The weight and columns of each pair. A pair that is not an edge is a ValueError."""
        with reading(self) as native:
            pairs = self._positions("sources", sources), self._positions("targets", targets)
            return self._edges(_native.find_edges(native, *pairs))

    def vertex_columns(self) -> pd.DataFrame:
        """The values that `Graph.set_vertex_column` gave, with a row for each vertex."""
        with self._lock:
            stored, vertices = self._native.vertex_columns(), self._vertex_set()
        rows = np.arange(vertices.bound)[vertices.present]
        columns = {spec.name: _attributes.decode(spec, bits, at, rows) for spec, bits, at in stored}
        return pd.DataFrame(columns, vertices.index)

    def to_coo(self) -> Edges:
        """Every arc with its values, on the device, in order of its ends' positions.

        An undirected edge appears from both ends.
        """
        with self._lock:
            sources, targets, weights = self._native.to_coo()
            return Edges(
                Array(sources, self._ids),
                Array(targets, self._ids),
                None if weights is None else Array(weights),
                {spec.name: self._column(spec) for spec in self._native.columns},
            )

    def to_csr(self) -> Csr:
        """The same arcs as compressed rows, on the device."""
        with self._lock:
            offsets, targets, weights = self._native.to_csr()
        return Csr(Array(offsets), Array(targets), None if weights is None else Array(weights))

    def to_pandas(self) -> pd.DataFrame:
        """A row for each edge: ``source``, ``target``, and any ``weight`` and further columns.

        The frame's ``attrs`` tell `from_pandas` the direction, and which those columns are.
        """
        arcs = self.to_coo()
        frame = arcs.to_pandas()
        if not self.directed:
            frame = frame[arcs._once(directed=False)].reset_index(drop=True)
        return with_origin(frame, self.directed, arcs.columns)

    def to_arrow(self) -> Any:
        """The rows of `to_pandas` as a PyArrow table, which Polars and DuckDB take too."""
        return self.to_coo()._arrow(self.directed)

    def to_scipy(self) -> scipy.sparse.csr_array[Any]:
        """The adjacency matrix, with rows and columns in the order of ``ids``."""
        import scipy.sparse

        offsets, targets, weights = self.to_csr()
        values = np.ones(len(targets)) if weights is None else weights.to_numpy()
        size = len(offsets) - 1
        return scipy.sparse.csr_array(
            (values, targets.to_numpy(), offsets.to_numpy()), shape=(size, size)
        )

    def to_networkx(self) -> networkx.Graph[Any]:
        """A copy, with the weights and columns as attributes of its edges and nodes."""
        import networkx

        with self._lock:
            nodes, frame = self.vertex_columns(), self.to_pandas()
        copy: networkx.Graph[Any] = networkx.DiGraph() if self.directed else networkx.Graph()
        copy.add_nodes_from(nodes.index.tolist())
        for name, values in nodes.items():
            networkx.set_node_attributes(copy, values.dropna().to_dict(), str(name))
        names = frame.columns[2:]
        if names.has_duplicates:
            raise ValueError("the weights and the column 'weight' would be one attribute")
        copy.add_edges_from(
            (source, target, dict(zip(names, values, strict=True)))
            for source, target, *values in frame.itertuples(index=False, name=None)
        )
        return copy

    def __getstate__(self) -> Any:
        return _copies.save(self)

    def __setstate__(self, saved: _copies.SavedGraph) -> None:
        GraphView.__init__(self, *_copies.restore(saved))

    def __contains__(self, vertex: Hashable) -> bool:
        return self.has_vertex(vertex)

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return (
            f"<vespid.{type(self).__name__}: {kind}, {self.num_vertices} vertices, "
            f"{self.num_edges} edges, on {self.device}>"
        )

    # The rest serves the package's other modules, which hold the lock while they use it.

    def _column(self, spec: _native.ColumnSpec) -> Array:
        return _columns.decode(spec, self._native.column(spec.name, _columns.element_of(spec)))

    def _edges(self, fields: EdgeFields) -> Edges:
        sources, targets, weights, columns = fields
        specs = self._native.columns
        return Edges(
            Array(sources, self._ids),
            Array(targets, self._ids),
            None if weights is None else Array(weights),
            {s.name: _columns.decode(s, bits) for s, bits in zip(specs, columns, strict=True)},
        )

    def _chosen(self, vertices: Hashable | ArrayInput | None) -> _native.Array | None:
        return None if vertices is None else self._one_or_more("vertices", vertices)

    def _set_of(self, chosen: _native.Array | None) -> VertexSet:
        """The vertices for which a result has values."""
        if chosen is None:
            return self._vertex_set()
        present = np.zeros(self._native.id_bound, bool)
        present[_inputs.to_numpy(chosen)] = True
        presence = _inputs.borrow("vertices", present)
        return VertexSet(self._ids, len(present), presence, "among the vertices that were measured")

    def _vertex_set(self) -> VertexSet:
        native = self._native
        whole = native.num_vertices == native.id_bound
        return VertexSet(self._ids, native.id_bound, None if whole else native.presence())

    def _is_mine(self, values: object) -> bool:
        """Whether it holds this graph's positions, which then need not leave the device."""
        return not self.numbered and isinstance(values, Array) and values._names is self._ids

    def _with_ids(
        self, sources: ArrayInput, targets: ArrayInput
    ) -> tuple[Ids, ArrayInput, ArrayInput]:
        """Arrays that came from this graph need no lookup."""
        if self._is_mine(sources) and self._is_mine(targets):
            return NUMBERS, sources.positions, targets.positions
        return self._ids, sources, targets

    def _pairs(self, sources: ArrayInput, targets: ArrayInput) -> Pair:
        ids, sources, targets = self._with_ids(sources, targets)
        return ids.pairs(sources, targets)

    def _position(self, vertex: Hashable) -> int:
        if not isinstance(vertex, Hashable):
            raise _checks.wrong_type("a vertex", vertex, "one id")
        if vertex not in self:
            raise KeyError(f"{vertex!r} is not a vertex of the graph")
        return self._ids.position(vertex)

    def _positions(self, name: str, vertices: ArrayInput) -> _native.Array:
        if self._is_mine(vertices):
            return NUMBERS.positions(name, vertices.positions)
        is_set = isinstance(vertices, Set)
        return self._ids.positions(name, list(vertices) if is_set else vertices, known=True)

    def _any_positions(self, name: str, vertices: ArrayInput) -> _native.Array:
        """An id that the graph lacks gets a position that has no vertex."""
        if self._is_mine(vertices):
            return vertices._native  # type: ignore[no-any-return]
        return self._ids.positions(name, vertices)

    def _one_or_more(self, name: str, vertices: Hashable | ArrayInput) -> _native.Array:
        if getattr(vertices, "ndim", None) == 0:
            vertices = vertices.item()  # type: ignore[union-attr]
        if isinstance(vertices, range) or _inputs.is_tensor(vertices):
            return self._positions(name, vertices)
        if not isinstance(vertices, Hashable):
            return self._positions(name, vertices)
        if vertices not in self:
            raise KeyError(f"{vertices!r} is not a vertex of the graph")
        return self._positions(name, [vertices])

    def _by_position(
        self, name: str, values: ArrayInput, read: Callable[[str, Any], _native.Array]
    ) -> _native.Array:
        """From values by id, with 0 for the vertices left out, or from an array in order."""
        if isinstance(values, pd.Series):
            keys, values = values.index, values.array
        elif isinstance(values, Mapping):
            keys, values = list(values), list(values.values())  # type: ignore[assignment]
        else:
            return read(name, values)
        positions = _inputs.to_numpy(self._positions(f"the keys of {name}", keys))
        if len(positions) > 0 and positions.max() >= self._native.id_bound:
            raise KeyError(f"{self._ids.at(positions.max())!r} is not a vertex of the graph")
        if len(pd.unique(positions)) < len(positions):
            raise ValueError(f"{name} has a vertex twice")
        given = _inputs.to_numpy(read(name, values))
        spread = np.zeros(self._native.id_bound, given.dtype)
        spread[positions] = given
        return read(name, spread)


def with_origin(frame: pd.DataFrame, directed: bool, columns: Iterable[str]) -> pd.DataFrame:
    """Notes in a frame of edges what `from_pandas` needs to make the same graph again."""
    frame.attrs["vespid"] = {"directed": directed, "columns": list(columns)}
    return frame


@contextmanager
def naming(ids: Ids) -> Iterator[None]:
    """Shows the user's ids in an error of the library, which knows only the vertices' positions."""
    try:
        yield
    except (KeyError, ValueError) as problem:
        if parts := vars(problem).pop("_parts", None):
            problem.args = ("".join(p if isinstance(p, str) else repr(ids.at(p)) for p in parts),)
        raise


@contextmanager
def reading(graph: GraphView) -> Iterator[_native.Graph]:
    """Holds the graph's lock, and shows its ids in any error."""
    if not isinstance(graph, GraphView):
        raise _checks.wrong_type("the graph", graph, "a vespid.Graph")
    with graph._lock, naming(graph._ids):
        yield graph._native
