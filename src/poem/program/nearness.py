"""With no build to say which files belong together, the layout of the tree does."""

from functools import lru_cache
from pathlib import PurePath


def distance(start: str, end: str) -> tuple[int, int]:
    """Between two files with absolute paths: how far up from `start` they meet, and then how far down `end` lies."""
    ours, theirs = _folders(start), _folders(end)
    shared = 0
    while shared < min(len(ours), len(theirs)) and ours[shared] == theirs[shared]:
        shared += 1
    return len(ours) - shared, len(theirs) - shared


@lru_cache(1 << 16)
def _folders(path: str) -> tuple[str, ...]:
    return PurePath(path).parts[:-1]
