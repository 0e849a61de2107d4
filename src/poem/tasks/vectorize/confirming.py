"""Timing the whole patched program against the original, in turns."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from scipy.stats import wilcoxon

from poem.tasks.vectorize.probes.session import Session
from poem.tasks.vectorize.program import OutOfTime

LOOKS = (6, 12, 24, 48)  # after so many pairs of runs, it is seen whether they settle the matter
_LEAST_SPEEDUP = 1.01
_SIGNIFICANCE = 0.02  # that noise alone would give the gain
_MOST_REBUILDS = 12  # pairs


def confirm(session: Session, patched: Mapping[Path, bytes]) -> tuple[float, bool]:
    """The speedup, and whether it is beyond doubt. Raises OutOfTime, or CommandFailed if the patch breaks a command."""
    program, logs = session.program, list[float]()
    with _switch(session, patched) as (switch, is_quick), suppress(OutOfTime):
        for pair in range(LOOKS[-1] if is_quick else _MOST_REBUILDS):
            seconds = {}
            for is_patched in (True, False)[:: -1 if pair % 2 else 1]:
                switch(is_patched)
                seconds[is_patched] = program.run()
            logs.append(float(np.log(seconds[False] / seconds[True])))
            if len(logs) in LOOKS and (_is_gain(logs) or _is_hopeless(logs)):
                break
    if len(logs) < LOOKS[0]:
        raise OutOfTime
    return float(np.exp(np.median(logs))), _is_gain(logs)


def _is_gain(logs: list[float]) -> bool:
    return bool(
        np.median(logs) >= np.log(_LEAST_SPEEDUP) and wilcoxon(logs, alternative="greater").pvalue < _SIGNIFICANCE
    )


def _is_hopeless(logs: list[float]) -> bool:
    return bool(wilcoxon(np.array(logs) - np.log(_LEAST_SPEEDUP), alternative="less").pvalue < _SIGNIFICANCE)


@contextmanager
def _switch(session: Session, patched: Mapping[Path, bytes]) -> Iterator[tuple[Callable[[bool], None], bool]]:
    """A function that puts either program in place, and whether it does so by swapping files, without a build."""
    current = None

    def rebuild(is_patched: bool) -> None:
        nonlocal current
        if is_patched != current:
            session.put(patched if is_patched else {})
            session.program.build()
            current = is_patched

    rebuild(False)
    before = _programs()
    rebuild(True)
    built = [path for path, stamp in _programs().items() if before.get(path, stamp) != stamp]
    if not built:
        yield rebuild, False
        return
    with tempfile.TemporaryDirectory() as folder:
        copies = {side: [Path(folder, f"{side}{number}") for number in range(len(built))] for side in (True, False)}
        for is_patched in (True, False):
            rebuild(is_patched)
            if is_patched:
                session.program.run()  # so that it is checked as its build left it
            for path, copy in zip(built, copies[is_patched], strict=True):
                shutil.copy(path, copy)

        def swap(is_patched: bool) -> None:
            for path, copy in zip(built, copies[is_patched], strict=True):
                path.unlink()  # a program that is running cannot be overwritten
                shutil.copy(copy, path)

        try:
            yield swap, True
        finally:
            swap(False)


def _programs() -> dict[Path, int]:
    """When each program and shared library below the current folder was written."""
    found = {}
    for folder, _, names in os.walk("."):
        for path in (Path(folder, name) for name in names):
            with suppress(OSError):
                if not path.is_symlink() and (os.access(path, os.X_OK) or {".so", ".dylib"} & set(path.suffixes)):
                    found[path] = path.stat().st_mtime_ns
    return found
