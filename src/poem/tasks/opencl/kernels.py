"""The functions of an OpenCL file, and which of them a kernel uses."""

import re
from collections.abc import Callable, Sequence

from poem.frontend.c.definitions import Definition, definitions, items
from poem.frontend.c.lexing import lex
from poem.frontend.edits import edited, searchable
from poem.support.errors import PoemError

_WORD = re.compile(rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*")
_NOT_A_NAME = re.compile(rb"\[[^\]]*\]|\b__attribute__\b")
_KERNEL_WORDS = {"kernel", "__kernel"}


class KernelFile:
    def __init__(self, content: bytes) -> None:
        self.content = content
        lexed = lex(searchable(content).text)
        self.code, self.text = bytes(lexed.code), bytes(lexed.text)
        self.functions: dict[str, list[Definition]] = {}  # overloads and `#if` branches share a name
        for definition in definitions(self.code):
            name = self.code[slice(*definition.name)].decode(errors="replace")
            self.functions.setdefault(name, []).append(definition)

    @property
    def kernels(self) -> list[str]:
        firsts = {name: first for name, (first, *_) in self.functions.items()}
        return [name for name, first in firsts.items() if self.words(first.start, first.name[0]) & _KERNEL_WORDS]

    def words(self, start: int, end: int) -> set[str]:
        return {word.decode(errors="replace") for word in _WORD.findall(self.code, start, end)}

    def words_in(self, function: str) -> set[str]:
        return {word for definition in self.functions[function] for word in self.words(definition.body, definition.end)}

    def parameters_of(self, function: str) -> list[str]:
        """Their names. Macros must have been expanded."""
        start, end = self.functions[function][0].parameters
        inside = _NOT_A_NAME.sub(b" ", self.code[start + 1 : end - 1])
        parts = (inside[slice(*span)] for span in items(inside, 0, len(inside)))
        declarations = b" ".join(part for part in parts if not part.startswith(b"((")).split(b",")
        return [_WORD.findall(declared)[-1].decode() for declared in declarations if declared not in (b"", b"void")]

    def has_directive_in_head(self, definition: Definition) -> bool:
        """Then the definition cannot be cut out or copied: an `#if` may open or close there."""
        return b"#" in self.text[definition.start : definition.body]

    def alone(self, kernel: str) -> bytes:
        """Without the other kernels, so that its graph is its own."""
        if kernel not in self.functions:
            return self.content
        used = reachable([kernel], lambda name: self.words_in(name) & self.functions.keys())
        others = (other for name in set(self.kernels) - set(used) for other in self.functions[name])
        cuts = ((other.start, other.end, b"") for other in others if not self.has_directive_in_head(other))
        return edited(self.content, cuts)


def reachable(roots: Sequence[str], callees: Callable[[str], set[str]]) -> list[str]:
    """These functions, and then all that they call, directly or not."""
    found = list(roots)
    for name in found:
        found += sorted(callees(name) - set(found))
    return found


def check_kernels(asked: Sequence[str], kernels: Sequence[str]) -> None:
    if not kernels:
        raise PoemError("there is no kernel in it")
    if unknown := next((name for name in asked if name not in kernels), None):
        raise PoemError(f"there is no kernel {unknown!r}; it has {', '.join(kernels)}")
