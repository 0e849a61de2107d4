"""A file's scores, and their cache. It needs no torch, whose import would be most of a second scan."""

import contextlib
import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from poem.frontend.cache import package_digest
from poem.frontend.cache_folder import cache_entry, read_entry, write_entry
from poem.support.errors import PoemError
from poem.tasks.scan.targets import Target


@dataclass(frozen=True)
class FunctionScore:
    """One function's result."""

    function: str
    line: int
    score: float
    cwe: str
    evidence: list[int]
    quoted: list[str]  # the evidence lines' text
    fingerprint: str
    suppressed: bool


@dataclass(frozen=True)
class FileScores:
    """What a scanner makes of one file."""

    functions: list[FunctionScore]
    garbled: list[str]  # the line and name of each function that could not be scored
    threshold: float  # the model's


class ScoreCache:
    """For the included scanners, which the package's digest covers."""

    def __init__(self) -> None:
        self._missed: set[Path] = set()

    def get(self, target: Target) -> FileScores | None:
        with contextlib.suppress(OSError, PoemError, ValueError, TypeError):
            entry = _entry(target, target.job.read())
            self._missed.add(entry)
            if text := read_entry(entry):
                fields = json.loads(text)
                return FileScores(**fields | {"functions": [FunctionScore(**scored) for scored in fields["functions"]]})
        return None

    def put(self, target: Target, content: bytes, scores: FileScores) -> None:
        # If the file has changed since `get`, its graphs may be of either content.
        if (entry := _entry(target, content)) in self._missed:
            write_entry(entry, json.dumps(asdict(scores)).encode())


def _entry(target: Target, content: bytes) -> Path:
    parts = (package_digest(), ascii((target.name, target.language)).encode(), target.earlier, content)
    digests = b"".join(hashlib.sha256(part).digest() for part in parts)
    return cache_entry("scans", hashlib.sha256(digests).hexdigest())
