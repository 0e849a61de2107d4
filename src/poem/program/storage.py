"""Units and their indexes as bytes, for the cache and for other processes."""

import io
import pickle
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from operator import attrgetter
from types import ModuleType
from typing import Any, TypeAlias

from poem.program import index, places, statements, types

Reducers: TypeAlias = dict[type, Callable[[Any], Any]]


def classes_of(*modules: ModuleType) -> dict[tuple[str, str], type]:
    return {
        (module.__name__, name): value
        for module in modules
        for name, value in vars(module).items()
        if isinstance(value, type) and value.__module__ == module.__name__
    }


def _reducer(kind: type) -> Callable[[Any], Any]:
    if not is_dataclass(kind):
        return lambda value: (kind, tuple(value))
    names = [field.name for field in fields(kind)]
    values = attrgetter(*names)
    return (lambda value: (kind, values(value))) if names[1:] else (lambda value: (kind, (values(value),)))


def reducers_of(classes: Iterable[type]) -> Reducers:
    """Calling a constructor is faster than the way in which a dataclass with slots or a named tuple pickles itself."""
    return {kind: _reducer(kind) for kind in classes if is_dataclass(kind) or issubclass(kind, tuple)}


_CLASSES = classes_of(index, places, statements, types)
_REDUCERS = reducers_of(_CLASSES.values())


class _Unpickler(pickle.Unpickler):
    """It makes only plain data, so that a file in the cache cannot run code."""

    def __init__(self, packed: bytes, classes: Mapping[tuple[str, str], type]) -> None:
        super().__init__(io.BytesIO(zlib.decompress(packed)))
        self._classes = classes

    def find_class(self, module: str, name: str) -> type:
        if (module, name) not in self._classes:
            raise pickle.UnpicklingError(f"{module}.{name} is no part of a program")
        return self._classes[module, name]


def pack(value: object, reducers: Reducers = _REDUCERS) -> bytes:
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = reducers
    pickler.dump(value)
    return zlib.compress(stream.getbuffer(), 1)


def unpack(packed: bytes, classes: Mapping[tuple[str, str], type] = _CLASSES) -> Any:
    return _Unpickler(packed, classes).load()
