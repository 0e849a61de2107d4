"""The functions of an OpenCL file, and which of them a kernel uses."""

import re
from collections.abc import Sequence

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
        for one in definitions(self.code):
            self.functions.setdefault(self.code[slice(*one.name)].decode(errors="replace"), []).append(one)

    @property
    def kernels(self) -> list[str]:
        return [
            name for name, (one, *_) in self.functions.items() if self.words(one.start, one.name[0]) & _KERNEL_WORDS
        ]

    def words(self, start: int, end: int) -> set[str]:
        return {word.decode(errors="replace") for word in _WORD.findall(self.code, start, end)}

    def words_in(self, function: str) -> set[str]:
        return {word for one in self.functions[function] for word in self.words(one.body, one.end)}

    def parameters_of(self, function: str) -> list[str]:
        """Their names. Macros must have been expanded."""
        start, end = self.functions[function][0].parameters
        inside = _NOT_A_NAME.sub(b" ", self.code[start + 1 : end - 1])
        parts = (inside[slice(*span)] for span in items(inside, 0, len(inside)))
        declarations = b" ".join(part for part in parts if not part.startswith(b"((")).split(b",")
        return [_WORD.findall(one)[-1].decode() for one in declarations if one not in (b"", b"void")]

    def has_directive_in_head(self, definition: Definition) -> bool:
        """Then the definition cannot be cut out or copied: an `#if` may open or close there."""
        return b"#" in self.text[definition.start : definition.body]

    def helpers_of(self, function: str) -> list[str]:
        """All that it calls, directly or not."""
        found = [function]
        for name in found:
            found += sorted(self.words_in(name) & self.functions.keys() - set(found))
        return found[1:]

    def alone(self, kernel: str) -> bytes:
        """Without the other kernels, so that its graph is its own."""
        others = set(self.kernels) - {kernel, *self.helpers_of(kernel)} if kernel in self.functions else set()
        places = (one for name in others for one in self.functions[name])
        return edited(
            self.content, ((one.start, one.end, b"") for one in places if not self.has_directive_in_head(one))
        )


def check_kernels(asked: Sequence[str], kernels: Sequence[str]) -> None:
    if not kernels:
        raise PoemError("there is no kernel in it")
    if stray := next((name for name in asked if name not in kernels), None):
        raise PoemError(f"there is no kernel {stray!r}; it has {', '.join(kernels)}")
