"""The ids of a graph that came from a file, where every id is a text."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._id_columns import Packed, as_column, pack
from ._id_map import Mapped, extend, find_in, propose_in
from ._ids import (
    HostIds,
    Ids,
    OwnIds,
    Proposal,
    as_label,
    borrow_positions,
    label_of,
    labels_of,
    position_range,
)
from ._inputs import ArrayInput
from ._locks import lock_for
from ._native import IdKind, IdMap

#: Fewer ids than this are looked up in the labels, so that one source does not cost a whole map.
_MANY = 32


class Texts(HostIds):
    """7 and "7" are one id. Ids are integers if all can be, unless the labels list their integers.

    The labels hold every id, and their owner may add to them between calls. An id map catches up
    with them whenever many ids are asked for.
    """

    def __init__(self, labels: _native.Labels, device: _native.Device | None = None) -> None:
        self.labels = labels
        self._integers_among_names = set(labels.listed_numbers or ())
        self._device = device or _native.Device.cpu()
        self._map = IdMap(self._kind(), self._device)
        self._catching_up = lock_for(self, "_catching_up")

    def __len__(self) -> int:
        return len(self.labels)

    def note_renaming(self) -> None:
        """The labels' owner has given some positions other labels."""
        with self._catching_up:
            self._map = IdMap(self._kind(), self._device)

    def _kind(self) -> IdKind:
        return IdKind.number if self.labels.numeric else IdKind.text

    def _table(self) -> IdMap:
        with self._catching_up:
            while len(self._map) < len(self):
                texts = self.labels.texts_at(position_range(len(self._map), len(self)))
                if (fresh := texts.as_kind(self._map.kind)) is None:
                    self._map = IdMap(IdKind.text, self._device)
                else:
                    extend(self._map, fresh)
            return self._map

    def _for_the_map(self, name: str, values: ArrayInput, by_row: bool = False) -> Packed | None:
        """None for ids that go one by one: few, or not all of a kind that the map can take."""
        packed = pack(name, values, by_row=by_row)
        if packed is None or len(packed) < _MANY or not packed.ids.are_labels():
            return None
        ids = packed.ids.as_kind(self._table().kind)
        return None if ids is None else replace(packed, ids=ids)

    def positions(self, name: str, values: ArrayInput, *, known: bool = False) -> _native.Array:
        packed = self._for_the_map(name, values := as_column(name, values))
        found = None if packed is None else find_in(self._map, packed, known)
        return super().positions(name, values, known=known) if found is None else found

    def propose(
        self,
        columns: Mapping[str, ArrayInput],
        kinds: _native.Array | None = None,
        *,
        sort: bool = True,
    ) -> Proposal:
        columns = {name: as_column(name, values) for name, values in columns.items()}
        tried = [self._for_the_map(*column, kinds is not None) for column in columns.items()]
        packed, table = [column for column in tried if column is not None], self._map
        if len(packed) < len(tried) or self._integers_among_names or table.kind is not self._kind():
            return super().propose(columns, kinds, sort=sort)
        planned = propose_in(table, packed, kinds, sort)

        def commit(count: int) -> None:
            planned.commit(count)
            self.labels.append(table.ids_at(position_range(len(self), len(table))))

        return replace(planned, commit=commit)

    def add(self, new: Iterable[Any]) -> None:
        for item in new:
            if isinstance(item, str) and self.labels.numeric:
                self._integers_among_names = set(range(len(self)))
            position = self.labels.add(as_label(item))
            if self._integers_among_names and isinstance(item, int):
                self._integers_among_names.add(position)

    def _find(self, items: list[Any]) -> Iterable[int]:
        return (self.labels.find(label_of(item) or b"") for item in items)

    def _admit(self, item: Any) -> Hashable:
        is_integer = re.fullmatch(rb"0|-?[1-9]\d{0,99}", as_label(item))
        has_integers = self.labels.numeric or self._integers_among_names
        return int(item) if is_integer and has_integers else str(item)

    def packed_at(self, positions: _native.Array) -> _native.IdColumn | None:
        if self._integers_among_names:
            return None
        gather = self._table().ids_at if len(positions) > len(self) else self.labels.texts_at
        return gather(positions).as_kind(self._kind())

    def _objects_at(self, positions: NDArray[Any]) -> NDArray[Any]:
        integers = self._integers_among_names or range(len(self))
        texts = self.labels.texts_at(borrow_positions(positions)).texts()
        items = zip(positions.tolist(), texts, strict=True)
        return np.fromiter((int(text) if at in integers else text for at, text in items), object)

    def _first(self, count: int) -> Callable[[], _native.Labels]:
        integers = sorted(at for at in self._integers_among_names if at < count)
        texts = self.labels.texts_at(position_range(0, count))
        return partial(labels_of, texts, None if self.labels.numeric else integers)

    def to_text(self, count: int) -> _native.Labels:
        lists_integers = self._integers_among_names or self.labels.listed_numbers is not None
        return self._first(count)() if lists_integers or count < len(self) else self.labels

    def saved(self, count: int) -> Callable[[], Ids]:
        return partial(_restore, self._first(count), self._device)


def _restore(labels: Callable[[], _native.Labels], device: _native.Device) -> Texts:
    return Texts(labels(), device)


def ids_of_file(labels: _native.Labels, device: _native.Device) -> OwnIds:
    """If the file tells integers from strings, so does its graph, as one made in Python does."""
    texts = Texts(labels, device)
    return texts if labels.listed_numbers is None else Mapped(device, texts.first(len(texts)))
