"""The mark that a trial carries, by which any later process can take it out, whatever else was edited.

Run as a program, this is the watchdog of `rewriting`.
"""

import json
import re
import sys
import zlib
from collections.abc import Iterable
from pathlib import Path

from poem.support.errors import describe
from poem.support.files import write_atomically

MARK = b"/* poem --verify: a trial */"

_PARTS = {b"mark": re.escape(MARK), b"end": rb"[ \t]*(?:\r\n?|\n)", b"hash": rb"[ \t\f\v]*\#[ \t]*"}
_TRIAL = re.compile(
    rb"""
    (?: (?<![\ \t]) %(hash)b ifdef\ __clang__ [ \t]* %(mark)b %(end)b
      | %(mark)b %(end)b %(hash)b ifdef\ __clang__ %(end)b )  # this one splits a line
    (?: %(hash)b pragma\ clang\ loop\ vectorize_width\(\d+\)\ interleave_count\(\d+\)
        (?:\ unroll\(disable\)|\ unroll_count\(\d+\))? %(end)b %(hash)b endif %(end)b
      | /\*\ Under\ -Os[^*\r\n]*\*/ %(end)b %(hash)b pragma\ clang\ diagnostic\ ignored\ "-Wpass-failed" %(end)b
        %(hash)b endif %(end)b (?:%(end)b)? )
    """
    % _PARTS,
    re.VERBOSE,
)
_END = b"/* the end of a trial */"
_INSERTED = re.compile(rb"%b/\* (\w{8}) \*/(.*?)%b" % (re.escape(MARK), re.escape(_END)), re.DOTALL)


def _digest(text: bytes) -> bytes:
    """The same after an editor has changed the line ends."""
    return b"%08x" % zlib.crc32(b"".join(text.split()))


def inserted(text: bytes) -> bytes:
    """Any text, as a trial."""
    return b"%b/* %b */%b%b" % (MARK, _digest(text), text, _END)


def without_trials(content: bytes) -> bytes:
    """One that was itself edited stays, since the edit would go with it."""
    content = _INSERTED.sub(lambda trial: b"" if _digest(trial[2]) == trial[1] else trial[0], content)
    return _TRIAL.sub(b"", content)


def take_out_all(paths: Iterable[Path]) -> list[str]:
    return [f"{path}: {problem}" for path in paths if (problem := take_out(path))]


def take_out(path: Path) -> str | None:
    """Says what remains, if anything."""
    try:
        content = path.read_bytes()
    except OSError as error:
        return f"cannot look for trials: {error.strerror}"
    cause = "it was edited"
    if (clean := without_trials(content)) != content:
        try:
            write_atomically(path, clean)
            content = clean
        except OSError as error:
            cause = describe(error)
    lines = ", ".join(str(number) for number, line in enumerate(content.splitlines(), 1) if MARK in line)
    return f"a trial remains ({cause}); delete the marked block at line {lines}" if lines else None


def _watch() -> None:
    """The end of its input is its signal. An empty line there means that its parent lives, and does the telling."""
    lines = sys.stdin.buffer.readlines()
    problems = take_out_all(Path(json.loads(line)) for line in lines if line.endswith(b'"\n'))
    if b"\n" not in lines:
        sys.stderr.writelines(f"poem: {problem}\n" for problem in problems)


if __name__ == "__main__":
    _watch()
