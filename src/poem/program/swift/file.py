"""A Swift file: its procedures with their symbols, and its types."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from poem.frontend.swift.language import GRAMMAR
from poem.frontend.swift.outline import ACCESSORS, FUNCTIONS
from poem.frontend.syntax.body import Body
from poem.frontend.syntax.grammar import Grammar
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import Walk
from poem.program.lowering.file import FileLowering
from poem.program.lowering.procedure import WalkedCode
from poem.program.lowering.walk import StepWalk
from poem.program.statements import Procedure, Record
from poem.program.swift import declarations
from poem.program.swift.context import SwiftContext
from poem.program.swift.declarations import CALLABLES, PROPERTIES
from poem.program.swift.handlers import HANDLERS, declaration_of, is_member
from poem.program.swift.module import Function, Module, qualified
from poem.program.swift.operators import regroup
from poem.program.swift.procedure import SwiftProcedureLowering


def _mend(tree: Tree) -> None:
    GRAMMAR.mend(tree)
    regroup(tree)


_GRAMMAR = replace(GRAMMAR, handlers=HANDLERS, mend=_mend)


class SwiftFileLowering(FileLowering):
    def lowering_grammar(self) -> Grammar[Walk]:
        return _GRAMMAR

    def walks(self) -> Iterator[StepWalk]:
        for walk in super().walks():
            self._tree, self._module = walk.tree, Module(walk.tree, self.others)
            self._context = SwiftContext(self._module)
            self._lowerings: dict[Body, SwiftProcedureLowering] = {}
            self._aliases: dict[Body, list[str]] = {}
            for body, outer in walk.enclosing.items():
                if self._is_local(walk, body) and body.name and walk.tree.kinds[body.node] in FUNCTIONS:
                    function = Function("", declarations.read_function(walk.tree, body.node))
                    self._context.local_functions.setdefault((outer, body.name), {})[body] = function
            yield walk

    def _is_local(self, walk: StepWalk, body: Body) -> bool:
        """A closure, or a function that is no member of a local type."""
        return body in walk.enclosing and (body.name is None or not is_member(walk.tree, body.node))

    def body_symbol(self, code: WalkedCode, body: Body, name: str) -> str:
        """An accessor is named as in `Point.length(get)` and `Grid.subscript(_:)(set)`."""
        if not body.node or self._is_local(code.walk, body):
            return super().body_symbol(code, body, name)
        tree, declaration = self._tree, declaration_of(self._tree, body.node)
        owner, kind = declarations.type_name(tree, declaration), tree.kinds[declaration]
        accessor = "" if declaration == body.node else f"({ACCESSORS.get(tree.kinds[body.node], 'get')})"
        if kind in PROPERTIES and (bindings := declarations.bindings_of(tree, declaration)):
            return qualified(owner, declarations.plain(tree.labels[bindings[-1].token]) + accessor)
        if kind not in CALLABLES:
            return qualified(owner, name)
        function = Function(owner, declarations.read_function(tree, declaration))
        self._aliases[body] = [qualified(owner, one + accessor) for one in (function.by_labels, function.by_types)]
        return self._module.symbol(function) + accessor

    def procedure_lowering(self, code: WalkedCode, body: Body) -> SwiftProcedureLowering:
        outer = self._lowerings.get(code.walk.enclosing[body]) if self._is_local(code.walk, body) else None
        lowering = self._lowerings[body] = SwiftProcedureLowering(code, body, self._context, outer)
        return lowering

    def describe(self, procedure: Procedure, body: Body) -> None:
        procedure.aliases = sorted({*self._aliases.get(body, ())} - {procedure.symbol})
        tree, declaration = self._tree, declaration_of(self._tree, body.node)
        procedure.annotations = _attributes(tree, declaration)
        words = [word for listed in tree.of_kind(declaration, "modifiers") for word in tree.source(listed).split()]
        procedure.is_public = "public" in words or "open" in words

    def records(self) -> Mapping[str, Record]:
        return {name: self._record(name) for name in self._module.own if not name.startswith((".", "?"))}

    def _record(self, name: str) -> Record:
        stored = {
            field: self._module.resolve(written, name, {})
            for field, (written, is_static, accessors) in self._module.parts(name)[0].properties.items()
            if not is_static and "get" not in accessors
        }
        return Record(stored, self._module.lineage(name)[1:])


def _attributes(tree: Tree, node: int) -> list[str]:
    attributes = [one for listed in tree.of_kind(node, "modifiers") for one in tree.of_kind(listed, "attribute")]
    return [tree.source(name) for attribute in attributes for name in tree.of_kind(attribute, "user_type")]
