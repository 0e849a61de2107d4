"""A Java file: its procedures with their symbols, and its classes."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from poem.frontend.java.language import GRAMMAR
from poem.frontend.syntax.body import Body
from poem.frontend.syntax.grammar import Grammar
from poem.frontend.syntax.walk import Walk
from poem.program.java import declarations
from poem.program.java.classes import JavaClass, Method
from poem.program.java.context import JavaContext
from poem.program.java.handlers import HANDLERS
from poem.program.java.procedure import JavaProcedureLowering
from poem.program.java.types import OBJECT
from poem.program.lowering.file import FileLowering
from poem.program.lowering.methods import INSTANCE_INITIALISER
from poem.program.lowering.procedure import WalkedCode
from poem.program.lowering.walk import StepWalk
from poem.program.statements import Procedure, Record

_GRAMMAR = replace(GRAMMAR, handlers=HANDLERS)
_LAMBDAS = ("lambda_expression", "method_reference")


class JavaFileLowering(FileLowering):
    def lowering_grammar(self) -> Grammar[Walk]:
        return _GRAMMAR

    def walks(self) -> Iterator[StepWalk]:
        for walk in super().walks():
            self._context = context = JavaContext(walk.tree, self.others)
            self._lowerings: dict[Body, JavaProcedureLowering] = {}
            self._methods = {body: method for body in walk.bodies if (method := self._method(body))}
            context.initialised = {
                context.class_at(one.node) for one in walk.bodies if one.name == INSTANCE_INITIALISER
            }
            yield walk

    def _method(self, body: Body) -> Method | None:
        tree, scope = self._context.tree, self._context.scope_at(body.node)
        if body.name is None or body.name.startswith("<"):
            return None
        if isinstance(scope, Method):
            return scope
        owner = self._context.class_at(body.node)
        if tree.kinds[tree.parents[body.node]] in declarations.CLASSES:
            return owner.declared(declarations.CONSTRUCTOR)[-1]
        return owner.declared(body.name)[-1]  # what is implied comes after what is written

    def body_symbol(self, code: WalkedCode, body: Body, name: str) -> str:
        if body in self._methods:
            return self._methods[body].symbol
        if body.name is None or not body.node:
            return super().body_symbol(code, body, name)
        return f"{self._context.class_at(body.node).name}.{name}"

    def procedure_lowering(self, code: WalkedCode, body: Body) -> JavaProcedureLowering:
        is_lambda = code.walk.tree.kinds[body.node] in _LAMBDAS
        enclosing = self._lowerings.get(code.walk.enclosing[body]) if is_lambda else None
        lowering = self._lowerings[body] = JavaProcedureLowering(code, body, self._context, enclosing)
        return lowering

    def describe(self, procedure: Procedure, body: Body) -> None:
        if not (method := self._methods.get(body)):
            return
        tree, owner = self._context.tree, method.owner
        procedure.annotations = self._context.annotations(body.node)
        procedure.is_public = "public" in method.modifiers or (owner.is_interface and "private" not in method.modifiers)
        for position, token in enumerate(declarations.parameter_tokens(tree, body.node), not method.is_static):
            if names := self._context.annotations(tree.parents[token]):
                procedure.parameter_annotations[position] = names
        if not method.is_static and method.declaration.name != declarations.CONSTRUCTOR:
            signatures = {other.signature for other in owner.overridden(method)} - {method.signature}
            if owner.unknown_ancestor:
                signatures.add(f"{method.declaration.name}/{method.arity}")
            procedure.aliases = [f"{owner.name}.{signature}" for signature in sorted(signatures)]

    def records(self) -> Mapping[str, Record]:
        return {own.name: self._record(node, own) for node, own in self._context.own_classes.items()}

    def _record(self, node: int, own: JavaClass) -> Record:
        """Object is left out: a call on it would reach every class of the program."""
        held = self._context.classes.statement_type
        fields = {
            name: held(own.resolve(one.type)) for name, one in own.declaration.fields.items() if not one.is_static
        }
        supertypes = [name for name in own.ancestors if name not in (own.name, OBJECT.name)]
        return Record(fields, supertypes, self._context.annotations(node))
