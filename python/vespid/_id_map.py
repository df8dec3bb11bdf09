"""A graph's own ids: in the id map on its device while they can be, and else in a dict."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _inputs, _native
from ._id_columns import Packed, as_column, pack
from ._ids import ABSENT, Objects, OwnIds, Proposal, borrow_positions, labels_of, require_lengths
from ._inputs import ArrayInput
from ._native import IdKind, IdMap


class Mapped(OwnIds):
    """The map holds ids that are all integers of 64 bits, or all strings.

    The first batch with any other id moves them all to a dict, at the same positions. Snapshots on
    other threads may read meanwhile, so each method reads `_table` only once.
    """

    def __init__(self, device: _native.Device) -> None:
        self._device = device
        self._table: IdMap | Objects = Objects()

    def __len__(self) -> int:
        return len(self._table)

    def _find(self, items: list[Any]) -> Iterable[int]:
        table = self._table
        if isinstance(table, Objects):
            return table._find(items)
        keys = list(map(_equal_text if table.kind is IdKind.text else _equal_number, items))
        packed = _native.pack_ids([key for key in keys if key is not None])
        assert packed is not None
        found = iter(_inputs.to_numpy(table.find(packed)).tolist())
        return [ABSENT if key is None else next(found) for key in keys]

    def positions(self, name: str, values: ArrayInput, *, known: bool = False) -> _native.Array:
        table, values = self._table, as_column(name, values)
        if isinstance(table, IdMap):
            packed = pack(name, values)
            if packed is not None and packed.ids.kind is table.kind:
                found = packed.spread(table.find(packed.ids))
                if not known or ABSENT not in _inputs.to_numpy(found):
                    return found
        # Going through Python objects also names the id that is not known.
        return super().positions(name, values, known=known)

    def propose(
        self,
        columns: Mapping[str, ArrayInput],
        kinds: _native.Array | None = None,
        *,
        sort: bool = True,
    ) -> Proposal:
        table = self._table
        columns = {name: as_column(name, values) for name, values in columns.items()}
        if isinstance(table, Objects) and len(table) > 0:
            return table.propose(columns, kinds, sort=sort)

        by_row = kinds is not None
        tried = [pack(name, values, by_row=by_row) for name, values in columns.items()]
        packed = [column for column in tried if column is not None]
        id_kinds = {column.ids.kind for column in packed if len(column) > 0}
        if isinstance(table, IdMap) and len(table) > 0:
            id_kinds.add(table.kind)

        if len(packed) < len(tried) or len(id_kinds) > 1:
            table = Objects()
            table.add(self.take(np.arange(len(self))).tolist())
            planned = table.propose(columns, kinds, sort=sort)
        else:
            if isinstance(table, Objects) or len(table) == 0:
                table = IdMap(next(iter(id_kinds), IdKind.number), self._device)
            planned = _propose(table, packed, kinds, sort)

        def commit(count: int) -> None:
            planned.commit(count)
            self._table = table

        return Proposal(planned.positions, planned.count, commit)

    def take(self, positions: NDArray[Any]) -> NDArray[Any]:
        table = self._table
        if isinstance(table, Objects):
            return table.take(positions)
        if table.kind is IdKind.number:
            return _inputs.to_numpy(table.numbers_at(borrow_positions(positions)))
        if len(positions) > len(table):
            # Rows that repeat an id share one string.
            return np.take(_texts_at(table, np.arange(len(table))), positions)
        return _texts_at(table, positions)

    def to_text(self, count: int) -> _native.Labels:
        return labels_of(self.take(np.arange(count)).tolist())


def _propose(
    table: IdMap, columns: list[Packed], kinds: _native.Array | None, sort: bool
) -> Proposal:
    require_lengths(columns, kinds)
    targets = columns[1].ids if len(columns) > 1 else None
    planned = table.propose(columns[0].ids, targets, kinds, sort)
    both = zip(columns, (planned.sources, planned.targets), strict=False)
    return Proposal(
        [column.spread(positions) for column, positions in both],
        planned.new_ids,
        lambda count: table.commit(planned, count),
    )


def _texts_at(table: IdMap, positions: NDArray[Any]) -> NDArray[Any]:
    return np.fromiter(table.texts_at(borrow_positions(positions)), object, len(positions))


def _equal_number(item: Any) -> int | None:
    """The number in a map that a dict would take `item` for, as it takes 1.0 for 1."""
    hashed = hash(item)
    if isinstance(item, Number | np.bool_):
        with contextlib.suppress(AttributeError, TypeError, ValueError, OverflowError):
            whole = int(item.real)  # type: ignore[union-attr]
            if -(2**63) <= whole < 2**63 and hash(whole) == hashed and whole == item:
                return whole
    return None


def _equal_text(item: Any) -> str | None:
    """The text in a map that a dict would take `item` for."""
    hash(item)  # A list is refused, as it is by a dict.
    if isinstance(item, str):
        with contextlib.suppress(UnicodeEncodeError):
            if len(encoded := item.encode()) <= _native.max_id_length:
                return encoded.decode()
    return None
