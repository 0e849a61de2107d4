"""The functions of an OpenCL file, and which of them a kernel uses."""

import re
from collections.abc import Sequence

from poem.errors import PoemError
from poem.syntax.c.definitions import Definition, definitions
from poem.syntax.c.lexing import lex
from poem.syntax.source import Source

_WORD = re.compile(rb"[A-Za-z_]\w*")
_KERNEL_WORDS = {"kernel", "__kernel"}


class KernelFile:
    def __init__(self, content: bytes) -> None:
        self.content = content
        lexed = lex(Source(content).text)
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
        return {word.decode() for word in _WORD.findall(self.code, start, end)}

    def words_in(self, function: str) -> set[str]:
        return {word for one in self.functions[function] for word in self.words(one.body, one.end)}

    def helpers_of(self, function: str) -> list[str]:
        """All that it calls, directly or not."""
        found = [function]
        for name in found:
            found += sorted(self.words_in(name) & self.functions.keys() - set(found))
        return found[1:]

    def alone(self, kernel: str) -> bytes:
        """Without the other kernels, so that its graph is its own."""
        others = set(self.kernels) - {kernel, *self.helpers_of(kernel)} if kernel in self.functions else set()
        content = self.content
        for start, end in sorted(
            ((one.start, one.end) for name in others for one in self.functions[name]), reverse=True
        ):
            if b"#" not in self.text[start : self.code.index(b"{", start)]:  # an `#if` may close inside its head
                content = content[:start] + content[end:]
        return content


def check_kernels(asked: Sequence[str], kernels: Sequence[str]) -> None:
    if not kernels:
        raise PoemError("there is no kernel in it")
    if stray := next((name for name in asked if name not in kernels), None):
        raise PoemError(f"there is no kernel {stray!r}; it has {', '.join(kernels)}")
