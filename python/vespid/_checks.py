"""Checks of scalar arguments, so that a bad one is refused by name and never silently cast."""

from __future__ import annotations

import numbers
import operator
import re
import warnings
from collections.abc import Iterable
from datetime import timedelta
from enum import Enum
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from . import _native

UINT32_MAX = 2**32 - 1
UINT64_MAX = 2**64 - 1

Direction: TypeAlias = Literal["out", "in", "both"]
_Choice = TypeVar("_Choice", bound=Enum)
_Kind = TypeVar("_Kind")


class Notice(UserWarning):
    """Something to know about the device, or about how data was read, written or applied."""


def wrong_type(name: str, value: object, expected: str) -> TypeError:
    return TypeError(f"{name} must be {expected}, not {type(value).__name__}")


def instance(name: str, value: object, kind: type[_Kind]) -> _Kind:
    if not isinstance(value, kind):
        raise wrong_type(name, value, f"a {kind.__name__}")
    return value


def flag(name: str, value: object) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise wrong_type(name, value, "True or False")
    return bool(value)


def optional_flag(name: str, value: object) -> bool | None:
    return None if value is None else flag(name, value)


def whole(name: str, value: object, most: int = UINT32_MAX) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise wrong_type(name, value, "an integer")
    number = operator.index(value)
    if not 0 <= number <= most:
        raise ValueError(f"{name} must be from 0 to {most}, not {number}")
    return number


def optional_whole(name: str, value: object, most: int = UINT32_MAX) -> int | None:
    return None if value is None else whole(name, value, most)


def seed(value: object) -> int:
    return whole("seed", value, UINT64_MAX)


def real(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise wrong_type(name, value, "a number")
    return float(value)


def duration(name: str, value: object) -> float:
    """A number as it is, and a span of time in seconds."""
    if isinstance(value, timedelta | np.timedelta64):
        return pd.Timedelta(value) / pd.Timedelta(seconds=1)
    return real(name, value)


def optional_duration(name: str, value: object) -> float | None:
    return None if value is None else duration(name, value)


def character(name: str, value: object) -> str | None:
    if value is None:
        return None
    text = instance(name, value, str)
    if len(text) != 1 or not text.isascii():
        raise ValueError(f"{name} must be one ASCII character, not {text!r}")
    return text


def names(name: str, value: str | Iterable[Any]) -> list[str]:
    """A list of strings, or one string that has commas between them."""
    if isinstance(value, str):
        return value.split(",")
    if not isinstance(value, Iterable):
        raise wrong_type(name, value, "a list of strings")
    return [instance(f"each of {name}", each, str) for each in value]


def choice(name: str, value: str, options: type[_Choice]) -> _Choice:
    try:
        return options[value]
    except (KeyError, TypeError):
        listed = ", ".join(map(repr, options.__members__))
        raise ValueError(f"{name} must be one of {listed}, not {value!r}") from None


def direction(value: str, name: str = "direction") -> _native.Direction:
    if value not in ("out", "in", "both"):
        raise ValueError(f"{name} must be one of 'out', 'in', 'both', not {value!r}")
    return _native.Direction["into" if value == "in" else value]


_said_about_gpus: set[str] = set()


def _automatic_device() -> _native.Device:
    why = _native.why_gpu_is_passed_over()
    if why and why not in _said_about_gpus:
        _said_about_gpus.add(why)
        warnings.warn(why, Notice, stacklevel=4)
    return _native.Device.automatic()


def device(name: object) -> _native.Device:
    """The device with this name. A torch.device does too, since it prints as one."""
    text = str(name)
    if text == "auto":
        return _automatic_device()
    if text == "cpu":
        return _native.Device.cpu()
    if text == "cuda":
        return _native.Device.current_cuda()
    if gpu := re.fullmatch(r"cuda:(\d{1,4})", text):
        return _native.Device.cuda(int(gpu[1]))
    raise ValueError(f"device must be 'auto', 'cpu', 'cuda' or 'cuda:N', not {name!r}")


def device_or_any(name: str) -> _native.Device:
    """For what was pickled on a device, which this machine may not have."""
    try:
        return device(name)
    except _native.DeviceError:
        return device("auto")
