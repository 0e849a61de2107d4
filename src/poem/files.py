"""Writing a file so that readers see the old content or the new, never a part."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from poem.errors import PoemError

StrPath = str | os.PathLike[str]


def prepare_output(path: StrPath) -> Path:
    """Make the file's folder, and fail now if the file could not be written after a long run."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(target))
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(target))
    return target


def refuse_to_overwrite(output: StrPath, inputs: Iterable[object]) -> None:
    paths = (Path(one) for one in inputs if isinstance(one, str | os.PathLike))
    if Path(output).exists() and any(path.exists() and path.samefile(output) for path in paths):
        raise PoemError(f"{output} is an input too; choose another output")


@contextmanager
def replacing(path: StrPath, *, durable: bool = True) -> Iterator[BinaryIO]:
    target = prepare_output(path)
    if target.exists() and not target.is_file():  # /dev/stdout or a pipe, which a rename would destroy
        with target.open("wb") as stream:
            yield stream
        return
    target = target.resolve()
    partial = target.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("wb") as stream:
            yield stream
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: StrPath, content: bytes, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as stream:
        stream.write(content)
