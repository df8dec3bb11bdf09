"""Locks that give a forked child an error, where it would wait for a thread that it lacks."""

from __future__ import annotations

import os
import threading
import weakref
from typing import NoReturn

_owners: weakref.WeakValueDictionary[tuple[int, str], object] = weakref.WeakValueDictionary()


def lock_for(owner: object, attribute: str) -> threading.RLock:
    """A lock that `owner` will keep in this attribute."""
    _owners[id(owner), attribute] = owner
    return threading.RLock()


class _LostLock:
    def __enter__(self) -> NoReturn:
        raise RuntimeError(
            "a forked child cannot use an object that another thread was using at the fork; "
            "make it anew in the child"
        )

    def __exit__(self, *_: object) -> None:
        pass


def _replace_lost_locks() -> None:
    for (_, attribute), owner in list(_owners.items()):
        lock = getattr(owner, attribute, None)
        if lock is None or isinstance(lock, _LostLock):
            continue
        if lock.acquire(blocking=False):
            lock.release()
        else:
            setattr(owner, attribute, _LostLock())


os.register_at_fork(after_in_child=_replace_lost_locks)
