"""Functions before and after the commits that fix a vulnerability."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from poem.frontend.discovery import LANGUAGE_OF_SUFFIX, language_of
from poem.frontend.languages import grammar_of
from poem.support.errors import PoemError, errors_of, warn
from poem.support.progress import progress
from poem.tasks.scan.data.fix_messages import cwe_of, fix_messages
from poem.tasks.scan.data.function_changes import Version, changes
from poem.tasks.scan.data.layouts import CVE, LANGUAGES
from poem.tasks.scan.data.rows import FlawCase, FlawRow
from poem.toolchain.git import git, read_blobs

_TEST_PATH = re.compile(
    r"(?:\A|[/_.-])(?i:(?:unit|integration)?test(?:s|ing|suite|cases?|utils?)?|regress|fuzz(?:ers?|ing)?)[/_.-]"
    r"|(?:Tests?|TestCase|Testing|TestUtils|Tester)[/.+]|(?:\A|/)Test[A-Z][^/]*"
)
_COMMIT_OR_FILE = re.compile(rb":\d+ \d+ (\w+) (\w+) (?:R\d*\0[^\0]*|[A-Z])\0([^\0]*)\0|(\w+)\0")
_MAX_FILES = 20  # a commit that touches more is not worth parsing
_COMMITS_A_READ = 50


@dataclass(frozen=True)
class _ChangedFile:
    path: str
    language: str
    before: str  # blob ids, all zeros where there is no file
    after: str


def mine(
    repository: Path,
    language: str | None = None,
    grep: str | None = None,
    max_functions: int = 3,
    revisions: str = "HEAD",
) -> list[FlawRow]:
    """A pair of rows for each function that a fix changed, newest first. `grep` replaces the choice of fixes."""
    messages = fix_messages(repository, grep, revisions)
    files = _changed_files(repository, list(messages))
    commits = [
        commit
        for commit, changed in files.items()
        if len(changed) <= _MAX_FILES and any(language in (None, file.language) for file in changed)
    ]
    project = Path(os.path.abspath(repository).removesuffix(".git")).name  # noqa: PTH100 (keeps a link's name)
    rows: list[FlawRow] = []
    seen = set()  # a fix recurs where it was picked onto several branches
    with progress("Reading fixes", len(commits)) as advance:
        for commit, blobs in _with_blobs(repository, commits, files):
            advance(f"{len(rows) // 2} pairs")
            try:
                pairs = _pairs(files[commit], blobs, max_functions)
            except PoemError as error:
                warn(f"left out commit {commit[:12]}: {error}")
                continue
            cves = sorted({cve.upper() for cve in CVE.findall(messages[commit])})
            for number, (file, before, after) in enumerate(pairs, 1):
                if language in (None, file.language) and (before.code, after.code) not in seen:
                    seen.add((before.code, after.code))
                    name, group = f"{project}/{commit[:12]}/{number}", cves[0] if cves else commit
                    origin = FlawCase(name, file.language, cwe_of(messages[commit]), group, project, "mined")
                    for row in origin.pair(before.code, after.code):
                        rows.append(row | {"commit": commit, "path": file.path, "function": after.function.name})
    return rows


def _changed_files(repository: Path, commits: Sequence[str]) -> dict[str, list[_ChangedFile]]:
    sources = [f":(icase)*{suffix}" for suffix, language in LANGUAGE_OF_SUFFIX.items() if language in LANGUAGES]
    stdin = "".join(f"{commit}\n" for commit in commits).encode()
    listing = git(repository, "diff-tree", "--stdin", "-r", "-z", "--find-renames", "--", *sources, stdin=stdin)
    files: dict[str, list[_ChangedFile]] = defaultdict(list)
    commit = ""
    for entry in _COMMIT_OR_FILE.findall(listing):
        before, after, path, heading = (field.decode(errors="backslashreplace") for field in entry)
        commit = heading or commit
        if (language := language_of(Path(path))) and before != after and not _TEST_PATH.search(path):
            files[commit].append(_ChangedFile(path, language, before, after))
    return files


def _with_blobs(
    repository: Path, commits: Sequence[str], files: Mapping[str, Sequence[_ChangedFile]]
) -> Iterator[tuple[str, Mapping[str, bytes]]]:
    for start in range(0, len(commits), _COMMITS_A_READ):
        batch = commits[start : start + _COMMITS_A_READ]
        names = (name for commit in batch for file in files[commit] for name in (file.before, file.after))
        blobs = read_blobs(repository, (name for name in names if name.strip("0")))
        yield from ((commit, blobs) for commit in batch)


def _pairs(
    files: Sequence[_ChangedFile], blobs: Mapping[str, bytes], most: int
) -> list[tuple[_ChangedFile, Version, Version]]:
    """Empty if the commit changes, adds and removes more than `most` functions in all."""
    found = []
    for file in files:
        with errors_of(file.path):
            contents = (_content(blob, blobs) for blob in (file.before, file.after))
            found += [(file, *change) for change in islice(changes(grammar_of(file.language), *contents), most + 1)]
        if len(found) > most:
            return []
    return [(file, old, new) for file, old, new in found if old and new]


def _content(blob: str, blobs: Mapping[str, bytes]) -> bytes | None:
    if blob.strip("0") and blob not in blobs:
        raise PoemError("the repository lacks its content")
    return blobs.get(blob)
