"""Swift configures its libraries with assignments and literals. Those that a model names are shown to it as calls."""

from collections.abc import Callable, Sequence
from itertools import count

from poem.program.places import Constant, Element, Field, Operand, Place, Temporary
from poem.program.statements import Assign, Call, Load, Procedure, Statement, Store
from poem.program.swift.module import name_of, with_labels
from poem.program.types import Array, Type
from poem.tasks.scan.library.lookup import NO_RULES, Rules


def add_accessor_calls(procedure: Procedure, rules: Callable[[str, str], Rules]) -> None:
    """In place. Each call stands before its statement, and nothing uses its result."""
    statements = [statement for block in procedure.blocks for statement in block.statements]
    types = {one.target: _type_of(one) for one in statements if isinstance(one, Assign | Load | Call)}
    numbers = count(max((target.number for target in types), default=0) + 1)
    for block in procedure.blocks:
        written, block.statements = block.statements, []
        for position, statement in enumerate(written):
            if isinstance(statement, Assign) and statement.operator == "new" and isinstance(statement.type, Array):
                symbol, arguments = _literal(statement, written, position + 1)
            else:
                symbol, arguments = _access(statement, types)
            if arguments and rules("function", symbol) != NO_RULES:
                locations = (statement.location,) * len(arguments)
                call = Call(statement.location, Temporary(next(numbers)), symbol, tuple(arguments), locations)
                call.is_library, call.has_receiver = True, not isinstance(statement, Assign)
                block.statements.append(call)
            block.statements.append(statement)


def _type_of(statement: Assign | Load | Call) -> Type | None:
    return statement.place.type if isinstance(statement, Load) else statement.type


def _literal(new: Assign, statements: Sequence[Statement], start: int) -> tuple[str, list[Operand]]:
    items: list[Operand] = []
    for position in range(start, len(statements)):
        store = statements[position]
        if not (isinstance(store, Store) and store.place.base == new.target and store.value):
            break
        items.append(store.value)
    return with_labels("Array.init", ["arrayLiteral", *"_" * (len(items) - 1)]), items


def _access(statement: Statement, types: dict[Temporary, Type | None]) -> tuple[str, list[Operand]]:
    match statement:
        case Store(place=Place(Temporary() as base, (Field() as field,)), value=value) if value:
            return f"{field.record or '?'}.{field.name}=", [base, value]
        case Store(place=Place(Temporary() as base, (Element(key),)), value=value) if key and value:
            is_filled = isinstance(types.get(base), Array) and isinstance(key, Constant)
            return f"{name_of(types.get(base)) or '?'}.subscript=", [] if is_filled else [base, key, value]
        case Load(place=Place(Temporary() as base, (Element(Temporary() as key),))):
            return f"{name_of(types.get(base)) or '?'}.subscript", [base, key]
    return "", []
