"""What one batch did to a graph."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from . import _columns, _inputs, _native
from ._arrays import Array, Edges
from ._id_map import Mapped
from ._ids import NUMBERS, Ids, OwnIds, Pair, borrow_positions
from ._inputs import ArrayInput


class Changes:
    """The net effect of one batch, which is what an incremental algorithm takes.

    An edge that a batch inserts and then erases does not appear. An undirected edge appears once.
    """

    def __init__(
        self, native: _native.Changes, ids: Ids, graph: _native.Graph | None = None
    ) -> None:
        self._native = native
        self._ids = ids
        self._specs = [] if graph is None else graph.bare_columns
        self._weighted = graph is not None and graph.weights is not _native.WeightType.none
        # Categories may be too many to copy for each batch, so the graph is kept for them.
        has_texts = any(spec.type is _native.ColumnType.category for spec in self._specs)
        self._graph = graph if has_texts else None

    @property
    def inserted(self) -> int:
        """How many edges are new."""
        return self._native.inserted

    @property
    def erased(self) -> int:
        """How many edges are gone."""
        return self._native.erased

    @property
    def changed(self) -> int:
        """How many edges stayed, with another weight or other column values."""
        return self._native.changed

    def inserted_edges(self) -> Edges:
        """The new edges, on the device."""
        return self._edges(self._native.inserted_edges())

    def erased_edges(self) -> Edges:
        """The edges that are gone, on the device."""
        return self._edges(self._native.erased_edges())

    def changed_edges(self) -> Edges:
        """The edges that have new values, on the device."""
        return self._edges(self._native.changed_edges())

    def to_pandas(self) -> pd.DataFrame:
        """A row for each of those edges, with its ``change`` and its ``old_`` and ``new_`` values.

        An edge that is absent has missing values.
        """
        sources, targets, kinds, before, after = self._native.table()
        frame = self._edges((sources, targets)).to_pandas()
        names = ["inserted", "erased", "changed"]
        frame["change"] = pd.Categorical.from_codes(_inputs.to_numpy(kinds) - 1, pd.Index(names))
        sides = [("old", before, "inserted"), ("new", after, "erased")]
        for side, (weights, _), _ in sides if self._weighted else []:
            frame[f"{side}_weight"] = _inputs.to_numpy(weights)
        for place, spec in enumerate(self._specs if self._graph is None else self._graph.columns):
            for side, (_, columns), absent in sides:
                bits = columns[place] if columns else borrow_positions(np.empty(0))
                values = _columns.decode(spec, bits)._series(spec.name)
                # As floats, which can be missing, large whole numbers would be rounded.
                values = values.convert_dtypes() if values.dtype.kind in "iu" else values
                frame[f"{side}_{spec.name}"] = values.mask(frame["change"] == absent)
        return frame

    def _edges(self, pair: Pair) -> Edges:
        return Edges(Array(pair[0], self._ids), Array(pair[1], self._ids))

    def __copy__(self) -> Changes:
        return self  # It never changes.

    def __deepcopy__(self, memo: object) -> Changes:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        lists = self.inserted_edges(), self.erased_edges(), self.changed_edges()
        ends = [(edges.sources.to_numpy(), edges.targets.to_numpy()) for edges in lists]
        return _ListedChanges, (ends, self._ids is NUMBERS, self.to_pandas())

    def __repr__(self) -> str:
        return f"Changes(inserted={self.inserted}, erased={self.erased}, changed={self.changed})"


class _ListedChanges(Changes):
    """From a pickle. They belong to no graph, so no incremental object takes them."""

    def __init__(
        self, ends: list[tuple[ArrayInput, ArrayInput]], numbered: bool, frame: pd.DataFrame
    ) -> None:
        self._frame = frame
        ids = NUMBERS if numbered else Mapped(_native.Device.cpu())
        if isinstance(ids, OwnIds):
            ids.enlist("ids", np.concatenate([end for pair in ends for end in pair]))
        super().__init__(_native.Changes(), ids)
        self._lists = [self._edges(ids.pairs(*pair)) for pair in ends]

    inserted = property(lambda self: len(self._lists[0]))
    erased = property(lambda self: len(self._lists[1]))
    changed = property(lambda self: len(self._lists[2]))

    def inserted_edges(self) -> Edges:
        return self._lists[0]

    def erased_edges(self) -> Edges:
        return self._lists[1]

    def changed_edges(self) -> Edges:
        return self._lists[2]

    def to_pandas(self) -> pd.DataFrame:
        return self._frame.copy()
