"""The errors and warnings that poem raises on purpose."""

import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class PoemError(Exception):
    """A failure that the user can act on. The message is one line."""


class CompileError(PoemError):
    """A compiler refused the code, crashed, timed out or is missing. `output` is all that it printed."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output


class NoGraphs(PoemError):
    """No input gave a graph. Each one's cause has been reported already."""


class PoemWarning(UserWarning):
    """Something that did not stop the run but may change how its result should be read."""


OnError = Callable[[PoemError], None]  # what is done about one bad input


_RECORD: ContextVar[list[str]] = ContextVar("warnings")


@contextmanager
def recording_warnings() -> Iterator[list[str]]:
    """They are still raised. `warnings.catch_warnings` would hold them back until a long run has ended."""
    record: list[str] = []
    token = _RECORD.set(record)
    try:
        yield record
    finally:
        _RECORD.reset(token)


def warn(error: PoemError | str) -> None:
    """Also the usual `on_error`."""
    _RECORD.get([]).append(str(error))
    warnings.warn(str(error), PoemWarning, stacklevel=1)


def raise_error(error: PoemError) -> None:
    """As `on_error`, where every row counts."""
    raise error


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise PoemError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")


def describe(error: PoemError | OSError) -> str:
    """One line for the user."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def with_path(path: object, error: PoemError | OSError) -> PoemError:
    """The error, led by the file that it is about. A compiler's keeps its output."""
    message = f"{path}: {describe(error).removeprefix(f'{path}: ')}"
    return CompileError(message, error.output) if isinstance(error, CompileError) else PoemError(message)


@contextmanager
def errors_of(path: object) -> Iterator[None]:
    try:
        yield
    except PoemError as error:
        raise with_path(path, error) from error
