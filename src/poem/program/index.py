"""What linking needs to know of a unit. It is small, so that a program is linked without loading its statements."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from poem.program.places import Address, Field, FunctionValue, Operand, Place, Temporary, Variable
from poem.program.statements import Assign, BasicBlock, Call, Load, Procedure, Return, Statement, Store, Unit
from poem.program.types import Array, Named, Pointer, Signature, Type

# What may hold a function's address. The whole program shares ("global", name) and ("field", name, record).
# A procedure has ("function", name), ("parameter", position), ("result",) and, for each of its calls by number,
# ("callee", call), ("argument", call, position) and ("value", call).
Cell: TypeAlias = tuple[str | int, ...]
_KEEPS_ADDRESS = ("copy", "cast", "phi", "new", "+", "-")


class CallSite(NamedTuple):
    callee: str | None  # None for a call through a pointer
    is_virtual: bool
    argument_count: int
    is_functional: bool = False


class BlockIndex(NamedTuple):
    calls: tuple[int, ...]
    successors: tuple[int, ...]
    handler: int | None


class ProcedureIndex(NamedTuple):
    symbol: str
    is_active: bool
    parameter_count: int
    calls: Sequence[CallSite]
    blocks: Sequence[BlockIndex]
    function_values: Sequence[str]
    copies: Sequence[tuple[Cell, Cell]]  # from, to
    aliases: Sequence[str] = ()


class UnitIndex(NamedTuple):
    path: str
    language: str
    procedures: Sequence[ProcedureIndex]
    supertypes: Mapping[str, Sequence[str]]
    includes: Sequence[str]
    missing_headers: Sequence[str]
    notes: Sequence[str]
    consulted: Sequence[str] = ()


def index_unit(unit: Unit) -> UnitIndex:
    return UnitIndex(
        unit.path,
        unit.language,
        [_index_procedure(procedure) for procedure in unit.procedures],
        {name: record.supertypes for name, record in unit.records.items() if record.supertypes},
        unit.includes,
        unit.missing_headers,
        unit.notes,
        unit.consulted,
    )


def calls_in(procedure: Procedure) -> list[Call]:
    """In the order that gives each its number."""
    return [statement for block in procedure.blocks for statement in block.statements if type(statement) is Call]


def operands_of(statement: Statement) -> Sequence[object]:
    if isinstance(statement, Assign):
        return statement.operands
    if isinstance(statement, Call):
        return (statement.callee, *statement.arguments)
    return (statement.value,) if isinstance(statement, Store | Return) else ()


def _index_procedure(procedure: Procedure) -> ProcedureIndex:
    numbers = {call: number for number, call in enumerate(calls_in(procedure))}
    statements = [statement for block in procedure.blocks for statement in block.statements]
    values = {one.symbol for statement in statements for one in operands_of(statement) if type(one) is FunctionValue}
    return ProcedureIndex(
        procedure.symbol,
        procedure.is_active,
        len(procedure.parameters),
        [CallSite(_named_callee(call), call.is_virtual, len(call.arguments), call.is_functional) for call in numbers],
        [_index_block(block, numbers) for block in procedure.blocks],
        sorted(values),
        _copies_between_cells(statements, numbers),
        procedure.aliases,
    )


def _named_callee(call: Call) -> str | None:
    if isinstance(call.callee, FunctionValue):
        return call.callee.symbol
    if call.is_virtual and call.dispatch:
        return call.dispatch
    return call.callee if isinstance(call.callee, str) else None


def _index_block(block: BasicBlock, numbers: Mapping[Call, int]) -> BlockIndex:
    calls = tuple(numbers[statement] for statement in block.statements if type(statement) is Call)
    return BlockIndex(calls, tuple(block.successors), block.handler)


def _copies_between_cells(statements: Sequence[Statement], numbers: Mapping[Call, int]) -> list[tuple[Cell, Cell]]:
    """Temporaries and local variables are followed here, and so need no cell."""
    sources: dict[Hashable, list[Hashable]] = defaultdict(list)
    for statement in statements:
        for source, target in _copies(statement, numbers):
            if source is not None:
                sources[target].append(source)
    found = []
    for cell in [target for target in sources if isinstance(target, tuple)]:
        pending: list[Hashable] = [cell]
        seen = set(pending)
        while pending:
            for source in sources.get(pending.pop(), ()):
                if source not in seen:
                    seen.add(source)
                    if isinstance(source, tuple):
                        found.append((source, cell))
                    else:
                        pending.append(source)
    return found


def _copies(statement: Statement, numbers: Mapping[Call, int]) -> Iterator[tuple[Hashable, Hashable]]:
    if isinstance(statement, Load):
        if _may_hold_function(statement.place.type):
            yield _holder_of_place(statement.place), statement.target.number
    elif isinstance(statement, Store):
        if _may_hold_function(statement.place.type) or isinstance(statement.value, FunctionValue):
            yield _holder(statement.value), _holder_of_place(statement.place)
    elif isinstance(statement, Assign):
        if statement.operator in _KEEPS_ADDRESS:
            yield from ((_holder(operand), statement.target.number) for operand in statement.operands)
    elif isinstance(statement, Return):
        yield _holder(statement.value), ("result",)
    elif isinstance(statement, Call):
        number = numbers[statement]
        if not isinstance(statement.callee, str | FunctionValue):
            yield _holder(statement.callee), ("callee", number)
        elif statement.is_functional:
            yield _holder(statement.arguments[0]), ("callee", number)
        for position, argument in enumerate(statement.arguments):
            yield _holder(argument), ("argument", number, position)
        if _may_hold_function(statement.type):
            yield ("value", number), statement.target.number


def _may_hold_function(kind: Type | None) -> bool:
    while isinstance(kind, Pointer | Array):
        kind = kind.target if isinstance(kind, Pointer) else kind.element
    return kind is None or isinstance(kind, Signature) or (isinstance(kind, Named) and kind.is_functional)


def _holder(operand: Operand | None) -> Hashable:
    if isinstance(operand, Temporary):
        return operand.number
    if isinstance(operand, FunctionValue):
        return "function", operand.symbol
    if isinstance(operand, Address) and _may_hold_function(operand.place.type):
        return _holder_of_place(operand.place)
    return None


def _holder_of_place(place: Place) -> Hashable:
    """All objects share one cell for each field. A table, its elements and a pointer to it are not told apart."""
    for step in reversed(place.path):
        if isinstance(step, Field):
            return "field", step.name, step.record
    base = place.base
    if not isinstance(base, Variable):
        return base.number
    if base.storage == "local":
        return base
    return ("global", base.name) if base.storage == "global" else ("parameter", base.number)
