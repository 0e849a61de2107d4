"""Which files a scan reads, what each is called in its repository, and which of them differ from a git revision."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pathspec import GitIgnoreSpec

from poem.frontend.discovery import code_files, distinct_files, is_source, language_of, unread_note
from poem.frontend.job import Job
from poem.support.errors import OnError, PoemError, describe
from poem.toolchain.git import git, read_blobs, repository_of, superproject_of

_FILES_AT_ONCE = 500


@dataclass(frozen=True)
class Target:
    path: Path  # as the user would type it
    root: Path  # the repository where the scan starts, or else the current folder
    local_name: str  # from `root`
    name: str  # from the top of all submodules, so the same in every checkout and wherever the scan starts
    language: str
    earlier: bytes = b""  # its content at the revision that the scan compares with

    @property
    def job(self) -> Job:
        return Job(self.language, str(self.path), ir="source", per="function")


def find_targets(
    paths: Sequence[Path], languages: Collection[str], exclude: Sequence[str], on_error: OnError
) -> tuple[list[Target], list[Path], list[Path]]:
    """Those to scan; source files in other languages; and files that were named, and match a pattern."""
    try:
        patterns = GitIgnoreSpec.from_lines(pattern.removeprefix("./") for pattern in exclude)
    except ValueError as error:
        raise PoemError(f"cannot read a pattern to exclude: {error}") from error
    found: dict[Path, Target] = {}
    unread, excluded = [], []
    for top in paths:
        for target, from_top in _files_under(top, on_error):
            if any(map(patterns.match_file, (target.name, target.local_name, target.path.as_posix(), from_top))):
                excluded += [top] * (target.path == top)
            elif target.language in languages:
                found.setdefault(target.path, target)
            elif target.path == top:
                on_error(PoemError(f"{top}: not a {' or '.join(languages)} file"))
            elif is_source(target.path):
                unread.append(target.path)
    unread = distinct_files(unread)
    # A hook names a commit's files, and all of them may be excluded. A folder that gives nothing is a mistake.
    if not found and (not paths or len(excluded) < len(paths)):
        where = ", ".join(map(str, paths[:3])) + (", ..." if paths[3:] else "")
        cause = f"{where}: no {' or '.join(languages)} file to scan" + (" is left" if exclude else "")
        raise PoemError(f"{cause}; {unread_note(unread)}" if unread else cause)
    return [found[path] for path in distinct_files(found)], unread, excluded


def _files_under(top: Path, on_error: OnError) -> Iterator[tuple[Target, str]]:
    """Each with its path from `top`."""
    try:
        top.lstat()
    except OSError as error:
        raise PoemError(describe(error)) from error
    folder = top if top.is_dir() else top.parent
    real = folder.resolve()
    root = repository_of(real) or (Path.cwd() if real.is_relative_to(Path.cwd()) else real)
    outermost = superproject_of(root)
    for file in code_files(top, on_error) if top.is_dir() else [top]:
        inner = file.relative_to(folder)
        local_name, name = ((real / inner).relative_to(start).as_posix() for start in (root, outermost))
        yield Target(file, root, local_name, name, language_of(file) or ""), inner.as_posix()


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
            if blob in contents and target.job.read().splitlines() == contents[blob].splitlines():
                continue
        yield replace(target, earlier=contents.get(blob, b""))


def _entries(listing: bytes) -> list[str]:
    return os.fsdecode(listing).split("\0")[:-1]
