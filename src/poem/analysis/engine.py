"""The fixpoint of a forward analysis over a procedure's blocks, by a worklist in reverse postorder."""

from collections.abc import Sequence
from heapq import heappop, heappush
from typing import Protocol, TypeVar

from poem.graph.dominance import postorder
from poem.program.statements import ENTRY, BasicBlock, Branch, Statement

MOST_WORK = 200_000  # statements visited, and the cost of passing states on
_ENTRIES_PER_STEP = 32  # copying and joining so many costs about as much as a statement

Key = TypeVar("Key")
Value = TypeVar("Value")


class Domain(Protocol[Key, Value]):
    """An analysis. Its states are dictionaries, which each method changes in place."""

    def transfer(self, state: dict[Key, Value], statement: Statement) -> bool:
        """Apply the statement. False if the next one never runs."""

    def refine(self, state: dict[Key, Value], branch: Branch, holds: bool) -> bool:
        """Assume that the condition holds, or fails. False if it cannot."""

    def join(self, state: dict[Key, Value], other: dict[Key, Value]) -> bool:
        """Make `state` allow all that `other` does. True if it changed."""


class OutOfWorkError(Exception):
    """The fixpoint was not reached within the bound. A domain may raise it too."""


def block_order(blocks: Sequence[BasicBlock]) -> list[int]:
    """Reverse postorder, with a loop's body before what follows the loop."""
    return postorder([following(block)[::-1] for block in blocks], ENTRY, [False] * len(blocks))[::-1]


def following(block: BasicBlock) -> list[int]:
    return block.successors if block.handler is None else [*block.successors, block.handler]


def solve(
    blocks: Sequence[BasicBlock], order: Sequence[int], domain: Domain[Key, Value]
) -> dict[int, dict[Key, Value]]:
    """The state at the start of each block that can be reached, from an empty one at the entry.

    The last visit to a block sees its final state, so a domain may record what it finds as it goes.
    """
    rank = {block: position for position, block in enumerate(order)}
    states: dict[int, dict[Key, Value]] = {ENTRY: {}}
    last_source = {successor: rank[block] for block in order for successor in following(blocks[block])}
    worklist, waiting = [(0.0, ENTRY)], {ENTRY}

    def flow(state: dict[Key, Value], block: int) -> None:
        if block not in states:
            states[block] = state.copy()
        elif not domain.join(states[block], state):
            return
        if block not in waiting:
            waiting.add(block)
            # A loop's head waits for the rest of the loop, or each `case` of an interpreter would start it again.
            heappush(worklist, (rank[block] if rank[block] > rank[number] else last_source[block] + 0.5, block))

    work = 0
    while worklist:
        _, number = heappop(worklist)
        waiting.remove(number)
        block, state = blocks[number], states[number].copy()
        work += len(block.statements) + (1 + len(state) // _ENTRIES_PER_STEP) * len(block.successors)
        if work > MOST_WORK:
            raise OutOfWorkError
        last = block.statements[-1] if block.statements else None
        goes_on = True
        for statement in block.statements:
            if statement is last and block.handler is not None:
                flow(state, block.handler)  # it may throw before it has any effect, or after
            if not (goes_on := domain.transfer(state, statement)):
                break
        if block.handler is not None:
            flow(state, block.handler)
        for side, successor in enumerate(block.successors if goes_on else ()):
            if not isinstance(last, Branch):
                flow(state, successor)
            elif domain.refine(refined := state.copy(), last, side == 0):
                flow(refined, successor)
    return states
