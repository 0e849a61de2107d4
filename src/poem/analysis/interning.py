"""Values of which equal ones are one object, so that hashing and comparing them costs nothing however deep they are."""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

_KEPT = 1 << 16  # although nothing else refers to them, as they are often asked for again


class Interned:
    """A subclass's `__new__` calls `interned`, and its `fill` takes the same parts. It is never changed after that."""

    __slots__ = "__weakref__", "parts"
    parts: tuple[Hashable, ...]
    fill: Callable[..., None]

    def __reduce__(self) -> tuple[type, tuple[Hashable, ...]]:
        return type(self), self.parts

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self.parts}"


_living: WeakValueDictionary[tuple[Hashable, ...], Interned] = WeakValueDictionary()
_lock = threading.Lock()


def _intern(kind: type[Interned], *parts: Hashable) -> Interned:
    """No two kinds may have equal parts."""
    new = object.__new__(kind)
    new.parts = parts
    new.fill(*parts)
    with _lock:
        return _living.setdefault(parts, new)


interned: Callable[..., Any] = lru_cache(maxsize=_KEPT)(_intern)
