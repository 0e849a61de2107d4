"""What the edges need of a unit besides its analysis. With this in the cache, the unit need not be loaded."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from poem.analysis.aliases import field_key
from poem.analysis.body import operands_of
from poem.analysis.sites import PackedSite, site_packer
from poem.program.places import Address, Field, Place, Variable
from poem.program.statements import BasicBlock, Branch, Call, Location, Procedure, Return, Unit

# Its site, those of its arguments, and its targets. A plain tuple is unpacked faster.
CallOutline: TypeAlias = tuple[PackedSite, Sequence[PackedSite], Sequence[str]]


class ProcedureOutline(NamedTuple):
    symbol: str
    name: str
    line: int
    parameters: Sequence[PackedSite]
    returns: Sequence[PackedSite]  # those with a value
    calls: Sequence[CallOutline]  # those within the program
    branches: Sequence[bytes]  # for the true and the false sides: each condition, and that side's first statement


class Outline(NamedTuple):
    procedures: Sequence[ProcedureOutline]
    addressed: Sequence[str]  # the globals and fields whose address it takes


def outline(unit: Unit) -> Outline:
    statements = (statement for p in unit.procedures for block in p.blocks for statement in block.statements)
    places = (operand.place for s in statements for operand in operands_of(s) if isinstance(operand, Address))
    addressed = {name for place in places for name in _names(place)}
    site = site_packer(unit.path)
    return Outline([_outline(procedure, site) for procedure in unit.procedures], sorted(addressed))


def _names(place: Place) -> Iterator[str]:
    if isinstance(place.base, Variable) and place.base.storage == "global":
        yield place.base.name
    if fields := [step.name for step in place.path if isinstance(step, Field) and not step.overlaps]:
        yield field_key(fields[-1])


def _outline(procedure: Procedure, site: Callable[[Location], PackedSite]) -> ProcedureOutline:
    returns, calls = [], list[CallOutline]()
    sides: tuple[list[bytes], ...] = [], []
    for block in procedure.blocks:
        for statement in block.statements:
            if isinstance(statement, Return) and statement.value is not None:
                returns.append(site(statement.location))
            elif isinstance(statement, Call) and statement.targets:
                calls.append((site(statement.location), [*map(site, statement.argument_locations)], statement.targets))
            elif isinstance(statement, Branch):
                for side, successor in zip(sides, block.successors, strict=False):
                    if first := _first_statement(procedure.blocks, successor):
                        side.append(site(statement.location) + site(first))
    parameters = [*map(site, procedure.parameter_locations)]
    branches = [b"".join(dict.fromkeys(side)) for side in sides]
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
