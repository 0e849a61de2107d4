"""Finding source files under the paths that the user gives."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from pathlib import Path

from poem.frontend.ignoring import Ignored
from poem.frontend.job import LLVM
from poem.support.errors import OnError, PoemError, warn
from poem.support.files import identity

LANGUAGE_OF_SUFFIX = {
    ".c": "c",
    ".h": "c",
    **dict.fromkeys((".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".h++", ".inl", ".ipp", ".tpp"), "cpp"),
    ".cl": "opencl",
    ".java": "java",
    ".swift": "swift",
    ".ll": LLVM,
    ".bc": LLVM,
}
_OTHER_SOURCE = frozenset(
    """
    .cppm .ixx .ino .m .mm .cu .cuh .hip .metal .glsl .hlsl
    .jsp .jspx .jspf .kt .kts .scala .groovy .clj .cs .fs .vb .aspx .cshtml .go .rs .zig .dart .nim .s .asm
    .f .for .f77 .f90 .f95 .f03 .f08 .adb .pas .cob .hs .ml .erl .ex .jl .r .y .l
    .py .pyx .js .jsx .mjs .cjs .ts .tsx .vue .php .rb .pl .pm .lua .tcl .sh .bash .ps1
    """.split()
)
_VERSION_CONTROL = (".git", ".hg", ".svn")


def language_of(path: Path) -> str | None:
    return LANGUAGE_OF_SUFFIX.get(path.suffix.lower())


def is_source(path: Path) -> bool:
    """In any language, whether poem reads it or not."""
    return path.suffix.lower() in _OTHER_SOURCE or language_of(path) not in (None, LLVM)


def source_files(top: Path, wanted: Collection[str], on_error: OnError) -> list[Path]:
    """Those in the `wanted` languages. If there are any, it warns of the ones in languages that poem does not read."""
    return choose_files(top, distinct_files(code_files(top, on_error)), wanted)


def choose_files(
    top: Path, files: Collection[Path], wanted: Collection[str], language: Callable[[Path], str | None] = language_of
) -> list[Path]:
    chosen = [file for file in files if language(file) in wanted]
    if chosen and (others := unread_files(files, wanted, language)):
        warn(f"{top}: {unread_note(others)}")
    return chosen


def unread_files(
    files: Collection[Path], wanted: Collection[str], language: Callable[[Path], str | None] = language_of
) -> list[Path]:
    """C++ counts where C alone is wanted, since one might take it to be read as well."""
    unread = (None, "cpp") if "c" in wanted and "cpp" not in wanted else (None,)
    return [file for file in files if language(file) in unread]


def unread_note(files: Collection[Path]) -> str:
    counts = Counter(sorted(file.suffix.lower() for file in files))
    kinds = ", ".join(f"{count:,} {suffix}" for suffix, count in counts.most_common())
    return f"{len(files):,} {'file' if len(files) == 1 else 'files'} in other languages not read ({kinds})"


def code_files(top: Path, on_error: OnError) -> Iterator[Path]:
    """A folder's source and IR files, by name, less those that git ignores. Links to folders are not followed."""
    pending: list[tuple[Path, Path, Ignored | None]] = [(top, top.resolve(), None)]
    while pending:
        folder, real, outer = pending.pop()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            ignored = outer.inside(real) if outer else Ignored.at(real)
        except OSError as error:
            on_error(PoemError(f"{folder}: {error.strerror}"))
            continue
        inner = []
        for entry in entries:
            path = folder / entry.name
            if entry.is_dir(follow_symlinks=False):
                if entry.name not in _VERSION_CONTROL and not ignored.has(real / entry.name, is_folder=True):
                    inner.append((path, real / entry.name, ignored))
            elif (language_of(path) or is_source(path)) and not ignored.has(real / entry.name, is_folder=False):
                yield path
        pending += reversed(inner)


def distinct_files(files: Iterable[Path]) -> list[Path]:
    """Each once, however many links lead to it, and under its own name if that is among them."""
    chosen: dict[Hashable, Path] = {}
    for file in files:
        key = identity(file), language_of(file)
        if key not in chosen or (chosen[key].is_symlink() and not file.is_symlink()):
            chosen[key] = file
    return list(chosen.values())
