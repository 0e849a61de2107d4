"""Finding source files under the paths that the user gives."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from poem.errors import PoemError
from poem.extract.job import LLVM

LANGUAGE_OF_SUFFIX = {
    ".c": "c",
    ".h": "c",
    ".cl": "opencl",
    ".java": "java",
    ".swift": "swift",
    ".ll": LLVM,
    ".bc": LLVM,
}
_VERSION_CONTROL = (".git", ".hg", ".svn")
_Rules = list[tuple[Path, GitIgnoreSpec]]


def language_of(path: Path) -> str | None:
    return LANGUAGE_OF_SUFFIX.get(path.suffix.lower())


def source_files(top: Path, wanted: Collection[str], on_error: Callable[[PoemError], None]) -> Iterator[Path]:
    """The source files in a folder, by name, less those that git ignores. Links to folders are not followed."""
    pending = [(top, top.resolve(), _inherited_rules(top.resolve()))]
    while pending:
        folder, real, rules = pending.pop()
        try:
            rules = rules + _rules_in(real)
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            on_error(PoemError(f"{folder}: {error.strerror}"))
            continue
        inner = []
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                if entry.name not in _VERSION_CONTROL and not _ignored(real / entry.name, "/", rules):
                    inner.append((folder / entry.name, real / entry.name, rules))
            elif language_of(folder / entry.name) in wanted and not _ignored(real / entry.name, "", rules):
                yield folder / entry.name
        pending += reversed(inner)


def _inherited_rules(folder: Path) -> _Rules:
    """From the top of the repository down to `folder`, unless they hide the very folder that was asked for."""
    rules: _Rules = []
    for parent in () if (folder / ".git").exists() else folder.parents:
        rules = _rules_in(parent) + rules
        if (parent / ".git").exists():
            return [] if _ignored(folder, "/", rules) else rules
    return []


def _rules_in(folder: Path) -> _Rules:
    file = folder / ".gitignore"
    if not file.is_file():
        return []
    lines = file.read_text("utf-8-sig", "surrogateescape").splitlines()
    return [(folder, GitIgnoreSpec.from_lines(filter(_is_valid, lines)))]


def _is_valid(pattern: str) -> bool:
    """Git lets an invalid pattern match nothing, where pathspec raises."""
    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        return False
    return True


def _ignored(path: Path, ending: str, rules: _Rules) -> bool:
    for folder, spec in reversed(rules):
        verdict = spec.check_file(path.relative_to(folder).as_posix() + ending).include
        if verdict is not None:
            return verdict
    return False
