"""Sharing the machine: devices, threads, memory and the terminal. docs/devices.md has the rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from . import _checks, _native


def devices() -> list[str]:
    """The names of the devices that this build can use on this machine."""
    return ["cpu", *(f"cuda:{index}" for index in _native.usable_gpus())]


def cpu_threads() -> int:
    """How many threads the CPU back end uses in the calling thread's calls."""
    return _native.cpu_threads()


def set_cpu_threads(count: int) -> None:
    """Sets how many threads the CPU back end uses in the calling thread's later calls."""
    _native.set_cpu_threads(_checks.whole("count", count, 2**31 - 1))


def release_cached_memory() -> None:
    """Gives the freed memory that Vespid has cached, on every GPU, back to the driver."""
    _native.release_cached_memory()


def set_allocator(
    allocate: Callable[[int, str], Any] | None,
    release_cache: Callable[[str], object] | None = None,
) -> None:
    """Takes scratch space and results of 1 MiB or more from another library, on every thread.

    `vespid.torch.use_torch_allocator` is an example. A graph's lists stay in Vespid's own memory.

    Args:
        allocate: Given a size and a device's name, it returns a new, writable ``uint8`` array of
            that size on that device, of any library that speaks DLPack. It may return None to
            leave the array to Vespid. An exception from it becomes a MemoryError. None in place of
            the function goes back to Vespid's own memory.
        release_cache: Called with a device's name when Vespid finds that device full.
    """
    for name, function in (("allocate", allocate), ("release_cache", release_cache)):
        if function is not None and not callable(function):
            raise _checks.wrong_type(name, function, "a function or None")
    _native.set_allocator(allocate, release_cache)
    if allocate is not None:
        release_cached_memory()


def show_progress(shown: bool = True) -> None:
    """Sets whether an algorithm that takes over 2 seconds shows its progress on a terminal."""
    _native.show_progress(_checks.instance("shown", shown, bool))
