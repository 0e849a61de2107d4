"""Getting a unit to compile, since the analyzer looks at none that has an error.

A name that nothing declares gets a stand-in. What still fails is blanked: our own edits first, then a function's body
or a declaration. No byte moves, so offsets keep their meaning.
"""

import re
import time
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from poem.frontend.job import Job
from poem.program.c.include_folders import content_of
from poem.tasks.scan.analyzer.edits import Span
from poem.tasks.scan.analyzer.invocation import PRELUDE, STAND_INS, UNIT, Diagnostic, Note, for_windows, run_analyzer
from poem.tasks.scan.analyzer.outline import Function, Item, Outline, outline
from poem.tasks.scan.analyzer.stand_ins import StandIn, stand_in_for

_MOST_ROUNDS = 10
_ROUNDS_OF_GUESSING = 5
_NOT_A_LINE_BREAK = bytes(byte if byte in b"\r\n" else ord(" ") for byte in range(256))
_INITIALISERS = re.compile(rb"(?<!:):(?!:)|\btry\b")


class Request(NamedTuple):
    job: Job
    text: bytes
    insertions: Sequence[Span]
    donors: Sequence[Span]
    stand_ins: Sequence[StandIn] = ()  # that its headers are known to need
    rounds: int = _MOST_ROUNDS


class Outcome(NamedTuple):
    warnings: Sequence[Diagnostic]
    left_out: Sequence[tuple[int, str]]  # an offset in each function that has an error, and that error
    stand_ins: Sequence[StandIn]
    headers: Sequence[str]
    failure: str = ""  # why nothing was analysed


def analyse_mended(request: Request) -> Outcome:
    """Raises `CompileError` past a limit."""
    mender, deadline = _Mender(request), time.monotonic() + 2 * request.job.timeout
    headers: dict[str, None] = {}
    for number in range(request.rounds):
        run = run_analyzer(request.job, mender.texts(), max(1, deadline - time.monotonic()))
        headers |= dict.fromkeys(run.headers)
        errors = [diagnostic for diagnostic in run.diagnostics if diagnostic.is_error]
        if not errors:
            return Outcome(run.diagnostics, mender.left_out, list(mender.stand_ins.values()), list(headers))
        if not number and (job := for_windows(request.job, run.headers)):
            request = request._replace(job=job, stand_ins=())
            mender = _Mender(request)
        elif not mender.mend(errors, may_guess=number < _ROUNDS_OF_GUESSING):
            break
    return Outcome([], [], [], list(headers), errors[0].main.message)


@lru_cache(64)
def _outline(text: bytes, is_cpp: bool) -> Outline:
    return outline(text, is_cpp=is_cpp)[0]


class _Mender:
    def __init__(self, request: Request) -> None:
        self.stand_ins = {one.name: one for one in request.stand_ins}
        self.left_out: list[tuple[int, str]] = []
        self._request = request
        self._originals = {UNIT: request.text, PRELUDE: request.job.prelude.encode(errors="surrogateescape")}
        self._texts = {path: bytearray(text) for path, text in self._originals.items()}
        self._refuted: set[str] = set()
        self._blanked: set[tuple[str, Span]] = set()

    def texts(self) -> dict[str, bytes]:
        changed = {UNIT, PRELUDE, *(path for path, _ in self._blanked)}
        stand_ins = "".join(f"{one.text}\n" for one in self.stand_ins.values()).encode()
        return {STAND_INS: stand_ins} | {path: bytes(text) for path, text in self._texts.items() if path in changed}

    def mend(self, errors: Sequence[Diagnostic], *, may_guess: bool) -> bool:
        """False if nothing could be done. An error may follow from another, so it waits while a guess is tried."""
        before = self.texts()
        if not self._refute(errors):
            parts: dict[tuple[str, Function | Item | None], list[Diagnostic]] = {}
            for error in errors:
                parts.setdefault((error.main.path, self._part_at(error.main)), []).append(error)
            known, is_waiting = set(self.stand_ins), False
            for (path, part), own in parts.items():
                if may_guess and self._guess(own, part, known):
                    is_waiting |= not _in_body(part, own[0].main)
                elif not is_waiting or (isinstance(part, Item) and part.kind == "directive"):
                    self._remove(path, part, own[0])
        return self.texts() != before

    def _refute(self, errors: Sequence[Diagnostic]) -> bool:
        """Withdraws the stand-ins that clash with real declarations."""
        lines, names = self.texts()[STAND_INS], list(self.stand_ins)
        notes = (note for error in errors for note in (error.main, *error.notes) if note.path == STAND_INS)
        clashes = (note for note in notes if not note.message.endswith("declared here") or "previous" in note.message)
        refuted = {names[lines.count(b"\n", 0, note.offset)] for note in clashes if note.offset < len(lines)}
        self._refuted |= refuted
        self.stand_ins = {name: one for name, one in self.stand_ins.items() if name not in refuted}
        return bool(refuted)

    def _guess(self, errors: Sequence[Diagnostic], part: Function | Item | None, known: set[str]) -> bool:
        """Whether a new stand-in may mend the first of them."""
        if self._is_ours(errors[0].main) or (self._donor_of(errors[0]) and isinstance(part, Function)):
            return False
        helps = []
        for error in errors:
            place = next((note for note in error.notes[::-1] if note.message.startswith("expanded")), error.main)
            in_function = _in_body(part, error.main)
            found = stand_in_for(error.main.message, self._text(place.path), place.offset, in_function=in_function)
            helps.append(bool(found and found.name not in known and found.name not in self._refuted))
            if found and helps[-1]:
                self.stand_ins.setdefault(found.name, found)
        return helps[0]

    def _remove(self, path: str, part: Function | Item | None, error: Diagnostic) -> None:
        donor = self._donor_of(error)
        if part and self._is_ours(error.main):
            spans = [span for span in self._request.insertions if span[0] < part.end and part.start < span[1]]
            own = [span for span in spans if span[0] <= error.main.offset < span[1]]
            is_whole = self._request.text[slice(*own[0])].endswith((b"], ", b"; "))
            for span in own if is_whole or not spans else spans:
                self._blank(UNIT, span)
        elif donor and (path != UNIT or not isinstance(part, Function) or not _in_body(part, error.main)):
            self._blank(UNIT, donor, directives_too=True)
        elif isinstance(part, Function):
            self._leave_out(path, part, error.main)
        elif part:
            self._blank(path, (part.start, part.end), directives_too=part.kind == "directive")
            if path == UNIT:
                inner = (one for one in self._outline(path).functions if part.start <= one.start < part.end)
                self.left_out += [(one.body, error.main.message) for one in inner]
        elif donor:
            self._blank(UNIT, donor, directives_too=True)

    def _leave_out(self, path: str, function: Function, error: Note) -> None:
        """Its declaration stays if it can, so that its callers still compile."""
        text, start = self._text(path), function.body
        if path == UNIT:
            self.left_out.append((function.body, error.message))
        if function.is_old_style:
            start = function.parameters[1]
        elif initialisers := _INITIALISERS.search(text, function.parameters[1], function.body):
            start = initialisers.start()
        if error.offset <= start or function.is_qualified or (path, (start, function.end)) in self._blanked:
            self._blank(path, (function.start, function.end))
            return
        self._blank(path, (start, function.end))
        text[function.end - 1] = ord(";")
        if function.is_old_style:
            self._blank(path, (function.parameters[0] + 1, function.parameters[1] - 1))

    def _blank(self, path: str, span: Span, *, directives_too: bool = False) -> None:
        text = self._text(path)
        for start, end in [span] if directives_too else self._between_directives(path, span):
            text[start:end] = text[start:end].translate(_NOT_A_LINE_BREAK)
        self._blanked.add((path, span))

    def _between_directives(self, path: str, span: Span) -> Iterator[Span]:
        start, end = span
        for item in self._outline(path).items:
            is_inside = item.kind == "directive" and start <= item.start < end
            if is_inside and b"include" not in self._originals[path][item.start : item.start + 20]:
                yield start, item.start
                start = item.end
        yield start, max(start, end)

    def _is_ours(self, note: Note) -> bool:
        inside = (span for span in self._request.insertions if span[0] <= note.offset < span[1])
        return note.path == UNIT and any((UNIT, span) not in self._blanked for span in inside)

    def _donor_of(self, error: Diagnostic) -> Span | None:
        offset = error.main.offset if error.main.path == UNIT else error.included_at
        return next((span for span in self._request.donors if offset and span[0] <= offset < span[1]), None)

    def _part_at(self, note: Note) -> Function | Item | None:
        found = self._outline(note.path)
        items = found.items[: bisect_right(found.items, note.offset, key=lambda item: item.start)]
        if items and items[-1].kind == "directive" and note.offset <= items[-1].end:
            return items[-1]
        parts: list[Function | Item] = [*found.functions, *(item for item in items[::-1] if item.kind == "declaration")]
        return next((part for part in parts if part.start <= note.offset < part.end), None)

    def _outline(self, path: str) -> Outline:
        self._text(path)
        return _outline(self._originals[path], self._request.job.language == "cpp")

    def _text(self, path: str) -> bytearray:
        if path not in self._texts:
            self._originals[path] = content_of(path)
            self._texts[path] = bytearray(self._originals[path])
        return self._texts[path]


def _in_body(part: Function | Item | None, note: Note) -> bool:
    return isinstance(part, Function) and note.offset > part.body
