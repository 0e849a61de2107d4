"""Changing a user's files for a while. A watchdog process puts them back, even if this one is killed."""

import base64
import hashlib
import json
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from poem.errors import PoemError
from poem.files import prepare_output, write_atomically
from poem.toolchain.worker import module_command


@contextmanager
def borrowed(originals: Mapping[Path, bytes]) -> Iterator[Callable[[Path, bytes], None]]:
    """Yield a function that writes a file. One that someone else has edited meanwhile is left as they saved it."""
    current = {prepare_output(path): content for path, content in originals.items()}
    pipe = subprocess.PIPE
    with subprocess.Popen(module_command(__spec__.name), stdin=pipe, start_new_session=True) as watchdog:

        def write(path: Path, content: bytes) -> None:
            refuse_if_edited(path, current[path])
            if content != current[path]:
                assert watchdog.stdin
                note = [str(path.absolute()), base64.b64encode(originals[path]).decode(), _digest(content)]
                watchdog.stdin.write(json.dumps(note).encode() + b"\n")
                watchdog.stdin.flush()
                write_atomically(path, content)
                current[path] = content

        try:
            yield write
        finally:
            watchdog.communicate()  # the end of its input is its signal, whichever way this process ends
    if watchdog.returncode:
        raise PoemError("could not put the sources back, so a trial pragma may be left in them")


def refuse_if_edited(path: Path, expected: bytes) -> None:
    if path.read_bytes() != expected:
        raise PoemError(f"{path} was changed meanwhile, so it is left as it is now")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _watch() -> None:
    originals, ours = {}, set()
    for line in sys.stdin.buffer:
        if line.endswith(b"\n"):
            name, original, digest = json.loads(line)
            originals[Path(name)] = base64.b64decode(original)
            ours.add((Path(name), digest))
    for path, original in originals.items():
        if path.exists() and (content := path.read_bytes()) != original and (path, _digest(content)) in ours:
            write_atomically(path, original)


if __name__ == "__main__":
    _watch()
