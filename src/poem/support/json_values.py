"""JSON as people write a series of values: one to a line, spread over several lines, or in a list."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from poem.support.errors import PoemError

_VISIBLE = re.compile(r"[^\s\ufeff]")  # files that were joined may each start with a byte order mark


def json_values(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    """Each with the line where it, or its list, starts."""
    decoder, end, line, counted = json.JSONDecoder(object_pairs_hook=_object), 0, 1, 0
    while start := _VISIBLE.search(text, end):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        try:
            value, end = decoder.raw_decode(text, counted)
        except (ValueError, RecursionError) as error:
            raise PoemError(f"{path}: line {line} is not JSON: {error}") from error
        yield from ((line, item) for item in (value if isinstance(value, list) else [value]))


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"an object has the key {key[:40]!r} twice")
    return fields
