"""A graph's own ids: in the id map on its device while they can be, and else in a dict."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._id_columns import Packed, as_column, pack
from ._ids import (
    ABSENT,
    Ids,
    Objects,
    OwnIds,
    Proposal,
    borrow_positions,
    labels_of,
    position_range,
    require_lengths,
)
from ._inputs import ArrayInput, to_numpy
from ._native import IdKind, IdMap


class Mapped(OwnIds):
    """The map holds ids that are all integers of 64 bits, or all strings.

    The first batch with any other id moves them all to a dict, at the same positions. Snapshots on
    other threads may read meanwhile, so each method reads `_table` only once.
    """

    def __init__(self, device: _native.Device, ids: _native.IdColumn | Iterable[Any] = ()) -> None:
        """`ids` are the first, and distinct."""
        self._device = device
        self._table: IdMap | Objects
        if isinstance(ids, _native.IdColumn):
            self._table = IdMap(ids.kind, device)
            extend(self._table, ids)
        else:
            self._table = Objects(ids)

    @classmethod
    def keeping(
        cls, old: OwnIds, device: _native.Device, kept: NDArray[np.bool_], *, reuse: bool
    ) -> Mapped:
        """Only the ids at the `kept` positions. With `reuse`, new ids take the other positions."""
        positions = np.flatnonzero(kept)
        free = np.flatnonzero(~kept) if reuse else positions[:0]
        ids, placed = old.some(positions), cls(device)
        if isinstance(ids, list):
            placed._table = Objects.placed(ids, positions.tolist(), len(kept), free.tolist())
        else:
            taken, spare = borrow_positions(positions), borrow_positions(free)
            placed._table = IdMap.placed(device, ids, taken, len(kept), spare)
        return placed

    def __len__(self) -> int:
        return len(self._table)

    @property
    def unnamed(self) -> int:
        table = self._table
        return table.unnamed if isinstance(table, Objects) else len(table) - table.size

    def _without_gaps(self, count: int) -> list[Any]:
        """The first ids, with a stand-in that no other position has where there is none."""
        table = self._table
        taken = table.taken() if isinstance(table, Objects) else to_numpy(table.taken_positions())
        ids = self.take(np.arange(count))
        has_numbers, items = ids.dtype.kind == "i", ids.tolist()
        for position in np.setdiff1d(np.arange(count), taken).tolist():
            items[position] = position - 2**63 if has_numbers else f"\x7f{position}"
        return list(items)

    def first(self, count: int) -> _native.IdColumn | list[Any]:
        if self.unnamed == 0:
            return super().first(count)
        items = self._without_gaps(count)
        return _native.pack_ids(items) or items

    def _find(self, items: list[Any]) -> Iterable[int]:
        table = self._table
        if isinstance(table, Objects):
            return table._find(items)
        keys = list(map(_equal_text if table.kind is IdKind.text else _equal_number, items))
        packed = _native.pack_ids([key for key in keys if key is not None])
        assert packed is not None
        found = iter(to_numpy(table.find(packed)).tolist())
        return [ABSENT if key is None else next(found) for key in keys]

    def positions(self, name: str, values: ArrayInput, *, known: bool = False) -> _native.Array:
        table, values = self._table, as_column(name, values)
        if isinstance(table, IdMap):
            packed = pack(name, values)
            found = None if packed is None else find_in(table, packed, known)
            if found is not None:
                return found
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
            table = Objects(self._without_gaps(len(self)))
            planned = table.propose(columns, kinds, sort=sort)
        else:
            if isinstance(table, Objects) or len(table) == 0:
                table = IdMap(next(iter(id_kinds), IdKind.number), self._device)
            planned = propose_in(table, packed, kinds, sort)

        def commit(count: int) -> None:
            planned.commit(count)
            self._table = table

        return Proposal(planned.positions, planned.count, commit)

    def packed_at(self, positions: _native.Array) -> _native.IdColumn | None:
        table = self._table
        return None if isinstance(table, Objects) else table.ids_at(positions)

    def _objects_at(self, positions: NDArray[Any]) -> NDArray[Any]:
        table = self._table
        return (table if isinstance(table, Objects) else self).take(positions)

    def to_text(self, count: int) -> _native.Labels:
        table = Objects(self._without_gaps(count)) if self.unnamed else self._table
        if isinstance(table, Objects):
            return table.to_text(count)
        integers: list[int] | None = None if table.kind is IdKind.number else []
        return labels_of(table.ids_at(position_range(0, count)), integers)

    def saved(self, count: int) -> Callable[[], Ids]:
        return partial(Mapped, self._device, self.first(count))


def extend(table: IdMap, ids: _native.IdColumn) -> None:
    table.commit(table.propose(ids, None, None, False), len(ids))


def find_in(table: IdMap, column: Packed, known: bool) -> _native.Array | None:
    """None if the ids are of the other kind, or if all should be `known` and one is not.

    The caller then goes through Python objects, which also names the id that is not known.
    """
    if column.ids.kind is not table.kind:
        return None
    found = column.spread(table.find(column.ids))
    try:
        # This refuses ABSENT, and does so on the device.
        return _native.convert_ids(found, "")[0] if known else found
    except ValueError:
        return None


def propose_in(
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
