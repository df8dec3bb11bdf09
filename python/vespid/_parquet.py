"""Parquet files, through PyArrow. Their columns get roles by the library's rules for a header.

A file that Vespid wrote also has, in its metadata, what rows cannot say: the direction, which
columns the graph had, the unit of numeric times, and the vertices without edges.
"""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _columns, _inputs, _native, _times
from ._arrays import Array
from ._columns import TIME
from ._events import EventGraph
from ._graph import Graph, Storage
from ._history import EventView
from ._view import GraphView, with_origin

_KEY = b"vespid"
# Readers refuse a footer of 100 MB, and PyArrow stores the metadata twice.
_MOST_METADATA = 2**24


def is_parquet(path: str) -> bool:
    """By its first bytes. A pipe is not looked into, since that would use them up."""
    if path == "-" or not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(5) == b"PAR1\x15"


def _pyarrow() -> tuple[Any, Any, Any]:
    try:
        import pyarrow.compute
        import pyarrow.parquet
    except ImportError as problem:
        raise ImportError("Parquet files need PyArrow: pip install pyarrow") from problem
    return pyarrow, pyarrow.compute, pyarrow.parquet


@dataclass
class Rows:
    """The edges of a file, as PyArrow columns."""

    sources: Any
    targets: Any
    weights: Any | None
    columns: dict[str, Any]
    how: _native.ReadOptions
    """The caller's options, with what the file says where they are silent."""
    notices: list[str]
    vertices: Any | None = None
    """All of them in order, if some may have no edge."""
    inserts: NDArray[np.bool_] | None = None
    """Set while rows that erase are among them."""

    def keep(self, rows: NDArray[Any]) -> None:
        self.sources, self.targets = self.sources.take(rows), self.targets.take(rows)
        self.weights = None if self.weights is None else self.weights.take(rows)
        self.columns = {name: column.take(rows) for name, column in self.columns.items()}
        self.inserts = None if self.inserts is None else self.inserts[rows]

    def keep_range(self, path: str) -> None:
        """Keeps the rows from the options' start up to their end."""
        if TIME not in self.columns:
            raise ValueError(f"{path}: a range needs times, and no column is known to hold them")
        spec, encoded = _columns.encode_new(TIME, self.columns[TIME])
        first, last = _native.time_range(spec, self.how)
        times = _inputs.to_numpy(encoded)
        if any(_times.is_date_text(bound) for bound in (self.how.start, self.how.end)):
            self._require_seconds(path)
        self.keep(np.flatnonzero((times >= first) & (times < last)))

    def _require_seconds(self, name: str) -> None:
        """For times that a date, or a length with a unit, is about to meet."""
        spec, encoded = _columns.encode_new(TIME, self.columns[TIME])
        if spec.unit is None and self.how.time_unit is None and len(encoded) > 0:
            times = _inputs.to_numpy(encoded)
            _native.require_seconds(name, np.nanmin(times), np.nanmax(times))

    def list_vertices(self, isolated: list[Any]) -> None:
        pa, _, _ = _pyarrow()
        chunks = [*self.sources.chunks, *self.targets.chunks, pa.array(isolated, self.sources.type)]
        self.vertices = pa.chunked_array(chunks).unique().sort()

    def follow_signs(self, inserts: NDArray[np.bool_], by_time: bool) -> None:
        """Keeps the insertions that no later row erases or replaces."""
        self.inserts = None
        _, pc, _ = _pyarrow()
        rows = np.arange(len(inserts))
        order = pc.sort_indices(self.columns[TIME]).to_numpy() if by_time else rows
        ends = [
            pc.index_in(e, self.vertices).to_numpy()[order] for e in (self.sources, self.targets)
        ]
        pair = ends if self.how.directed else [np.minimum(*ends), np.maximum(*ends)]
        replaces = self.how.duplicates in (None, _native.OnDuplicate.replace)
        undoes_before = np.where(inserts[order], rows if replaces else 0, rows + 1)
        first_kept = pd.Series(undoes_before).groupby(pair).transform("max").to_numpy()
        self.weights = None if self.weights is None else self.weights.fill_null(1)
        self.keep(order[rows >= first_kept])

    def build(self, storage: Storage) -> Graph:
        if TIME in self.columns and self.how.time_unit is not None:
            times = storage.columns.get(TIME) or _columns.encode_new(TIME, self.columns[TIME])[0]
            if times.type.name not in ("date", "category"):
                times.unit = self.how.time_unit
                storage.columns[TIME] = times
        return Graph(
            self.sources,
            self.targets,
            self.weights,
            columns=self.columns,
            directed=bool(self.how.directed),
            numbered=False,
            vertices=self.vertices,
            duplicates=None if self.how.duplicates is None else self.how.duplicates.name,  # type: ignore[arg-type]
            in_edges=storage.in_edges,
            weight_type=None if storage.weights is None else storage.weights.name,
            column_types=storage.columns,
            max_memory=storage.max_memory,
            device=storage.device.name,
        )

    def build_events(self, window: _times.Length | None, storage: Storage) -> EventGraph:
        if TIME not in self.columns:
            raise ValueError("events need times, and no column of the file is known to hold them")
        if "count" in self.columns:
            raise ValueError(
                "the file has a column 'count', as a graph of pairs does, which has lost its "
                "events; an event graph fills that column itself"
            )
        if window is not None and _times.length("window", window).unit is not None:
            self._require_seconds("the events")
        rule: Any = None if self.inserts is None else "replace"
        unit: Any = self.how.time_unit and self.how.time_unit.name
        events = EventGraph(
            window,
            directed=bool(self.how.directed),
            numbered=False,
            duplicates=rule if self.how.duplicates is None else self.how.duplicates.name,  # type: ignore[arg-type]
            time_unit=unit,
            in_edges=storage.in_edges,
            weight_type=None if storage.weights is None else storage.weights.name,
            column_types=storage.columns,
            max_memory=storage.max_memory,
            device=storage.device.name,
        )
        columns = dict(self.columns)
        times = columns.pop(TIME)
        has_gaps = self.weights is not None and self.inserts is not None
        weights = self.weights.fill_null(1) if self.weights and has_gaps else self.weights
        events.append(
            self.sources, self.targets, weights, times=times, columns=columns, insert=self.inserts
        )
        return events

    def to_pandas(self, storage: Storage) -> pd.DataFrame:
        parts = [
            self.sources.to_pandas().rename("source"),
            self.targets.to_pandas().rename("target"),
        ]
        if self.weights is not None:
            read = _inputs.borrow if self.weights.type == "float" else _inputs.reals
            parts.append(Array(read("weights", self.weights))._series("weight"))
        for spec, values in storage.add_columns(self.columns):
            parts.append(_columns.decode(spec, values)._series(spec.name))
        return with_origin(pd.concat(parts, axis=1), bool(self.how.directed), self.columns)


def read(path: str, how: _native.ReadOptions, *, as_events: bool = False) -> Rows:
    """Reads only the columns that have a role or are kept, and the first rows of those of texts."""
    pa, _, pq = _pyarrow()
    if how.member or how.separator or how.header is False:
        raise ValueError(f"{path}: member, separator and header=False are not for a Parquet file")
    with open(path, "rb") as file:
        try:
            return _read(
                path, pq.ParquetFile(file, buffer_size=2**16, pre_buffer=False), how, as_events
            )
        except (pa.ArrowException, OSError) as problem:
            if isinstance(problem, MemoryError) or getattr(problem, "errno", None):
                raise
            raise ValueError(f"{path}: {problem}") from problem


def read_whole(path: str, how: _native.ReadOptions) -> tuple[Any, list[str]]:
    """All its columns for a replay, and notices. `how` takes what the file says of itself."""
    _, pc, pq = _pyarrow()
    table = pq.read_table(path)
    _follow_metadata(path, table.schema, how)
    roles = _native.find_layout(path, table.column_names, [], how)[0]
    ends = _as_ids(table[roles["src"]], table[roles["dst"]], bipartite=False)
    for role, ids in zip(("src", "dst"), ends, strict=True):
        table = table.set_column(roles[role], table.column_names[roles[role]], ids)
    whole = table.filter(pc.and_(*(ids.is_valid() for ids in ends)))
    return whole, [_left_out(path, gaps)] if (gaps := len(table) - len(whole)) else []


def _left_out(path: str, rows: int) -> str:
    return f"{path}: left out {rows} of its rows, in which an end is missing"


def _read(path: str, file: Any, how: _native.ReadOptions, as_events: bool) -> Rows:
    _, pc, _ = _pyarrow()
    names = file.schema_arrow.names
    isolated = _follow_metadata(path, file.schema_arrow, how)
    roles, kept, how.directed, notices = _native.find_layout(path, names, _first_rows(file), how)
    table = file.read(list({names[i] for i in (*roles.values(), *kept.values())}))

    has_own_ends = {names[roles["src"]], names[roles["dst"]]} == {"source", "target"}
    if isolated and (how.bipartite or not has_own_ends):
        notices.append(f"{path}: its {len(isolated)} vertices without edges are left out")
        isolated = []

    def column(i: int) -> Any:
        # A name that several columns share has brought them all.
        return table[table.schema.get_all_field_indices(names[i])[names[:i].count(names[i])]]

    if "direction" in roles and len(pc.utf8_lower(_plain(column(roles["direction"]))).unique()) > 1:
        raise ValueError(f"{path}: its edges differ in Type; give directed=True or directed=False")
    sources, targets = _as_ids(column(roles["src"]), column(roles["dst"]), how.bipartite)
    rows = Rows(
        sources,
        targets,
        column(roles["weight"]) if "weight" in roles else None,
        {name: column(i) for name, i in kept.items()},
        how,
        notices,
    )
    if "time" in roles:
        rows.columns[TIME] = _as_times(column(roles["time"]), how.time_format)

    has_ends = pc.and_(rows.sources.is_valid(), rows.targets.is_valid()).to_numpy()
    if gaps := np.count_nonzero(~has_ends):
        notices.append(_left_out(path, int(gaps)))
        rows.keep(np.flatnonzero(has_ends))
    if "sign" in roles:
        rows.inserts = _inserts(path, column(roles["sign"]).filter(has_ends))
    if how.start or how.end:
        rows.keep_range(path)
        isolated = []
    if isolated or how.drop_loops or "sign" in roles:
        rows.list_vertices(isolated)
    if rows.inserts is not None and not as_events:
        rows.follow_signs(rows.inserts, "time" in roles)
    if how.drop_loops:
        rows.keep(np.flatnonzero(pc.not_equal(rows.sources, rows.targets).to_numpy()))
    return rows


def _follow_metadata(path: str, schema: Any, how: _native.ReadOptions) -> list[Any]:
    """Fills in the options that the caller left open, and returns the vertices without edges.

    Another program may have dropped or renamed columns, and left the metadata as it was.
    """
    if _KEY not in (schema.metadata or {}):
        return []
    try:
        facts = json.loads(schema.metadata[_KEY])
        columns = [name for name in facts["columns"] if name in schema.names]
        unit = None if facts["time_unit"] is None else _native.TimeUnit[facts["time_unit"]]
        directed, isolated = bool(facts["directed"]), list(facts["isolated"])
    except (ValueError, KeyError, TypeError) as problem:
        raise ValueError(f"{path}: its metadata 'vespid' is damaged") from problem
    how.directed = directed if how.directed is None else how.directed
    how.time_unit = how.time_unit or unit
    if how.has_roles or not {"source", "target"} <= set(schema.names):
        return isolated
    weight = "weight" if "weight" in schema.names and "weight" not in columns else "_"
    time = TIME if TIME in schema.names else "_"
    how.set_columns(["src=source", "dst=target", f"weight={weight}", f"time={time}", "sign=_"])
    how.keep = [*columns, *how.keep]
    return isolated


def _plain(column: Any) -> Any:
    """Without a dictionary, and with texts in the one type that every function takes."""
    pa, _, _ = _pyarrow()
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    return column.cast(pa.large_string()) if _is_text(column.type) else column


def _is_text(kind: Any) -> bool:
    plain = kind.value_type if _pyarrow()[0].types.is_dictionary(kind) else kind
    return str(plain) in ("string", "large_string", "string_view")


def _first_rows(file: Any) -> list[list[str]]:
    fields = list(file.schema_arrow)
    names = [field.name for field in fields]
    texts = [f.name for f in fields if _is_text(f.type) and names.count(f.name) == 1]
    first = next(file.iter_batches(_native.deciding_rows, columns=texts), None) if texts else None
    rows = [] if first is None else first.to_pylist()
    return [[row.get(name) or "" for name in names] for row in rows]


def _as_ids(sources: Any, targets: Any, bipartite: bool) -> list[Any]:
    """Both ends in one type, with null for a missing one. Beside texts, numbers become texts."""
    pa, pc, _ = _pyarrow()
    ends = []
    for end in map(_plain, (sources, targets)):
        if pa.types.is_floating(end.type) or pa.types.is_decimal(end.type):
            end = pc.if_else(pc.is_null(end, nan_is_null=True), None, end).cast(pa.int64())
        elif getattr(end.type, "extension_name", "") == "arrow.uuid":
            coded = end.cast(end.type.storage_type).combine_chunks().dictionary_encode()
            texts = [str(UUID(bytes=each)) for each in coded.dictionary.to_pylist()]
            end = pa.chunked_array([pa.array(texts, pa.large_string()).take(coded.indices)])
        elif not pa.types.is_integer(end.type) and not _is_text(end.type):
            raise pa.ArrowTypeError(
                f"its ids must be whole numbers, texts or UUIDs, not {end.type}"
            )
        ends.append(end)
    if not bipartite and all(pa.types.is_integer(end.type) for end in ends):
        is_unsigned = any(end.type == pa.uint64() for end in ends)
        return [end.cast(pa.uint64() if is_unsigned else pa.int64()) for end in ends]
    text = pa.large_string()
    ends = [end.cast(text) for end in ends]
    ends = [pc.if_else(pc.equal(end, ""), None, end) for end in ends]
    if bipartite:
        left, right, between = (pa.scalar(each, text) for each in ("L", "R", ""))
        join = pc.binary_join_element_wise
        return [join(left, ends[0], between), join(right, ends[1], between)]
    return ends


def _as_times(column: Any, time_format: str) -> Any:
    """Texts become dates. Without a format, numbers, dates and categories stay as they are."""
    pa, _, _ = _pyarrow()
    if not time_format and (pa.types.is_dictionary(column.type) or not _is_text(column.type)):
        return column
    texts = column.cast(pa.large_string()).to_pandas()
    if not time_format:
        return pa.array(_columns.as_times(TIME, texts))
    return pa.array(pd.to_datetime(texts, format=time_format, utc="%z" in time_format))


def _inserts(path: str, signs: Any) -> NDArray[np.bool_]:
    pa, pc, _ = _pyarrow()
    signs = _plain(signs.cast(pa.int8()) if pa.types.is_boolean(signs.type) else signs)
    texts = signs.cast(pa.large_string()).fill_null("")
    distinct = pc.unique(texts)
    meanings = np.array([_native.sign_inserts(path, sign) for sign in distinct.to_pylist()], bool)
    return np.asarray(meanings[pc.index_in(texts, distinct).to_numpy()])


def _id_array(ids: pd.Index[Any], path: str) -> Any:
    pa, _, _ = _pyarrow()
    kind = pd.api.types.infer_dtype(ids) if len(ids) > 0 else "integer"
    if kind not in ("integer", "string"):
        raise ValueError(f"cannot write {path}: Parquet needs ids that are all integers or strings")
    if kind == "string" and (ids == "").any():
        raise ValueError(f"cannot write {path}: an empty id would be read as a missing one")
    whole = pa.uint64() if kind == "integer" and (ids >= 2**63).any() else pa.int64()
    try:
        return pa.array(ids, whole if kind == "integer" else pa.large_string())
    except (OverflowError, UnicodeError, pa.ArrowInvalid) as problem:
        raise ValueError(f"cannot write {path}: Parquet cannot hold an id: {problem}") from problem


def write(graph: GraphView, path: str) -> list[str]:
    """Returns the notices."""
    pa, _, pq = _pyarrow()
    with graph._lock:
        arcs, ids, vertices = graph.to_coo(), graph.ids, graph._vertex_set()
        specs = {spec.name: spec for spec in graph._native.columns}
    names = _id_array(ids, path)

    sources, targets = arcs.sources.positions.to_numpy(), arcs.targets.positions.to_numpy()
    once = np.flatnonzero((sources <= targets) | graph.directed)
    table = {"source": names.take(sources[once]), "target": names.take(targets[once])}
    values = {} if arcs.weights is None else {"weight": arcs.weights}
    if clash := arcs.columns.keys() & (table.keys() | values.keys()):
        raise ValueError(f"cannot write {path}: two columns would be called {min(clash)!r}")
    for name, column in (values | arcs.columns).items():
        table[name] = pa.array(column._series(name)).take(once)

    is_isolated = np.zeros(len(ids), bool)
    is_isolated[vertices.present] = True
    is_isolated[sources] = is_isolated[targets] = False
    isolated, notices = names.filter(is_isolated).to_pylist(), []
    if len(json.dumps(isolated)) > _MOST_METADATA:
        notices.append(f"{path}: {len(isolated)} vertices without edges are lost; .vespid has room")
        isolated = []
    if isinstance(graph, EventView):
        notices.append(f"{path}: only each pair's edge is written; a .vespid file keeps the events")
    if graph._native.vertex_columns():
        notices.append(f"{path}: the vertices' own columns are lost; a .vespid file keeps them")
    unit = specs[TIME].unit if TIME in specs else None
    facts = {
        "directed": graph.directed,
        "columns": list(specs),
        "time_unit": None if unit is None else unit.name,
        "isolated": isolated,
    }
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table(table, metadata={_KEY: json.dumps(facts)}), sink)
    _native.write_file(path, sink.getvalue().to_pybytes())
    return notices
