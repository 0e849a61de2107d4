"""A long-lived child process that answers requests, and is replaced when it crashes or hangs.

A message in either direction is an 8-byte big-endian length and that many bytes.
"""

import atexit
import contextlib
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

from poem.support.children import Child
from poem.support.errors import CompileError


def module_command(module: str) -> tuple[str, ...]:
    """Runs one of poem's modules. -P keeps the user's folder off its import path."""
    start = "import runpy, sys; sys.path.append(sys.argv[1]); runpy.run_module(sys.argv[2], {}, '__main__')"
    return sys.executable, "-P", "-c", start, str(Path(__file__).parents[2]), module


class Worker:
    def __init__(self, name: str, command: Sequence[str]) -> None:
        self._name = name
        self._command = command
        self._process: Child | None = None
        self._owner = os.getpid()
        self._lock = threading.Lock()

    @classmethod
    def of_module(cls, name: str, module: str) -> "Worker":
        return cls(name, module_command(module))

    def ask(self, request: bytes, timeout: float) -> bytes:
        with self._lock:
            process = self._running()
            assert process.stdin and process.stdout
            expired = threading.Event()

            def expire() -> None:
                expired.set()
                process.kill()

            timer = threading.Timer(min(timeout, threading.TIMEOUT_MAX), expire)
            reply = None
            try:
                timer.start()
                with contextlib.suppress(OSError, ValueError):  # the pipes break or close when it dies
                    _send(process.stdin, request)
                    reply = _receive(process.stdout)
            finally:
                timer.cancel()
                if reply is None or expired.is_set():
                    self.close()
        if reply is None:
            cause = f"took longer than {timeout:g} s" if expired.is_set() else "crashed or ran out of memory"
            raise CompileError(f"{self._name} {cause}")
        return reply

    def ask_json(self, request: object, timeout: float) -> Any:
        """A crash or a hang gives the reply `{"error": cause}`."""
        try:
            return json.loads(self.ask(json.dumps(request).encode(), timeout))
        except CompileError as error:
            return {"error": str(error)}

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None and self._owner == os.getpid():
            atexit.unregister(self.close)
            with process:
                process.kill()

    def _running(self) -> Child:
        if self._process is None or self._owner != os.getpid():  # a fork must not share our pipes
            pipe = subprocess.PIPE
            # NumPy would reserve memory for a thread on each core, which counts against the limit.
            environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
            try:
                self._process = Child(
                    self._command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment
                )
            except OSError as error:
                raise CompileError(f"cannot run {self._command[0]}: {error.strerror}") from error
            self._owner = os.getpid()
            self._process.limit_memory()
            atexit.register(self.close)
        return self._process


def serve(answer: Callable[[bytes], bytes]) -> None:
    """The child's side: answer requests until the parent closes the pipe."""
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # what the user's code prints must not pass for a reply
        while (request := _receive(sys.stdin.buffer)) is not None:
            _send(replies, answer(request))


def _send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(8))
    stream.write(message)
    stream.flush()


def _receive(stream: IO[bytes]) -> bytes | None:
    header = stream.read(8)
    if len(header) < 8 or header[0]:  # no length is that large: the child printed something else
        return None
    size = int.from_bytes(header)
    message = stream.read(size)
    return message if len(message) == size else None
