"""How the code spells a value, for messages."""

import re

from poem.analysis.body import Body
from poem.program.places import Address, Constant, Field, Operand, Place, Temporary, Variable
from poem.program.statements import Assign, Call, Load
from poem.tasks.scan.library.lookup import simple_name, split_name

THROWN = "<thrown>"  # the variable in which lowering keeps an exception
_QUALIFIER = re.compile(r".*[.:]")
_MOST_LEVELS = 4


def variable_name(variable: Variable) -> str:
    return _QUALIFIER.sub("", variable.name) if variable.storage == "global" else variable.name


def callee_name(callee: str) -> str:
    name = split_name(callee)
    return simple_name(name.owner) if is_constructor(callee) else name.member


def is_constructor(callee: str) -> bool:
    """A Java method may be named `init` too, but it has no labels."""
    name = split_name(callee)
    return name.member == "<init>" or (name.member == "init" and bool(name.labels))


def name_of(operand: Operand | None, body: Body, arrow: str = ".", levels: int = _MOST_LEVELS) -> str:
    """Empty if it is no variable, field or call. `arrow` stands between a pointer and a field."""
    if isinstance(operand, Address):
        return place_name(operand.place, body, arrow, levels)
    definition = body.definitions.get(operand.number) if isinstance(operand, Temporary) and levels else None
    if isinstance(definition, Load):
        return place_name(definition.place, body, arrow, levels)
    if isinstance(definition, Call):
        return f"{callee_name(definition.callee)}()" if isinstance(definition.callee, str) else ""
    if isinstance(definition, Assign) and definition.operator in ("cast", "copy"):
        return name_of(definition.operands[0], body, arrow, levels - 1)
    return ""


def place_name(place: Place, body: Body, arrow: str = ".", levels: int = _MOST_LEVELS) -> str:
    if isinstance(place.base, Variable):
        text, joint = variable_name(place.base), "."
    else:
        text, joint = name_of(place.base, body, arrow, levels - 1), arrow
        if not place.path:
            return text and f"*{text}"
    for part in place.path:
        if isinstance(part, Field):
            text = part.name if text in ("", "this", "self") else f"{text}{joint}{part.name}"
        else:
            index = part.index.value if isinstance(part.index, Constant) else name_of(part.index, body, arrow, 1)
            text = text and f"{text}[{index}]"
        joint = "."
    return text


def quoted(name: str) -> str:
    return f"`{name}`" if name else "the value"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}"
