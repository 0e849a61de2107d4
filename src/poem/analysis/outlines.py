"""What the edges need of a unit besides its analysis. With this in the cache, the unit need not be loaded."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from poem.analysis.aliases import field_key
from poem.analysis.body import operands_of
from poem.program.places import Address, Field, Place, Variable
from poem.program.statements import BasicBlock, Branch, Call, Location, Procedure, Return, Unit


class CallOutline(NamedTuple):
    location: Location
    arguments: Sequence[Location]
    targets: Sequence[str]


class ProcedureOutline(NamedTuple):
    symbol: str
    name: str
    line: int
    parameters: Sequence[Location]
    returns: Sequence[Location]  # those with a value
    calls: Sequence[CallOutline]  # those within the program
    branches: Sequence[tuple[Location, bool, Location]]  # the condition, a side, and that side's first statement


class Outline(NamedTuple):
    procedures: Sequence[ProcedureOutline]
    addressed: Sequence[str]  # the globals and fields whose address it takes


def outline(unit: Unit) -> Outline:
    statements = (statement for p in unit.procedures for block in p.blocks for statement in block.statements)
    places = (operand.place for s in statements for operand in operands_of(s) if isinstance(operand, Address))
    addressed = {name for place in places for name in _names(place)}
    return Outline([_outline(procedure) for procedure in unit.procedures], sorted(addressed))


def _names(place: Place) -> Iterator[str]:
    if isinstance(place.base, Variable) and place.base.storage == "global":
        yield place.base.name
    if fields := [step.name for step in place.path if isinstance(step, Field) and not step.overlaps]:
        yield field_key(fields[-1])


def _outline(procedure: Procedure) -> ProcedureOutline:
    returns, calls, branches = [], [], []
    for block in procedure.blocks:
        for statement in block.statements:
            if isinstance(statement, Return) and statement.value is not None:
                returns.append(statement.location)
            elif isinstance(statement, Call) and statement.targets:
                calls.append(CallOutline(statement.location, statement.argument_locations, statement.targets))
            elif isinstance(statement, Branch):
                for holds, successor in zip((True, False), block.successors, strict=False):
                    if first := _first_statement(procedure.blocks, successor):
                        branches.append((statement.location, holds, first))
    parameters = procedure.parameter_locations
    return ProcedureOutline(
        procedure.symbol, procedure.name, procedure.location.line, parameters, returns, calls, branches
    )


def _first_statement(blocks: Sequence[BasicBlock], number: int) -> Location | None:
    passed = set()
    while not blocks[number].statements:
        if number in passed or not blocks[number].successors:
            return None
        passed.add(number)
        number = blocks[number].successors[0]
    return blocks[number].statements[0].location
