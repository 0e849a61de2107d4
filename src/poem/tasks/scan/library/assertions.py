"""Java's helpers that throw unless their first argument holds, such as `Preconditions.checkArgument`."""

import re

from poem.program.places import Temporary
from poem.program.statements import BasicBlock, Branch, Call, Procedure, Statement

_ASSERTION = re.compile(
    r"(?:.*\.)?(?:Preconditions\.check(?:Argument|State)|Verify\.verify|Validate\.(?:isTrue|validState)"
    r"|Assert\.(?:isTrue|state))(?:\(.*\))?"
)


def branch_on_assertions(procedure: Procedure) -> None:
    """In place. After each, the code goes on only where the condition holds."""
    blocks = procedure.blocks
    for block in blocks:  # and those that it adds
        for number, statement in enumerate(block.statements, 1):
            if isinstance(statement, Call) and _is_assertion(statement):
                rest, first = block.statements[number:], len(blocks)
                test: list[Statement] = [Branch(statement.argument_locations[0], statement.arguments[0])]
                blocks += [
                    BasicBlock(test, [first + 1, first + 2]),
                    BasicBlock(rest, block.successors, block.handler if rest else None),
                    BasicBlock(),
                ]
                block.statements, block.successors = block.statements[:number], [first]
                block.handler = None if rest else block.handler
                break


def _is_assertion(call: Call) -> bool:
    is_computed = not call.has_receiver and any(isinstance(one, Temporary) for one in call.arguments[:1])
    return is_computed and bool(_ASSERTION.fullmatch(str(call.callee)))
