"""The result file of a run. See docs/formats.md."""

import json
import platform
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from poem.frontend.job import FRONT_END_VERSION
from poem.frontend.pool import core_count
from poem.support.errors import PoemError
from poem.support.files import StrPath, write_atomically
from poem.support.machine import cpu_name
from poem.version import __version__

FORMAT_VERSION = 2
_LIBRARIES = ("torch", "numpy", "scikit-learn", "numba", "ziglang", "llvmlite")


def write_results(path: Path, facts: Mapping[str, object], **parts: object) -> None:
    content = {
        "format": FORMAT_VERSION,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        **facts,
        "versions": {"poem": __version__, "front_end": FRONT_END_VERSION, "python": platform.python_version()}
        | {name: version(name) for name in _LIBRARIES},
        "cpu": cpu_name(),
        "cores": core_count(),
        **parts,
    }
    write_atomically(path, json.dumps(content, separators=(",", ":")).encode() + b"\n")


def read_results(path: StrPath) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(Path(path).read_bytes())
        if content["format"] > FORMAT_VERSION:
            raise PoemError(f"{path}: result format {content['format']} is newer than this poem reads; upgrade poem")
        if not all(isinstance(line[key], str) for line in content["scores"] for key in ("method", "dataset")):
            raise TypeError("not scores")
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise PoemError(f"{path}: not a poem result file") from error
    return content
