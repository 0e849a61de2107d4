"""The memory that a statement reads or writes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from poem.program.places import Constant
from poem.program.statements import Call, Load, Statement, Store
from poem.tasks.scan.bounds.forms import Forms, is_bytes, is_whole_number, unit_of
from poem.tasks.scan.bounds.linear import ZERO, Linear

# READ and WRITE are of one element, and the COPY kinds of many. A STRING is read up to its terminator. What a callee
# does with a pointer that it is PASSED, perhaps with a number of bytes after it, is known only in the whole program.
# The last two must not go below zero: what is left of a size, and an offset that is counted BACKWARDS from one.
KINDS = READ, WRITE, COPY_FROM, COPY_TO, STRING, PASSED, PASSED_WITH_SIZE, SUBTRACTION, BACKWARDS = range(9)
_ARGUMENTS = {  # those that are read, that is written, and that is the size
    name: layout
    for names, layout in {
        "memcpy memmove mempcpy": ((1,), (0,), 2),
        "memcmp strncmp strncasecmp": ((0, 1), (), 2),
        "memchr memrchr": ((0,), (), 2),
        "memset strncpy": ((), (0,), 2),
        "strndup memmem": ((0,), (), 1),
        "read recv recvfrom pread": ((), (1,), 2),
        "write send sendto pwrite": ((1,), (), 2),
    }.items()
    for name in names.split()
}
_READS_A_STRING = re.compile(r"str(len|dup|r?chr|(case)?(cmp|str)|c?spn|pbrk|to(d|f|u?ll?))|ato(f|i|ll?)|sscanf")


class Use(NamedTuple):
    kind: int
    address: Linear
    size: Linear
    callee: str = ""
    position: int = 0


def uses_of(statement: Statement, forms: Forms) -> Iterator[Use]:
    if isinstance(statement, Load | Store):
        if (address := forms.address(statement.place)) and forms.pointer_in(address):
            size = Linear((), unit_of(statement.place.type))
            yield Use(READ if isinstance(statement, Load) else WRITE, address, size)
    elif isinstance(statement, Call) and isinstance(statement.callee, str):
        yield from (use for use in _by_call(statement, statement.callee, forms) if forms.pointer_in(use.address))


def _by_call(call: Call, callee: str, forms: Forms) -> Iterator[Use]:
    name, given = callee.removeprefix("__builtin_"), [forms.of(argument) for argument in call.arguments]
    if name in _ARGUMENTS:
        read, written, position = _ARGUMENTS[name]
        size = given[position] if position < len(given) else None
        if name.startswith("strn") and (literals := [one for one in call.arguments[:2] if isinstance(one, Constant)]):
            size = size and (Linear((), len(str(literals[0].value))) if size.terms and read[1:] else size)
        for kind, positions in ((COPY_FROM, read), (COPY_TO, written)):
            yield from (Use(kind, given[one] or ZERO, size, name, one) for one in positions if size)
    elif _READS_A_STRING.fullmatch(name):
        yield from (Use(STRING, one, Linear((), 1), name, number) for number, one in enumerate(given[:2]) if one)
    elif len(call.targets) == 1:
        for position, address in enumerate(given):
            if address and is_bytes(forms.type_of(call.arguments[position])):
                yield Use(PASSED, address, ZERO, call.targets[0], position)
                if (size := next(iter(given[position + 1 :]), None)) and (
                    not size.terms or is_whole_number(forms.type_of(call.arguments[position + 1]))
                ):
                    yield Use(PASSED_WITH_SIZE, address, size, call.targets[0], position)
