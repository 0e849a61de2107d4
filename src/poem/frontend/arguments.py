"""A compiler's command line as flags with their values, each in one spelling."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

FOLDER_FLAGS = ("-iquote", "-I", "-isystem", "-idirafter")  # in the order in which they are searched
FILE_FLAGS = ("-include", "-imacros")
MACRO_FLAGS = ("-D", "-U")
JAVA_PATH_FLAGS = ("-cp", "-classpath", "--class-path", "-sourcepath", "--source-path")
_JOINABLE = (*FOLDER_FLAGS, *FILE_FLAGS, *MACRO_FLAGS, "-isysroot", "-iwithsysroot")
_LONG_FORMS = {
    "--include": "-include",
    "--imacros": "-imacros",
    "--include-directory": "-I",
    "--include-directory-after": "-idirafter",
    "--define-macro": "-D",
    "--undefine-macro": "-U",
    "--sysroot": "-isysroot",
    "--std": "-std=",
    "--target": "--target=",
    "-target": "--target=",
}
_TO_FRONT_END = ("-Xclang", "-Xpreprocessor")
# The next word is for another tool, or names an output, so it must not be read as a flag of ours.
_FORWARDING = re.compile(r"-X\w+\Z|-mllvm\Z|-wrapper\Z|-include-pch\Z|-o\Z|-M[FJTQ]\Z")
_LARGEST_RESPONSE_FILE = 2**20

Flag = tuple[str, str]


def read_flags(words: Iterable[str], folder: Path) -> list[Flag]:
    """A response file that cannot be read stays as its `@name`."""
    direct: list[Flag] = []
    handed_on: list[str] = []
    for flag, value in _paired(words, folder):
        if flag in _TO_FRONT_END:
            handed_on.append(value)
        elif flag.startswith("-Wp,"):
            handed_on += flag.split(",")[1:]
        else:
            direct.append((flag, value))
    return [*direct, *_paired(handed_on, folder)]


def _paired(words: Iterable[str], folder: Path) -> Iterator[Flag]:
    pending, seen = list(words)[::-1], set[str]()

    def following() -> str:
        return pending.pop() if pending else ""

    while pending:
        word = pending.pop()
        name, equals, joined = word.partition("=")
        if word.startswith("@") and (more := _response_file(folder / word[1:], seen)) is not None:
            pending += more[::-1]
        elif word in JAVA_PATH_FLAGS or _FORWARDING.match(word):
            yield word, following()
        elif short := _LONG_FORMS.get(name):
            value = joined if equals else following()
            yield (short + value, "") if short.endswith("=") else (short, value)
        elif prefix := next((flag for flag in _JOINABLE if word.startswith(flag)), None):
            yield prefix, word.removeprefix(prefix) or following()
        else:
            yield word, ""


def _response_file(path: Path, seen: set[str]) -> list[str] | None:
    """Each is read once, since it may name itself."""
    try:
        if (real := os.path.realpath(path)) in seen:
            return []
        if not path.is_file() or path.stat().st_size > _LARGEST_RESPONSE_FILE:
            return None
        text = path.read_text("utf-8-sig", "surrogateescape")
        seen.add(real)
        return None if "\0" in text else shlex.split(text)
    except (OSError, ValueError):
        return None
