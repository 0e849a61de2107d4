"""Writing into a procedure's statements what only the whole program tells."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

from poem.program.index import calls_in
from poem.program.places import FunctionValue
from poem.program.statements import Assign, BasicBlock, Call, Procedure, Return, Statement, Store

_Value = TypeVar("_Value")


class Links(NamedTuple):
    symbol: str
    targets: Sequence[tuple[str, ...]]  # of each call
    functions: Mapping[str, str]  # the symbol of each function that is used as a value
    final_calls: Sequence[int]  # those that never return


def link(procedure: Procedure, links: Links) -> None:
    procedure.symbol = links.symbol
    calls = calls_in(procedure)
    for call, targets in zip(calls, links.targets, strict=True):
        call.targets = targets
        if targets and isinstance(call.callee, str) and not call.is_virtual:
            call.callee = targets[0]
    if renamed := {name: symbol for name, symbol in links.functions.items() if name != symbol}:
        for block in procedure.blocks:
            for statement in block.statements:
                _rename_functions(statement, renamed)
    if links.final_calls:
        cut_after(procedure, {calls[number] for number in links.final_calls})


def _rename_functions(statement: Statement, symbols: Mapping[str, str]) -> None:
    def renamed(value: _Value) -> _Value | FunctionValue:
        if isinstance(value, FunctionValue):
            return FunctionValue(symbols.get(value.symbol, value.symbol))
        return value

    if isinstance(statement, Assign):
        statement.operands = tuple(map(renamed, statement.operands))
    elif isinstance(statement, Call):
        statement.callee = renamed(statement.callee)
        statement.arguments = tuple(map(renamed, statement.arguments))
    elif isinstance(statement, Store | Return):
        statement.value = renamed(statement.value)


def cut_after(procedure: Procedure, calls: set[Call]) -> None:
    """What followed such a call becomes a block that nothing reaches."""
    for block in procedure.blocks:  # with those that are added
        end = next((n for n, statement in enumerate(block.statements, 1) if statement in calls), None)
        if end is None:
            continue
        if rest := block.statements[end:]:
            procedure.blocks.append(BasicBlock(rest, block.successors, block.handler))
            del block.statements[end:]
        block.successors = []
