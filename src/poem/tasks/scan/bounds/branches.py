"""Blocks in which `!(a || b)` branches on a and on b, and not on a number that was made of them."""

from collections.abc import Sequence

from poem.program.places import Constant, Operand, Temporary
from poem.program.statements import Assign, BasicBlock, Branch


def threaded(blocks: Sequence[BasicBlock]) -> list[BasicBlock]:
    """A copy. Without it, a join would forget what each side of the condition showed."""
    copies = [BasicBlock(list(block.statements), list(block.successors)) for block in blocks]
    for number, block in enumerate(blocks):
        if not (choice := _choice(block)):
            continue
        operands, sides = choice
        constants = {operand.value for operand in operands if isinstance(operand, Constant)}
        for before in (one for one in copies if number in one.successors and one.statements):
            last = before.statements[-1]
            if isinstance(last, Branch) and len(constants) == 1:
                side = sides[not next(iter(constants))]
                before.successors = [side if one == number else one for one in before.successors]
            elif isinstance(last, Assign) and last.target in operands:
                before.statements.append(Branch(block.statements[-1].location, last.target))
                before.successors = list(sides)
    return copies


def _choice(block: BasicBlock) -> tuple[Sequence[Operand], Sequence[int]] | None:
    """The operands of the phi that the block only tests, and where it goes if that is true, and if not."""
    match block.statements:
        case [Assign(operator="phi") as phi, *steps, Branch(condition=Temporary() as condition)]:
            tested, sides = phi.target, block.successors
            for step in steps:
                if not (isinstance(step, Assign) and step.operator in ("!", "cast") and step.operands == (tested,)):
                    return None
                tested, sides = step.target, sides[:: -1 if step.operator == "!" else 1]
            return (phi.operands, sides) if tested == condition else None
    return None
