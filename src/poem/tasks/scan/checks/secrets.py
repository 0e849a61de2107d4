"""Secrets that are written in the code, known by their format or by the name of what holds them."""

import re
from collections.abc import Iterator, Sequence

from poem.program.places import Constant, Operand
from poem.program.statements import Assign, Call, Location, Return, Store
from poem.tasks.scan.checks.names import callee_name, name_of, place_name
from poem.tasks.scan.checks.secret_shapes import is_secret_name, known_format, secrecy
from poem.tasks.scan.checks.statements import definition_of, statements_of, text_of
from poem.tasks.scan.engine.checker import Subject
from poem.tasks.scan.findings import Finding

_COMPARES = re.compile(r"equals|equalsIgnoreCase|contentEquals|isEqual|compareTo|(str|wcs)n?(case)?cmp|\w*memcmp")
_COPIES = re.compile(r"(str|wcs)[nl]?cpy|memcpy")
_CONVERTS = re.compile(r"getBytes|toCharArray|strdup|data|Data|String")
_SETS = re.compile(r"(set|with)[A-Z]")
_SHORTEST = 4


def written_secrets(subject: Subject) -> Iterator[Finding]:
    body = subject.body
    for statement in statements_of(subject):
        operands: Sequence[Operand | None] = ()
        if isinstance(statement, Store):
            operands = [statement.value]
            if text := _text(statement.value, subject):
                yield from _named(subject, statement.location, place_name(statement.place, body), text, "is given")
        elif isinstance(statement, Return):
            operands = [statement.value]
        elif isinstance(statement, Assign):
            operands = statement.operands
            if statement.operator in ("==", "!=") and subject.context.unit.language != "c":
                yield from _pair(subject, statement.location, operands, "is compared with")
        elif isinstance(statement, Call):
            operands = statement.arguments
            yield from _in_call(subject, statement)
        for operand in operands:
            if (
                isinstance(operand, Constant)
                and isinstance(operand.value, str)
                and (what := known_format(operand.value))
            ):
                name = place_name(statement.place, body) if isinstance(statement, Store) else ""
                message = f"`{name}` is given {what} that is written in the code" if name else f"The code holds {what}"
                yield Finding(798, 0.9, message, (subject.step(statement.location, f"this is {what}"),), name)


def _in_call(subject: Subject, call: Call) -> Iterator[Finding]:
    name = callee_name(call.callee) if isinstance(call.callee, str) else ""
    if _COMPARES.fullmatch(name):
        yield from _pair(subject, call.location, call.arguments[:2], "is compared with")
    elif _COPIES.fullmatch(name):
        yield from _pair(subject, call.location, call.arguments[:2], "is given")
    elif _SETS.match(name) and call.arguments and (text := _text(call.arguments[-1], subject)):
        yield from _named(subject, call.location, name, text, "is given")


def _pair(subject: Subject, location: Location, operands: Sequence[Operand | None], verb: str) -> Iterator[Finding]:
    for literal, other in (operands, operands[::-1]) if len(operands) == 2 else ():
        if text := _text(literal, subject):
            yield from _named(subject, location, name_of(other, subject.body), text, verb)


def _text(operand: Operand | None, subject: Subject) -> str | None:
    """Also behind a conversion to bytes, and as the default of a setting, as in `value ?? "text"`."""
    if isinstance(operand, Constant):
        return operand.value if isinstance(operand.value, str) and len(operand.value) >= _SHORTEST else None
    definition = definition_of(operand, subject)
    if (
        isinstance(definition, Call)
        and definition.arguments
        and _CONVERTS.fullmatch(callee_name(str(definition.callee)))
    ):
        return text_of(definition.arguments[0], subject)
    if isinstance(definition, Assign) and definition.operator == "phi":
        return next(filter(None, (text_of(one, subject) for one in definition.operands)), None)
    return text_of(operand, subject) if isinstance(definition, Assign) else None


def _named(subject: Subject, location: Location, name: str, text: str, verb: str) -> Iterator[Finding]:
    """No message repeats the secret, since reports are passed around."""
    if is_secret_name(name) and (score := secrecy(name, text)):
        step = subject.step(location, f"`{name}` {verb} a literal")
        yield Finding(798, score, f"`{name}` {verb} a secret that is written in the code", (step,), name)
