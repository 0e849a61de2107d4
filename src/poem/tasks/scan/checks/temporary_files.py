"""Files that are made in a shared folder under a name that another user can take first."""

import re
from collections.abc import Iterator

from poem.tasks.scan.checks.calls import Functions
from poem.tasks.scan.checks.function import Function
from poem.tasks.scan.checks.names import quoted, sentence
from poem.tasks.scan.checks.races import O_CREAT, O_EXCL, open_mode
from poem.tasks.scan.checks.values import Event, operands
from poem.tasks.scan.findings import Finding, Step

_SHARED = re.compile(r"(/var|/private)?/tmp(/|$)|/dev/shm/|java\.io\.tmpdir$")
_BUILDS_IN_PLACE = re.compile(r"sn?printf|str[nl]?cpy|File")  # the first argument from the others
_BUILDS = re.compile(r"get|of|resolve|toPath|format|getProperty|URL|appendingPathComponent|strdup|concat")
_UNGUESSABLE = re.compile(r"(?i).*(random|uuid|mk[sd]temp|createTemp|unique).*")
_WRITES = re.compile(
    r"File(OutputStream|Writer)|Print(Writer|Stream)|new(OutputStream|BufferedWriter)|write(String)?|createFile"
)


def temporary_files(functions: Functions) -> Iterator[Finding]:
    for function in functions.of("c", "java", "swift"):
        calls = [event for _, event in function.events("call")]
        if any(event.name == "createTempFile" for event in calls):
            yield from _made_again(function, calls)
        shared = {
            number
            for number, one in enumerate(function.values)
            if one[0] == "literal" and isinstance(one[1], str) and _SHARED.match(one[1])
        }
        if shared and not any(_UNGUESSABLE.fullmatch(event.name) for event in calls):
            yield from _guessable(function, calls, shared)


def _guessable(function: Function, calls: list[Event], shared: set[int]) -> Iterator[Finding]:
    steps: list[Step] = []
    for event in calls:
        call = event.call
        assert call
        given = [number for number, value in enumerate(call.arguments) if _is_made_of(function, value, shared)]
        if not given or call.is_own:
            continue
        if _BUILDS_IN_PLACE.fullmatch(event.name) or _BUILDS.fullmatch(event.name):
            shared.add(event.value if _BUILDS.fullmatch(event.name) else call.arguments[0])
            steps = steps or [function.step(event.location, "the name is in a folder that all users share")]
        elif _creates(function, event, given[0]):
            name = quoted(call.names[given[0]]) if call.names[given[0]] else "the file"
            step = function.step(event.location, f"`{event.name}` follows a link or takes a file that is there already")
            message = sentence(f"{name} is created in a shared folder under a name that can be guessed")
            yield Finding(377, 0.75, message, (*steps, step), event.name)


def _is_made_of(function: Function, value: int, shared: set[int], depth: int = 6) -> bool:
    definition = function.values[value]
    if value in shared or not depth or definition[0] in ("result", "content"):
        return value in shared
    return any(_is_made_of(function, one, shared, depth - 1) for one in operands(definition)[:1])


def _creates(function: Function, event: Event, position: int) -> bool:
    assert event.call
    if (mode := open_mode(function, event)) is not None:
        return position == 0 and mode & (O_CREAT | O_EXCL) == O_CREAT
    if function.graph.language == "c" or not _WRITES.fullmatch(event.name):
        return False
    if function.graph.language == "java" and event.name == "createFile":  # it fails if the file exists
        return False
    options = (function.values[value] for value in event.call.arguments)
    cells = (function.cell_name(option[1]) for option in options if option[0] == "content")
    return position == event.call.has_receiver and not any(
        name.endswith(("CREATE_NEW", "withoutOverwriting")) for name in cells
    )


def _made_again(function: Function, calls: list[Event]) -> Iterator[Finding]:
    """`File.createTempFile` leaves its file readable to all, and a folder in its place can be made by anyone."""
    for made in calls:
        if made.call and made.call.callee == "java.io.File.createTempFile":
            uses = {event.name: event for event in calls if event.call and event.call.arguments[:1] == (made.value,)}
            name = function.graph.names.get(made.value, "")
            first = function.step(made.location, "`createTempFile` makes the file")
            if "delete" in uses and (folder := uses.get("mkdir") or uses.get("mkdirs")):
                trace = (
                    first,
                    function.step(uses["delete"].location, "it is deleted"),
                    function.step(folder.location, "a folder takes its name"),
                )
                message = f"another user can take the name of {quoted(name)} between `delete` and `{folder.name}`"
                yield Finding(377, 0.85, sentence(message), trace, name)
            elif "setReadable" not in uses and len(made.call.arguments) == 2:
                yield Finding(
                    378, 0.5, sentence(f"{quoted(name)} is a temporary file that all users can read"), (first,), name
                )
