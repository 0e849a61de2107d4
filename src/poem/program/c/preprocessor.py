"""One run of Clang's preprocessor that survives missing headers and `#error`, within limits."""

import os
import re
import subprocess
import tempfile
import threading
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from poem.support.children import Child
from poem.support.errors import CompileError
from poem.toolchain.clang import Clang

MEMORY_LIMIT = 1 << 30
_FLAGS = (
    *("-E", "-ferror-limit=0"),
    *("-Xclang", "-MG"),  # a missing header is listed as a dependency, and read as empty
    "-D__NO_CTYPE",  # or glibc would turn `isdigit(c)` into a look-up in a table
)
_DEPENDENCY = re.compile(r"(?:[^\s\\]++|\\ |\\(?!\n))+")
_ESCAPE = re.compile(r"\\(?=[ #])|\$(?=\$)")


class Output(NamedTuple):
    text: bytes
    headers: list[str]  # absolute
    missing_headers: list[str]  # as they were written


def preprocess(clang: Clang, prelude: bytes, source: bytes, most_bytes: int) -> Output:
    """Raises `CompileError` if Clang did not get to the end."""
    with tempfile.TemporaryDirectory(prefix="poem-") as scratch:
        first, fed, listing = (Path(scratch, name) for name in (".prelude", ".source", ".dependencies"))
        first.write_bytes(prelude)
        fed.write_bytes(source)
        command = clang.command((*_FLAGS, "-include", str(first), "-MD", "-MT", "-", "-MF", str(listing)))
        text = _run(clang, command, fed, most_bytes)
        if not text or not listing.exists():
            raise CompileError("clang refused its flags")
        names = dependencies_in(listing.read_bytes())
    output = Output(text, [], [])
    folder = str(clang.folder or "")
    for name in names:
        if os.path.isfile(path := _joined(folder, name)):  # noqa: PTH113 (it takes any name)
            output.headers.append(path)
        elif name != str(first):
            output.missing_headers.append(name)
    return output


def dependencies_in(rule: bytes) -> list[str]:
    """From the rule that Clang writes for `make`."""
    written = _DEPENDENCY.findall(os.fsdecode(rule))[1:]
    return [_ESCAPE.sub("", name) if "\\" in name or "$" in name else name for name in written]


@lru_cache(1 << 14)
def _joined(folder: str, name: str) -> str:
    """Each file names hundreds of headers, and mostly the same ones."""
    return str(Path(folder, name))


def _run(clang: Clang, command: tuple[str, ...], source: Path, most_bytes: int) -> bytes:
    try:
        with source.open("rb") as fed:
            process = Child(command, stdin=fed, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, cwd=clang.folder)
    except OSError as error:
        raise CompileError(f"cannot run {command[0]}: {error.strerror}") from error
    timer = threading.Timer(clang.timeout, process.kill)
    with process:
        process.limit_memory(MEMORY_LIMIT)
        assert process.stdout
        try:
            timer.start()
            text = process.stdout.read(most_bytes + 1)
            if len(text) > most_bytes:
                raise CompileError(f"it expands to more than {most_bytes >> 20} MiB")
            if process.wait() not in (0, 1):  # 1 follows an error in the code, which Clang gets over
                limits = f"{clang.timeout:g} s or {MEMORY_LIMIT >> 30} GiB"
                raise CompileError(f"clang crashed, or needed more than {limits}")
        finally:
            timer.cancel()
    return text
