"""What a library's call means for the values that it takes and gives."""

import re
from typing import NamedTuple

from poem.program.places import Constant
from poem.program.statements import Call
from poem.tasks.scan.checks.values import RESULT
from poem.tasks.scan.engine.checker import Subject
from poem.tasks.scan.library.entries import Entry
from poem.tasks.scan.library.lookup import simple_name, split_name
from poem.tasks.scan.library.positions import Position

_FREES_BY_NAME = re.compile(r"(k|v|kv|x|g_)free")
_OUTSIDE = ("remote", "local", "stored")
_USUAL, _RARE = 0.8, 0.5  # null comes with ordinary input; or the caller often knows that it cannot
_PARSES = re.compile(r"(Swift\.)?(U?Int\d*|Double|Float)(\.init)?\(_:(radix:)?\)")  # nil for text that is no number
_PARSED = 0.7
# For a type and the number of arguments, the methods whose documentation names null as a result.
_NULLABLE = {
    ("System", 1): {"getProperty getenv": _USUAL},
    ("System", 0): {"console": _USUAL},
    ("Properties", 1): {"getProperty": _USUAL},
    ("ServletRequest", 1): {"getParameter getParameterValues": _USUAL, "getAttribute": _RARE},
    ("ServletRequest", 0): {"getContentType": _USUAL},
    ("HttpServletRequest", 1): {"getHeader": _USUAL},
    ("HttpServletRequest", 0): {"getCookies getQueryString": _USUAL, "getPathInfo getRemoteUser": _RARE},
    ("HttpSession", 1): {"getAttribute": _RARE},
    ("BufferedReader", 0): {"readLine": _USUAL},
    ("File", 0): {"list listFiles": _USUAL, "getParent getParentFile": _RARE},
    ("File", 1): {"list listFiles": _USUAL},
    ("Map", 1): {"get remove": _RARE},
    ("Queue", 0): {"poll peek": _RARE},
    ("Class", 1): {"getResource getResourceAsStream": _RARE},
    ("ClassLoader", 1): {"getResource getResourceAsStream": _RARE},
    ("ZipFile", 1): {"getEntry": _RARE},
}
_NULLABLE_METHODS: dict[tuple[str, int], dict[str, float]] = {}
for (_owner, _count), _methods in _NULLABLE.items():
    for _names, _score in _methods.items():
        for _method in _names.split():
            _NULLABLE_METHODS.setdefault((_method, _count), {})[_owner] = _score
_ALWAYS_SET = re.compile(r"(java|os|user|file|path|line)\..*|PATH|HOME|(?i:host)")


class Role(NamedTuple):
    released: int | None = None
    resource: str = ""
    allocates: bool = False
    may_be_null: float = 0
    inputs: tuple[int, ...] = ()


def library_role(call: Call, subject: Subject) -> Role:
    if not isinstance(call.callee, str):
        return Role()
    context = subject.context
    for entry in context.rules("release", call.callee).allocators:
        if _applies(entry, call) and (position := _position(entry.argument, call)) is not None:
            return Role(position, entry.kind)
    for entry in context.rules("function", call.callee).allocators:
        if _applies(entry, call):
            return Role(None, entry.kind, True)
    if call.targets and not call.is_library:
        return Role()
    if context.unit.language == "c":
        is_release = len(call.arguments) == 1 and _FREES_BY_NAME.fullmatch(call.callee)
        return Role(0, "memory") if is_release else Role(inputs=_inputs(call.callee, call, subject))
    if context.unit.language == "swift":
        is_parsed = _PARSES.fullmatch(call.callee) and not any(isinstance(one, Constant) for one in call.arguments[:1])
        return Role(may_be_null=_PARSED if is_parsed else 0)
    return Role(may_be_null=_may_be_null(call.callee, call, subject))


def _applies(entry: Entry, call: Call) -> bool:
    return entry.arguments in (None, len(call.arguments) - call.has_receiver)


def _position(position: Position, call: Call) -> int | None:
    if position.base == "receiver":
        return 0 if call.has_receiver else None
    number = position.base + call.has_receiver if isinstance(position.base, int) else len(call.arguments) - 1
    return number if 0 <= number < len(call.arguments) else None


def _inputs(callee: str, call: Call, subject: Subject) -> tuple[int, ...]:
    sources = (one for one in subject.context.rules("function", callee).sources if one.kind in _OUTSIDE)
    found = {RESULT if at.base == "result" else _position(at, call) for source in sources for at in source.value}
    return tuple(sorted(number for number in found if number is not None))


def _may_be_null(callee: str, call: Call, subject: Subject) -> float:
    name = split_name(callee)
    owners = _NULLABLE_METHODS.get((name.member, len(call.arguments) - call.has_receiver))
    if not owners:
        return 0
    key = call.arguments[-1] if call.arguments else None
    if isinstance(key, Constant) and _ALWAYS_SET.fullmatch(str(key.value)):
        return 0
    return max(owners.get(simple_name(owner), 0) for owner in subject.context.ancestors(name.owner))
