"""The cache's entries on disk, and the limit on their size. Many processes share them, with no lock."""

import os
import re
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

from platformdirs import user_cache_path

from poem.support.errors import PoemError, warn
from poem.support.files import checksum, write_atomically

Kind = Literal["graphs", "scans", "units", "analyses"]
_DEFAULT_MIB = 2048
_BLOCK = 4096  # what even a small file takes on disk
_TALLY = ".poem-written"  # a byte for each block that was written since the last trim
_ENTRY = re.compile(r"[0-9a-f]{2}/[0-9a-f]{62}")
_HEAD = re.compile(rb"[0-9a-f]{64}\n")
_PARTIAL = re.compile(r"[0-9a-f]{2}/\.[0-9a-f]{16}\.partial")  # a killed writer may leave one
_LONGEST_WRITE = 3600  # seconds


def cache_folder() -> Path:
    return Path(os.environ.get("POEM_CACHE_DIR") or user_cache_path("poem"))


def cache_entry(kind: Kind, digest: str) -> Path:
    return cache_folder() / kind / digest[:2] / digest[2:]


def read_entry(entry: Path) -> bytes | None:
    """None if it is missing or damaged."""
    with suppress(OSError):
        head, _, content = entry.read_bytes().partition(b"\n")
        if head == checksum(content).encode():
            with suppress(OSError):
                os.utime(entry)  # its last use; many systems keep no time of access
            return content
    return None


def write_entry(entry: Path, content: bytes) -> None:
    stored = checksum(content).encode() + b"\n" + content
    try:
        limit = _most_blocks()
        write_atomically(entry, stored, durable=False)
        # Listing a full cache takes seconds, so a trim makes room for a tenth of it at once.
        if _trim_is_due(_blocks(len(stored)), limit // 10):
            _trim(limit - limit // 10)
    except PoemError as error:
        warn(error)
    except OSError as error:
        warn(f"cannot write to the cache {cache_folder()}: {error.strerror}; POEM_CACHE_DIR names another")


def _blocks(size: int) -> int:
    return -(-size // _BLOCK)


def _most_blocks() -> int:
    given = os.environ.get("POEM_CACHE_MIB", "").strip() or str(_DEFAULT_MIB)
    if not given.isdecimal():
        raise PoemError(f"nothing is added to the cache: POEM_CACHE_MIB must be a whole number, not {given!r}")
    return _blocks(int(given) << 20)


def _trim_is_due(written: int, room: int) -> bool:
    """Appending is atomic, so no process's count is lost. With no tally yet, the cache may be of any size."""
    with (cache_folder() / _TALLY).open("ab", buffering=0) as tally:
        tally.write(bytes(written))
        if written < tally.tell() <= room:
            return False
        tally.truncate(1)
        return True


def _trim(most_blocks: int) -> None:
    """Those that were used longest ago go first."""
    total = 0
    for used, size, path in sorted(_files(), reverse=True):
        total += _blocks(size)
        with suppress(OSError):  # another process may be trimming too
            if path.endswith(".partial"):
                if time.time() - used > _LONGEST_WRITE:
                    Path(path).unlink()
            elif total > most_blocks and _starts_with_checksum(path):
                Path(path).unlink()


def _starts_with_checksum(path: str) -> bool:
    """Another program may name its files by their hashes too."""
    with Path(path).open("rb") as file:
        return bool(_HEAD.match(file.read(65)))


def _files() -> Iterator[tuple[float, int, str]]:
    """The last use, size and path of each that is named as poem names its own."""
    for folder in (folder for kind in get_args(Kind) for folder in (cache_folder() / kind).glob("??")):
        with suppress(OSError):
            for file in list(os.scandir(folder)):
                name = f"{folder.name}/{file.name}"
                if _ENTRY.fullmatch(name) or _PARTIAL.fullmatch(name):
                    with suppress(OSError):
                        if stat.S_ISREG((status := file.stat(follow_symlinks=False)).st_mode):
                            yield status.st_mtime, status.st_size, file.path
