"""Which files a scan reads, and what each is called in its repository."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from poem.frontend.discovery import code_files, distinct_files, is_source, language_of, unread_note
from poem.frontend.job import Job
from poem.support.errors import OnError, PoemError, describe
from poem.toolchain.git import repository_of, superproject_of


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
