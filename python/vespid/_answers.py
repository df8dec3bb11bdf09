"""What an update of an incremental object changed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import pandas as pd

from . import _native
from ._arrays import Array, Table
from ._ids import Ids

#: A row of a history: the event's name, the id, the other id or -1, and the size.
GroupEvent = tuple[str, int, int, int]


@dataclass(frozen=True)
class ChangedAnswers(Table):
    """A row for each vertex whose answer changed, on the graph's device.

    No answer is what it is in the result: -1 for a depth or an id, an infinite distance, or 0.
    """

    vertex: Array
    old: Array
    new: Array

    @classmethod
    def _of(cls, fields: tuple[_native.Array, ...], ids: Ids) -> ChangedAnswers:
        return cls(Array(fields[0], ids), Array(fields[1]), Array(fields[2]))

    def __len__(self) -> int:
        return len(self.vertex)

    def to_pandas(self) -> pd.DataFrame:
        """The columns ``vertex``, ``old`` and ``new``."""
        return pd.DataFrame({name: values._series(name) for name, values in vars(self).items()})

    def to_arrow(self) -> Any:
        """The same as a PyArrow table."""
        import pyarrow as pa

        return pa.table({name: values.to_arrow() for name, values in vars(self).items()})


def history_frame(events: list[GroupEvent]) -> pd.DataFrame:
    kinds = pd.CategoricalDtype(["birth", "death", "merge", "split"])
    frame = pd.DataFrame(events, columns=["event", "id", "other", "size"])
    frame = frame.astype({"event": kinds, "id": "int64", "other": "Int64", "size": "int64"})
    return frame.assign(other=frame["other"].mask(frame["other"] < 0))
