"""The names and the text of the files that findings mention."""

import os
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from poem.frontend.job import Job
from poem.frontend.syntax.source import Source
from poem.support.errors import PoemError
from poem.tasks.scan.files.targets import Target
from poem.tasks.scan.findings import Step


class Excerpt(NamedTuple):
    """A step's line, in three parts. Nothing is marked if the step has no span."""

    before: str
    marked: str
    after: str

    @property
    def column(self) -> int:
        return len(self.before) + 1


class Sources:
    def __init__(self, targets: Iterable[Target]) -> None:
        self._targets = {os.path.realpath(target.path): target for target in targets}
        self.target = cache(self._find_target)
        self.source = cache(self._read)

    def name(self, path: str) -> str:
        """As in JSON and SARIF. A header that is not scanned may lie outside the project."""
        if target := self.target(path):
            return target.name
        real, beside = os.path.realpath(path), next(iter(self._targets.values()))
        root = f"{beside.root}{os.sep}"
        return beside.name.removesuffix(beside.local_name) + real.removeprefix(root) if real.startswith(root) else real

    def shown(self, path: str) -> str:
        """As the user would type it."""
        return str(target.path) if (target := self.target(path)) else path

    def line(self, step: Step) -> bytes:
        source = self.source(step.path)
        start = source.offset_of(max(step.line, 1), 1)
        end = source.text.find(b"\n", start)
        return source.text[start : None if end < 0 else end].rstrip()

    def excerpt(self, step: Step) -> Excerpt:
        line, offset = self.line(step), self.source(step.path).offset_of(max(step.line, 1), 1)
        start, end = step.start - offset, step.end - offset
        if not 0 <= start < min(end, len(line)):
            start = end = len(line) - len(line.lstrip())
        parts = line[:start], line[start:end], line[end:]
        return Excerpt(*(part.decode(errors="replace") for part in parts))

    def _find_target(self, path: str) -> Target | None:
        return self._targets.get(os.path.realpath(path))

    def _read(self, path: str) -> Source:
        try:
            return Source(Job("c", path).read())
        except (OSError, PoemError):  # it was changed during the scan, and a finding is worth more than its excerpt
            return Source(b"")
