"""What the files of a Java or Swift program declare, by name. Lowering one file needs those of the others."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from poem.program import types
from poem.program.java import declarations as java
from poem.program.java import types as java_types
from poem.program.nearness import distance
from poem.program.storage import classes_of, pack, unpack
from poem.program.swift import declarations as swift

READERS: Mapping[str, Callable[[bytes], Iterable[tuple[str, object]]]] = {
    "java": java.declarations_in,
    "swift": swift.declarations_in,
}
_CLASSES = classes_of(java, java_types, swift, types)

# By `language:name`: the real path of each file that declares it, and its declaration there, packed.
Entries: TypeAlias = Mapping[str, Sequence[tuple[str, bytes]]]


def packed_declarations(text: bytes, language: str) -> list[tuple[str, bytes]]:
    return [(f"{language}:{name}", pack(declaration)) for name, declaration in READERS[language](text)]


class DeclarationTable:
    def __init__(self, entries: Entries) -> None:
        self.entries = entries
        self.unpacked = cache(lambda content: unpack(content, _CLASSES))
        self.digest = cache(self._digest)

    def _digest(self, key: str) -> bytes:
        """A unit stays valid while this does for each name that it looked up, whether or not that was declared."""
        digest = hashlib.sha256(ascii(key).encode())
        for path, content in self.entries.get(key, ()):
            digest.update(b"%b\0%b" % (os.fsencode(path), content))
        return digest.digest()

    def seen_from(self, language: str, path: str) -> "FileDeclarations":
        return FileDeclarations(self, language, os.path.realpath(path), set())


class FileDeclarations(NamedTuple):
    """Those of the other files. `consulted` gets each name that is looked up."""

    table: DeclarationTable
    language: str
    path: str
    consulted: set[str]

    def has(self, name: str) -> bool:
        return bool(self._entries(name))

    def named(self, name: str) -> Iterator[Any]:
        """The nearest in the tree comes first."""
        entries = sorted(self._entries(name), key=lambda entry: (distance(self.path, entry[0]), entry[0]))
        return (self.table.unpacked(content) for _, content in entries)

    def _entries(self, name: str) -> list[tuple[str, bytes]]:
        self.consulted.add(key := f"{self.language}:{name}")
        return [entry for entry in self.table.entries.get(key, ()) if entry[0] != self.path]
