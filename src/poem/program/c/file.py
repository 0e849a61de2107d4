"""A C file, read in order: each function is lowered with what has been declared before it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from poem.frontend.c.definitions import definitions
from poem.frontend.c.language import GRAMMAR
from poem.frontend.c.lexing import lex
from poem.frontend.c.outline import outline
from poem.frontend.opencl.language import QUALIFIERS
from poem.frontend.syntax.body import Body
from poem.frontend.syntax.grammar import Grammar
from poem.frontend.syntax.source import Source
from poem.frontend.syntax.tree import Piece, Tree
from poem.frontend.syntax.walk import Walk
from poem.program.c.declarations import Declarations, Declared
from poem.program.c.disguise import disguise
from poem.program.c.expressions import ExpressionReader
from poem.program.c.handlers import lowering_handlers
from poem.program.c.procedure import CProcedureLowering
from poem.program.c.records import Definition, Records
from poem.program.declarations import FileDeclarations
from poem.program.lowering.file import FileLowering, Locator
from poem.program.lowering.procedure import WalkedCode
from poem.program.lowering.walk import StepWalk
from poem.program.statements import Record, Unit

_HEADERS_KEPT = 4096
# Those of <err.h>. They are common names, so a declaration in sight has the last word.
_USUALLY_NEVER_RETURN = ("err", "verr", "errc", "verrc")


def _grammar(language: str, declarations: Declarations) -> Grammar[Walk]:
    keywords = QUALIFIERS if language == "opencl" else None
    read = partial(outline, extra_keywords=keywords, disguise=partial(disguise, declarations.is_typedef))
    return replace(GRAMMAR, outline=read, handlers=lowering_handlers(GRAMMAR))


@lru_cache(_HEADERS_KEPT)
def _read_header(text: bytes, language: str) -> Declarations:
    """What a run of whole declarations declares. It does not depend on those before it, so files can share it."""
    declarations = Declarations()
    grammar = _grammar(language, declarations)
    read = grammar.outline(_without_bodies(text) if b"{" in text else text)
    declarations.add_outside_functions(grammar.tree(read.text, read.parse()))
    return declarations


def _without_bodies(text: bytes) -> bytes:
    """Those of a header's functions declare nothing for its users, and may be most of it."""
    kept, start = [], 0
    for definition in definitions(bytes(lex(text).code)):
        kept.append(text[start : definition.body])
        start = definition.end
    return b"{}".join((*kept, text[start:]))


class CFileLowering(FileLowering):
    def __init__(
        self, source: Source, language: str, path: str, locate: Locator | None, headers: Sequence[bytes]
    ) -> None:
        self._declarations = Declarations()
        self._records = Records()
        self._readers: dict[Tree, ExpressionReader] = {}
        super().__init__(source, language, path, locate, headers)

    def unit(self, others: FileDeclarations) -> Unit:
        unit = super().unit(others)
        self._readers.clear()  # they refer back to this, and a cycle is slow to collect
        self._records.readers.clear()
        return unit

    def lowering_grammar(self) -> Grammar[Walk]:
        return _grammar(self.language, self._declarations)

    def walks(self) -> Iterator[StepWalk]:
        for header in self.headers:
            self._include(_read_header(header, self.language))
        starts = {function.start for function in self.outline.functions}
        outside: list[Piece] = []
        for piece in self.outline.parse():
            if not piece.nodes:
                continue
            tree, declared = self._tree([piece]), Declarations()
            declared.add_outside_functions(tree)
            self._include(declared)
            if piece.start in starts:
                yield self._walk(tree, is_function=True)
            else:
                outside.append(piece)
        yield self._walk(self._tree(outside), is_function=False)

    def function_symbol(self, walk: StepWalk, body: Body, name: str) -> str:
        return self._symbol_of(name)

    def procedure_lowering(self, code: WalkedCode, body: Body) -> CProcedureLowering:
        return CProcedureLowering(code, body, self._reader(code.walk.tree), self._symbol_of)

    def records(self) -> Mapping[str, Record]:
        """Only those whose members the file uses."""
        return self._records.used()

    def _symbol_of(self, name: str) -> str:
        return f"{self.path}:{name}" if name in self._declarations.statics else name

    def _include(self, declarations: Declarations) -> None:
        self._declarations.include(declarations)
        for tag, declared in declarations.tags.items():
            self._records.readers[tag] = partial(self._definition, declared)

    def _definition(self, declared: Declared) -> Definition:
        return self._reader(declared.tree).definition(declared.node)

    def _tree(self, pieces: Sequence[Piece]) -> Tree:
        tree = self.grammar.tree(self.outline.text, pieces)
        self.grammar.mend(tree)
        return tree

    def _walk(self, tree: Tree, *, is_function: bool) -> StepWalk:
        declarations, reader = self._declarations, self._reader(tree)
        if is_function:
            reader.local.add_inside_functions(tree)
        assumed = {name for name in _USUALLY_NEVER_RETURN if reader.find(name) is None}
        walk = StepWalk(tree, self.grammar, declarations.never_return | reader.local.never_return | assumed)
        reader.variables = walk.variable_of
        return self.run(walk)

    def _reader(self, tree: Tree) -> ExpressionReader:
        if tree not in self._readers:
            self._readers[tree] = ExpressionReader(tree, self._declarations, self._records, self._reader)
        return self._readers[tree]
