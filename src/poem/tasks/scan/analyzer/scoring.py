"""How sure a report is, from the checker that made it and from what its path assumes.

The analyzer takes any branch that it cannot rule out. A branch in the flawed function is one that its author allowed
for. One inside a callee or a macro often depends on an invariant that the caller knows and the analyzer does not.
"""

import re

from poem.tasks.scan.analyzer.kinds import Kind
from poem.tasks.scan.analyzer.paths import Event, FlawPath, Place
from poem.tasks.scan.analyzer.subjects import cause_in, released_at

UNSURE = 0.6
UNLIKELY = 0.3
_ASIDE = 0.25  # of a kind's doubt, for a branch that hardly bears on the flaw
_IN_A_CALLEE = 2
_INVARIANT = 0.25
_USUAL = re.compile(r"Assuming (?:.* is (?:non-null|not equal to (?:null|NULL))|that '\w+' is successful)")
_CHOICE = re.compile(r"Assuming|Control jumps to the 'default'|'Default' branch")
_COUNTS_USERS = re.compile(r"--|ref|count|cnt", re.IGNORECASE)


def without_bystanders(path: FlawPath, cwe: int) -> FlawPath:
    """What a caller assumed before a call that takes nothing from it has no part in a flaw that starts in that call."""
    cause, first = cause_in(path, cwe), 0
    for number, event in enumerate(path.events[:cause]):
        if event.message.startswith("Calling") and event.place in path.sink.calls and event.place.arguments == [""]:
            first = number
    kept = [event for event in path.events[:first] if not event.message.startswith("Assuming")]
    return path._replace(events=[*kept, *path.events[first:]])


def score_of(kind: Kind, path: FlawPath, subject: str) -> float:
    cause = cause_in(path, kind.cwe)
    variable = re.search(r"\w+", subject)
    doubt = 0.0
    for number, event in enumerate(path.events):
        if event.message.startswith("Assuming") and not event.place.edit:
            doubt += _doubt(kind, path, number, cause, variable[0] if variable else "")
    function = path.sink.place.file.function_at(path.sink.place.start)
    if kind.cwe in (401, 775) and function and function.name == "main":  # the process ends there
        return UNLIKELY
    score = kind.score - doubt
    if _is_unsure(kind.cwe, path, cause):
        score = min(score - 0.1, UNSURE)
    return round(max(score, UNLIKELY), 2)


def _doubt(kind: Kind, path: FlawPath, number: int, cause: int | None, variable: str) -> float:
    event = path.events[number]
    call = finished_call(event, path.sink)
    holds_cause = call is not None and cause is not None and call in path.events[cause].calls
    is_after = cause is None or number >= cause
    if event.in_macro and not call and kind.cwe in (415, 416) and _is_given(event.place, variable):
        return _INVARIANT  # such as a list's, from which the macro removes it
    if call and (holds_cause or _is_given(call, variable)):
        if kind.cwe in (415, 416) and _COUNTS_USERS.search(event.place.text):
            return _INVARIANT
        if kind.cwe in (401, 775) and not holds_cause and not call.before and not _USUAL.match(event.message):
            return _INVARIANT  # its result is ignored, so the caller knows that it keeps the pointer
        if not _USUAL.match(event.message):
            return kind.doubt * _IN_A_CALLEE
    return kind.doubt * (1 if is_after and not call and not _USUAL.match(event.message) else _ASIDE)


def _is_unsure(cwe: int, path: FlawPath, cause: int | None) -> bool:
    if cwe in (401, 775):
        return _is_in_union(path)
    if cwe in (415, 416) and cause is not None:
        return _leaves_a_container(path, cause)
    if cwe == 476:
        if cause is not None and _is_chosen_by_a_macro(path, cause):
            return True
        # A callee that returns null only sometimes does so for reasons that its caller may have ruled out.
        returns = (event for event in path.events if event.message.startswith("Returning null"))
        calls = {call for event in returns if (call := finished_call(event, path.sink))}
        return _chooses_in(path, calls)
    if cwe == 457:  # a callee whose result is looked at says by it whether it has written
        silent = (event for event in path.events if event.message.startswith("Returning without writing"))
        calls = {call for event in silent if (call := finished_call(event, path.sink)) and call.before}
        return _chooses_in(path, calls)
    return False


def _chooses_in(path: FlawPath, calls: set[Place]) -> bool:
    return any(_CHOICE.match(event.message) and not calls.isdisjoint(event.calls) for event in path.events)


def _is_chosen_by_a_macro(path: FlawPath, cause: int) -> bool:
    """An accessor such as `(c->has_x ? c->x : NULL)` is used where the author knows which side holds."""
    line = path.events[cause].place.line
    assumed = (event for event in path.events[: cause + 1] if event.message.startswith("Assuming"))
    return any(event.in_macro and event.place.line == line for event in assumed)


def _leaves_a_container(path: FlawPath, cause: int) -> bool:
    """The analyzer does not know that an element which was taken out of a list or a tree is no longer found there."""
    release, sink = path.events[cause], path.sink.place
    released = released_at(release.place)
    earlier = (event for event in path.events[:cause] if event.in_macro and len(event.place.arguments) > 1)
    if released and released not in re.findall(r"\w+", sink.line):
        return any(released in event.place.arguments for event in earlier)
    call = finished_call(release, path.sink) or release.place
    return len(call.arguments) > 1 and call.file is sink.file and sink.start <= call.start and not path.sink.calls


def _is_in_union(path: FlawPath) -> bool:
    """The analyzer loses a pointer that is stored in one member and read from another."""
    member = re.search(r"\.(\w+)'", path.sink.message)
    text = path.sink.place.file.source.text
    return bool(member and re.search(rb"\bunion\b[^{};]*\{[^{}]*\b%s\b" % member[1].encode(), text))


def finished_call(event: Event, sink: Event) -> Place | None:
    """The outermost in which the event lies, and the flaw does not."""
    return next((call for depth, call in enumerate(event.calls) if sink.calls[depth : depth + 1] != (call,)), None)


def _is_given(call: Place, variable: str) -> bool:
    return bool(variable) and any(variable in re.findall(r"\w+", argument) for argument in call.arguments)
