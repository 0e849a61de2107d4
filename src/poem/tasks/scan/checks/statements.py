"""Small questions about one procedure's statements."""

from collections.abc import Iterator

from poem.program.places import Constant, Operand, Temporary
from poem.program.statements import Assign, Call, Load, Statement
from poem.tasks.scan.engine.checker import Subject


def statements_of(subject: Subject) -> Iterator[Statement]:
    """Those that the entry leads to."""
    blocks = subject.body.procedure.blocks
    return (statement for number in subject.body.order for statement in blocks[number].statements)


def definition_of(operand: Operand | None, subject: Subject) -> Assign | Load | Call | None:
    """Behind any casts."""
    definition = subject.body.definitions.get(operand.number) if isinstance(operand, Temporary) else None
    if (
        isinstance(definition, Assign)
        and definition.operator in ("cast", "copy")
        and isinstance(definition.operands[0], Temporary)
    ):
        return definition_of(definition.operands[0], subject)
    return definition


def text_of(operand: Operand | None, subject: Subject) -> str | None:
    value = operand.value if isinstance(operand, Constant) else subject.constants.value(operand)
    return value if isinstance(value, str) else None
