"""What an OpenCL function may use, whichever way each `#if` goes. The driver and the host decide that, later."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from poem.frontend.c.definitions import Definition, definitions
from poem.frontend.c.lexing import lex
from poem.frontend.syntax.source import Source, check_size, with_plain_spaces
from poem.tasks.opencl.kernels import reachable
from poem.toolchain.headers import libc_folders, zig_folder

OUTSIDE = ""  # stands for the code that belongs to no one function; any kernel may use it
_SPLICE = re.compile(rb"\\[ \t]*\r?\n")
_COMMENT_OR_LITERAL = re.compile(
    rb"/\*.*?(?:\*/|\Z)|//[^\n]*|(#[ \t]*include\w*[ \t]*(?:\"[^\"\n]*\"|<[^>\n]*>))"
    rb"|\"(?:[^\"\\\n]|\\.)*+\"|'(?:[^'\\\n]|\\.)*+'",
    re.DOTALL,
)
_DIRECTIVE = re.compile(rb"^[^\S\n]*#[^\S\n]*(\w*)(.*)", re.M)
_MACRO = re.compile(rb"\s*([^\s(]+)(\([^)]*\))?(.*)")
_HEADER = re.compile(rb'\s*(?:"(.*?)"|<(.*?)>)')
_TOKEN = re.compile(rb"[\w$\x80-\xff]+|##|,")
_PROTOTYPE_OR_BRACKET = re.compile(rb"([\w$\x80-\xff]++)(?=\s*\([^(){};]*\)\s*(?:;|__attribute__\b[^{};]*;))|[(){}]")
_TYPEDEF = re.compile(rb"\btypedef\b[^;]*")


def tokens(text: bytes) -> set[str]:
    return {token.decode(errors="replace") for token in _TOKEN.findall(text)}


class Branches:
    """A file and all that it may include, read as if every branch were taken. It errs towards more uses."""

    def __init__(self, content: bytes, flags: Sequence[str], folder: Path | None) -> None:
        self.macros: dict[str, list[set[str]]] = defaultdict(list)  # the tokens of each definition
        self.bodies: dict[str, bytes] = defaultdict(bytes, {OUTSIDE: b""})  # of all the functions of a name
        self.parameters: dict[str, bytes] = defaultdict(bytes)
        self.definitions = Counter[str]()
        self.typedefs: set[str] = set()
        self.prototypes: set[str] = set()
        self.tangled: set[str] = set()  # functions whose head or braces an `#if` cuts through
        self.unread: list[str] = []  # headers that could not be found
        self._searched = [Path(value) for flag, value in pairwise(flags) if flag.startswith(("-I", "-i"))]
        for flag in flags:
            if flag.startswith("-D"):
                self._define(flag[2:].replace("=", " ", 1).encode(errors="surrogateescape"))
        pending = [Path(value) for flag, value in pairwise(flags) if flag in ("-include", "-imacros")]
        pending += self._read(content, folder, folder)
        seen = set()
        for path in pending:
            if path.is_file() and (real := path.resolve()) not in seen:
                seen.add(real)
                check_size(path.stat().st_size)
                pending += self._read(path.read_bytes(), path.parent, folder)
        # What looked like a prototype may be a macro that defines a function.
        self.bodies[OUTSIDE] += " ".join(["", *self.prototypes & self.macros.keys()]).encode()
        # Such a function goes by another name, which only its expansion shows.
        for name in self.bodies.keys() & self.macros.keys():
            self.bodies[OUTSIDE] += b"\n" + self.bodies[name]

    def expanded(self, words: Collection[str], wanted: Collection[str] = ()) -> set[str]:
        """With what the macros among them may give. Pasting may give a macro, a function, or one of `wanted`."""
        found, new = set[str](), set(words)
        while new:
            found |= new
            new = {token for word in new for definition in self.macros.get(word, ()) for token in definition} - found
            if not new and "##" in found:
                new = {name for name in {*self.macros, *self.bodies, *wanted} - found if _is_spelled_by(name, found)}
        return found

    def uses(self, function: str, wanted: Collection[str] = ()) -> set[str]:
        return self.expanded(tokens(self.bodies.get(function, b"")), wanted)

    def with_helpers(self, function: str) -> list[str]:
        return reachable([function, OUTSIDE], lambda name: self.uses(name) & self.bodies.keys())

    def _read(self, content: bytes, own_folder: Path | None, folder: Path | None) -> Iterator[Path]:
        """Yields the files that it may include."""
        text = _SPLICE.sub(b"", with_plain_spaces(Source(content).text))
        text = _without_dead_code(_COMMENT_OR_LITERAL.sub(lambda match: match[1] or b" ", text))
        for word, rest in _DIRECTIVE.findall(text):
            if word == b"define":
                self._define(rest)
            elif word.startswith(b"include"):
                yield from self._headers(rest, [path for path in (own_folder, folder, *self._searched) if path])
        code = _DIRECTIVE.sub(lambda match: b" " * len(match[0]), text)
        self.typedefs |= tokens(b" ".join(_TYPEDEF.findall(code)))
        position = 0
        for definition in definitions(bytes(lex(text).code)):
            self._add_outside(code[position : definition.start])
            self._add_function(definition, text, code)
            position = definition.end
        self._add_outside(code[position:])

    def _define(self, line: bytes) -> None:
        if macro := _MACRO.match(line):
            self.macros[macro[1].decode(errors="replace")].append(tokens(macro[3]) - (tokens(macro[2] or b"") - {","}))

    def _headers(self, written: bytes, folders: Sequence[Path]) -> list[Path]:
        match = _HEADER.match(written)
        name = (match[1] or match[2] or b"" if match else written.strip()).decode(errors="surrogateescape")
        found = [folder / name for folder in folders if match and (folder / name).is_file()]
        # A header that the host's code shares includes the C library for the host alone.
        of_c = (folder / name for folder in (*libc_folders(), zig_folder() / "lib" / "include"))
        if not found and not any(map(Path.is_file, of_c)):
            self.unread.append(name)
        return found

    def _add_function(self, place: Definition, text: bytes, code: bytes) -> None:
        name, body = code[slice(*place.name)].decode(errors="replace"), code[place.body : place.end]
        self.bodies[name] += b"\n" + body
        self.definitions[name] += 1
        self.parameters[name] += code[slice(*place.parameters)]
        depth = 0
        for word, _ in _DIRECTIVE.findall(text, place.start, place.end):
            if depth == 0 and word.startswith((b"el", b"endif")):
                self.tangled.add(name)
            depth += word.startswith(b"if") - (word == b"endif")
        if name in self.tangled or b"#" in text[place.start : place.body]:
            self.bodies[OUTSIDE] += b"\n" + body  # another branch may give it another name
        self.bodies[OUTSIDE] += b"\n" + code[place.start : place.name[0]]  # a macro there may define a function

    def _add_outside(self, code: bytes) -> None:
        """All but the names of prototypes, which use nothing."""
        kept, depth = bytearray(code), 0
        for match in _PROTOTYPE_OR_BRACKET.finditer(code):
            if not match[1]:
                depth = max(0, depth + (1 if match[0] in b"({" else -1))
            elif depth == 0:
                self.prototypes.add(match[1].decode(errors="replace"))
                kept[match.start() : match.end()] = b" " * len(match[1])
        self.bodies[OUTSIDE] += b"\n" + kept


def _without_dead_code(text: bytes) -> bytes:
    """`#if 0` is the one condition that nobody else decides."""
    kept, depth = [], 0
    for line in text.split(b"\n"):
        word, rest = match.groups() if (match := _DIRECTIVE.match(line)) else (b"", b"")
        if depth == 1 and word.startswith((b"el", b"endif")):
            depth = 0
        elif depth:
            depth += word.startswith(b"if") - (word == b"endif")
            continue
        elif word == b"if" and rest.strip() == b"0":
            depth = 1
        kept.append(line)
    return b"\n".join(kept)


def _is_spelled_by(name: str, pieces: Collection[str]) -> bool:
    ends = [0]
    for end in range(1, len(name) + 1):
        if any(name[start:end] in pieces for start in ends):
            ends.append(end)
    return bool(name) and ends[-1] == len(name)
