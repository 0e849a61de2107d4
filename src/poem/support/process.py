"""One run of a compiler, under limits."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from poem.support.children import run_child
from poem.support.errors import CompileError, PoemError

DEFAULT_TIMEOUT = 60.0
# A line with a position is about the code, and may quote anything.
_DISK_IS_FULL = re.compile(r"^(?!.*:\d+:\d+: ).*(?:No space left on device|Disk quota exceeded).*", re.MULTILINE)


def find_compiler(name: str) -> str:
    if executable := shutil.which(name):
        return executable
    raise CompileError(f"{name} is not on PATH")


def run_compiler(name: str, command: Sequence[str], source: bytes, *, timeout: float, cwd: Path | None = None) -> bytes:
    """Feed `source` to the command and return what it prints."""
    return run_with_diagnostics(name, command, source, timeout=timeout, cwd=cwd)[0]


def run_with_diagnostics(
    name: str, command: Sequence[str], source: bytes, *, timeout: float, cwd: Path | None = None
) -> tuple[bytes, bytes]:
    """The same, with what it prints to stderr."""
    try:
        process = run_child(command, source, timeout, limit_memory=True, cwd=cwd)
    except OSError as error:
        raise CompileError(f"cannot run {command[0]}: {error.strerror}") from error
    except subprocess.TimeoutExpired:
        raise CompileError(f"{name} took longer than {timeout:g} s") from None
    if process.returncode:
        said = process.stderr.decode(errors="replace")
        if full := _DISK_IS_FULL.search(said):  # no fault of the code, so it must not be recorded as one
            raise PoemError(f"{name}: {full[0]}")
        raise compile_error(name, said)
    return process.stdout, process.stderr


def compile_error(name: str, diagnostics: str) -> CompileError:
    errors = (line for line in diagnostics.splitlines() if "error" in line)
    first = next(errors, "failed without a message").replace("<stdin>:", "line ")
    return CompileError(f"{name}: {first}", diagnostics)
