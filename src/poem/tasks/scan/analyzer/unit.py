"""The text that Clang gets for one file: its own with our edits, and then excerpts of the files that it calls."""

import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from poem.tasks.scan.analyzer.edits import Edit, Span
from poem.tasks.scan.analyzer.files import File
from poem.tasks.scan.analyzer.outline import Item

# It stands first in each function's body. Its warning tells that no `#if` has hidden the function.
MARKER = b'_Pragma("message \\"\\"")'
_INCLUDE = re.compile(rb'#\s*include\s*(?:"([^"\n]+)"|<([^>\n]+)>)')
_TAG = re.compile(rb"\bstruct\s+(\w+)")  # a variable may share its name, and a macro would rename both
_DROPPED = re.compile(rb"#\s*(?:error|warning|line|pragma)\b")


class Piece(NamedTuple):
    offset: int  # in the unit
    file: File | None  # None for what belongs to no file
    start: int  # in the file
    edit: Edit | None  # None for a copy of the file's bytes


class Unit:
    """`donors` has the span of each excerpt."""

    def __init__(self, host: File, imports: Mapping[File, Sequence[Item]], edits: Callable[[File], Sequence[Edit]]):
        self.host = host
        self.pieces: list[Piece] = []
        self.donors: list[Span] = []
        self._edits = edits
        self._text = bytearray()
        self._included = {self._written(host, item).rstrip() for item in host.items if item.kind == "directive"}
        self._declared = {name: host for name, items in host.declaring.items() if items[0].kind != "directive"}
        markers = [Edit(function.body + 1, MARKER) for function in host.functions]
        self._copy(host, (0, len(host.source.text)), sorted([*markers, *edits(host)], key=lambda edit: edit.start))
        self._add(b"\n\n")
        # What seems to be included is analysed only where it is called.
        self._add(b'# 1 "excerpts" 1\n' * bool(imports))
        for file, items in imports.items():
            start = len(self._text)
            self._add_excerpt(file, items)
            self.donors.append((start, len(self._text)))
        self.text = bytes(self._text)

    def piece_at(self, offset: int) -> Piece:
        return self.pieces[bisect_right(self.pieces, offset, key=lambda piece: piece.offset) - 1]

    def origin(self, offset: int) -> tuple[File | None, int]:
        piece = self.piece_at(offset)
        return piece.file, piece.start if piece.edit else piece.start + offset - piece.offset

    def insertions(self) -> Iterator[Span]:
        """Without them, the text means what the user wrote."""
        for piece in self.pieces:
            if piece.edit and not piece.edit.length and piece.edit.text != MARKER:
                yield piece.offset, piece.offset + len(piece.edit.text)

    def _add(self, text: bytes, file: File | None = None, start: int = 0, edit: Edit | None = None) -> None:
        if text:
            self.pieces.append(Piece(len(self._text), file, start, edit))
            self._text += text

    def _copy(self, file: File, span: Span, edits: Sequence[Edit]) -> None:
        position, end = span
        first, last = (bisect_left(edits, bound, key=lambda edit: edit.start) for bound in span)
        for edit in edits[first:last]:
            if edit.start >= position:
                self._add(file.source.text[position : edit.start], file, position)
                self._add(edit.text, file, edit.start, edit)
                position = edit.start + edit.length
        self._add(file.source.text[position:end], file, position)

    def _add_excerpt(self, file: File, wanted: Sequence[Item]) -> None:
        """Its macros end with it, and its private names give way to those that are taken."""
        items = [item for item in wanted if item.kind != "directive" and not self._is_repeated(file, item)]
        private = {name for item in items if item.is_static and not item.owners for name in item.names}
        private -= set(_TAG.findall(file.source.text)) - {name for item in items if item.is_type for name in item.names}
        renamed = sorted(private & (self._declared.keys() | self.host.words - _public_names(items)))
        macros = sorted({name for item in file.items if item.kind == "directive" for name in item.names})
        self._declared |= {name: file for item in items for name in item.names if name not in renamed}
        is_foreign = file.job.language != self.host.job.language
        self._add(b"".join(b'#pragma push_macro("%s")\n' % name for name in (*macros, *renamed)))
        renaming = b"".join(b"#define %s %s__poem%d\n" % (name, name, len(self.donors)) for name in renamed)
        restoring = b"".join(b"#undef %s\n" % name for name in renamed)
        kept, position = {item.start: item for item in items[::-1]}, 0
        for item in file.items:
            if item.start < position:
                continue
            if item.kind == "directive":
                self._add(self._directive(file, item))
            elif item.start in kept or item.kind == "scope" or self._written(file, item).startswith(b"using"):
                self._add(renaming + b'extern "C" {' * is_foreign)
                stand_in = kept.get(item.start, item).stand_in
                self._copy(file, (item.start, item.end), [stand_in] if stand_in else self._edits(file))
                self._add(b"}" * is_foreign + b"\n" + restoring)
                position = item.end
        self._add(b"".join(b'#pragma pop_macro("%s")\n' % name for name in (*macros, *renamed)))

    def _is_repeated(self, file: File, item: Item) -> bool:
        """Two files may each declare one type, in the same words."""
        if item.kind != "declaration" or item.is_static or not item.names:
            return False
        other = self._declared.get(item.names[0])
        written = self._written(file, item).split()
        return bool(
            other and any(self._written(other, one).split() == written for one in other.declaring[item.names[0]])
        )

    def _directive(self, file: File, item: Item) -> bytes:
        written = self._written(file, item).rstrip()
        if include := _INCLUDE.match(written):
            beside = include[1] and os.path.join(os.fsencode(file.job.folder or ""), include[1])  # noqa: PTH118
            if written in self._included or (include[1] or include[2]).endswith((b".c", b".cc", b".cpp")):
                return b""
            self._included.add(written)
            if beside and os.path.isfile(beside) and b'"' not in beside and b"\n" not in beside:  # noqa: PTH113
                return b'#include "%s"\n' % beside
        return b"" if _DROPPED.match(written) else written + b"\n"

    @staticmethod
    def _written(file: File, item: Item) -> bytes:
        return file.source.text[item.start : item.end]


def _public_names(items: Sequence[Item]) -> set[bytes]:
    return {name for item in items if not item.is_static for name in item.names}
