"""Sources that are only presumed. A library does not show where its input comes from, so an audit starts from these."""

from poem.program.places import Field, Operand, Temporary
from poem.program.statements import Assign, Load, Procedure
from poem.program.types import Array, Named, Pointer, Scalar, Type
from poem.tasks.scan.flow.frame import Frame
from poem.tasks.scan.flow.value_types import is_character, is_number, is_unsigned
from poem.tasks.scan.library.entries import GUESSED
from poem.tasks.scan.library.lookup import simple_name

CALLER, PARSED = "caller", "parsed"
PRESUMED_KINDS = (CALLER, PARSED, GUESSED)
_DATA = ("String", "CharSequence", "InputStream", "Reader", "URL", "URI", "Data", "Map", "ByteBuffer")


def is_callers_input(procedure: Procedure, number: int, language: str) -> bool:
    """Text or bytes that a public method is given; in C, constant bytes that come with their length."""
    types = [procedure.variables.get(parameter) for parameter in procedure.parameters[number : number + 2]]
    if language != "c":
        return procedure.is_public and _is_data(types[0])
    is_static = ":" in procedure.symbol
    return not is_static and len(types) == 2 and _points_to_bytes(types[0]) and is_number(types[1])


def _is_data(type_: Type | None) -> bool:
    if isinstance(type_, Array):
        return is_character(type_.element) or _is_data(type_.element)
    return isinstance(type_, Named) and simple_name(type_.name) in _DATA


def _points_to_bytes(type_: Type | None) -> bool:
    return isinstance(type_, Pointer) and is_character(type_.target) and is_unsigned(type_.target)


def assembles_bytes(frame: Frame, assign: Assign) -> bool:
    """`p[0] << 8` is part of a number that a parser reads from a file or a message."""
    if assign.operator != "<<" or frame.language != "c" or frame.number(assign.operands[1]) not in (8, 16, 24):
        return False
    return _is_loaded_byte(frame, assign.operands[0])


def _is_loaded_byte(frame: Frame, operand: Operand) -> bool:
    load = frame.definition(frame.uncast(operand))
    if isinstance(load, Assign) and load.operator == "&" and frame.number(load.operands[-1]) is not None:
        return _is_loaded_byte(frame, load.operands[0])
    if not (isinstance(load, Load) and isinstance(load.place.type, Scalar) and is_character(load.place.type)):
        return False
    return not any(isinstance(step, Field) for step in load.place.path[-1:]) and (
        bool(load.place.path) or isinstance(load.place.base, Temporary)
    )
