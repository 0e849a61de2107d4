"""What git ignores. In a repository git says so itself; elsewhere its rules for `.gitignore` are followed."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from poem.support.errors import PoemError, warn
from poem.toolchain.git import git, is_repository, repository_of

_END = "/\0"  # after a pattern and a path, or pathspec would match all that is under a folder, which git does not
_CLASSES = {"alnum": "0-9A-Za-z", "alpha": "A-Za-z", "digit": "0-9", "lower": "a-z", "upper": "A-Z"}
_CLASSES |= {"blank": " \t", "space": " \t\r", "xdigit": "0-9A-Fa-f"}


class _Rule(NamedTuple):
    folder: str  # with a slash at its end
    pattern: GitIgnoreSpec
    ignores: bool
    only_folders: bool


@dataclass(frozen=True)
class Ignored:
    """For the entries of one folder. All paths are resolved ones."""

    listed: frozenset[Path] | None = None  # by git
    rules: tuple[_Rule, ...] = ()
    doubt: str = ""  # why git could not be asked

    @classmethod
    def at(cls, top: Path) -> "Ignored":
        """A folder that is asked for is read even if its repository ignores it."""
        root = repository_of(top)
        if root is None:
            return cls().inside(top)
        try:
            if top != root and git(root, "check-ignore", "--no-index", "--", f"./{top.relative_to(root)}"):
                return cls().inside(top)
            return cls(_listed_by_git(root, top))
        except PoemError as error:
            ignored = cls(rules=_rules_in(root), doubt=str(error))
        folder = root
        for name in top.relative_to(root).parts:
            if ignored.has(folder := folder / name, is_folder=True):
                return cls().inside(top)
            ignored = ignored.inside(folder)
        return ignored

    def inside(self, folder: Path) -> "Ignored":
        if is_repository(folder):
            return self.at(folder)
        return self if self.listed is not None else replace(self, rules=self.rules + _rules_in(folder))

    def has(self, path: Path, *, is_folder: bool) -> bool:
        if self.listed is not None:
            return path in self.listed
        whole = _as_bytes(path)
        for rule in reversed(self.rules):
            name = whole.removeprefix(rule.folder)
            if (is_folder or not rule.only_folders) and rule.pattern.match_file(name + _END):
                if rule.ignores and self.doubt:
                    warn(f"skipping what .gitignore matches, even if git tracks it: {self.doubt}")
                return rule.ignores
        return False


def _listed_by_git(root: Path, top: Path) -> frozenset[Path]:
    """What it leaves out, not what it keeps: that list would hide a folder that cannot be read."""
    options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
    first = top.relative_to(root).parts[:1]  # git fails on a longer path that leads into an untracked folder
    listing = git(root, "ls-files", *options, "--", *(f":(literal){name}" for name in first))
    listed = frozenset(root / name for name in os.fsdecode(listing).split("\0") if name)
    return listed if listed.isdisjoint((top, *top.parents)) else frozenset(top.iterdir())


def _as_bytes(path: Path) -> str:
    """A character for each byte, which is what git matches."""
    return os.fsencode(path.as_posix()).decode("latin-1")


def _rules_in(folder: Path) -> tuple[_Rule, ...]:
    file, rules = folder / ".gitignore", []
    if file.is_file() and not file.is_symlink():
        for line in file.read_bytes().removeprefix(b"\xef\xbb\xbf").decode("latin-1").split("\n"):
            with suppress(ValueError, re.error):  # an invalid pattern matches nothing
                rules += _rule_of(folder, line.removesuffix("\r"))
    return tuple(rules)


def _rule_of(folder: Path, line: str) -> list[_Rule]:
    line = re.sub(r"(\\.)| +$", r"\1", line)
    glob = line.removeprefix("!").removesuffix("/")
    if not glob or line.startswith("#"):
        return []
    glob = re.sub(r"\[:(\w+):\]", lambda found: _CLASSES.get(found[1], found[0]), glob)
    glob = re.sub(r"(?<![^/])\*{3,}(?![^/])", "**", glob)
    glob = "/" + glob.removeprefix("/") if "/" in glob else "/**/" + glob
    if glob.endswith("/**"):
        glob += "/*"
    pattern = GitIgnoreSpec.from_lines([glob + _END])
    return [_Rule(_as_bytes(folder).removesuffix("/") + "/", pattern, not line.startswith("!"), line.endswith("/"))]
