"""What one pass over a procedure's statements tells, for all the analyses of it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from poem.analysis.engine import block_order, following
from poem.program.places import Address, Element, Operand, Place, Temporary, Variable
from poem.program.statements import Assign, Branch, Call, Load, Procedure, Statement, Store


class Context(NamedTuple):
    """What the call graph tells about a procedure."""

    cycle: Sequence[str] = ()  # those with which it is mutually recursive, itself among them
    is_much_called: bool = False


class Body:
    """A procedure, made ready for the engine.

    Attributes:
        definitions: the statement that defines each temporary.
        crossing: the temporaries that are used outside the block that defines them.
        addressed: the name and number of each variable whose address it takes.
        repeated: the statements that may be in a loop.
    """

    def __init__(self, procedure: Procedure, context: Context) -> None:
        self.procedure, self.context = procedure, context
        self.order = block_order(procedure.blocks)
        self.definitions: dict[int, Assign | Load | Call] = {}
        self.crossing: set[int] = set()
        self.addressed: set[tuple[str, int]] = set()
        for block in procedure.blocks:
            defined = set()
            for statement in block.statements:
                for operand in operands_of(statement):
                    if isinstance(operand, Temporary):
                        if operand.number not in defined:
                            self.crossing.add(operand.number)
                    elif isinstance(operand, Address) and isinstance(variable := operand.place.base, Variable):
                        self.addressed.add((variable.name, variable.number))
                if isinstance(statement, (Load, Assign, Call)):
                    defined.add(statement.target.number)
                    self.definitions[statement.target.number] = statement
        self.repeated = {statement for block in self._loop_blocks() for statement in procedure.blocks[block].statements}

    def _loop_blocks(self) -> Iterator[int]:
        """Each block of a cycle lies, in reverse postorder, between the two ends of one of its back edges."""
        rank = {block: position for position, block in enumerate(self.order)}
        head = len(rank)
        for block in reversed(self.order):
            for successor in following(self.procedure.blocks[block]):
                head = min(head, rank[successor])
            if head <= rank[block]:
                yield block


def operands_of(statement: Statement) -> Sequence[Operand | None]:
    """With those inside its places."""
    operands: Sequence[Operand | None]
    if isinstance(statement, Load):
        operands = _inside(statement.place)
    elif isinstance(statement, Store):
        operands = [statement.value, *_inside(statement.place)]
    elif isinstance(statement, Assign):
        operands = statement.operands
    elif isinstance(statement, Call):
        operands = (
            statement.arguments if isinstance(statement.callee, str) else [statement.callee, *statement.arguments]
        )
    else:
        operands = [statement.condition if isinstance(statement, Branch) else statement.value]
    for operand in operands:
        if isinstance(operand, Address):
            operands = [*operands, *_inside(operand.place)]
    return operands


def _inside(place: Place) -> list[Operand | None]:
    indexes = [step.index for step in place.path if isinstance(step, Element)] if place.path else []
    return [place.base, *indexes] if isinstance(place.base, Temporary) else indexes
