"""The Java compiler on PATH, kept running between files."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from poem.support.process import compile_error, find_compiler
from poem.support.worker import Worker

_JVM_FLAGS = ("-Xmx700m", "-Xss64m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xlog:disable")
_PACKAGE = re.compile(rb"^\s*package\s+([\w.]+)\s*;", re.MULTILINE)


def compile_classes(source: bytes, folder: Path | None, flags: Sequence[str], timeout: float) -> list[bytes]:
    """The class files. `folder` is where the source lies, from which the rest of its project is found."""
    executable = find_compiler("javac")
    roots = _source_roots(source, folder) if folder else []
    words = [str(len(roots)), *map(str, roots), *flags]
    reply = _server(executable).ask(b"\0".join([*map(os.fsencode, words), source]), timeout)
    if reply.startswith(b"-"):
        raise compile_error("javac", reply[1:].decode(errors="replace"))
    return list(_split(reply))


@cache
def _server(javac: str) -> Worker:
    java = shutil.which("java", path=Path(javac).resolve().parent) or "java"
    # The class path keeps classes in the user's working folder out of the server.
    here = Path(__file__).parent
    return Worker("javac", (java, *_JVM_FLAGS, "-cp", str(here), str(here / "Compile.java")))


def _source_roots(source: bytes, folder: Path) -> list[Path]:
    package = _PACKAGE.search(source)
    names = tuple(package[1].decode().split(".")) if package else ()
    root = folder.parents[len(names) - 1] if names and folder.parts[-len(names) :] == names else folder
    # In Maven's and Gradle's layout, tests use the main sources.
    main = [root.parents[1] / "main" / "java"] if root.parts[-2:] == ("test", "java") else []
    return [root, *main]


def _split(reply: bytes) -> Iterator[bytes]:
    position = 1
    while position < len(reply):
        end = position + 4 + int.from_bytes(reply[position : position + 4])
        yield reply[position + 4 : end]
        position = end
