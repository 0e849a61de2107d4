"""The path of one of Clang's reports, which speaks of a unit, as events in the user's files."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from poem.tasks.scan.analyzer.edits import Edit, Span, parts_in_brackets
from poem.tasks.scan.analyzer.files import File
from poem.tasks.scan.analyzer.invocation import UNIT, Diagnostic, Note
from poem.tasks.scan.analyzer.unit import Unit

_TOKEN = re.compile(rb"\w+(?:(?:->|\.)\w+)*|\S")
_ABOUT_A_MACRO = ("expanded from", "(skipping")
_LONGEST_CALL = 2000


class Place(NamedTuple):
    file: File
    start: int
    end: int
    edit: Edit | None  # of ours, in which Clang's note lies

    @property
    def text(self) -> str:
        return self._read((self.start, self.end))

    @property
    def line(self) -> str:
        text = self.file.source.text
        return self._read((text.rfind(b"\n", 0, self.start) + 1, max(text.find(b"\n", self.end), self.end)))

    @property
    def before(self) -> str:
        """What precedes it on its line."""
        return self._read((self.file.source.text.rfind(b"\n", 0, self.start) + 1, self.start))

    @property
    def arguments(self) -> list[str]:
        """Of the function or macro whose call starts here."""
        written = self.file.source.text[self.start : self.start + _LONGEST_CALL]
        call = re.match(rb"[\w:.>-]+\s*\(", written)
        spans = parts_in_brackets(written, call.end() - 1) if call else []
        return [self._read((self.start + start, self.start + end)) for start, end in spans]

    def _read(self, span: Span) -> str:
        return " ".join(self.file.source.text[slice(*span)].decode(errors="replace").split())


class Event(NamedTuple):
    message: str
    place: Place
    calls: tuple[Place, ...]  # within which it happens, the outermost first
    in_macro: bool


class FlawPath(NamedTuple):
    events: Sequence[Event]
    sink: Event


def path_of(warning: Diagnostic, unit: Unit, files: Mapping[str, File]) -> FlawPath | None:
    """None if the flaw is not in the scanned `files`, which are given by their real paths."""
    events: list[Event] = []
    calls: list[Place | None] = []
    notes, detail = warning.notes, warning.main.message
    for note, following in zip(notes, [*notes[1:], None], strict=False):
        if note.message.startswith(_ABOUT_A_MACRO):
            continue
        place = _place(note, unit, files)
        if note.message.startswith(("Returning from", "Returned allocated", "Returning; ")) and calls:
            calls.pop()
        if place:
            in_macro = bool(following and following.message.startswith(_ABOUT_A_MACRO))
            events.append(Event(note.message, place, tuple(filter(None, calls)), in_macro))
        if note.message.startswith("Calling"):
            calls.append(place)
    if not warning.name.startswith("-W"):
        # The analyzer says it again, at length, as the path's last note.
        last = next((note for note in notes[::-1] if not note.message.startswith(_ABOUT_A_MACRO)), warning.main)
        if (last.path, last.offset) == (warning.main.path, warning.main.offset) and "ing " not in last.message[:9]:
            detail = last.message
        events = [event for event in events if event.message not in (detail, warning.main.message)]
    within = [call for call in calls if call]
    # If it lies in a library's header, the call that leads there is at fault.
    sink = _place(warning.main, unit, files) or (within.pop() if within else None)
    if sink and sink.edit and sink.file.source.text.startswith(b"{", sink.start) and within:  # in a summary
        sink = within.pop()
    if sink is None or (sink.edit and warning.name.startswith("-W")):
        return None
    in_macro = bool(notes) and notes[0].message.startswith(_ABOUT_A_MACRO)
    return FlawPath(events, Event(detail, sink, tuple(within), in_macro))


def _place(note: Note, unit: Unit, files: Mapping[str, File]) -> Place | None:
    edit, start, end = None, note.start, note.end
    if note.path == UNIT:
        (file, offset), edit = unit.origin(note.offset), unit.piece_at(note.offset).edit
        if end:
            start, end = unit.origin(start)[1], unit.origin(end - 1)[1] + 1
    else:
        file, offset = files.get(note.path), note.offset
    if file is None:
        return None
    if edit and edit.access:
        start, end = edit.access.call
    elif edit or not start < end:
        token = _TOKEN.match(file.source.text, offset)
        start, end = offset, token.end() if token else offset
    return Place(file, start, end, edit)
