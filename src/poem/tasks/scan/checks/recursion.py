"""Procedures in which every path calls the procedure itself."""

from collections.abc import Iterator

from poem.program.statements import ENTRY, EXIT, Assign, Branch, Call, Load
from poem.tasks.scan.checks.statements import definition_of, statements_of
from poem.tasks.scan.engine.checker import Subject
from poem.tasks.scan.findings import Finding


def endless_recursion(subject: Subject) -> Iterator[Finding]:
    procedure = subject.body.procedure
    calls = [one for one in statements_of(subject) if isinstance(one, Call) and _is_recursive(one, subject)]
    if not calls:
        return
    pending, seen, met = [ENTRY], {ENTRY}, []
    while pending:
        block = procedure.blocks[number := pending.pop()]
        if call := next((call for call in calls if call in block.statements), None):
            met.append(call)
            continue
        if number == EXIT or not block.successors:
            return
        last, following = block.statements[-1] if block.statements else None, block.successors
        if isinstance(last, Branch):
            following = [one for side, one in enumerate(following) if subject.constants.allows(last, side == 0)]
        new = {*following, *([] if block.handler is None else [block.handler])} - seen
        seen |= new
        pending += new
    if met:
        name, first = procedure.name, min(call.location for call in met)
        message = f"`{name}` calls itself on every path, so it never returns"
        yield Finding(
            674, 0.85 if procedure.is_active else 0.5, message, (subject.step(first, f"`{name}` calls itself"),), name
        )


def _is_recursive(call: Call, subject: Subject) -> bool:
    """Another object's method may be an override, and an overload that is chosen without types may be the wrong one."""
    procedure, language = subject.body.procedure, subject.context.unit.language
    if procedure.symbol not in call.targets or not isinstance(call.callee, str):
        return False
    if language == "c":
        return True
    if call.callee != procedure.symbol:
        return False
    given = [definition_of(argument, subject) for argument in call.arguments]
    own = [
        isinstance(one, Load) and one.place.base == parameter and not one.place.path
        for one, parameter in zip(given, procedure.parameters, strict=False)
    ]
    if call.has_receiver and not own[0]:
        return False
    # An argument of another type may fit an overload of a superclass that is not in the program.
    is_typed = all(
        one is None or (one.place.type if isinstance(one, Load) else one.type) == procedure.variables.get(parameter)
        for one, parameter in zip(given, procedure.parameters, strict=False)
    )
    are_alike = all(
        is_own or (isinstance(one, Assign) and one.operator in "+-*/") for is_own, one in zip(own, given, strict=False)
    )
    return are_alike or (language == "java" and is_typed)
