"""Writing a file so that readers see the old content or the new, and it keeps its owner, mode and links."""

import errno
import hashlib
import os
import secrets
import shutil
import sys
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from poem.support.errors import PoemError

StrPath = str | os.PathLike[str]
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_OPEN_FILES = Path("/proc/self/fd")


def each_path(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    return list(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths))


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def identity(path: Path) -> Hashable:
    """The same for every name of one file, through links of either kind."""
    with suppress(OSError):
        if (status := path.stat()).st_ino:  # some file systems have none
            return status.st_dev, status.st_ino
    return os.path.realpath(path)


def prepare_output(path: StrPath) -> Path:
    """Make the file's folder, and fail now if the file could not be written after a long run."""
    target = Path(path)
    with suppress(FileNotFoundError, NotADirectoryError):
        target.stat()  # a link in a loop fails here, with its name
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(target))
    needed = [target] * target.exists() + [target.resolve().parent] * (not _is_stream(target))
    if not all(os.access(place, os.W_OK) for place in needed):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(target))
    return target


def refuse_to_overwrite(output: StrPath, inputs: Iterable[object]) -> None:
    paths = (Path(given) for given in inputs if isinstance(given, str | os.PathLike))
    if Path(output).exists() and any(path.exists() and path.samefile(output) for path in paths):
        raise PoemError(f"{output} is an input too; choose another output")


@contextmanager
def exclusive(output: Path) -> Iterator[None]:
    """For a run that reads its output and adds to it. The lock goes with the process, however that ends."""
    from filelock import FileLock, Timeout

    target = prepare_output(output).resolve()
    path = target.with_name(f"{target.name}.lock")
    try:
        held = FileLock(path).acquire(blocking=False)
    except Timeout:
        raise PoemError(f"another run is writing {output}; wait for it, or choose another output") from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):
                path.unlink()


@contextmanager
def resumable(
    output: StrPath | None, suffix: str, inputs: Iterable[object], *, owns: bool = True
) -> Iterator[Path | None]:
    """The scratch file from which a long run resumes, which goes after success.

    Of several ranks, one `owns` it and the others read it.
    """
    scratch = None if output is None else Path(f"{Path(output)}.{suffix}")
    if output is None or scratch is None or not owns:
        yield scratch
        return
    refuse_to_overwrite(output, inputs)
    with exclusive(Path(output)):
        yield scratch
        scratch.unlink(missing_ok=True)


@contextmanager
def naming(place: StrPath) -> Iterator[None]:
    """The error of a full disk would not say which."""
    try:
        yield
    except OSError as error:
        if error.errno in _NO_ROOM:
            raise OSError(error.errno, error.strerror, os.fspath(place)) from error
        raise


@contextmanager
def replacing(path: StrPath, *, durable: bool = True) -> Iterator[BinaryIO]:
    target = prepare_output(path)
    if _is_stream(target):
        with naming(path), target.open("ab") as stream:
            yield stream
        return
    target = target.resolve()
    partial = target.with_name(f".{secrets.token_hex(8)}.partial")
    nameless = _nameless_file(target.parent)
    try:
        with naming(path), nameless or partial.open("wb") as stream:
            yield stream
            stream.flush()
            if durable:
                os.fsync(stream.fileno())
            if nameless:  # Python follows the link only if it is given some descriptor
                os.link(_OPEN_FILES / str(stream.fileno()), partial, src_dir_fd=stream.fileno())
        if not _renamed(partial, target):
            with naming(path):
                _copy_into(partial, target)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: StrPath, content: bytes, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as stream:
        stream.write(content)


def _renamed(partial: Path, target: Path) -> bool:
    """False where a new file could not stand in for the old: for its other names, its owner or a mount on it."""
    try:
        old, new = target.stat(), partial.stat()
    except FileNotFoundError:
        partial.replace(target)
        return True
    if old.st_nlink > 1:
        return False
    try:
        if sys.platform != "win32" and (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            os.chown(partial, old.st_uid, old.st_gid)
        with suppress(FileNotFoundError):
            shutil.copystat(target, partial)  # on Linux, with access lists and other extended attributes
        os.utime(partial)
        partial.replace(target)
    except OSError:
        return False
    return True


def _copy_into(partial: Path, target: Path) -> None:
    """The file grows first, so that a full disk finds the old content whole. `partial` outlives a kill."""
    old_size = target.stat().st_size
    try:
        _copy_from(old_size, partial, target)
    except BaseException:
        os.truncate(target, old_size)
        raise
    try:
        _copy_from(0, partial, target)
    except KeyboardInterrupt:  # the old content is gone, so the new must be finished
        _copy_from(0, partial, target)
        raise


def _copy_from(start: int, partial: Path, target: Path) -> None:
    with partial.open("rb") as source, target.open("r+b") as stream:
        stream.seek(source.seek(start))
        shutil.copyfileobj(source, stream)
        stream.truncate()
        os.fsync(stream.fileno())


def _is_stream(path: Path) -> bool:
    """Such as /dev/stdout or a pipe, which a rename would destroy. A shell may have led the former to a file."""
    is_descriptor = path.parent in (Path("/dev/fd"), _OPEN_FILES) or str(path) in ("/dev/stdout", "/dev/stderr")
    return is_descriptor or (path.exists() and not path.is_file())


def _nameless_file(folder: Path) -> BinaryIO | None:
    """Nothing is left of it if the process is killed. Not every file system has them."""
    if sys.platform == "linux" and _OPEN_FILES.exists():
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None
