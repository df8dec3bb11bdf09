"""Features of events as a scikit-learn transformer. docs/features.md describes it."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _times
from ._events import EventGraph
from ._features import Windows, event_features, feature_options
from ._frames import Frame, as_series, through_arrow
from ._native import defaults

try:
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted
except ImportError as error:
    raise ImportError("vespid.sklearn needs scikit-learn: pip install scikit-learn") from error

__all__ = ["EventFeatures"]


class EventFeatures(TransformerMixin, BaseEstimator):
    """Turns a frame of events into the columns of `vespid.event_features`.

    `fit` only remembers its events. `transform` puts them and its own rows in order of time, and
    describes each row by what precedes it, so no row sees the future however the data was split.
    A row that equals a remembered event is taken for that event, and does not count twice.

    Args:
        windows, max_cycle, relays: As for `vespid.event_features`.
        source, target, weight, time: The names of the frame's columns. With a `weight` of None,
            each event weighs 1.
        directed, time_unit, device: As for `vespid.EventGraph`.

    Attributes:
        history_: The remembered events, as a frame.
    """

    def __init__(
        self,
        windows: Windows = ("1d",),
        max_cycle: int = defaults.event_features.max_cycle,
        *,
        relays: bool = True,
        source: Hashable = "source",
        target: Hashable = "target",
        weight: Hashable | None = None,
        time: Hashable = "time",
        directed: bool = True,
        time_unit: _times.Unit | None = None,
        device: str = "auto",
    ) -> None:
        self.windows = windows
        self.max_cycle = max_cycle
        self.relays = relays
        self.source = source
        self.target = target
        self.weight = weight
        self.time = time
        self.directed = directed
        self.time_unit = time_unit
        self.device = device

    def fit(self, X: Any, y: Any = None) -> EventFeatures:
        """Remembers the events of a pandas frame or an Arrow table. `y` is not read."""
        self.get_feature_names_out()  # Refuses bad options before any work.
        self.history_ = self._events_of(X)
        return self

    def partial_fit(self, X: Any, y: Any = None) -> EventFeatures:
        """Remembers further events."""
        if not hasattr(self, "history_"):
            return self.fit(X)
        self.history_ = pd.concat([self.history_, self._events_of(X)], ignore_index=True)
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        """A row of features for each row of `X`, in its order. Nothing is remembered."""
        check_is_fitted(self)
        asked = self._events_of(X)
        events, places = _merged(self.history_, asked)
        order = events["time"].argsort(kind="stable").to_numpy()
        numbers = order.argsort()[places]
        needed = range(numbers.min(), numbers.max() + 1) if len(asked) else range(0)

        graph = EventGraph(
            directed=self.directed,
            duplicates="replace",
            time_unit=self.time_unit,
            numbered=False,
            device=self.device,
        )
        if needed:
            graph.append_frame(events.iloc[order[: needed.stop]])
        found = event_features(
            graph, self.windows, self.max_cycle, relays=self.relays, events=needed
        )
        rows = found.to_pandas().iloc[numbers - needed.start]
        return rows.set_axis(X.index if isinstance(X, pd.DataFrame) else asked.index)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names of the columns that `transform` gives."""
        columns = feature_options(self.windows, self.max_cycle, self.relays).columns()
        return np.array([name for name, _ in columns], object)

    def _events_of(self, rows: Any) -> pd.DataFrame:
        frame = Frame(rows)
        names = {"source": self.source, "target": self.target, "time": self.time}
        if self.weight is not None:
            names["weight"] = self.weight
        events = pd.DataFrame({role: _series(frame[name]) for role, name in names.items()})
        for role, name in names.items():
            if (missing := events[role].isna()).any():
                raise ValueError(f"column {name!r} has no value in row {missing.argmax()}")
        if not pd.api.types.is_numeric_dtype(events["time"]):
            events["time"] = _times.dates(f"column {self.time!r}", events["time"])
        return events


def _series(column: Any) -> pd.Series[Any]:
    if isinstance(column, pd.Series):
        return column.reset_index(drop=True)
    return as_series(through_arrow(column))


def _merged(history: pd.DataFrame, asked: pd.DataFrame) -> tuple[pd.DataFrame, NDArray[np.intp]]:
    """The events of both, and the place among them of each row of `asked`."""
    if history.empty or asked.empty:
        return asked, np.arange(len(asked))
    zones = [getattr(rows["time"].dtype, "tz", None) for rows in (history, asked)]
    if zones.count(None) == 1:
        raise ValueError("either the fitted times or these have a time zone, and the others none")

    def with_repeats_numbered(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(repeat=rows.groupby(list(rows), observed=True).cumcount())

    overlap = history[history["time"].between(asked["time"].min(), asked["time"].max())]
    known = with_repeats_numbered(overlap).assign(place=overlap.index)
    found = with_repeats_numbered(asked).merge(known, how="left")["place"]
    is_new = found.isna().to_numpy()
    places = np.where(is_new, len(history) + is_new.cumsum() - 1, found.fillna(0)).astype(np.intp)
    return pd.concat([history, asked[is_new]], ignore_index=True), places
