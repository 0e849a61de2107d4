"""One run of a compiler, under limits."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from poem.errors import CompileError

MEMORY_LIMIT = 4 << 30
DEFAULT_TIMEOUT = 60.0


def limit_memory(pid: int) -> None:
    """Only Linux can limit another process, and a limit set before exec is unsafe with threads."""
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ProcessLookupError, PermissionError):
            resource.prlimit(pid, resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))


def kill_group(process: subprocess.Popen[bytes]) -> None:
    """End a child that leads its own session, with any processes that it started."""
    if sys.platform == "win32":
        process.kill()
    elif process.returncode is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def run_compiler(name: str, command: Sequence[str], source: bytes, *, timeout: float, cwd: Path | None = None) -> bytes:
    """Feed `source` to the command and return what it prints."""
    return run_with_diagnostics(name, command, source, timeout=timeout, cwd=cwd)[0]


def run_with_diagnostics(
    name: str, command: Sequence[str], source: bytes, *, timeout: float, cwd: Path | None = None
) -> tuple[bytes, bytes]:
    """The same, with what it prints to stderr."""
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=cwd, start_new_session=True)
    except OSError as error:
        raise CompileError(f"cannot run {command[0]}: {error.strerror}") from error
    with process:
        try:
            limit_memory(process.pid)
            output, diagnostics = process.communicate(source, timeout)
        except subprocess.TimeoutExpired:
            raise CompileError(f"{name} took longer than {timeout:g} s") from None
        finally:
            kill_group(process)
    if process.returncode:
        raise compile_error(name, diagnostics.decode(errors="replace"))
    return output, diagnostics


def compile_error(name: str, diagnostics: str) -> CompileError:
    errors = (line for line in diagnostics.splitlines() if "error" in line)
    first = next(errors, "failed without a message").replace("<stdin>:", "line ")
    return CompileError(f"{name}: {first}", diagnostics)
