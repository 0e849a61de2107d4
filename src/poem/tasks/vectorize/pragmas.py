"""The loops of a C or C++ file, and the patching of them."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from poem.frontend.c.lexing import last_before, lex
from poem.frontend.edits import Edit, edited, line_end_at, searchable
from poem.frontend.languages import grammar_of
from poem.frontend.syntax.source import Source
from poem.tasks.vectorize.trials import MARK, inserted
from poem.tasks.vectorize.vectorizer import Position, Setting

IN_MACRO = "it is written in a macro"
HAS_PRAGMA = "it has a pragma already"
AFTER_MACRO = "a macro precedes it, which may hold a pragma"
MAKES_ERROR = "its file turns -Wpass-failed on, so a pragma could fail a build"

_LOOPS = ("for_statement", "while_statement", "do_statement", "for_range_loop")
_KEYWORD = re.compile(rb"\b(?:for|while|do)\b")
_ONCE = re.compile(rb"while\s*\(\s*(?:0|false)\s*\)\s*;?\Z")
_LAST_WORD = re.compile(rb"(\w*)\s*\Z")
_PRAGMA = re.compile(rb"#\s*pragma\s+(?!scop|endscop|region|endregion|mark|message|\w+\s+diagnostic)(?:\\\r?\n|.)*")
_COVERS_NEST = re.compile(rb"\b(?:collapse|tile|ordered)\b")
_CONDITIONAL = re.compile(rb"^[ \t]*#[ \t]*(?:if|el|endif)(?:\\\r?\n|[^\n/])*", re.MULTILINE)
_WORD_REACH = 200
_BEFORE_A_STATEMENT = (b"if", b"else", b"switch", b"do", b"for", b"while")
_CONTINUED = (b"\\\n", b"\\\r\n", b"\\\r")
_CONTINUATION = re.compile(rb"\\(?=\r?\n)")
_BLANK_LINE = re.compile(rb"^[ \t\r]*\n", re.MULTILINE)
_SILENCE = b'#pragma clang diagnostic ignored "-Wpass-failed"'
_WHY_SILENCE = b"/* Under -Os, coverage or a sanitizer, a loop pragma may have no effect. */"
_SILENCED = re.compile(rb'(diagnostic\s+)ignored(\s+"-Wpass-failed)')
_TURNED_ON = re.compile(rb'diagnostic\s+(?:warning|error|fatal)\s+"-W(?:pass-failed|everything)')


@dataclass(frozen=True, order=True)
class Site:
    position: Position
    start: int
    end: int
    obstacle: str | None = None  # why no pragma may go here
    is_innermost: bool = True
    is_closed: bool = False  # no jump leads into it, so it can be put in a block
    function: tuple[str, int, int] = ("", 0, 0)  # its name, start and end

    def holds(self, other: "Site") -> bool:
        return self.start <= other.start < self.end


class Replacement(NamedTuple):
    edit: Edit
    needs: bytes = b""  # at the top of the file


class LoopFile:
    def __init__(self, content: bytes, language: str = "c") -> None:
        self.content, self.language = content, language
        self.source = searchable(content)
        lexed = lex(self.source.text, is_cpp=language == "cpp")
        self._code = _CONTINUATION.sub(b" ", lexed.code)
        self._text = bytes(lexed.text)
        letters = np.frombuffer(self._code, np.uint8)
        # At each byte, how many parentheses are open.
        self._depth = np.cumsum((letters == ord("(")).view(np.int8) - (letters == ord(")")), dtype=np.int32)

    @cached_property
    def all_sites(self) -> list[Site]:
        return list(self._loops()) if _KEYWORD.search(self._code) else []

    @cached_property
    def sites(self) -> list[Site]:
        """Of the innermost loops."""
        return [site for site in self.all_sites if site.is_innermost]

    def code_of(self, start: int, end: int) -> bytes:
        """Without comments, directives and the insides of literals."""
        return self._code[start:end]

    def statement_start(self, site: Site) -> int:
        """Where a block around the loop may open. A pragma must stay next to its loop."""
        last = last_before(self._code, site.start)
        return last + 1 if self._pragma_before(site.start) and self._code[last] in b";{})" else site.start

    def body_start(self, site: Site) -> int:
        if self._code.startswith(b"do", site.start):
            return site.start + 2
        opening = self._code.index(b"(", site.start)
        return opening + int(np.argmax(self._depth[opening : site.end] < self._depth[opening])) + 1

    def site_at(self, position: Position) -> Site:
        """For a loop that the compiler found and `sites` lacks: in a macro, or in an unparsed `#if` branch."""
        start = self.source.offset_of(*position)
        if outer := next((site for site in self.all_sites if site.start == start), None):
            return outer
        if not _KEYWORD.match(self.source.text, start):
            return Site(position, start, start, IN_MACRO)
        return Site(position, start, start, self._every_branch._obstacle(start))

    @cached_property
    def _every_branch(self) -> "LoopFile":
        return LoopFile(
            _CONDITIONAL.sub(lambda line: re.sub(rb"[^\n]", b" ", line[0]), self.source.text), self.language
        )

    @cached_property
    def _turns_warning_on(self) -> bool:
        return bool(_TURNED_ON.search(self._text))

    def patched(
        self, settings: Mapping[Site, Setting], replacements: Sequence[Replacement] = (), *, trial: bool = False
    ) -> tuple[bytes, dict[Site, Position]]:
        """The file with these changes, and where the pragmas' loops now start. A trial has the same line numbers."""
        line_end, needs = line_end_at(self.content, self.top), {it.needs for it in replacements}
        wanted = [text for text in sorted(needs) if text not in self.source.text.replace(b"\r\n", b"\n")]
        others = [(self.top, self.top, (text + b"\n").replace(b"\n", line_end)) for text in wanted]
        others += [it.edit for it in replacements]

        def pragmas(as_trial: bool) -> list[Edit]:
            silencing = self._silencing(as_trial) if settings else []
            return [*silencing, *(self._insertion(site, setting, as_trial) for site, setting in settings.items())]

        edits = [*pragmas(False), *others]
        if trial:
            final = Source(edited(self.content, edits))
            marked = (_trial(edit, final.line_at(_moved(edit[0], _before(edit, edits)))) for edit in others)
            edits = [*pragmas(True), *(part for parts in marked for part in parts)]
        source = Source(content := edited(self.content, edits))
        return content, {site: _position(source, _moved(site.start, edits)) for site in settings}

    def _silencing(self, trial: bool) -> list[Edit]:
        """For the whole file: without -g, Clang warns at whichever function the loop was inlined into."""
        before_code = self._text[: len(self._code) - len(self._code.lstrip())]
        if _SILENCED.search(before_code.partition(b"diagnostic push")[0]):
            return []
        start = self.top
        lines = [*_for_clang([_WHY_SILENCE, _SILENCE], marked=trial), b"", b""]
        return [(start, start, line_end_at(self.content, start).join(lines))]

    @cached_property
    def top(self) -> int:
        """After the opening comments, such as a licence. A comment that touches the first declaration belongs to it."""
        first = len(self._text) - len(self._text.lstrip())
        if self._text.startswith(b"#", first):
            start = self._text.rfind(b"\n", 0, first) + 1
        else:
            ends = (line.end() for line in _BLANK_LINE.finditer(self.source.text, 0, first))
            start = max((end for end in ends if self._text[end - 1] == ord("\n")), default=0)  # not within a comment
        return start or len(codecs.BOM_UTF8) * self.content.startswith(codecs.BOM_UTF8)

    def _insertion(self, site: Site, setting: Setting, trial: bool) -> Edit:
        line_start = site.start - site.position[1] + 1
        head, line_end = self.content[line_start : site.start], line_end_at(self.content, site.start)
        indent, pragma = head[: len(head) - len(head.lstrip())], setting.pragma.encode()
        if head == indent and not self.content.endswith(_CONTINUED, 0, line_start):
            return line_start, line_start, line_end.join([*_for_clang([indent + pragma], marked=trial), b""])
        if trial:
            return site.start, site.start, line_end.join([MARK, *_for_clang([pragma]), b""])
        if self._code[last_before(self._code, site.start)] not in b";}":  # it is the body of what precedes it
            indent += b"\t" if b"\t" in indent else b"    "
        lines = [b"", *_for_clang([indent + pragma]), indent]
        return line_start + len(head.rstrip()), site.start, line_end.join(lines)

    def _loops(self) -> Iterator[Site]:
        grammar = grammar_of(self.language)
        for function in grammar.outline(self.source.text).functions:
            if not _KEYWORD.search(self._code, function.start, function.end):
                continue
            tree = grammar.tree(self._text, [function.parse()])
            nodes = list(zip(tree.kinds, tree.starts, tree.ends, strict=True))
            spans = [
                (keyword.start(), end)
                for kind, start, end in nodes
                if kind in _LOOPS
                and not (kind == "do_statement" and _ONCE.search(self._code, start, end))
                # Tokens that the parser could not place may precede the keyword.
                and (keyword := _KEYWORD.search(self._code, start, end))
            ]
            nests = [span for span in spans if _COVERS_NEST.search(self._pragma_before(span[0]))]
            switches = [(start, end) for kind, start, end in nodes if kind == "switch_statement"]
            # Each label, with the start of the switch that jumps to it.
            labels = [
                (start, max((a for a, b in switches if a < start < b and kind == "case_statement"), default=0))
                for kind, start, _ in nodes
                if kind in ("case_statement", "labeled_statement")
            ]
            for (start, end), (following, _) in zip(spans, [*spans[1:], (function.end, 0)], strict=False):
                is_covered = any(first < start < last for first, last in nests)
                is_closed = not any(jump < start < label < end for label, jump in labels)
                obstacle = HAS_PRAGMA if is_covered else self._obstacle(start)
                owner = function.name, function.start, function.end
                yield Site(_position(self.source, start), start, end, obstacle, following >= end, is_closed, owner)

    def _pragma_before(self, start: int) -> bytes:
        return b" ".join(_PRAGMA.findall(self.source.text, *self._directives_before(start)))

    def _directives_before(self, start: int) -> tuple[int, int]:
        """Up to the loop, from the first directive after the code that precedes it."""
        first = self._text.find(b"#", last_before(self._code, start) + 1, start)
        return (start if first < 0 else first), start

    def _obstacle(self, start: int) -> str | None:
        if self._depth[start]:
            return IN_MACRO
        if self._pragma_before(start):
            return HAS_PRAGMA
        if self._turns_warning_on:
            return MAKES_ERROR
        last = last_before(self._code, start)
        if self._code[last] in b";{}:":
            return None
        end = last + 1
        if self._code[last] == ord(")"):  # then the word that tells is before the opening one
            end = int(np.flatnonzero(self._depth[:last] == 0)[-1]) + 1
        word = _LAST_WORD.findall(self._code, max(0, end - _WORD_REACH), end)[0]
        if word in _BEFORE_A_STATEMENT:
            return None
        return HAS_PRAGMA if word == b"_Pragma" else AFTER_MACRO


def with_warnings(source: bytes) -> bytes:
    """So that Clang tells of each pragma that it declines. No byte moves."""
    return _SILENCED.sub(rb"\1warning\2", source)


def _for_clang(lines: list[bytes], *, marked: bool = False) -> list[bytes]:
    """Other compilers warn of a pragma that they do not know."""
    return [b"#ifdef __clang__" + (b" " + MARK) * marked, *lines, b"#endif"]


def _position(source: Source, offset: int) -> Position:
    (line,) = source.lines_at([offset])
    return line, offset - source.offset_of(line, 1) + 1


def _before(edit: Edit, edits: Sequence[Edit]) -> list[Edit]:
    return [other for other in edits if other < edit]


def _moved(offset: int, edits: Sequence[Edit]) -> int:
    return offset + sum(len(text) - (end - start) for start, end, text in edits if end <= offset)


def _trial(edit: Edit, line: int) -> list[Edit]:
    """The old text stays, hidden from the compiler, so that taking out the marked parts restores the file."""
    start, end, text = edit
    opening, closing = b"\n#if 1\n#line %d\n%b\n#else\n" % (line, text), b"\n#endif\n#line %d\n"
    closing %= line + text.count(b"\n")
    if start == end:
        return [(start, start, inserted(opening + closing))]
    return [(start, start, inserted(opening)), (end, end, inserted(closing))]
