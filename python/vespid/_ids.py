"""The way between a user's vertex ids and positions, the numbers from 0 that the library uses."""

from __future__ import annotations

import contextlib
import copy
import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _checks, _frames, _inputs, _native
from ._inputs import ArrayInput

#: The position of an id that has none. No vertex is ever there.
ABSENT = _native.absent_vertex

Pair = tuple[_native.Array, _native.Array]


def borrow_positions(positions: NDArray[Any]) -> _native.Array:
    return _native.borrow(np.ascontiguousarray(positions, np.int32), "positions", 1)


def position_range(first: int, end: int) -> _native.Array:
    return borrow_positions(np.arange(first, end, dtype=np.int32))


class Ids(ABC):
    """Only ever grows, so that a graph, its snapshots and its results can share one."""

    @abstractmethod
    def position(self, vertex: Hashable) -> int:
        """The position of one id, or ABSENT."""

    @abstractmethod
    def positions(self, name: str, values: ArrayInput, *, known: bool = False) -> _native.Array:
        """An id without a position gives ABSENT or, if all should be `known`, a KeyError."""

    @abstractmethod
    def take(self, positions: NDArray[Any]) -> NDArray[Any]:
        """The ids at `positions`."""

    @abstractmethod
    def to_text(self, count: int) -> _native.Labels:
        """The first `count` ids, as a file has them."""

    @abstractmethod
    def saved(self, count: int) -> Callable[[], Ids]:
        """What makes a copy of the first `count` ids. It can be pickled."""

    def __deepcopy__(self, memo: object) -> Ids:
        return self

    def packed_at(self, positions: _native.Array) -> _native.IdColumn | None:
        """The ids at `positions` in Arrow's layout, if they are looked up and that holds them."""
        return None

    def are_unsigned(self) -> bool:
        """Whether some id is an integer that int64 cannot hold."""
        return False

    def arrow_at(self, positions: _native.Array) -> Any:
        import pyarrow as pa

        packed = self.packed_at(positions)
        if packed is None:
            kind = pa.uint64() if self.are_unsigned() else None
            return pa.array(self.take(_inputs.to_numpy(positions)), kind)
        values = _inputs.to_numpy(packed.values)
        if packed.bytes is None:
            return pa.array(values)
        return _frames.arrow_texts(values, _inputs.to_numpy(packed.bytes))

    def pandas_at(self, positions: _native.Array) -> Any:
        """An array for a Series or an Index. pandas 3 keeps strings in Arrow's layout."""
        empty, dtype = self.packed_at(position_range(0, 0)), pd.Index([""]).dtype
        if empty is None or empty.bytes is None or getattr(dtype, "storage", "") != "pyarrow":
            return self.take(_inputs.to_numpy(positions))
        try:
            return pd.array(self.arrow_at(positions), dtype)
        except UnicodeError:
            return pd.Index(self.take(_inputs.to_numpy(positions)), dtype=object)

    def pairs(self, sources: ArrayInput, targets: ArrayInput) -> Pair:
        return self.positions("sources", sources), self.positions("targets", targets)

    def ends(self, sources: ArrayInput, targets: ArrayInput) -> _native.Ends:
        """As `pairs`, for a batch. A bad id may be found only when that is applied."""
        return _native.Ends(*self.pairs(sources, targets), True)

    def at(self, position: int) -> Any:
        return self.take(np.array([position])).tolist()[0]

    def index(self, count: int) -> pd.Index[Any]:
        ids: NDArray[Any] = self.pandas_at(position_range(0, count))
        return pd.Index(ids, name="vertex", tupleize_cols=False)


class Numbers(Ids):
    """Each id is its own position, so arrays need not leave their device."""

    def position(self, vertex: Hashable) -> int:
        if isinstance(vertex, bool) or not isinstance(vertex, int | np.integer):
            return ABSENT
        return int(vertex) if 0 <= vertex < ABSENT else ABSENT

    def positions(self, name: str, values: ArrayInput, *, known: bool = False) -> _native.Array:
        return _native.convert_ids(_inputs.integers(name, values), name)[0]

    def pairs(self, sources: ArrayInput, targets: ArrayInput) -> Pair:
        given = self._unchecked(sources, targets)
        first, second = _native.convert_ids(given[0], "sources", given[1], "targets")
        assert second is not None
        return first, second

    def ends(self, sources: ArrayInput, targets: ArrayInput) -> _native.Ends:
        return _native.Ends(*self._unchecked(sources, targets), False)

    @staticmethod
    def _unchecked(sources: ArrayInput, targets: ArrayInput) -> Pair:
        return (
            _inputs.integers("sources", sources, checks_next=True),
            _inputs.integers("targets", targets, checks_next=True),
        )

    def take(self, positions: NDArray[Any]) -> NDArray[Any]:
        return positions

    def to_text(self, count: int) -> _native.Labels:
        return _native.Labels(0, count)

    def saved(self, count: int) -> Callable[[], Ids]:
        return partial(copy.copy, self)

    def __reduce__(self) -> str:
        return "NUMBERS"

    def index(self, count: int) -> pd.Index[Any]:
        return pd.RangeIndex(count, name="vertex")


NUMBERS = Numbers()


class Column:
    """A caller's ids as Python objects. An integer that comes often is looked up once."""

    def __init__(self, name: str, values: ArrayInput) -> None:
        self._codes: NDArray[Any] | None = None
        _inputs.require_no_gaps(name, values)
        if _inputs.is_arrow(values):
            values = np.asarray(values)
        elif hasattr(values, "to_numpy") and not isinstance(values, pd.Series | pd.Index):
            values = values.to_numpy()
        elif _inputs.is_tensor(values):
            values = _inputs.to_numpy(_inputs.integers(name, values))
        if getattr(values, "ndim", 1) != 1:
            raise ValueError(f"{name} must have 1 dimension, not {values.ndim}")
        dtype = getattr(values, "dtype", np.dtype(object))
        if dtype.kind in "iu":
            numbers = np.asarray(values)
            self._codes, distinct = pd.factorize(numbers.astype(f"{dtype.kind}8", copy=False))
            self.items: list[Any] = distinct.tolist()
        elif dtype.kind in "bfc" and len(values) > 0:
            raise TypeError(f"{name} must hold integers or names, not {dtype}")
        else:
            is_plain = dtype.kind in "OUS" and hasattr(values, "tolist")
            self.items = values.tolist() if is_plain else _inputs.as_list(name, values)

    def __len__(self) -> int:
        return len(self.items if self._codes is None else self._codes)

    def spread(self, by_item: NDArray[Any]) -> NDArray[Any]:
        """From an entry for each of `items` to one for each of the caller's values."""
        return by_item if self._codes is None else by_item[self._codes]

    def items_at(self, chosen: NDArray[np.bool_]) -> list[Any]:
        places = np.flatnonzero(chosen) if self._codes is None else pd.unique(self._codes[chosen])
        return [self.items[place] for place in places.tolist()]


@dataclass(frozen=True)
class Proposal:
    """A batch's new ids, which are kept only if the batch succeeds."""

    positions: list[_native.Array]
    """What each column's positions are once the new ids are in."""
    count: int
    commit: Callable[[int], None]
    """Adds so many of the new ids. It cannot fail, and after Ctrl-C it may be called again."""


def require_lengths(columns: Sequence[Sized], kinds: Sized | None) -> None:
    """The first of `columns` has a batch's sources, and any other its targets."""
    sources = len(columns[0])
    for what, given in (("entries of insert", kinds), ("targets", columns[-1])):
        if given is not None and len(given) != sources:
            raise ValueError(f"there are {sources} sources but {len(given)} {what}")


class OwnIds(Ids):
    """Ids that are looked up in a table."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def propose(
        self,
        columns: Mapping[str, ArrayInput],
        kinds: _native.Array | None = None,
        *,
        sort: bool = True,
    ) -> Proposal:
        """Plans positions for a list of vertices, or for sources and targets. Nothing changes.

        Only the rows that `kinds` marks as insertions bring new ids.
        """

    @property
    def unnamed(self) -> int:
        """How many positions below ``len(self)`` have no id."""
        return 0

    @abstractmethod
    def _find(self, items: list[Any]) -> Iterable[int]: ...

    @abstractmethod
    def _objects_at(self, positions: NDArray[Any]) -> NDArray[Any]:
        """For ids that `packed_at` cannot give."""

    def take(self, positions: NDArray[Any]) -> NDArray[Any]:
        if len(positions) > len(self):
            # Rows that repeat an id share one object.
            return np.take(self.take(np.arange(len(self))), positions)
        packed = self.packed_at(borrow_positions(positions))
        if packed is None:
            return self._objects_at(positions)
        if packed.bytes is None:
            return _inputs.to_numpy(packed.values)
        return np.fromiter(packed.texts(), object, len(positions))

    def are_unsigned(self) -> bool:
        return any(type(each) is int and each >= 2**63 for each in self.take(np.arange(len(self))))

    def first(self, count: int) -> _native.IdColumn | list[Any]:
        return self.some(np.arange(count))

    def some(self, positions: NDArray[Any]) -> _native.IdColumn | list[Any]:
        packed = self.packed_at(borrow_positions(positions))
        return self.take(positions).tolist() if packed is None else packed

    def __reduce__(self) -> tuple[Any, ...]:
        return self.saved(len(self)), ()

    def enlist(self, name: str, vertices: ArrayInput) -> None:
        """Gives the next positions to those that have none, in their order."""
        listed = self.propose({name: vertices}, sort=False)
        listed.commit(listed.count)

    def position(self, vertex: Hashable) -> int:
        return next(iter(self._find([vertex])))

    def find(self, column: Column) -> NDArray[np.int32]:
        return column.spread(np.fromiter(self._find(column.items), np.int32, len(column.items)))

    def positions(self, name: str, values: ArrayInput, *, known: bool = False) -> _native.Array:
        column = Column(name, values)
        found = self.find(column)
        if known and (found == ABSENT).any():
            raise KeyError(f"{column.items_at(found == ABSENT)[0]!r} is not a vertex of the graph")
        return borrow_positions(found)


class HostIds(OwnIds):
    """Ids that are looked up one by one, as Python objects."""

    @abstractmethod
    def add(self, new: Iterable[Any]) -> None:
        """Gives the next positions to those of the admitted ids that have none."""

    @abstractmethod
    def _admit(self, item: Any) -> Hashable:
        """The form in which a new id would be stored. Raises if it cannot be."""

    def propose(
        self,
        columns: Mapping[str, ArrayInput],
        kinds: _native.Array | None = None,
        *,
        sort: bool = True,
    ) -> Proposal:
        given = [Column(name, values) for name, values in columns.items()]
        require_lengths(given, kinds)
        found, new = self._number(given, None if kinds is None else _inputs.to_numpy(kinds), sort)
        positions = [borrow_positions(each) for each in found]
        return Proposal(positions, len(new), lambda count: self.add(new[:count]))

    def _next_positions(self) -> Iterator[int]:
        return itertools.count(len(self))

    def _number(
        self, columns: list[Column], adding: NDArray[np.bool_] | None, sort: bool
    ) -> tuple[list[NDArray[np.int32]], list[Any]]:
        """The positions that the columns will have, and the new ids in order."""
        found = [self.find(column) for column in columns]
        stored: dict[Any, Any] = {}
        for column, positions in zip(columns, found, strict=True):
            lacking = positions == ABSENT if adding is None else (positions == ABSENT) & adding
            for item in dict.fromkeys(column.items_at(lacking)):
                stored[item] = self._admit(item)
        new = list(dict.fromkeys(stored.values()))
        if not new:
            return found, new
        if sort:
            with contextlib.suppress(TypeError):
                new = sorted(new)
        place = dict(zip(new, self._next_positions(), strict=False))
        planned = {item: place[form] for item, form in stored.items()}
        for column, positions in zip(columns, found, strict=True):
            fresh = np.fromiter(map(planned.get, column.items, repeat(ABSENT)), np.int32)
            np.minimum(positions, column.spread(fresh), out=positions)
        return found, new


class Objects(HostIds):
    """Any hashable objects, equal as a dict's keys are."""

    def __init__(self, items: Iterable[Any] = ()) -> None:
        self._items: list[Any] = []
        self._positions: dict[Any, int] = {}
        self._free: list[int] = []  # Descending.
        self._all_int64 = True
        self.add(items)

    @classmethod
    def placed(cls, items: list[Any], positions: list[int], bound: int, free: list[int]) -> Objects:
        """As `IdMap.placed`."""
        table = cls(items)
        table._items = [0] * bound
        for item, position in zip(items, positions, strict=True):
            table._items[position], table._positions[item] = item, position
        table._free = free[::-1]
        return table

    def __len__(self) -> int:
        return len(self._items)

    @property
    def unnamed(self) -> int:
        return len(self._items) - len(self._positions)

    def taken(self) -> NDArray[Any]:
        return np.fromiter(self._positions.values(), np.int32, len(self._positions))

    def _next_positions(self) -> Iterator[int]:
        return itertools.chain(reversed(self._free), super()._next_positions())

    def add(self, new: Iterable[Any]) -> None:
        for item in new:
            self._all_int64 &= type(item) is int and -(2**63) <= item < 2**63
            position = self._free[-1] if self._free else len(self._items)
            if self._positions.setdefault(item, position) == position:
                self._items[position : position + 1] = [item]
                del self._free[-1:]

    def _find(self, items: list[Any]) -> Iterable[int]:
        return map(self._positions.get, items, repeat(ABSENT))

    def _admit(self, item: Any) -> Hashable:
        if item is None or item is pd.NA or item != item:
            raise ValueError(f"{item!r} cannot be a vertex id")
        return item.item() if isinstance(item, np.integer | np.str_) else item

    def _objects_at(self, positions: NDArray[Any]) -> NDArray[Any]:
        items = map(self._items.__getitem__, positions.tolist())
        return np.fromiter(items, np.int64 if self._all_int64 else object, len(positions))

    def saved(self, count: int) -> Callable[[], Ids]:
        return partial(Objects, self._items[:count])

    def to_text(self, count: int) -> _native.Labels:
        items = self._items[:count]
        labels = _native.Labels(0, 0)
        for item in items:
            labels.add(as_label(item))
        if len(labels) != len(items):
            raise ValueError("two ids would be the same in a file, as 1 and '1' are")
        return _listing(labels, [at for at, item in enumerate(items) if not isinstance(item, str)])


_LABEL_RULE = f"an id in a file has 1 to {_native.max_id_length} bytes, and none is zero"


def label_of(item: Any) -> bytes | None:
    """An id as a file has it, or None if its type has no such form."""
    if isinstance(item, str | int | np.integer) and not isinstance(item, bool):
        return str(item).encode(errors="surrogateescape")
    return None


def as_label(item: Any) -> bytes:
    text = label_of(item)
    if text is None:
        raise _checks.wrong_type("an id in a file", item, "an integer or a string")
    if not 0 < len(text) <= _native.max_id_length or 0 in text:
        raise ValueError(_LABEL_RULE)
    return text


def labels_of(ids: _native.IdColumn, integers: list[int] | None) -> _native.Labels:
    """From distinct ids, of which those at the places `integers` are no strings. None: all."""
    if not ids.are_labels():
        raise ValueError(_LABEL_RULE)
    labels = _native.Labels(0, 0)
    labels.append(ids)
    return labels if integers is None else _listing(labels, integers)


def _listing(labels: _native.Labels, integers: list[int]) -> _native.Labels:
    """Labels say which ids are integers only if a reader could not tell."""
    if len(labels) > 0 and (labels.numeric or integers):
        labels.set_numbers(integers)
    return labels
