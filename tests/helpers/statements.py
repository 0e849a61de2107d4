"""Lowering small sources, and the rules that every procedure must keep."""

from collections import Counter

from poem.program.dump import statement_text
from poem.program.lowering import lower_source
from poem.program.places import Address, Element, Place, Temporary
from poem.program.statements import EXIT, Assign, Branch, Call, Load


def lowered(code, language="c", **options):
    """The procedures by symbol."""
    unit = lower_source(code.encode(), language, "a.c", **options)
    for procedure in unit.procedures:
        check_form(procedure)
    return {procedure.symbol: procedure for procedure in unit.procedures}


def statements_of(procedure):
    return [statement for block in procedure.blocks for statement in block.statements]


def texts_of(procedure):
    return [statement_text(statement) for statement in statements_of(procedure)]


def _temporaries_in(value):
    if isinstance(value, Temporary):
        return [value]
    if isinstance(value, Address):
        return _temporaries_in(value.place)
    if isinstance(value, Place):
        return _temporaries_in((value.base, *(part.index for part in value.path if isinstance(part, Element))))
    return [found for item in value for found in _temporaries_in(item)] if type(value) is tuple else []


def check_form(procedure):
    statements = statements_of(procedure)
    defined = Counter(statement.target for statement in statements if isinstance(statement, Assign | Load | Call))
    assert set(defined.values()) <= {1}
    for statement in statements:
        used = _temporaries_in(tuple(getattr(statement, name) for name in statement.__slots__))
        assert set(used) <= defined.keys(), f"{statement.location.line}: {statement_text(statement)} uses no value"
    assert not procedure.blocks[EXIT].statements
    for block in procedure.blocks:
        assert all(0 <= successor < len(procedure.blocks) for successor in block.successors)
        branches = [statement for statement in block.statements if isinstance(statement, Branch)]
        if branches:
            assert (branches, len(block.successors)) == (block.statements[-1:], 2), branches[0].location
