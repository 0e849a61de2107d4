"""From Clang's diagnostics to findings and gaps."""

import re
from collections.abc import Iterator, Sequence

from poem.tasks.scan.analyzer.bounds import describe_access, is_layout_idiom
from poem.tasks.scan.analyzer.guards import BOUNDARY
from poem.tasks.scan.analyzer.invocation import UNIT, Diagnostic
from poem.tasks.scan.analyzer.kinds import FAILED_ALLOCATION, Kind, kind_of
from poem.tasks.scan.analyzer.mending import Outcome
from poem.tasks.scan.analyzer.outline import words_in
from poem.tasks.scan.analyzer.ownership import MAY_FAIL
from poem.tasks.scan.analyzer.paths import Event, FlawPath, Place, path_of
from poem.tasks.scan.analyzer.project import Project
from poem.tasks.scan.analyzer.scoring import UNSURE, finished_call, score_of, without_bystanders
from poem.tasks.scan.analyzer.subjects import RENAMED, cause_in, subject_of
from poem.tasks.scan.analyzer.unit import Unit
from poem.tasks.scan.findings import Finding, Gap, Step

_MOST_STEPS = 12
_MOST_BRANCHES = 3
_NOISE = re.compile(
    r"Taking |Loop condition|Control jumps| ?Execution |Left side of|'\?' condition|Entering loop|Looping back"
    r"|Loop body|'Default' branch|.*' is (?:non-null|null|not equal to|equal to|[<>]=? |true|false|0)|.*__poem'"
)
_UNDECLARED = re.compile(r"(?:undeclared|implicit declaration of) function '(\w+)'")
_OPEN_CALL = re.compile(r"(\w+)\)?\s*\([^()]*$")
_TRIED = re.compile(rb"\(\((.*?)\) == (.*)%s" % re.escape(BOUNDARY), re.DOTALL)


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
    """For one unit."""

    def __init__(self, unit: Unit, outcome: Outcome, project: Project) -> None:
        self._unit, self._outcome, self._project = unit, outcome, project
        undeclared = filter(None, (_UNDECLARED.search(one.main.message) for one in outcome.warnings))
        names = [*(one.name for one in outcome.stand_ins), *(found[1] for found in undeclared)]
        self._guessed = {name.encode() for name in names}

    def findings(self) -> Iterator[tuple[Finding, Step | None]]:
        """Each with the place in a callee from which its null pointer came back, or at which an allocation failed."""
        for warning in self._outcome.warnings:
            kind = kind_of(warning.name, warning.main.message)
            path = kind and path_of(warning, self._unit, self._project.by_path)
            if kind and path:
                path = without_bystanders(path, kind.cwe)
                if finding := self._finding(warning, self._narrowed(kind, path), path):
                    origin = _null_from_callee(path) if finding.cwe in (476, 690) else None
                    yield finding, _failure_in_callee(path) if finding.cwe == 401 else origin

    def _narrowed(self, kind: Kind, path: FlawPath) -> Kind:
        if kind.cwe == 476 and _follows_failure(path):
            return FAILED_ALLOCATION
        if kind.cwe == 416 and self._is_released_again(path.sink.place):
            return kind_of("unix.Malloc", "already released") or kind
        return kind

    def _is_released_again(self, sink: Place) -> bool:
        """The analyzer stops at the call that is given a released pointer."""
        callee = _OPEN_CALL.search(sink.before)
        if not callee or not re.match(r"\s*[,)]", sink.line[len(sink.before) :].lstrip()[len(sink.text) :]):
            return False
        function = sink.file.function_at(sink.start)
        earlier = sink.file.source.text[function.start if function else sink.start : sink.start]
        pointed_to = re.findall(rb"\b%s\b[^;=]*=\s*&?(\w+)\s*;" % callee[1].encode(), earlier)
        return not self._project.releasers.isdisjoint([callee[1].encode(), *pointed_to])

    def _finding(self, warning: Diagnostic, kind: Kind, path: FlawPath) -> Finding | None:
        sink, detail = path.sink.place, path.sink.message
        cwe, subject = kind.cwe, subject_of(path, kind.cwe, warning.main.message)
        if warning.name in ("security.ArrayBound", "-Warray-bounds"):
            cwe, subject, message = describe_access(path)
            detail = message if sink.edit else detail
        elif kind.wording and subject:
            message = kind.wording.format(f"`{subject}`")
        else:
            message = _plain(warning.main.message)
        score = score_of(kind, path, subject)
        # A name that nothing declares may be a macro that does anything.
        if cwe not in (415, 416) and words_in(sink.line.encode()) & self._guessed:
            return None
        is_guessed = cwe in (401, 457, 476) and self._passes_a_guess(path)
        is_rare = cwe == 401 and _failure_in_callee(path)  # it leaks only when memory has run out
        is_idiom = is_layout_idiom(path, cwe) or (cwe == 1335 and self._guessed and path.sink.in_macro)
        if is_guessed or is_rare or is_idiom or (cwe == 401 and _is_made_by_a_constructor(path)):
            score = min(score, UNSURE)
        events = path.events[:1] if warning.name.startswith("-W") else _telling(path.events)
        steps = [*(_step(event.place, event.message) for event in events), _step(sink, detail)]
        return Finding(cwe, score, message, tuple(steps), subject or warning.name)

    def _passes_a_guess(self, path: FlawPath) -> bool:
        places = [event.place for event in (*path.events, path.sink)] if self._guessed else []
        functions = {(place.file, place.file.function_at(place.start)) for place in places}
        return any(words_in(file.source.text[one.start : one.end]) & self._guessed for file, one in functions if one)


def _follows_failure(path: FlawPath) -> bool:
    """Whether the null pointer is the result of an allocation, or of another library call that failed."""
    cause = cause_in(path, 476)
    before = path.events[: len(path.events) if cause is None else cause + 1]
    return any(_is_failure(event) or re.match(r"Assuming that .* fails", event.message) for event in before[-4:])


def _null_from_callee(path: FlawPath) -> Step | None:
    cause = cause_in(path, 476)
    event = None if cause is None else path.events[cause]
    return _step(event.place, "") if event and finished_call(event, path.sink) else None


def _failure_in_callee(path: FlawPath) -> Step | None:
    inner = (event for event in path.events if finished_call(event, path.sink))
    return next((_step(event.place, "") for event in inner if _is_failure(event)), None)


def _is_made_by_a_constructor(path: FlawPath) -> bool:
    """What comes from further down than a wrapper of `malloc` is an object, and may be counted or owned by another."""
    allocations = (event for event in path.events if event.message == "Memory is allocated")
    return any(len(event.calls) > len(path.sink.calls) + 1 for event in allocations)


def _is_failure(event: Event) -> bool:
    edit = event.place.edit
    return bool(edit and edit.text.startswith(MAY_FAIL) and event.message == "'?' condition is true")


def _telling(path: Sequence[Event]) -> list[Event]:
    """The events, the calls in which one lies, and the last few branches that the path assumes."""
    own = [event for event in map(_in_users_words, path) if event]
    branches = [event for event in own if event.message.startswith("Assuming") and not event.in_macro]
    matter = {event.calls for event in own if event not in branches and not _is_routine(event)} | {()}
    branches = [event for event in branches if event.calls in matter][-_MOST_BRANCHES:]
    kept: list[Event] = []
    for event in own:
        if event.message.startswith("Returning from") and kept and kept[-1].message.startswith("Calling"):
            kept.pop()
        elif event in branches or event.message.startswith(("Calling", "Returning from")) or not _is_routine(event):
            kept.append(event)
    return kept if len(kept) <= _MOST_STEPS else [*kept[: _MOST_STEPS // 2], *kept[-_MOST_STEPS // 2 :]]


def _is_routine(event: Event) -> bool:
    return event.message.startswith(("Assuming", "Calling", "Returning from")) or bool(_NOISE.match(event.message))


def _in_users_words(event: Event) -> Event | None:
    """None for what happens only in our edits."""
    if not event.place.edit:
        condition = re.fullmatch(r"Assuming the condition is (\w+)", event.message)
        return event._replace(message=f"Assuming '{event.place.text}' is {condition[1]}") if condition else event
    if _is_failure(event):
        return event._replace(message=f"'{event.place.text}' may fail and return null")
    if (tried := _TRIED.fullmatch(event.place.edit.text)) and event.message == "'?' condition is true":
        value, largest = (re.sub(r"^\((.*)\)", r"\1", part.decode(errors="replace")) for part in tried.groups())
        return event._replace(message=f"The test lets '{value}' be as large as '{largest}'")
    return None


def _step(place: Place, note: str) -> Step:
    file, function = place.file, place.file.function_at(place.start)
    name = function.name if function else ""
    return Step(file.path, file.source.line_at(place.start), name, _plain(note), place.start, place.end)


def _plain(message: str) -> str:
    message = re.sub(r"(?<!\w)'(.+?)'(?![\w'])", r"`\1`", RENAMED.sub("", re.sub(r" on line \d+", "", message)))
    return message[:1].lower() + message[1:]
