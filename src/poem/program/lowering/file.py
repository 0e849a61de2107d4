"""One file's procedures, with their names and symbols."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

from poem.frontend.languages import grammar_of
from poem.frontend.syntax import control
from poem.frontend.syntax.body import Body
from poem.frontend.syntax.grammar import Grammar
from poem.frontend.syntax.source import Source
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import Walk
from poem.program.declarations import FileDeclarations
from poem.program.lowering.procedure import ProcedureLowering, WalkedCode
from poem.program.lowering.walk import StepWalk
from poem.program.statements import Location, Procedure, Record, Unit

Locator: TypeAlias = Callable[[int, int], Location]  # from the start and end of a span in the text that is lowered
INITIALISER = "<initialiser>"


class FileLowering:
    """As it stands, this lowers any language without types: a call names its callee as the text does."""

    others: FileDeclarations

    def __init__(
        self, source: Source, language: str, path: str, locate: Locator | None, headers: Sequence[bytes]
    ) -> None:
        self.language = language
        self.headers = headers
        self.grammar = self.lowering_grammar()
        self.path = path
        self.locate = locate or source_locator(source)
        self.outline = self.grammar.outline(source.text)
        self.notes: list[str] = []
        self._names = {function.end: function.name for function in self.outline.functions}
        self._symbols: Counter[str] = Counter()

    def unit(self, others: FileDeclarations) -> Unit:
        self.others = others
        procedures = [procedure for walk in self.walks() for procedure in self._procedures(walk)]
        records = self.records()
        return Unit(self.path, self.language, procedures, records, self.notes, consulted=sorted(others.consulted))

    # What a language may override

    def lowering_grammar(self) -> Grammar[Walk]:
        """It may have handlers of its own, for what graphs leave out."""
        return grammar_of(self.language)

    def walks(self) -> Iterator[StepWalk]:
        """Each is lowered before the next is asked for."""
        tree = self.grammar.tree(self.outline.text, self.outline.parse())
        self.grammar.mend(tree)
        yield self.run(StepWalk(tree, self.grammar, self.outline.never_return))

    def function_symbol(self, walk: StepWalk, body: Body, name: str) -> str:
        return f"{body.owner}.{name}" if body.owner else name

    def procedure_lowering(self, code: WalkedCode, body: Body) -> ProcedureLowering:
        return ProcedureLowering(code, body)

    def body_symbol(self, code: WalkedCode, body: Body, name: str) -> str:
        if body in code.walk.enclosing:
            return f"{code.symbols.get(code.walk.enclosing[body], self.path)}.{name}"
        return f"{self.path}:{name}" if name.startswith("<") else self.function_symbol(code.walk, body, name)

    def describe(self, procedure: Procedure, body: Body) -> None:
        """Add what its declaration says, such as annotations."""

    def records(self) -> Mapping[str, Record]:
        return {}

    # The same for all

    def run(self, walk: StepWalk) -> StepWalk:
        walk.run(self.grammar.handlers[self.grammar.root](walk, 0))
        if walk.place.body.labels:
            control.finish(walk, 0)
        return walk

    def _procedures(self, walk: StepWalk) -> Iterator[Procedure]:
        tree = walk.tree
        names = {body: self._name(walk, body) for body in walk.bodies if body.labels or body.node}
        code = WalkedCode(walk, {}, self.locate)
        for body, name in names.items():
            code.symbols[body] = self._symbol(code, body, name)
        self._note_errors(tree, [body for body in names if body.node and body not in walk.enclosing], names)
        for body, name in names.items():
            try:
                procedure = self.procedure_lowering(code, body).procedure(name, is_initialiser=name == INITIALISER)
            except RecursionError:
                self.notes.append(f"{code.location(body.node).line}: {name} was not read: it is nested too deeply")
                continue
            self.describe(procedure, body)
            if not procedure.is_initialiser or sum(len(block.statements) for block in procedure.blocks) > 1:
                yield procedure

    def _name(self, walk: StepWalk, body: Body) -> str:
        if body in walk.enclosing and not body.name:
            return "<lambda>"
        if body is walk.bodies[0]:
            return INITIALISER
        return self._names.get(walk.tree.ends[body.node]) or body.name or "<block>"

    def _symbol(self, code: WalkedCode, body: Body, name: str) -> str:
        """A second definition, such as one in another branch of an `#if`, is `name#2`."""
        symbol = self.body_symbol(code, body, name)
        self._symbols[symbol] += 1
        return symbol if self._symbols[symbol] == 1 else f"{symbol}#{self._symbols[symbol]}"

    def _note_errors(self, tree: Tree, functions: Sequence[Body], names: Mapping[Body, str]) -> None:
        noted: set[str] = set()
        for error in tree.find({"ERROR"}):
            start = tree.starts[error]
            around = (body for body in functions if tree.starts[body.node] <= start < tree.ends[body.node])
            name = next((names[body] for body in around), "code outside functions")
            if name not in noted:
                noted.add(name)
                line = self.locate(start, tree.ends[error]).line
                self.notes.append(f"{line}: {name} was read in part: this line does not parse")


def source_locator(source: Source) -> Locator:
    return lambda start, end: Location(source.line_at(start), start, end)
