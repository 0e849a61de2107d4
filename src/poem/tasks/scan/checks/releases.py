"""Use after release and double release, in C and with Swift's unsafe pointers. No file needs to compile."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from poem.program.statements import ENTRY
from poem.tasks.scan.checks.calls import Functions, bound_inputs
from poem.tasks.scan.checks.conditions import Known
from poem.tasks.scan.checks.function import Function, Point
from poem.tasks.scan.checks.names import quoted, sentence
from poem.tasks.scan.checks.paths import Alias, Path, Walk, starting
from poem.tasks.scan.checks.tracking import Reach, Tracker
from poem.tasks.scan.checks.values import Event
from poem.tasks.scan.findings import Finding, Step

_OPEN_DESCRIPTOR = 3  # it passes the tests of pointers and of descriptors alike


class Release(NamedTuple):
    value: int
    kind: str
    steps: tuple[Step, ...]


def released_values(functions: Functions) -> Iterator[Finding]:
    trackers = {
        "memory": Tracker(functions, _used, avoids_tests=False),
        "resource": Tracker(functions, _released, avoids_tests=False),
    }
    always: dict[str, list[Release]] = {}  # the inputs that a procedure releases on every path
    returned: dict[str, Release] = {}
    for function in functions.of("c", "swift"):
        found = list(_releases(functions, function, always, returned))
        for point, event, release in found:
            holders = function.holders([release.value], event.memory or {})
            if event.call and event.call.is_own and functions.may_change(function, event.call, holders):
                continue
            known: Known = _OPEN_DESCRIPTOR if release.kind == "resource" else function.conditions.not_null
            start = starting(function, point, release.value, known)
            outcome = trackers[release.kind].follow(function, start, point[1] + 1)
            if harm := outcome.surest:
                yield _finding(release, harm)
            for result in outcome.results:
                if not result.after and not result.before:
                    returned[function.symbol] = release._replace(
                        steps=(*release.steps, result.steps[-1]._replace(note="it is returned"))
                    )
        inputs = {release.value: release for _, _, release in found if release.value in function.inputs}
        always[function.symbol] = [
            release
            for value, release in inputs.items()
            if _is_sure(functions, function, value, [event for _, event, one in found if one.value == value])
        ]


def _releases(
    functions: Functions, function: Function, always: dict[str, list[Release]], returned: dict[str, Release]
) -> Iterator[tuple[Point, Event, Release]]:
    for point, event in function.events("call"):
        call = event.call
        assert call
        if call.released is not None:
            value, verb = call.arguments[call.released], "freed" if call.resource == "memory" else "closed"
            is_harmless = function.graph.language == "swift" and call.resource != "memory" and call.has_receiver
            if function.values[value][0] != "literal" and not is_harmless:
                step = function.step(event.location, f"{quoted(call.names[call.released])} is {verb}")
                yield point, event, Release(value, call.resource, (step,))
        elif callee := functions.callee(function, call):
            step = function.step(event.location, f"`{event.name}` is called")
            if release := returned.get(callee.symbol):
                yield point, event, Release(event.value, release.kind, (step, *release.steps))
            bound = bound_inputs(function, event, callee) if always.get(callee.symbol) else {}
            for release in always.get(callee.symbol, ()):
                if release.value in bound and function.values[bound[release.value]][0] != "literal":
                    yield point, event, Release(bound[release.value], release.kind, (step, *release.steps))


def _is_sure(functions: Functions, function: Function, value: int, releases: Collection[Event]) -> bool:
    """No path returns without a release, as long as the value and the pointers that lead to it are not null."""
    facts: dict[int, Known] = {base: function.conditions.not_null for base, _ in function.holders([value], {})}
    results = {release.value for release in releases}
    walk = Walk(function, lambda event, _: not event.call or event.value not in results, functions.returns)
    return next(walk.ends(Path(ENTRY, {value: Alias()}, facts | {value: _OPEN_DESCRIPTOR})), None) is None


def _released(_: Function, event: Event, aliases: Collection[int]) -> int | None:
    call = event.call
    value = call.arguments[call.released] if call and call.released is not None else None
    return value if value in aliases else None


def _used(function: Function, event: Event, aliases: Collection[int]) -> int | None:
    call = event.call
    if not call:
        return event.value if event.kind == "use" and event.value in aliases else None
    if call.targets:
        return _released(function, event, aliases)
    given = next((argument for argument in call.arguments if argument in aliases), None)
    texts = (function.values[argument] for argument in call.arguments)
    return None if given is None or any(text[0] == "literal" and "%p" in str(text[1]) for text in texts) else given


def _finding(release: Release, harm: Reach) -> Finding:
    name, call = quoted(harm.name), harm.event.call
    score = 0.5 if harm.after + harm.within else 0.8 if harm.before else 0.85
    if call and call.released is not None:
        cwe, verb = (415, "freed") if release.kind == "memory" else (1341, "closed")
        note, message = f"{name} is {verb} again", f"{name} is {verb} twice"
    else:
        cwe, note = 416, f"{name} is passed to `{harm.event.name}`" if call else f"{name} is used"
        message = f"{note} after it was freed"
    trace = (*release.steps, *harm.steps[:-1], harm.steps[-1]._replace(note=note))
    return Finding(cwe, score, sentence(message), trace, harm.name)
