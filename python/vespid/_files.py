"""Graphs and tables in files. docs/formats.md says how each format is read and written."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal, TypeAlias, TypedDict

import pandas as pd

from . import _attributes, _checks, _columns, _inputs, _native, _parquet, _times
from ._arrays import Array, Edges
from ._checks import Notice
from ._events import EventGraph
from ._file_ids import Texts, ids_of_file
from ._graph import Graph, OnDuplicate, Storage, StorageOptions, duplicates_rule
from ._history import EventView
from ._id_map import Mapped
from ._ids import NUMBERS
from ._native import Element
from ._view import GraphView, naming, reading, with_origin

if TYPE_CHECKING:
    from typing_extensions import Unpack

FilePath: TypeAlias = str | os.PathLike[str]
Format: TypeAlias = Literal[
    "metis",
    "dimacs",
    "mtx",
    "edges",
    "adjacency",
    "graphalytics",
    "updates",
    "vespid",
    "graphml",
    "gml",
    "pajek",
    "sif",
    "parquet",
]


class ReadOptions(TypedDict, total=False):
    """How a file is read. `read_graph` describes each."""

    format: Format | None
    directed: bool | None
    member: str | None
    columns: str | Iterable[str] | Mapping[str, str]
    keep: str | Iterable[str]
    header: bool | None
    separator: str | None
    bipartite: bool
    time_unit: _times.Unit | None
    time_format: str | None
    start: _times.Time | None
    end: _times.Time | None
    duplicates: OnDuplicate | None
    unweighted: bool
    drop_loops: bool
    max_isolated: int | None


class FileOptions(ReadOptions, StorageOptions, total=False):
    """How a file is read, and how its graph is kept."""


def notify(notices: Iterable[str]) -> None:
    for notice in notices:
        warnings.warn(notice, Notice, stacklevel=3)


def file_name(name: str, path: FilePath) -> str:
    if not isinstance(path, str | bytes | os.PathLike):
        raise _checks.wrong_type(name, path, "a path")
    if "\0" in os.fsdecode(path):
        raise ValueError(f"{name} has a zero byte")
    return os.fsdecode(path)


def _format(name: str | None) -> str | None:
    return None if name is None else _checks.instance("format", name, str)


def read_options(
    *,
    format: Format | None = None,
    directed: bool | None = None,
    member: str | None = None,
    columns: str | Iterable[str] | Mapping[str, str] = (),
    keep: str | Iterable[str] = (),
    header: bool | None = None,
    separator: str | None = None,
    bipartite: bool = False,
    time_unit: _times.Unit | None = None,
    time_format: str | None = None,
    start: _times.Time | None = None,
    end: _times.Time | None = None,
    duplicates: OnDuplicate | None = None,
    unweighted: bool = False,
    drop_loops: bool = False,
    max_isolated: int | None = None,
) -> _native.ReadOptions:
    options = _native.ReadOptions()
    if _format(format) not in (None, "parquet"):
        options.set_format(str(format))
    if isinstance(columns, Mapping):
        columns = [f"{role}={name}" for role, name in columns.items()]
    options.set_columns(_checks.names("columns", columns))
    options.directed = _checks.optional_flag("directed", directed)
    options.member = _checks.instance("member", "" if member is None else member, str)
    options.keep = _checks.names("keep", keep)
    options.header = _checks.optional_flag("header", header)
    options.separator = _checks.character("separator", separator)
    options.bipartite = _checks.flag("bipartite", bipartite)
    options.time_unit = _times.optional_unit("time_unit", time_unit)
    if time_format is not None:
        options.time_format = _checks.instance("time_format", time_format, str)
    options.start, options.end = _times.as_text("start", start), _times.as_text("end", end)
    options.duplicates = duplicates_rule(duplicates)
    options.unweighted = _checks.flag("unweighted", unweighted)
    options.drop_loops = _checks.flag("drop_loops", drop_loops)
    if max_isolated is not None:
        options.max_isolated = _checks.whole("max_isolated", max_isolated, _checks.UINT64_MAX)
    return options


def split(options: FileOptions) -> tuple[_native.ReadOptions, Storage]:
    if unknown := options.keys() - FileOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    stored = StorageOptions.__annotations__
    how = read_options(**{key: value for key, value in options.items() if key not in stored})  # type: ignore[arg-type]
    storage = Storage(**{key: value for key, value in options.items() if key in stored})  # type: ignore[arg-type]
    how.device = storage.device
    for spec in storage.columns.values():
        how.set_column_type(spec)
    return how, storage


def read_data(path: FilePath, options: _native.ReadOptions) -> _native.GraphData:
    return _native.read_graph(file_name("path", path), options)


def _is_parquet(path: FilePath, options: FileOptions) -> bool:
    named = options.get("format")
    return _parquet.is_parquet(file_name("path", path)) if named is None else named == "parquet"


def read_graph(path: FilePath, *, numbered: bool = False, **options: Unpack[FileOptions]) -> Graph:
    """The graph in a file of any format, plain or compressed, under the file's own ids.

    Those are integers if all can be, and else strings; a ``.vespid`` or Parquet file knows which
    they were. Times become the column ``time``. Whatever deserves a look is a `Notice`.

    Args:
        numbered: If True, the ids are dropped and the vertices numbered from 0, in order of id.
        format: None finds it from the contents.
        directed: None is as the file says, and else undirected.
        member: Which file of a zip or tar archive to read, if it has several graphs.
        columns: The roles of a table's columns: by the header's names, as in
            ``"src=payer,dst=payee,weight=amount"`` or a dict, or in order, as in
            ``"src,dst,_,time"``. A ``sign`` says whether a row inserts its edge or erases it.
        keep: The names of further columns to read.
        header: Whether the first row names the columns. None finds that from its words.
        separator: What lies between the columns. A space stands for any blanks.
        bipartite: Keeps the two ends' ids apart, as ``"L1"`` and ``"R1"``.
        time_unit: What times that are plain numbers count.
        time_format: How dates are written, as `datetime.strptime` has it.
        start, end: Only the rows of the range of time [start, end), and their vertices.
        duplicates: How rows that repeat a pair become one edge; see `Graph`. None is as the format
            says. Where it says nothing, a pair that repeats with weights is an error.
        unweighted, drop_loops: Leave out weights, or loops.
        max_isolated: How many vertices a header may declare beyond those that edges could touch.
        column_types: The types of kept columns, where their cells should not decide, and of the
            columns of a ``.vespid`` file of version 1, which knows only their widths.
        in_edges, weight_type, max_memory, device: As for `Graph`. Weights are float64 by default.
    """
    how, storage = split(options)
    is_numbered = _checks.flag("numbered", numbered)
    if _is_parquet(path, options):
        rows = _parquet.read(file_name("path", path), how)
        notify(rows.notices)
        graph = rows.build(storage)
        return Graph._around(graph._native, NUMBERS) if is_numbered else graph
    data = read_data(path, how)
    notify(data.notices)
    if data.weighted and storage.weights is None:
        storage.weights = Element.float64
    elif storage.weights is Element.float32 and (weights := data.records()[2]) is not None:
        _native.convert(weights, Element.float32, "weights")
    ids = ids_of_file(data.labels(), how.device)
    with naming(ids):
        native = data.build(storage.options(None))
    return Graph._around(native, NUMBERS if is_numbered else ids)


def read_events(
    path: FilePath, *, window: _times.Length | None = None, **options: Unpack[FileOptions]
) -> EventGraph:
    """An event for each row of a file with times, with the options of `read_graph`.

    An event graph that `write_graph` saved as ``.vespid`` comes back whole, with its window.
    """
    how, storage = split(options)
    if _is_parquet(path, options):
        rows = _parquet.read(file_name("path", path), how, as_events=True)
        notify(rows.notices)
        return rows.build_events(window, storage)
    data = _native.read_events(file_name("path", path), how)
    notify(data.notices)
    labels = Texts(data.labels(), how.device)
    ids = Mapped(how.device, labels.first(len(labels)))
    length = None if window is None else _times.length("window", window)
    with naming(ids):
        return EventGraph._around(
            data.build_events(length, how.duplicates, storage.options(None)), ids
        )


def read_edges(path: FilePath, **options: Unpack[FileOptions]) -> pd.DataFrame:
    """The records of a graph file, with the options of `read_graph`.

    The frame has the columns ``source`` and ``target``, and any ``weight``, kept columns and
    ``time``. Rows that repeat a pair stay apart, unless `duplicates` is given. Its ``attrs``
    tell `from_pandas` the direction, and which the further columns are.
    """
    how, storage = split(options)
    if _is_parquet(path, options):
        rows = _parquet.read(file_name("path", path), how)
        notify(rows.notices)
        return (
            rows.to_pandas(storage) if how.duplicates is None else rows.build(storage).to_pandas()
        )
    data = read_data(path, how)
    notify(data.notices)
    if how.duplicates is not None:
        data = data.merged()
    ids = ids_of_file(data.labels(), how.device)
    sources, targets, weights = data.records()
    columns = {spec.name: _columns.decode(spec, values) for spec, values in data.columns()}
    frame = Edges(
        Array(sources, ids),
        Array(targets, ids),
        None if weights is None else Array(weights),
        columns,
    ).to_pandas()
    return with_origin(frame, data.directed, columns)


def export(graph: GraphView) -> _native.GraphData:
    with reading(graph) as native:
        labels = graph._ids.to_text(native.id_bound)
        if isinstance(graph, EventView):
            return _native.export_events(graph._events, labels)
        return _native.export_graph(native, labels)


def write_graph(
    graph: GraphView,
    path: FilePath,
    *,
    format: Format | None = None,
    attributes: Mapping[str, _attributes.VertexValues] | None = None,
) -> None:
    """Writes a file, whole or not at all. Ids must be integers or strings.

    The format is found from the extension, which may be followed by .gz, .bz2, .xz or .zst.
    ``.vespid`` holds everything; what another format cannot hold is a `Notice`.

    Args:
        attributes: For GraphML or GML, named values for the vertices, as in
            ``{"rank": result.rank}``. A result, a dict or a Series goes by vertex id, and may leave
            vertices out. Any other array follows the order of ``graph.ids``.
    """
    named = {} if attributes is None else attributes
    if not isinstance(named, Mapping):
        raise _checks.wrong_type("attributes", named, "a dict")
    file = file_name("path", path)
    if format == "parquet" or (format is None and file.lower().endswith((".parquet", ".pq"))):
        if named:
            raise ValueError(f"cannot write {file}: Parquet takes no attributes; GraphML does")
        return notify(_parquet.write(_checks.instance("graph", graph, GraphView), file))
    data = export(graph)
    encoded = [_attributes.encode(name, values, graph.ids) for name, values in named.items()]
    return notify(_native.write_graph(file, data, _format(format), encoded))


def read_table(
    path: FilePath,
    *,
    columns: str | Iterable[str] = (),
    header: bool | None = None,
    separator: str | None = None,
) -> pd.DataFrame:
    """The numbers in a CSV file, as float32, for `kmeans`, `gaussian_mixture` and `pca`.

    Args:
        columns: Which to read: by their names in the header, or else by their numbers from 1.
        header: None takes the first row for one if it has no number.
    """
    names, values, notices = _native.read_table(
        file_name("path", path),
        _checks.names("columns", columns),
        _checks.optional_flag("header", header),
        _checks.character("separator", separator),
    )
    notify(notices)
    return pd.DataFrame(_inputs.to_numpy(values), columns=names)
