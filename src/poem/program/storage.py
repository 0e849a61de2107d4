"""Units and their indexes as bytes, for the cache and for other processes."""

import io
import pickle
import zlib
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from operator import attrgetter
from types import ModuleType
from typing import Any

from poem.program import index, places, statements, types


def classes_of(*modules: ModuleType) -> dict[tuple[str, str], type]:
    return {
        (module.__name__, name): value
        for module in modules
        for name, value in vars(module).items()
        if isinstance(value, type) and value.__module__ == module.__name__
    }


_CLASSES = classes_of(index, places, statements, types)


def _reducer(kind: type) -> Callable[[object], Any]:
    names = [field.name for field in fields(kind)]
    values = attrgetter(*names)
    return (lambda value: (kind, values(value))) if names[1:] else (lambda value: (kind, (values(value),)))


class _Pickler(pickle.Pickler):
    # Calling a constructor is several times faster than the way in which a dataclass with slots pickles itself.
    dispatch_table = {kind: _reducer(kind) for kind in _CLASSES.values() if is_dataclass(kind)}  # noqa: RUF012


class _Unpickler(pickle.Unpickler):
    """It makes only plain data, so that a file in the cache cannot run code."""

    def __init__(self, packed: bytes, classes: Mapping[tuple[str, str], type]) -> None:
        super().__init__(io.BytesIO(zlib.decompress(packed)))
        self._classes = classes

    def find_class(self, module: str, name: str) -> type:
        if (module, name) not in self._classes:
            raise pickle.UnpicklingError(f"{module}.{name} is no part of a program")
        return self._classes[module, name]


def pack(value: object) -> bytes:
    stream = io.BytesIO()
    _Pickler(stream, pickle.HIGHEST_PROTOCOL).dump(value)
    return zlib.compress(stream.getbuffer(), 1)


def unpack(packed: bytes, classes: Mapping[tuple[str, str], type] = _CLASSES) -> Any:
    return _Unpickler(packed, classes).load()
