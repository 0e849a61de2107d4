"""Changes as a patch and as notes."""

import difflib
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from poem.tasks.vectorize.advice import Advice, AdvisedFile
from poem.tasks.vectorize.adviser import COLD
from poem.tasks.vectorize.choosing import best_apart, sure_reshapings
from poem.tasks.vectorize.probes.profile import Trips
from poem.tasks.vectorize.restructure.reshaping import Reshaping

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


def notes(files: Sequence[AdvisedFile], *, restructures: bool, verified: bool) -> Iterator[str]:
    """A line for each loop or nest, the hottest first. Cold loops are only counted."""
    loops = sorted(((file, it) for file in files for it in file.advice), key=lambda pair: -(pair[1].time_share or 0))
    is_profiled, told = any(advice.time_share for _, advice in loops), set()
    yield from (f"{file.path}: no loops" for file in files if not (file.advice or is_profiled))
    cold = {
        advice
        for _, advice in loops
        if advice.reason == COLD or (is_profiled and advice.time_share is None and not advice.is_changed)
    }
    for file, advice in (pair for pair in loops if pair[1] not in cold):
        place, effect = f"{file.path}:{advice.site.position[0]}", _effect(advice, verified)
        if reshaping := advice.reshaping:
            if (file, reshaping) not in told:
                told.add((file, reshaping))
                share = sum(it.time_share or 0 for it in file.within(reshaping.span))
                yield f"{_nest(file, reshaping)}{_share(share)}: {reshaping.description}{effect}"
            continue
        place += _share(advice.time_share, advice.trips)
        if advice.setting:
            yield (
                f"{place}: {advice.setting}{effect}" + ", and reorders floating-point arithmetic" * advice.reassociates
            )
        elif (withheld := advice.speedup_with_reassociation) and withheld > 1:
            gain = f"{withheld:.2f} times as fast"
            yield f"{place}: left alone: {advice.reason}; with --allow-reassociation, it should run {gain}"
        else:
            yield f"{place}: left alone: {advice.reason}" + f"; to change that: {advice.remedy}" * bool(advice.remedy)
    if cold:
        yield f"other loops that are cold or could not be timed: {len(cold):,}; --format json lists each"
    for file in [] if restructures else files:
        for change in best_apart(sure_reshapings(file)):
            assert change.reshaping
            gain = f"should run {change.speedup:.1f} times as fast ({change.reshaping.description})"
            yield f"{_nest(file, change.reshaping)}: with --restructure, this nest {gain}"
    if verified and (speedup := next((advice.speedup for _, advice in loops if advice.is_changed), None)):
        yield f"with the patch, the program ran {speedup:.2f} times as fast"


def _nest(file: AdvisedFile, reshaping: Reshaping) -> str:
    return f"{file.path}:{file.loops.source.line_at(reshaping.span[0])}"


def _share(share: float | None, trips: Trips | None = None) -> str:
    iterations = f", {trips.mean:,.0f} iterations" if trips else ""
    return f" ({share:.0%} of the time{iterations})" if share else ""


def _effect(advice: Advice, verified: bool) -> str:
    what = "nest" if advice.reshaping else "loop"
    if advice.measured_speedup:
        return f": the {what} ran {advice.measured_speedup:.2f} times as fast"
    return f": the {what} should run {advice.speedup:.2f} times as fast" if advice.speedup and not verified else ""
