"""Which files a scan reads, and what each is called in its repository."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pathspec import GitIgnoreSpec

from poem.frontend.cpp.headers import Headers
from poem.frontend.discovery import code_files, distinct_files, is_source, unread_note
from poem.support.errors import OnError, PoemError, describe
from poem.toolchain.git import repository_of, superproject_of

LANGUAGES = ("c", "cpp", "java", "swift")
_ANY_LANGUAGE = "C, C++, Java or Swift"
_TEST_CODE = re.compile(
    r"(?:^|/)(?:(?i:(?:unit|[\w.-]+[-_])?test(?:s|ing|suite|data)?|__tests__|regress(?:ion)?)|testFixtures|\w+Tests?|src/it)/"
    r"|(?:^|/)(?:(?:test|fuzz)[-_][^/]+|[^/]+[-_](?:(?:unit)?tests?|fuzzer))\.(?:c|h|cc|cpp|cxx|hpp)$"
    r"|(?:^|/)example\d+\.c$"
    r"|\wTests?\.(?:java|swift|cc|cpp)$"
    r"|^(?:(?!src/|java/|Sources/)[^/]+/)?(?i:docs?|(?:[\w.-]+-)?(?:examples|samples)|demos|benchmarks?|fuzz(?:ers|ing)?)/"
    r"|^(?:example|sample|demo)/.*\.(?:c|h|cc|cpp)$"  # in Java these are packages
)


@dataclass(frozen=True)
class Target:
    path: Path  # as the user would type it
    root: Path  # the repository where the scan starts, or else the current folder
    local_name: str  # from `root`
    name: str  # from the top of all submodules, so the same in every checkout and wherever the scan starts
    language: str
    is_test: bool = False  # by its path from the folder that was named
    earlier: bytes = b""  # its content at the revision that the scan compares with


class Excludes:
    """Patterns as in .gitignore. Those of a project's settings start from the folder of that file."""

    def __init__(self, given: Iterable[str] = (), of_project: Iterable[str] = (), project: Path | None = None) -> None:
        self._given, self._of_project, self._project = path_patterns(given), path_patterns(of_project), project

    def __bool__(self) -> bool:
        return bool(len(self._given) or len(self._of_project))

    def match(self, target: Target, from_top: str) -> bool:
        real = target.root / target.local_name
        in_project = [real.relative_to(self._project)] if self._project and real.is_relative_to(self._project) else []
        names = (target.name, target.local_name, target.path.as_posix(), from_top)
        return any(map(self._given.match_file, names)) or any(map(self._of_project.match_file, in_project))


@dataclass
class Selection:
    targets: list[Target] = field(default_factory=list)
    unread: list[Path] = field(default_factory=list)  # source files in other languages
    excluded: list[Path] = field(default_factory=list)  # files that were named, and match a pattern


def path_patterns(patterns: Iterable[str]) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(pattern.removeprefix("./") for pattern in patterns)
    except (ValueError, re.error) as error:
        raise PoemError(f"cannot read a pattern to exclude: {error}") from error


def is_test_code(name: str) -> bool:
    return bool(_TEST_CODE.search(name))


def find_targets(paths: Sequence[Path], excludes: Excludes, on_error: OnError) -> Selection:
    found = _select(paths, excludes, on_error)
    # A hook names a commit's files, and all of them may be excluded. A folder that gives nothing is a mistake.
    if not found.targets and (not paths or len(found.excluded) < len(paths)):
        where = ", ".join(map(str, paths[:3])) + (", ..." if paths[3:] else "")
        cause = f"{where}: no {_ANY_LANGUAGE} file to scan" + (" is left" if excludes else "")
        raise PoemError(f"{cause}; {unread_note(found.unread)}" if found.unread else cause)
    return found


def whole_project(targets: Sequence[Target], excludes: Excludes, project: Path | None) -> list[Target]:
    """With all other files of their repositories, or of the project's folder if that is only a part of one."""
    tops = (project if project and project.is_relative_to(one.root) else one.root for one in targets)
    folders = [Path(os.path.relpath(top)) for top in dict.fromkeys(tops)]
    everything = [*_select(folders, excludes, lambda _: None).targets, *targets]
    return list({os.path.realpath(target.path): target for target in everything}.values())


def _select(paths: Sequence[Path], excludes: Excludes, on_error: OnError) -> Selection:
    found: dict[Path, Target] = {}
    unread, excluded, headers = [], [], Headers(paths)
    for top in paths:
        for target, from_top in _files_under(top, headers, on_error):
            if excludes.match(target, from_top):
                excluded += [top] * (target.path == top)
            elif target.language in LANGUAGES:
                if target.path not in found or found[target.path].is_test:
                    found[target.path] = target
            elif target.path == top:
                on_error(PoemError(f"{top}: not a {_ANY_LANGUAGE} file"))
            elif is_source(target.path):
                unread.append(target.path)
    return Selection([found[path] for path in distinct_files(found)], distinct_files(unread), excluded)


def _files_under(top: Path, headers: Headers, on_error: OnError) -> Iterator[tuple[Target, str]]:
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
        inner = file.relative_to(folder).as_posix()
        local_name, name = ((real / inner).relative_to(start).as_posix() for start in (root, outermost))
        is_test = file != top and is_test_code(inner)
        yield Target(file, root, local_name, name, headers.language_of(file) or "", is_test), inner
