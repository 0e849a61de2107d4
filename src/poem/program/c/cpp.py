"""C++, lowered as C is. No declaration outside a function is read, as overloads and templates would mislead."""

from dataclasses import replace

from poem.frontend.syntax.body import Body
from poem.frontend.syntax.grammar import Grammar
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import Walk
from poem.program.c.declarations import Declarations
from poem.program.c.expressions import ExpressionReader
from poem.program.c.handlers import lowering_handlers
from poem.program.c.procedure import CProcedureLowering
from poem.program.c.records import Records
from poem.program.lowering.file import FileLowering
from poem.program.lowering.procedure import WalkedCode


class CppFileLowering(FileLowering):
    def lowering_grammar(self) -> Grammar[Walk]:
        grammar = super().lowering_grammar()
        return replace(grammar, handlers=lowering_handlers(grammar))

    def procedure_lowering(self, code: WalkedCode, body: Body) -> CProcedureLowering:
        types = _reader(code.walk.tree)
        types.variables = code.walk.variable_of
        return CProcedureLowering(code, body, types, symbol_of=str)


def _reader(tree: Tree) -> ExpressionReader:
    return ExpressionReader(tree, Declarations(), Records(), _reader)
