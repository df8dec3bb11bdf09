"""Conditions on the values of edges, events and vertices."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from . import _checks, _columns, _inputs, _native
from ._native import ColumnSpec, ColumnType

#: By column: one value, a list or set of values, or a tuple (least, most) in which None is open.
Where: TypeAlias = Mapping[str, Any]


def filters(
    where: Where | None, spec_of: Callable[[str], ColumnSpec]
) -> list[_native.ColumnFilter]:
    tests = _checks.instance("where", where or {}, Mapping)  # type: ignore[type-abstract]
    return [_filter(spec_of(name), test) for name, test in tests.items()]


def edge_filters(graph: _native.Graph, where: Where | None) -> list[_native.ColumnFilter]:
    def spec_of(name: str) -> ColumnSpec:
        is_weight = name == "weight" and graph.column_spec(name, False) is None
        return ColumnSpec(name, ColumnType.float64) if is_weight else _columns.find(graph, name)

    return filters(where, spec_of)


def _filter(spec: ColumnSpec, test: Any) -> _native.ColumnFilter:
    name = spec.name

    def number(value: Any) -> Any:
        if spec.type is ColumnType.date:
            return _inputs.to_numpy(_columns.encode_limits(spec, name, [value], None)).item()
        is_whole = isinstance(value, int | np.integer | np.bool_)
        return int(value) if is_whole else _checks.real(f"where[{name!r}]", value)

    if isinstance(test, tuple) and spec.type is not ColumnType.category:
        if len(test) != 2 or test == (None, None):
            raise ValueError(f"where[{name!r}] is a tuple, so it must be (least, most)")
        least, most = (None if bound is None else number(bound) for bound in test)
        return _native.ColumnFilter(name, [], [], least, most)
    values = list(test) if isinstance(test, Iterable) and not isinstance(test, str) else [test]
    if spec.type is not ColumnType.category:
        return _native.ColumnFilter(name, [], [number(value) for value in values], None, None)
    texts = [_checks.instance(f"where[{name!r}]", value, str) for value in values]
    return _native.ColumnFilter(
        name, [t.encode(errors="surrogateescape") for t in texts], [], None, None
    )
