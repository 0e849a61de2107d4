"""Files of loops and of their measurements. See docs/formats.md."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from poem.errors import PoemError
from poem.files import write_atomically
from poem.measure.loop_library import VARIANTS
from poem.synth.loops.program import LoopProgram
from poem.toolchain.vectorizer import Setting

FORMAT_VERSION = 1
RUNS = 2  # the second is in another process, so that a winner of the first is not scored by its luck
T = TypeVar("T")


@dataclass(frozen=True)
class Conditions:
    """Times are comparable only where all of these are equal."""

    cpu: str
    target_cpu: str
    compiler: str
    flags: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.cpu} ({self.target_cpu}) with {self.compiler} {' '.join(self.flags)}"

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Conditions":
        return cls(fields["cpu"], fields["target_cpu"], fields["compiler"], tuple(fields["flags"]))


@dataclass(frozen=True)
class Measured:
    program: LoopProgram
    error: str | None = None  # why there is nothing else
    done: Sequence[Setting | None] = ()
    reassociates: bool = False
    wrong: Sequence[int] = ()  # variants whose output differed from the default's
    bound: float = 0.0  # the widest 95% bound that was left
    nanoseconds: Sequence[Sequence[Sequence[float | None]]] = ()  # a call takes, by run, trip count and variant

    def log_speedups(self) -> NDArray[np.float64]:
        """(runs, trip counts, variants), and NaN for those that were not built or were wrong."""
        times = np.array(self.nanoseconds, np.float64)
        times[:, :, list(self.wrong)] = np.nan
        return np.log(times[:, :, :1] / times)


@dataclass
class Measurements:
    conditions: Conditions
    loops: list[Measured] = field(default_factory=list)

    def write(self, path: Path) -> None:
        lines = [{"format": FORMAT_VERSION, **asdict(self.conditions)}, *map(asdict, self.loops)]
        content = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines).encode()
        write_atomically(path, gzip.compress(content, 6, mtime=0) if _is_packed(path) else content)


def read_programs(path: Path) -> list[LoopProgram]:
    programs = [_parsed(path, number, line, "a loop", LoopProgram.from_json) for number, line in _lines(path)]
    if not programs:
        raise PoemError(f"{path}: there is no loop in it")
    return programs


def read_measurements(path: Path) -> Measurements:
    lines = _lines(path)

    def header(fields: Mapping[str, Any]) -> Conditions:
        if fields["format"] > FORMAT_VERSION:
            raise PoemError(
                f"{path}: measurement format {fields['format']} is newer than this poem reads; upgrade poem"
            )
        return Conditions.from_json(fields)

    conditions = _parsed(path, *next(lines, (1, b"")), "the head of a measurement file", header)
    return Measurements(
        conditions, [_parsed(path, number, line, "a measured loop", _measured) for number, line in lines]
    )


def settings_from_json(pairs: Sequence[Sequence[int] | None]) -> list[Setting | None]:
    return [Setting(*pair) if pair else None for pair in pairs]


def _measured(fields: Mapping[str, Any]) -> Measured:
    program = LoopProgram.from_json(fields["program"])
    loop = Measured(**{**fields, "program": program, "done": settings_from_json(fields["done"])})
    if loop.error is None:
        shape = np.array(loop.nanoseconds, np.float64).shape
        if shape != (RUNS, len(program.trip_counts), len(VARIANTS)) or len(loop.done) != len(VARIANTS):
            raise ValueError("times are missing")
    return loop


def _is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    try:
        content = gzip.decompress(path.read_bytes()) if _is_packed(path) else path.read_bytes()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise PoemError(f"{path}: not a whole gzip file") from error
    return ((number, line) for number, line in enumerate(content.splitlines(), 1) if line.strip())


def _parsed(path: Path, number: int, line: bytes, what: str, convert: Callable[[Any], T]) -> T:
    try:
        return convert(json.loads(line))
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        raise PoemError(f"{path}: line {number} is not {what}: {cause}") from error
