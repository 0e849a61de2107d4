"""Functions before and after the commits that fix a vulnerability."""

import os
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from poem.data.layouts import CVE, LANGUAGES, Origin, Row
from poem.errors import PoemError, PoemWarning
from poem.extract.discovery import LANGUAGE_OF_SUFFIX, language_of
from poem.progress import progress
from poem.syntax.grammar import Function, Grammar
from poem.syntax.languages import grammar_of
from poem.syntax.source import Source
from poem.syntax.tree import Tree
from poem.toolchain.git import git, read_blobs

# Git and Python both read these, so they keep to what POSIX has. A space also stands for a hyphen.
_WEAKNESSES = {
    "CWE-416": "use after free|heap use after|uaf|dangling pointer",
    "CWE-415": "double free",
    "CWE-190": "(int|integer|arithmetic|signed) overflow",
    "CWE-191": "(int|integer) underflow",
    "CWE-125": "(out of bounds?|oob) read|over ?read",
    "CWE-787": "(out of bounds?|oob) write",
    "CWE-119": "(buffer|heap) (overflow|overrun|underflow)",
    "CWE-476": "null (pointer |ptr )?(deref|dereference|exception)|nullpointerexception|npe",
    "CWE-401": "mem(ory)? ?leak|(retain|reference) cycle",
    "CWE-775": "(descriptor|fd|handle) leak",
    "CWE-200": "info(rmation)? ?(leak|disclosure)",
    "CWE-89": "sql injection",
    "CWE-78": "(command|shell) injection",
    "CWE-93": "(crlf|header) injection|response splitting",
    "CWE-79": "xss|cross site scripting",
    "CWE-352": "csrf|cross site request forgery",
    "CWE-22": "(path|directory) traversal|zip slip",
    "CWE-611": "xxe|xml external entit(y|ies)",
    "CWE-369": "divi(de|sion) by zero",
    "CWE-444": "request smuggling",
}
_CLEAR_ANYWHERE = "cve-[0-9]+|cwe-[0-9]+|ghsa|vulnerab(le|ility|ilities)|denial of service|security (fix|issue|bug)"
# A long message uses these in passing, so they count only in its subject.
_CLEAR_IN_SUBJECT = "(over|under)flow|overrun|out of bounds?|oob|leak|injection|memory corruption"
_NOT_A_FLAW = re.compile(r"(dependency|fault|error) injection|leaky|stackoverflow|overflow menu", re.IGNORECASE)
_REVERT = re.compile(r"\ARevert\b|This reverts commit ([0-9a-f]{7,})", re.IGNORECASE)
_STATED_CWE = re.compile(r"\bCWE-0*(\d+)", re.IGNORECASE)
_TEST_PATH = re.compile(
    r"(?:\A|[/_.-])(?i:(?:unit|integration)?test(?:s|ing|suite|cases?|utils?)?|regress|fuzz(?:ers?|ing)?)[/_.-]"
    r"|(?:Tests?|TestCase|Testing|TestUtils|Tester)[/.+]|(?:\A|/)Test[A-Z][^/]*"
)
_COMMIT_OR_FILE = re.compile(rb":\d+ \d+ (\w+) (\w+) (?:R\d*\0[^\0]*|[A-Z])\0([^\0]*)\0|(\w+)\0")
_MOST_FILES = 20  # a commit that touches more is not worth parsing
_COMMITS_A_READ = 50


def _words(pattern: str) -> re.Pattern[str]:
    spaced = pattern.replace(" ", r"[-\s]")
    return re.compile(rf"\b(?:{spaced})(?:s|ed|ing)?\b", re.IGNORECASE)


_NAMES_OF_CWE = {cwe: _words(pattern) for cwe, pattern in _WEAKNESSES.items()}
_IN_MESSAGE = "|".join((_CLEAR_ANYWHERE, *_WEAKNESSES.values()))


@dataclass(frozen=True)
class _File:
    path: str
    language: str
    before: str  # blob ids, all zeros where there is no file
    after: str


@dataclass(frozen=True)
class _Version:
    """A function as it is on one side of a commit."""

    grammar: Grammar
    text: bytes
    function: Function
    code: str

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        grammar = self.grammar
        tree = Tree(self.text, grammar.root, [self.function.parse()], grammar.constants, grammar.comments)
        return tuple(label for label, children in zip(tree.labels, tree.children, strict=True) if not children)

    @property
    def signature(self) -> tuple[str, ...]:
        return self.tokens[: self.tokens.index("{")] if "{" in self.tokens else ()


_Change = tuple[_Version | None, _Version | None]


def mine(
    repository: Path,
    language: str | None = None,
    grep: str | None = None,
    max_functions: int = 3,
    revisions: str = "HEAD",
) -> list[Row]:
    """A pair of rows for each function that a fix changed, newest first. `grep` replaces the choice of fixes."""
    messages = _fix_messages(repository, grep, revisions)
    files = _changed_files(repository, list(messages))
    commits = [
        commit
        for commit, changed in files.items()
        if len(changed) <= _MOST_FILES and any(language in (None, file.language) for file in changed)
    ]
    project = Path(os.path.abspath(repository).removesuffix(".git")).name  # noqa: PTH100 (keeps a link's name)
    rows: list[Row] = []
    seen = set()  # a fix recurs where it was picked onto several branches
    with progress("Reading fixes", len(commits)) as advance:
        for commit, blobs in _with_blobs(repository, commits, files):
            advance(f"{len(rows) // 2} pairs")
            try:
                pairs = _pairs(files[commit], blobs, max_functions)
            except PoemError as error:
                warnings.warn(f"left out commit {commit[:12]}: {error}", PoemWarning, stacklevel=1)
                continue
            cves = sorted({cve.upper() for cve in CVE.findall(messages[commit])})
            for number, (file, before, after) in enumerate(pairs, 1):
                if language in (None, file.language) and (before.code, after.code) not in seen:
                    seen.add((before.code, after.code))
                    name, group = f"{project}/{commit[:12]}/{number}", cves[0] if cves else commit
                    origin = Origin(name, file.language, cwe_of(messages[commit]), group, project, "mined")
                    place = {"commit": commit, "path": file.path, "function": after.function.name}
                    rows += [row | place for row in origin.pair(before.code, after.code)]
    return rows


def cwe_of(message: str) -> str | None:
    """The one weakness that the message numbers, or else that its subject names, or else its body."""
    found = {f"CWE-{number}" for number in _STATED_CWE.findall(message)}
    for text in (message.partition("\n")[0], message):
        found = found or {cwe for cwe, names in _NAMES_OF_CWE.items() if names.search(text)}
    if found & {"CWE-125", "CWE-787"}:
        found.discard("CWE-119")  # their parent
    return found.pop() if len(found) == 1 else None


def _fix_messages(repository: Path, grep: str | None, revisions: str) -> dict[str, str]:
    # For the default words git only narrows the search, since POSIX has no word boundary.
    wanted = f"{_IN_MESSAGE}|{_CLEAR_IN_SUBJECT}".replace(" ", ".") if grep is None else grep
    # One parent: neither a merge, nor the oldest commit of a shallow clone.
    selection = ("--min-parents=1", "--max-parents=1", "-i", "-E", f"--grep={wanted}", "--grep=This reverts commit")
    form = ("-z", "--format=%H %B", "--encoding=UTF-8", "--no-notes")
    log = git(repository, "log", *selection, *form, "--end-of-options", revisions, "--").decode(errors="replace")
    messages = dict(entry.split(" ", 1) for entry in log.split("\0") if entry)
    reverted = tuple(commit for message in messages.values() for commit in _REVERT.findall(message) if commit)
    return {
        commit: message
        for commit, message in messages.items()
        if not _REVERT.search(message) and not commit.startswith(reverted) and (grep is not None or _is_fix(message))
    }


def _is_fix(message: str) -> bool:
    message = _NOT_A_FLAW.sub("", message)
    return bool(_words(_IN_MESSAGE).search(message) or _words(_CLEAR_IN_SUBJECT).search(message.partition("\n")[0]))


def _changed_files(repository: Path, commits: Sequence[str]) -> dict[str, list[_File]]:
    sources = [f":(icase)*{suffix}" for suffix, language in LANGUAGE_OF_SUFFIX.items() if language in LANGUAGES]
    stdin = "".join(f"{commit}\n" for commit in commits).encode()
    listing = git(repository, "diff-tree", "--stdin", "-r", "-z", "--find-renames", "--", *sources, stdin=stdin)
    files: dict[str, list[_File]] = defaultdict(list)
    commit = ""
    for entry in _COMMIT_OR_FILE.findall(listing):
        before, after, path, heading = (field.decode(errors="backslashreplace") for field in entry)
        commit = heading or commit
        if (language := language_of(Path(path))) and before != after and not _TEST_PATH.search(path):
            files[commit].append(_File(path, language, before, after))
    return files


def _with_blobs(
    repository: Path, commits: Sequence[str], files: Mapping[str, Sequence[_File]]
) -> Iterator[tuple[str, Mapping[str, bytes]]]:
    for start in range(0, len(commits), _COMMITS_A_READ):
        batch = commits[start : start + _COMMITS_A_READ]
        names = (name for commit in batch for file in files[commit] for name in (file.before, file.after))
        blobs = read_blobs(repository, (name for name in names if name.strip("0")))
        yield from ((commit, blobs) for commit in batch)


def _pairs(files: Sequence[_File], blobs: Mapping[str, bytes], most: int) -> list[tuple[_File, _Version, _Version]]:
    """Empty if the commit changes, adds and removes more than `most` functions in all."""
    changes: list[tuple[_File, _Version | None, _Version | None]] = []
    for file in files:
        before, after = _versions(file, file.before, blobs), _versions(file, file.after, blobs)
        for name in before | after:
            changes += [(file, *change) for change in _changes(before.get(name, []), after.get(name, []))]
            if len(changes) > most:
                return []
    return [(file, old, new) for file, old, new in changes if old and new]


def _versions(file: _File, blob: str, blobs: Mapping[str, bytes]) -> dict[str, list[_Version]]:
    """By name. A function inside another is a part of that one."""
    if not blob.strip("0"):
        return {}
    if blob not in blobs:
        raise PoemError(f"{file.path}: the repository lacks its content")
    try:
        text = Source(blobs[blob]).text
    except PoemError as error:
        raise PoemError(f"{file.path}: {error}") from error
    grammar = grammar_of(file.language)
    outline = grammar.outline(text)
    versions: dict[str, list[_Version]] = defaultdict(list)
    end = 0
    for function in sorted(outline.functions, key=lambda function: function.start):
        if function.start >= end:
            end = function.end
            code = text[function.start : end].decode(errors="replace").replace("\r\n", "\n")
            versions[function.name].append(_Version(grammar, outline.text, function, code))
    return versions


def _changes(before: Sequence[_Version], after: Sequence[_Version]) -> list[_Change]:
    """Among the functions of one name. None stands opposite one that was added or removed."""
    is_overloaded = len(before) > 1 or len(after) > 1
    for sameness in ("code", "tokens"):  # the first spares parsing nearly all
        before, after = _unmatched(before, after, sameness), _unmatched(after, before, sameness)
    sides: dict[tuple[str, ...], tuple[list[_Version], list[_Version]]] = defaultdict(lambda: ([], []))
    for side, versions in enumerate((before, after)):
        for version in versions:
            sides[version.signature if is_overloaded else ()][side].append(version)
    changes: list[_Change] = []
    for old, new in sides.values():
        if len(old) == len(new):
            changes += zip(old, new, strict=True)
        else:
            changes += [(one, None) for one in old] + [(None, one) for one in new]
    return changes


def _unmatched(versions: Sequence[_Version], others: Sequence[_Version], sameness: str) -> list[_Version]:
    spare = Counter(getattr(other, sameness) for other in others)
    left = []
    for version in versions:
        spare[getattr(version, sameness)] -= 1
        if spare[getattr(version, sameness)] < 0:
            left.append(version)
    return left
