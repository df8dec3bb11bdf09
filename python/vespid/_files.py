"""Graphs and tables in files. docs/formats.md says how each format is read and written."""

from __future__ import annotations

import errno
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal, TypeAlias, TypedDict

import pandas as pd

from . import _checks, _columns, _inputs, _native
from ._arrays import Array, Edges
from ._graph import Graph, Storage, StorageOptions
from ._ids import NUMBERS, Texts
from ._native import Element
from ._view import GraphView, reading

if TYPE_CHECKING:
    from typing_extensions import Unpack

FilePath: TypeAlias = str | os.PathLike[str]
Format: TypeAlias = Literal[
    "metis", "dimacs", "mtx", "edges", "adjacency", "graphalytics", "updates", "vespid"
]

_SHORT_ROLES = {"src": "source", "dst": "target", "_": "skip"}


class Notice(UserWarning):
    """Something that a user should know about how a file was read or written."""


class ReadOptions(TypedDict, total=False):
    """How a file is read. `read_graph` describes each."""

    format: Format | None
    directed: bool | None
    columns: str | Iterable[str]
    separator: str | None
    unweighted: bool
    drop_loops: bool
    max_isolated: int | None


class FileOptions(ReadOptions, StorageOptions, total=False):
    """How a file is read, and how its graph is kept."""


def _as_arguments(message: str) -> str:
    """The library's messages name the program's options, which are arguments here."""
    message = re.sub(
        r"--(format|columns) ([\w,]*,\w+|metis|edges|adjacency|updates)", r"\1='\2'", message
    )
    message = re.sub(r"--max-isolated (\d+)", r"max_isolated=\1", message)
    for option, argument in {
        "--columns": "`columns`",
        "--separator": "`separator`",
        "--directed": "directed=True",
        "--undirected": "directed=False",
        "--unweighted": "unweighted=True",
        "--header": "header=True",
    }.items():
        message = message.replace(option, argument)
    return message


def notify(notices: Iterable[str]) -> None:
    for notice in notices:
        warnings.warn(_as_arguments(notice), Notice, stacklevel=3)


@contextmanager
def file_errors() -> Iterator[None]:
    """Raises FileNotFoundError and its like, where the library can only name the cause."""
    try:
        yield
    except ValueError as problem:
        raise ValueError(_as_arguments(str(problem))) from None
    except RuntimeError as problem:
        if type(problem) is not RuntimeError:
            raise
        message = str(problem)
        code = next((c for c in errno.errorcode if message.endswith(os.strerror(c))), errno.EIO)
        raise OSError(code, message) from None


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
    columns: str | Iterable[str] = (),
    separator: str | None = None,
    unweighted: bool = False,
    drop_loops: bool = False,
    max_isolated: int | None = None,
) -> _native.ReadOptions:
    return _native.ReadOptions(
        _format(format),
        _checks.optional_flag("directed", directed),
        [
            _checks.choice("each of columns", _SHORT_ROLES.get(role, role), _native.ColumnRole)
            for role in _checks.names("columns", columns)
        ],
        _checks.character("separator", separator),
        _checks.flag("unweighted", unweighted),
        _checks.flag("drop_loops", drop_loops),
        _checks.optional_whole("max_isolated", max_isolated, _checks.UINT64_MAX),
    )


def split(options: FileOptions) -> tuple[_native.ReadOptions, Storage]:
    if unknown := options.keys() - FileOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    stored = StorageOptions.__annotations__
    return (
        read_options(**{key: value for key, value in options.items() if key not in stored}),  # type: ignore[arg-type]
        Storage(**{key: value for key, value in options.items() if key in stored}),  # type: ignore[arg-type]
    )


def read_data(path: FilePath, options: _native.ReadOptions) -> _native.GraphData:
    with file_errors():
        return _native.read_graph(file_name("path", path), options)


def read_graph(path: FilePath, *, numbered: bool = False, **options: Unpack[FileOptions]) -> Graph:
    """The graph in a file of any format, plain or compressed, under the file's own ids.

    Those are integers if all can be, and else strings. Where the file repeats an edge, the least
    weight is kept. Times become the column ``time``. Whatever deserves a look is a `Notice`.

    Args:
        numbered: If True, the ids are dropped and the vertices numbered from 0, in order of id.
        format: None finds it from the contents.
        directed: None is as the file says, and else undirected.
        columns: The role of each column of an edge list, such as ``"src,dst,_,time"``.
            A ``sign`` column has + to insert an edge, and - to erase it.
        separator: What lies between those columns. A space stands for any blanks.
        unweighted, drop_loops: Leave out weights, or loops.
        max_isolated: How many vertices a header may declare beyond those that edges could touch.
        column_types: What the columns of a ``.vespid`` file hold. It knows only their widths, so
            they are taken for signed integers, and ``time`` for float64.
        in_edges, weight_type, max_memory, device: As for `Graph`. Weights are float64 by default.
    """
    how, storage = split(options)
    data = read_data(path, how)
    notify(data.notices)
    data.times_to_column()
    if data.weighted and storage.weights is None:
        storage.weights = Element.float64
    elif storage.weights is Element.float32 and (weights := data.records()[2]) is not None:
        _native.convert(weights, Element.float32, "weights")
    specs = []
    for name, width in data.columns:
        default = "int32" if width == 4 else "float64" if name == "time" else "int64"
        specs.append(spec := storage.columns.pop(name, None) or _columns.spec_of(name, default))
        if spec.width != width:
            raise ValueError(
                f"the file's column {name!r} is {width} bytes wide, so not {spec.type.name}"
            )
    ids = NUMBERS if _checks.flag("numbered", numbered) else Texts(data.labels())
    native = data.build(storage.options(None))
    for spec in specs:
        native.redefine(spec)
    return Graph._around(native, ids)


def read_edges(path: FilePath, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """The records of a graph file, repeats included, with the options of `read_graph`.

    The frame has the columns ``source`` and ``target``, and any ``weight`` and ``time``.
    """
    data = read_data(path, read_options(**options))
    notify(data.notices)
    ids = Texts(data.labels())
    sources, targets, weights, times = data.records()
    return Edges(
        Array(sources, ids),
        Array(targets, ids),
        None if weights is None else Array(weights),
        {"time": Array(times)} if len(times) > 0 else {},
    ).to_pandas()


def export(graph: GraphView) -> _native.GraphData:
    with reading(graph) as native:
        return _native.export_graph(native, graph._ids.to_text(native.id_bound))


def write_graph(graph: GraphView, path: FilePath, *, format: Format | None = None) -> None:
    """Writes a file, whole or not at all. Ids must be integers or strings.

    The format is found from the extension, which may be followed by .gz, .bz2, .xz or .zst.
    ``.vespid`` holds everything; what another format cannot hold is a `Notice`.
    """
    data = export(graph)
    if graph.column_types.get("time") == "float64":
        data.column_to_times()
    with file_errors():
        notices = _native.write_graph(file_name("path", path), data, _format(format))
    notify(notices)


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
    with file_errors():
        names, values, notices = _native.read_table(
            file_name("path", path),
            _checks.names("columns", columns),
            _checks.optional_flag("header", header),
            _checks.character("separator", separator),
        )
    notify(notices)
    return pd.DataFrame(_inputs.to_numpy(values), columns=names)
