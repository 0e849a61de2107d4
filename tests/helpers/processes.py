"""Running poem as a process of its own, and watching what it starts. Linux only."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

POEM = (sys.executable, "-m", "poem")


@contextmanager
def started(*arguments, program=POEM, **options):
    """As a shell starts it: in a group of its own, with SIGINT in force and stdout buffered."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True, "env": environment} | options
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        process = subprocess.Popen([*program, *map(str, arguments)], process_group=0, **options)
    finally:
        signal.signal(signal.SIGINT, before)
    with process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def command_line(pid):
    """Empty once it has ended."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_bytes().decode(errors="replace")
    return ""


def descendants(pid):
    children = []
    with suppress(OSError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            children += map(int, (thread / "children").read_text().split())
    return [one for child in children for one in (child, *descendants(child))]


def has_descendant(process, words):
    assert process.poll() is None, process.stderr.read()
    return any(words in command_line(pid) for pid in descendants(process.pid))


def stop(process, number):
    """Its status and stderr, once all that it started has ended too. Ctrl-C goes to the whole group."""
    family = descendants(process.pid)
    (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
    wait_until(lambda: not any(map(command_line, [process.pid, *family])))
    return process.wait(), process.stderr.read()
