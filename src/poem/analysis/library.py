"""Summaries for code that is not in the program: a table for the C library, and one rule for all the rest."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from poem.analysis.paths import AccessPath, Root, argument, pointee
from poem.analysis.shapes import BYTES, Shape
from poem.analysis.summaries import CLOBBERED, Flow, Read, Summary, Write


class Model(NamedTuple):
    """Numbers are positions of arguments. What is written or returned is computed from all that is read."""

    reads: slice = slice(0)
    writes: slice = slice(0)
    copies: bool = False  # pointers too
    frees: int | None = None
    allocates: bool = False
    points_into: int | None = None  # the result does
    returns: bool = True


_ALL, _FIRST, _SECOND, _REST = slice(None), slice(1), slice(1, 2), slice(1, None)
_MODELS = {
    "malloc calloc aligned_alloc alloca": Model(allocates=True),
    "realloc reallocarray": Model(reads=_FIRST, copies=True, frees=0, allocates=True),
    "strdup strndup": Model(reads=_FIRST, allocates=True),
    "free": Model(frees=0),
    "memcpy memmove": Model(reads=_SECOND, writes=_FIRST, copies=True, points_into=0),
    "memset bzero explicit_bzero": Model(writes=_FIRST, points_into=0),
    "strcpy strncpy stpcpy fgets": Model(reads=_SECOND, writes=_FIRST, points_into=0),
    "strcat strncat": Model(reads=_ALL, writes=_FIRST, points_into=0),
    "sprintf snprintf vsprintf vsnprintf strlcpy fread": Model(reads=_REST, writes=_FIRST),
    "read recv": Model(writes=_SECOND),
    "sscanf": Model(reads=_FIRST, writes=slice(2, None)),
    "strchr strrchr strstr strpbrk memchr": Model(reads=_ALL, points_into=0),
    "strlen strnlen strcmp strncmp strcasecmp strncasecmp memcmp strspn strcspn atoi atol atof": Model(reads=_ALL),
    "printf fprintf puts fputs fwrite write send perror system expect": Model(reads=_ALL),
    "exit _exit _Exit abort longjmp _longjmp siglongjmp unreachable trap": Model(returns=False),
}
MODELS: Mapping[str, Model] = {name: model for names, model in _MODELS.items() for name in names.split()}


@lru_cache(maxsize=4096)
def modelled(model_name: str, shapes: tuple[Shape, ...]) -> Summary:
    """`shapes` are of what the arguments point to. Sizes are not followed, so no write is sure."""
    model, positions = MODELS[model_name], range(len(shapes))
    memory = [AccessPath(argument(position), (None,), shape) for position, shape in enumerate(shapes)]
    read = memory[model.reads]
    computed = Flow((), tuple(positions), tuple(range(len(read))))
    stored = computed._replace(pointers=tuple(AccessPath(pointee(path), (0,)) for path in read if model.copies))
    written, result = memory[model.writes], computed
    if model.allocates:
        written += [path.within(Root("allocated")) for path in read]
        result = Flow((AccessPath(Root("allocated"), (0,)),))
    elif model.points_into is not None:
        result = computed._replace(pointers=(AccessPath(argument(model.points_into), (None,)),))
    frees = tuple(argument(position) for position in positions if position == model.frees)
    writes = tuple(Write(path, stored) for path in written)
    return Summary(tuple(map(Read, read)), writes, frees, result, returns=model.returns)


@lru_cache(maxsize=256)
def unknown(argument_count: int, returns_number: bool) -> Summary:
    """It may read and write all that it is handed."""
    positions = tuple(range(argument_count))
    memory = [AccessPath(argument(position), (None,), BYTES) for position in positions]
    writes = tuple(Write(path, Flow((), positions, positions, CLOBBERED)) for path in memory)
    pointers = () if returns_number else (AccessPath(Root("opaque"), (0,)),)
    return Summary(tuple(map(Read, memory)), writes, result=Flow(pointers, positions, positions))
