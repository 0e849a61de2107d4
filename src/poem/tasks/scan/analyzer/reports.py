"""From Clang's diagnostics, which speak of a unit, to findings and gaps in the user's files."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from poem.tasks.scan.analyzer.bounds import describe_access
from poem.tasks.scan.analyzer.edits import Edit
from poem.tasks.scan.analyzer.files import File
from poem.tasks.scan.analyzer.invocation import UNIT, Diagnostic, Note
from poem.tasks.scan.analyzer.kinds import Kind, kind_of
from poem.tasks.scan.analyzer.mending import Outcome
from poem.tasks.scan.analyzer.outline import words_in
from poem.tasks.scan.analyzer.scoring import score_of
from poem.tasks.scan.analyzer.unit import Unit
from poem.tasks.scan.findings import Finding, Gap, Step

_MOST_STEPS = 12
_MOST_BRANCHES = 3
_LONGEST_NAME = 60
_NOISE = re.compile(
    r"Taking |Loop condition|Control jumps|Execution |Left side of|'\?' condition|expanded from|\(skipping"
    r"|Entering loop|Looping back|Loop body|'Default' branch|.*' is "
    r"(?:non-null|null|not equal to|equal to|[<>]=? |true|false|0)"
)
_NAMED = re.compile(r"(?:from variable|via field|from field|pointed to by|variable) '([^']+)'")
_ARGUMENT = re.compile(r"[\w:]+(?:\s*\[\])?\s*\(?\s*(?:\([\w\s*]+\*\s*\))?\s*([^(),]+?)\s*\)?")
_TOKEN = re.compile(rb"\w+(?:(?:->|\.)\w+)*|\S")
_RENAMED = re.compile(r"__poem\d+")
_UNDECLARED = re.compile(r"(?:undeclared|implicit declaration of) function '(\w+)'")


class _Place(NamedTuple):
    file: File
    start: int
    end: int
    edit: Edit | None

    @property
    def text(self) -> str:
        return " ".join(self.file.source.text[self.start : self.end].decode(errors="replace").split())


def gaps_in(unit: Unit, outcome: Outcome) -> Iterator[Gap]:
    host = unit.host
    markers = (one.main for one in outcome.warnings if one.name == "-W#pragma-messages" and one.main.path == UNIT)
    reached = {unit.origin(note.offset) for note in markers}
    errors = {unit.origin(offset): error for offset, error in outcome.left_out[::-1]}
    for function in host.functions:
        if error := errors.get((host, function.body)):
            yield Gap(host.path, function.name, f"Clang's analyzer left it out: {error}")
        elif (host, function.body + 1) not in reached:
            yield Gap(host.path, function.name, "Clang's analyzer left it out: an #if hides it")


class Reporter:
    """For one unit. `files` are all that are scanned, by their real paths."""

    def __init__(self, unit: Unit, outcome: Outcome, files: Mapping[str, File]) -> None:
        self._unit, self._outcome, self._files = unit, outcome, files
        undeclared = (_UNDECLARED.search(one.main.message) for one in outcome.warnings)
        self._guessed = {name.encode() for name in (*outcome.guessed, *(found[1] for found in undeclared if found))}

    def findings(self) -> Iterator[Finding]:
        for warning in self._outcome.warnings:
            if (kind := kind_of(warning.name, warning.main.message)) and (finding := self._finding(warning, kind)):
                yield finding

    def _finding(self, warning: Diagnostic, kind: Kind) -> Finding | None:
        is_path = not warning.name.startswith("-W")
        notes = [note for note in warning.notes if not note.message.startswith(("expanded from", "(skipping"))]
        detail = notes.pop().message if is_path and notes else warning.main.message
        placed = [(note, place) for note in notes if (place := self._place(note))]
        sink = self._place(warning.main)
        if sink is None:  # it lies in a library's header, so the call that leads there is at fault
            sink = next((place for note, place in placed[::-1] if note.message.startswith("Calling")), None)
        if sink is None or (sink.edit and not sink.edit.access):
            return None
        subject, cwe = _subject(warning.main.message, sink, kind), kind.cwe
        if warning.name in ("security.ArrayBound", "-Warray-bounds"):
            access = sink.edit and sink.edit.access
            cwe, subject, message = describe_access(detail, sink.file, (sink.start, sink.end), access)
        elif kind.wording and subject:
            message = kind.wording.format(f"`{subject}`")
        else:
            message = _plain(warning.main.message)
        own = [(note, place) for note, place in placed if not place.edit]
        score = score_of(kind, [note.message for note, _ in own], detail, self._nearness_of_guess(sink, own))
        if not score:
            return None
        steps = [_step(place, _plain(note.message)) for note, place in (_telling(own) if is_path else own[:1])]
        return Finding(cwe, score, message, (*steps, _step(sink, _plain(detail))), subject or warning.name)

    def _nearness_of_guess(self, sink: _Place, path: Sequence[tuple[Note, _Place]]) -> int:
        """2 if a name that nothing declares stands on the flaw's line, 1 if in a function on its path, or else 0."""
        if not self._guessed:
            return 0
        text = sink.file.source.text
        line = text[text.rfind(b"\n", 0, sink.start) + 1 : max(text.find(b"\n", sink.end), sink.end)]
        if words_in(line) & self._guessed:
            return 2
        places = (sink, *(place for _, place in path))
        functions = {(place.file, place.file.function_at(place.start)) for place in places}
        return any(words_in(file.source.text[one.start : one.end]) & self._guessed for file, one in functions if one)

    def _place(self, note: Note) -> _Place | None:
        edit, start, end = None, note.start, note.end
        if note.path == UNIT:
            (file, offset), edit = self._unit.origin(note.offset), self._unit.piece_at(note.offset).edit
            if end:
                start, end = self._unit.origin(start)[1], self._unit.origin(end - 1)[1] + 1
        else:
            file, offset = self._files.get(note.path), note.offset
        if file is None:
            return None
        if edit and edit.access:
            start, end = edit.access.call
        elif not start < end:
            token = _TOKEN.match(file.source.text, offset)
            start, end = offset, token.end() if token else offset
        return _Place(file, start, end, edit)


def _subject(message: str, sink: _Place, kind: Kind) -> str:
    if sink.edit and sink.edit.access:
        return sink.edit.access.buffer
    named = _NAMED.search(message)
    if named and not (named[0].startswith(("via", "from field")) and sink.text.endswith(named[1])):
        return _RENAMED.sub("", named[1])
    if kind.cwe in (401, 775):
        return ""
    argument = _ARGUMENT.fullmatch(sink.text) if sink.text.endswith(")") or sink.text.startswith("delete") else None
    text = argument[1] if argument and kind.cwe != 369 else sink.text
    return text if len(text) <= _LONGEST_NAME and re.search(r"\w", text) else ""


def _telling(path: Sequence[tuple[Note, _Place]]) -> list[tuple[Note, _Place]]:
    """The events, the calls in which one lies, and the last few branches that the path assumes."""
    assumed = [note for note, _ in path if note.message.startswith("Assuming")][:-_MOST_BRANCHES]
    kept: list[tuple[Note, _Place]] = []
    for note, place in path:
        if note.message.startswith("Returning from") and kept and kept[-1][0].message.startswith("Calling"):
            kept.pop()
        elif note not in assumed and (note.message.startswith("Assuming") or not _NOISE.match(note.message)):
            kept.append((note, place))
    return kept if len(kept) <= _MOST_STEPS else [*kept[: _MOST_STEPS // 2], *kept[-_MOST_STEPS // 2 :]]


def _step(place: _Place, note: str) -> Step:
    file, function = place.file, place.file.function_at(place.start)
    return Step(file.path, file.source.line_at(place.start), function.name if function else "", note, *place[1:3])


def _plain(message: str) -> str:
    message = re.sub(r"'([^']+)'", r"`\1`", _RENAMED.sub("", re.sub(r" on line \d+", "", message)))
    return message[:1].lower() + message[1:]
