"""C++, lowered as C is. No declaration outside a function is read, as overloads and templates would mislead."""

from dataclasses import replace

from poem.frontend.syntax.body import Body
from poem.frontend.syntax.grammar import Grammar
from poem.frontend.syntax.tree import Tree
from poem.program.c.declarations import Declarations
from poem.program.c.expressions import ExpressionReader
from poem.program.c.handlers import lowering_handlers
from poem.program.c.procedure import CProcedureLowering
from poem.program.c.records import Records
from poem.program.lowering.file import FileLowering
from poem.program.lowering.procedure import WalkedCode
from poem.program.places import Operand, Place
from poem.program.statements import Store

_EXTRACTION = ">>"  # from a stream


class CppProcedureLowering(CProcedureLowering):
    def on_assign(self, step: int, operator: str) -> Operand | None:
        if operator != _EXTRACTION:
            return super().on_assign(step, operator)
        token, variable = self.walk.written[self.body, step]
        return self._extract(step, token, self.variable_place(token, variable))

    def on_store(self, step: int, operator: str) -> Operand | None:
        if operator != _EXTRACTION:
            return super().on_store(step, operator)
        if (target := self.operands[step][1]) is None or (place := self.take_place(target)) is None:
            return self.unknown(step)
        return self._extract(step, self.nodes[target], place)

    def _extract(self, step: int, target: int, place: Place) -> Operand:
        value = self.assign(step, "unknown", *self.known(self.operands[step][:1]))
        self.statements.append(Store(self.code.location(target), place, value))
        return value


class CppFileLowering(FileLowering):
    def lowering_grammar(self) -> Grammar[Walk]:
        grammar = super().lowering_grammar()
        return replace(grammar, handlers=lowering_handlers(grammar))

    def procedure_lowering(self, code: WalkedCode, body: Body) -> CppProcedureLowering:
        types = _reader(code.walk.tree)
        types.variables = code.walk.variable_of
        return CppProcedureLowering(code, body, types, symbol_of=str)


def _reader(tree: Tree) -> ExpressionReader:
    return ExpressionReader(tree, Declarations(), Records(), _reader)
