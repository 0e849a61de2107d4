"""Files, sockets and the like that code opens, and on some path neither closes nor hands on.

In C, memory and streams are left to Clang's analyzer.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from poem.tasks.scan.checks.calls import Functions
from poem.tasks.scan.checks.conditions import Known
from poem.tasks.scan.checks.function import Function, Point
from poem.tasks.scan.checks.names import is_constructor, quoted, sentence
from poem.tasks.scan.checks.paths import Alias, Path, Walk, choice_steps, starting
from poem.tasks.scan.checks.values import Event
from poem.tasks.scan.findings import Finding, Step

_KEEPS = re.compile(
    r"(add|put|set|push|offer|insert|append|register|submit|execute|attach|accept|complete|close|of)\w*"
)
_WRAPS = re.compile(
    r"getChannel|get(In|Out)putStream|requireNonNull|new(Reader|Writer|Channel|\w+Stream)|socket|fdopen"
)
_GIVES_ROWS = re.compile(r"executeQuery|\w+ResultSet")
_STREAM_STEPS = re.compile(r"filter|map\w*|flatMap\w*|sorted|distinct|limit|skip|peek|onClose")
_CANNOT_THROW = re.compile(r"print\w*|format|is[A-Z]\w*|hasNext\w*|toString|append|useDelimiter")
_STREAMS = re.compile(r"f(d|re|mem)?open(64)?|tmpfile|open_memstream")
_ONLY_USES = re.compile(  # in C, any other function that is not the program's may keep a descriptor
    r"p?(read|write)v?(64)?|(send|recv)(to|from|msg)?|[lf](seek|stat|sync|truncate|chmod|chown|lock|cntl)(64)?|ioctl"
    r"|bind|listen|accept4?|connect|shutdown|[gs]etsockopt|get(sock|peer)name|mmap(64)?|isatty|readdir(64)?"
    r"|f(gets|getc|read|write|puts|printf|scanf|eof|error)|getline"
)
_OPEN_DESCRIPTOR = 3
_DEEPEST_CALL = 4


class Opening(NamedTuple):
    point: Point
    event: Event
    value: int
    kind: str
    steps: tuple[Step, ...]


def leaks(functions: Functions) -> Iterator[Finding]:
    returned: dict[str, Opening] = {}
    for function in functions.of("c", "java", "swift"):
        for opening in _openings(functions, function, returned):
            search = _Search(functions, function, opening)
            if finding := search.finding():
                yield finding
            if search.is_returned and not search.is_kept:
                returned[function.symbol] = opening


def _openings(functions: Functions, function: Function, returned: dict[str, Opening]) -> Iterator[Opening]:
    for point, event in function.events("call"):
        call = event.call
        assert call
        if function.graph.language == "c" and (call.resource == "memory" or _STREAMS.fullmatch(event.name)):
            continue
        if _builds_this(function, event):
            continue
        if call.allocates and not call.is_own:
            step = function.step(
                event.location, f"`{event.name}` {'allocates' if call.resource == 'memory' else 'opens'} it"
            )
            yield Opening(point, event, _made(event), call.resource, (step,))
        elif (callee := functions.callee(function, call)) and (inner := returned.get(callee.symbol)):
            step = function.step(event.location, f"`{event.name}` returns it")
            yield Opening(point, event, event.value, inner.kind, (*inner.steps, step))


def _made(event: Event) -> int:
    call = event.call
    return call.arguments[0] if call and is_constructor(call.callee) and call.has_receiver else event.value


def _builds_this(function: Function, event: Event) -> bool:
    """After `super(...)`, whoever made the object must close it."""
    return _made(event) != event.value and function.inputs.get(_made(event)) == ("parameter", 0)


class _Search:
    def __init__(self, functions: Functions, function: Function, opening: Opening) -> None:
        self._functions, self._function, self._opening = functions, function, opening
        self._known: Known = function.conditions.not_null if function.graph.language == "java" else _OPEN_DESCRIPTOR
        self._unprotected: Event | None = None  # a use of it that may throw past the close
        self._rows: set[int] = set()  # the results of a statement, which must stay open for them
        self._name = function.graph.names.get(opening.value, "")
        self.is_returned = self.is_kept = self._is_closed = False

    def finding(self) -> Finding | None:
        function, opening = self._function, self._opening
        start = starting(function, opening.point, opening.value, self._known)
        owner = self._owner()
        if owner is not None and _is_given_up(self._functions, function, owner):
            start.aliases[owner] = Alias()
        ends = Walk(function, self._visit, self._functions.returns).ends(start, opening.point[1] + 1)
        paths = [path for path in ends if function.graph.language != "c" or not self._compares_it(path)]
        if paths:
            path = max(paths, key=lambda one: (self._score(one), -len(one.choices)))
            steps = choice_steps(function, list(path.choices[-3:])) if self._is_closed or self.is_returned else []
            return self._report(self._score(path), steps, " on every path" if steps else "")
        if self._unprotected and self._is_closed:
            step = function.step(self._unprotected.location, f"`{self._unprotected.name}` may throw")
            return self._report(0.7, [step], f" if `{self._unprotected.name}` throws")
        return None

    def _compares_it(self, path: Path) -> bool:
        """As `if (descriptor != other) close(descriptor)` does."""
        conditions = (self._function.blocks[choice.block].condition for choice in path.choices)
        deciders = self._function.conditions.deciders
        return any(not path.aliases.keys().isdisjoint(deciders(one)) for one in conditions if one is not None)

    def _owner(self) -> int | None:
        """Closing a connection closes its statements, and closing those their results."""
        call = self._opening.event.call
        return call.arguments[0] if call and call.has_receiver and call.callee.startswith("java.sql.") else None

    def _exceptions(self, path: Path) -> list[Event]:
        blocks = (self._function.blocks[choice.block] for choice in path.choices if choice.is_exception)
        return [block.events[-1] for block in blocks if block.events]

    def _score(self, path: Path) -> float:
        thrown = self._exceptions(path)
        if self._function.graph.language == "c" and self._function.graph.function == "main":
            return 0.3  # the process ends there
        if not thrown:
            return 0.6 if self.is_kept else 0.75 if self._is_closed or self.is_returned else 0.85
        call = thrown[0].call
        is_its_use = (
            call
            and not _wraps(thrown[0])
            and not path.aliases.keys().isdisjoint(call.arguments)
            and not _CANNOT_THROW.fullmatch(thrown[0].name)
        )
        return 0.7 if is_its_use and len(thrown) == 1 and not self.is_kept and not self.is_returned else 0.5

    def _report(self, score: float, steps: list[Step], when: str) -> Finding:
        opening = self._opening
        cwe, verb = (401, "freed") if opening.kind == "memory" else (772, "closed")
        cwe = 775 if self._function.graph.language == "c" else cwe
        name = quoted(self._name) if self._name else f"the result of `{opening.event.name}`"
        note = f"{name} is not {verb}{when}" if when else f"{name} is never {verb}"
        last = opening.steps[-1]
        trace = (
            (*opening.steps, *steps, last._replace(note=note))
            if steps
            else (*opening.steps[:-1], last._replace(note=f"{last.note}, and {note}"))
        )
        return Finding(cwe, score, sentence(note), trace, self._name or opening.event.name)

    def _visit(self, event: Event, path: Path) -> bool:
        call = event.call
        if not call:
            if event.value in self._rows and event.kind in ("return", "store"):
                self.is_kept = True
                return False
            if event.value in path.aliases and event.kind in ("return", "store"):
                self.is_returned |= event.kind == "return"
                self.is_kept |= event.kind == "store"
                return False
            return True
        positions = [number for number, argument in enumerate(call.arguments) if argument in path.aliases]
        if not positions:
            return True
        if call.released in positions or event.name in ("isClosed", "isOpen"):
            self._is_closed = True
            return False
        if _GIVES_ROWS.fullmatch(event.name):
            self._rows.add(event.value)
        if _wraps(event) and not (call.is_own or _builds_this(self._function, event)):
            path.aliases[made := _made(event)] = Alias()
            path.facts = path.facts | {made: self._known}
            self._name = self._name or self._function.graph.names.get(made, "")
        elif any(_takes(self._functions, self._function, event, position, _DEEPEST_CALL) for position in positions):
            self.is_kept = True
            return False
        elif (
            self._function.graph.language == "java"
            and not call.is_protected
            and not _CANNOT_THROW.fullmatch(event.name)
        ):
            self._unprotected = self._unprotected or event
        return True


def _wraps(event: Event) -> bool:
    """Closing what the call gives closes the value too."""
    call = event.call
    assert call
    if is_constructor(call.callee):
        return True
    is_step = call.callee.startswith("java.util.stream.") and _STREAM_STEPS.fullmatch(event.name)
    return bool(is_step or _WRAPS.fullmatch(event.name))


def _takes(functions: Functions, function: Function, event: Event, position: int, depth: int) -> bool:
    """The callee may close this argument or keep it."""
    call = event.call
    assert call
    if call.released == position or _wraps(event):
        return True
    if call.has_receiver and position == 0:
        return event.name == "register"  # a channel, with a selector
    if not call.targets and function.graph.language == "c":
        return not _ONLY_USES.fullmatch(event.name)
    if not call.targets:
        return not call.callee or call.callee.startswith("?") or bool(_KEEPS.fullmatch(event.name))
    callee = functions.callee(function, call)
    if not callee or not depth:
        return True
    parameters = [value for value, definition in callee.inputs.items() if definition == ("parameter", position)]
    return not parameters or _is_given_up(functions, callee, parameters[0], depth - 1)


def _is_given_up(functions: Functions, function: Function, value: int, depth: int = _DEEPEST_CALL) -> bool:
    return any(
        _takes(functions, function, event, event.call.arguments.index(copy), depth)
        if event.call
        else event.kind in ("store", "return")
        for copy in function.copies([value])
        for _, event in function.mentions.get(copy, ())
    )
