"""Building the user's program with probes, and running it with a table for them to fill."""

import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from poem.tasks.vectorize.pragmas import LoopFile, Site
from poem.tasks.vectorize.probes.instrumenting import Insertion, with_probes
from poem.tasks.vectorize.program import BuildFailed, Program

Place = tuple[Path, Site]
Words = NDArray[np.uint64]
_HEAD = 3  # words, as in runtime.h
_MAX_BUILDS = 4
_ERROR = re.compile(r"^(.+?):(\d+):(?:\d+:)? (?:fatal )?error", re.MULTILINE)


class Filled(NamedTuple):
    words: Words
    has_started: bool  # whether any program with probes ran
    clock_ticks: int  # that two readings of the clock lie apart


class Session:
    """`write` puts a trial in a file."""

    def __init__(self, files: Mapping[Path, LoopFile], program: Program, write: Callable[[Path, bytes], None]) -> None:
        self.files, self.program, self._write = files, program, write
        self.is_clang = True  # whether Clang built the probes that ran last

    def put(self, contents: Mapping[Path, bytes]) -> None:
        """All other files are as they were."""
        for path, file in self.files.items():
            self._write(path, contents.get(path, file.content))

    def build(
        self,
        probes: Sequence[tuple[Place, Sequence[Insertion]]],
        words: int,
        *,
        samples: bool = False,
        needs: bytes = b"",
    ) -> set[int]:
        """The numbers of the probes that it could be built with. One that fails costs its function its probes."""
        kept = set(range(len(probes)))
        for attempt in range(1, _MAX_BUILDS + 1):
            insertions: dict[Path, list[Insertion]] = {}
            for (path, _), own in (probes[number] for number in sorted(kept)):
                insertions.setdefault(path, []).extend(own)
            self.put(
                {
                    path: with_probes(self.files[path], own, _HEAD + words, samples=samples, needs=needs)
                    for path, own in insertions.items()
                }
            )
            try:
                self.program.build()
                break
            except BuildFailed as failure:
                blamed = self._blamed(failure.output, {number: probes[number][0] for number in kept})
                if not blamed or blamed == kept or attempt == _MAX_BUILDS:
                    raise
                kept -= blamed
        return kept

    def _blamed(self, output: str, places: Mapping[int, Place]) -> set[int]:
        """An error outside any function, as in the probes' own code, may follow from one within a function."""
        functions, files = set[int](), set[int]()
        for name, line in set(_ERROR.findall(output)):
            in_file = {number: place for number, place in places.items() if place[0].name == Path(name).name}
            files |= in_file.keys()
            functions |= {
                number
                for number, (path, site) in in_file.items()
                if site.function[1] <= self.files[path].source.offset_of(int(line), 1) <= site.function[2]
            }
        return functions or files

    def run(self, words: Words, *, compares: bool = True) -> Filled:
        with tempfile.TemporaryDirectory() as folder:
            table = Path(folder, "probes")
            np.concatenate([np.zeros(_HEAD, np.uint64), words]).tofile(table)
            self.program.run({"POEM_PROBES": str(table)}, compares=compares)
            filled = np.fromfile(table, np.uint64)
        self.is_clang = bool(filled[1])
        return Filled(filled[_HEAD:], bool(filled[0]), int(filled[2]))
