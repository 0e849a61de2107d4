"""Pragmas as a patch and as notes."""

import difflib
import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from poem.tasks.vectorize.advice import LoopResult

_NEEDS_ESCAPE = re.compile(rb'[^ -~]|["\\]')


def patch_folder(paths: Iterable[Path]) -> Path:
    """The current folder, or the nearest one above it that holds every file: a patch may not name `..`."""
    return Path(os.path.commonpath([Path.cwd(), *(path.resolve() for path in paths)]))


def unified_diff(path: Path, before: bytes, after: bytes, folder: Path) -> bytes:
    """For `git apply` or `patch -p1` in `folder`. Neither follows a link, so it names the file itself."""
    name = path.resolve().relative_to(folder).as_posix()
    old, new = (os.fsencode(_diff_name(f"{side}/{name}")) for side in "ab")
    lines = difflib.diff_bytes(difflib.unified_diff, list(io.BytesIO(before)), list(io.BytesIO(after)), old, new)
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


def _diff_name(name: str) -> str:
    if name.isprintable() and not set(name) & set('"\\'):
        return name + "\t" * (" " in name)
    return '"' + _NEEDS_ESCAPE.sub(lambda match: rb"\%03o" % match[0][0], os.fsencode(name)).decode() + '"'


def notes(loops: Sequence[LoopResult], *, verified: bool) -> Iterator[str]:
    for loop in loops:
        place, withheld = f"{loop['path']}:{loop['line']}", loop["speedup_with_reassociation"]
        if loop["vf"]:
            effect = f"{'the program ran' if verified else 'the loop should run'} {loop['speedup']:.2f} times as fast"
            order = ", and reorders floating-point arithmetic" * loop["reassociates"]
            yield f"{place}: width {loop['vf']}, interleave {loop['interleave']}: {effect}{order}"
        elif withheld and withheld > 1:
            yield f"{place}: with --allow-reassociation, the loop should run {withheld:.2f} times as fast"
    for reason, count in Counter(loop["reason"] for loop in loops if not loop["vf"]).most_common():
        yield f"{count} {'loop is' if count == 1 else 'loops are'} left alone: {reason}"
