"""Which files differ from a git revision."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from poem.frontend.job import Job
from poem.support.errors import PoemError
from poem.tasks.scan.files.targets import Target
from poem.toolchain.git import git, read_blobs

_FILES_AT_ONCE = 500


def changed_targets(targets: Sequence[Target], revision: str) -> Iterator[Target]:
    """Those that differ from `revision` in the work tree, or that git does not track yet."""
    for root in dict.fromkeys(target.root for target in targets):
        own = [target for target in targets if target.root == root]
        try:
            commit = _commit(root, revision)
        except PoemError as error:
            if not (revision in ("HEAD", "@") and _awaits_first_commit(root)):
                raise PoemError(f"cannot compare with {revision}: {error}") from error
            yield from own
        else:
            yield from _changed(root, commit, own)


def _commit(root: Path, revision: str) -> str:
    return git(root, "rev-parse", "--verify", "--end-of-options", revision + "^{commit}").decode().strip()


def _awaits_first_commit(root: Path) -> bool:
    with suppress(PoemError):
        return bool(git(root, "symbolic-ref", "HEAD"))
    return False


def _changed(root: Path, commit: str, targets: Sequence[Target]) -> Iterator[Target]:
    blobs, submodules = _tree(root, commit)
    # Unlike `diff`, this never writes the index. In return it also lists files that were only touched.
    touched = {root / name for name in _entries(git(root, "diff-index", "-z", "--name-only", commit, "--"))}
    doubtful, nested = [], defaultdict(list)
    for target in targets:
        file = Path(os.path.realpath(target.path))
        if not file.is_relative_to(root):  # of a link that leads outside, git knows only the link
            file = target.root / target.local_name
        if file in blobs:
            doubtful += [(target, blobs[file])] * (file in touched)
        elif submodule := next((folder for folder in file.parents if folder in submodules), None):
            nested[submodule].append(target)
        else:
            yield target
    for start in range(0, len(doubtful), _FILES_AT_ONCE):
        yield from _differing(root, doubtful[start : start + _FILES_AT_ONCE])
    for submodule, inside in nested.items():
        try:
            recorded = _commit(submodule, submodules[submodule])
        except PoemError:  # a shallow clone lacks it
            yield from inside
        else:
            yield from _changed(submodule, recorded, inside)


def _tree(root: Path, commit: str) -> tuple[dict[Path, str], dict[Path, str]]:
    """The ids of its files, and those of its submodules' commits."""
    ids: dict[str, dict[Path, str]] = defaultdict(dict)
    for entry in _entries(git(root, "ls-tree", "-r", "-z", commit)):
        head, name = entry.split("\t", 1)
        _, kind, object_id = head.split()
        ids[kind][root / name] = object_id
    return ids["blob"], ids["commit"]


def _differing(root: Path, targets: Sequence[tuple[Target, str]]) -> Iterator[Target]:
    contents = read_blobs(root, (blob for _, blob in targets))
    for target, blob in targets:
        with suppress(OSError, PoemError):  # the scan says why it cannot be read
            if blob in contents and _lines(target) == contents[blob].splitlines():
                continue
        yield replace(target, earlier=contents.get(blob, b""))


def _entries(listing: bytes) -> list[str]:
    return os.fsdecode(listing).split("\0")[:-1]


def _lines(target: Target) -> list[bytes]:
    return Job(target.language, str(target.path)).read().splitlines()
