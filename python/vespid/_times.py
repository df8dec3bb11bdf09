"""Dates and lengths of time, read without rounding. A date without a time zone is in UTC."""

from __future__ import annotations

import re
from datetime import date, timedelta, tzinfo
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _checks, _native
from ._native import TimeUnit

Length: TypeAlias = float | timedelta | np.timedelta64 | str
Time: TypeAlias = float | date | np.datetime64 | str
Unit: TypeAlias = Literal["d", "h", "m", "s", "ms", "us", "ns"]

NO_DATE = -(2**63)

# A year and a month at least, since pandas would also take "1000" and "now" for dates.
_STARTS_AS_DATE = re.compile(r"\s*\d{4}([-/]\d|\.\d\d?\.\d|\d{4})")
_ENDS_IN_OFFSET = re.compile(r"[T ]\d.*(Z|[+-]\d\d(:?\d\d)?)\s*$")


def length(name: str, value: object) -> _native.TimeLength:
    """From a plain number, a timedelta, or a text such as "7d"."""
    if isinstance(value, str):
        if (parsed := _native.TimeLength.parse(value)) is None:
            units = ", ".join(["w", *TimeUnit.__members__])
            raise ValueError(f"{name} must be a number and one of the units {units}, not {value!r}")
        return parsed
    if isinstance(value, timedelta | np.timedelta64):
        if pd.isna(exact := pd.Timedelta(value)):
            raise ValueError(f"{name} is missing (NaT)")
        return _native.TimeLength(int(exact.to_numpy().astype(np.int64)), TimeUnit[exact.unit])
    if (
        isinstance(value, int | np.integer)
        and not isinstance(value, bool)
        and 0 < int(value) < 2**63
    ):
        return _native.TimeLength(int(value))
    return _native.TimeLength(_checks.real(name, value))


def as_text(name: str, value: object) -> str:
    """A time as the readers take one. Empty for None."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, date | np.datetime64):
        return pd.Timestamp(value).isoformat()
    return str(value if isinstance(value, int | np.integer) else _checks.real(name, value))


def optional_unit(name: str, value: str | None) -> TimeUnit | None:
    return None if value is None else _checks.choice(name, value, TimeUnit)


def zone_name(zone: tzinfo | None) -> str:
    """What pandas reads back as this zone, or else "UTC". Empty for none."""
    if zone is None:
        return ""
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):
        return str(name)
    if place := str(getattr(zone, "_filename", "")).partition("zoneinfo/")[2]:
        return place
    minutes = (zone.utcoffset(None) or timedelta()) // timedelta(minutes=1)
    sign = "-" if minutes < 0 else "+"
    return f"UTC{sign}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}" if minutes else "UTC"


def are_dates(values: pd.Series[Any]) -> bool:
    """Whether its type is one of dates, or it holds objects of which all are dates or missing."""
    if values.dtype != object:
        return bool(values.dtype.kind == "M")
    is_date = [isinstance(item, date | np.datetime64) for item in values]
    return any(is_date) and bool((values.isna() | np.array(is_date)).all())


def in_pandas_unit(name: str, given: NDArray[np.datetime64]) -> NDArray[np.datetime64]:
    """pandas would round dates that are finer than nanoseconds, and refuses such units as 10ms."""
    unit = np.datetime_data(given.dtype)[0]
    plain = given.astype(f"datetime64[{'ns' if unit in ('ps', 'fs', 'as') else unit}]", copy=False)
    if plain is not given and ((plain != given) & ~np.isnat(given)).any():
        raise ValueError(f"{name} has a date that is finer than a nanosecond")
    return plain


def is_date_text(text: str) -> bool:
    return _STARTS_AS_DATE.match(text) is not None


def dates(name: str, values: pd.Series[Any]) -> pd.DatetimeIndex:
    """From dates of any kind, or ISO 8601 texts. Dates of several zones come in UTC."""
    if values.dtype.kind == "M":
        return pd.DatetimeIndex(values)
    zones = set()
    for item in values.dropna().tolist():
        if isinstance(item, str) and _STARTS_AS_DATE.match(item):
            zones.add("UTC" if _ENDS_IN_OFFSET.search(item) else "")
        elif isinstance(item, date | np.datetime64):
            zones.add(zone_name(getattr(item, "tzinfo", None)))
        else:
            raise _no_date(name, item)
    found = pd.to_datetime(values.to_numpy(object), utc=True, format="ISO8601", errors="coerce")
    if (unread := found.isna() & values.notna().to_numpy()).any():
        raise _no_date(name, values.iloc[unread.argmax()])
    return found.tz_convert("UTC" if len(zones) > 1 else "".join(zones) or None)


def _no_date(name: str, item: object) -> ValueError:
    return ValueError(
        f"{name} has {item!r}, which is no date such as 2024-03-05T12:30:00; "
        "pandas.to_datetime reads other spellings"
    )


def counts(name: str, given: pd.DatetimeIndex, unit: TimeUnit) -> NDArray[np.int64]:
    """The dates as whole counts of `unit` since 1970, and NO_DATE where one is missing."""
    old, new = (_native.nanoseconds_in(each) for each in (TimeUnit[given.unit], unit))
    own = given.to_numpy(f"datetime64[{given.unit}]").view(np.int64)
    if old == new:
        return own
    present = own != NO_DATE
    if old > new:
        lost, result = np.abs(own) > (2**63 - 1) // (old // new), own * (old // new)
    else:
        lost, result = own % (new // old) != 0, own // (new // old)
    if (lost := lost & present).any():
        raise ValueError(
            f"{name} has {given[int(lost.argmax())]}, which a count of the unit {unit.name!r} "
            "cannot hold; see column_types"
        )
    return np.where(present, result, NO_DATE)


def as_numbers(name: str, given: pd.DatetimeIndex, unit: TimeUnit) -> NDArray[Any]:
    """The dates as counts of `unit` since 1970: whole if they can be, or to the microsecond."""
    if given.hasnans:
        raise ValueError(f"{name} has a date that is missing")
    try:
        return counts(name, given, unit)
    except ValueError:
        return counts(name, given, TimeUnit.us) / (_native.nanoseconds_in(unit) / 1000)


def from_seconds(name: str, seconds: NDArray[Any]) -> pd.DatetimeIndex:
    """The dates so long after 1970. A real stands for the microsecond that is nearest to it."""
    if (np.abs(seconds) > _native.most_seconds).any():
        raise ValueError(f"{name} has numbers among dates, which are too large to count seconds")
    if seconds.dtype.kind != "f":
        return pd.DatetimeIndex(seconds.astype(np.int64).view("datetime64[s]"))
    microseconds = np.rint(np.nan_to_num(seconds).astype(np.longdouble) * 10**6).astype(np.int64)
    microseconds[np.isnan(seconds)] = NO_DATE
    return pd.DatetimeIndex(microseconds.view("datetime64[us]"))
