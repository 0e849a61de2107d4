"""Procedures as readable text, for tests and for debugging."""

import json

from poem.program.places import Address, Constant, Field, FunctionValue, Operand, Place, Temporary, Variable
from poem.program.statements import EXIT, Assign, Branch, Call, Load, Procedure, Statement, Store
from poem.program.types import Array, Named, Pointer, Scalar, Type


def procedure_text(procedure: Procedure) -> str:
    """Each block with its successors, then its statements with their lines."""
    lines = [f"{procedure.symbol}({', '.join(parameter.name for parameter in procedure.parameters)})"]
    for number, block in enumerate(procedure.blocks):
        if number != EXIT:
            successors = ", ".join("exit" if target == EXIT else f"b{target}" for target in block.successors)
            handler = "" if block.handler is None else f" (handler b{block.handler})"
            lines.append(f"  b{number} -> {successors or 'none'}{handler}")
            lines += [f"    {statement.location.line}: {statement_text(statement)}" for statement in block.statements]
    return "\n".join(lines)


def statement_text(statement: Statement) -> str:
    if isinstance(statement, Assign):
        operator = f"cast<{type_text(statement.type)}>" if statement.operator == "cast" else statement.operator
        return f"{operand_text(statement.target)} = {operator}({', '.join(map(operand_text, statement.operands))})"
    if isinstance(statement, Load):
        return f"{operand_text(statement.target)} = {place_text(statement.place)}"
    if isinstance(statement, Store):
        return f"{place_text(statement.place)} := {operand_text(statement.value)}"
    if isinstance(statement, Call):
        callee = statement.callee if isinstance(statement.callee, str) else f"*{operand_text(statement.callee)}"
        return f"{operand_text(statement.target)} = call {callee}({', '.join(map(operand_text, statement.arguments))})"
    if isinstance(statement, Branch):
        return f"branch {operand_text(statement.condition)}"
    return "return" if statement.value is None else f"return {operand_text(statement.value)}"


def operand_text(operand: Operand | None) -> str:
    if isinstance(operand, Temporary):
        return f"%{operand.number}"
    if isinstance(operand, Constant):
        return json.dumps(operand.value)
    if isinstance(operand, Address):
        return f"&{place_text(operand.place)}"
    return f"@{operand.symbol}" if isinstance(operand, FunctionValue) else "?"


def place_text(place: Place) -> str:
    base = place.base.name if isinstance(place.base, Variable) else f"(*{operand_text(place.base)})"
    path = (f".{part.name}" if isinstance(part, Field) else f"[{operand_text(part.index)}]" for part in place.path)
    return base + "".join(path)


def type_text(type_: Type | None) -> str:
    """It reads from right to left: `char*[4]` is an array of four pointers."""
    if type_ is None:
        return "?"
    if isinstance(type_, Scalar):
        return type_.name
    if isinstance(type_, Pointer):
        return f"{type_text(type_.target)}*"
    if isinstance(type_, Array):
        return f"{type_text(type_.element)}[{'' if type_.length is None else type_.length}]"
    if isinstance(type_, Named):
        return f"{type_.name}<{', '.join(map(type_text, type_.arguments))}>" if type_.arguments else type_.name
    parameters = [*map(type_text, type_.parameters), *["..."] * type_.is_variadic]
    return f"{type_text(type_.result)}({', '.join(parameters)})"
