"""Which commits say that they fix a vulnerability, and which weakness they name."""

import re
from pathlib import Path

from poem.toolchain.git import git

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


def _words(pattern: str) -> re.Pattern[str]:
    spaced = pattern.replace(" ", r"[-\s]")
    return re.compile(rf"\b(?:{spaced})(?:s|ed|ing)?\b", re.IGNORECASE)


_NAMES_OF_CWE = {cwe: _words(pattern) for cwe, pattern in _WEAKNESSES.items()}
_IN_MESSAGE = "|".join((_CLEAR_ANYWHERE, *_WEAKNESSES.values()))


def cwe_of(message: str) -> str | None:
    """The one weakness that the message numbers, or else that its subject names, or else its body."""
    found = {f"CWE-{number}" for number in _STATED_CWE.findall(message)}
    for text in (message.partition("\n")[0], message):
        found = found or {cwe for cwe, names in _NAMES_OF_CWE.items() if names.search(text)}
    if found & {"CWE-125", "CWE-787"}:
        found.discard("CWE-119")  # their parent
    return found.pop() if len(found) == 1 else None


def fix_messages(repository: Path, grep: str | None, revisions: str) -> dict[str, str]:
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
