"""What the remaining steps of a Swift procedure mean: parameters, bindings, assignments and patterns."""

from poem.program.places import Constant, Element, Field, Operand
from poem.program.statements import Store
from poem.program.swift import declarations
from poem.program.swift.expressions import ExpressionLowering
from poem.program.swift.standard import RANGE
from poem.program.types import Array, Named, Signature, Type

_CONDITIONS = ("if_statement", "guard_statement", "while_statement")


class SwiftProcedureLowering(ExpressionLowering):
    def on_receiver(self, step: int, _: str) -> None:
        self.take_receiver(step, "self", self.own_type)

    def on_unused(self, step: int, _: str) -> None:
        self.implicit_parameter(step, "_", None)

    def on_param(self, step: int, _: str) -> None:
        tree, (token, variable) = self.tree, self.walk.written[self.body, step]
        holder, target = tree.parents[token], self.context.targets.get(self.body.node)
        if tree.kinds[holder] in ("parameter", "lambda_parameter") and (
            written := declarations.type_within(tree, holder)
        ):
            type_ = self.written_type(written)
            type_ = Array(type_) if tree.labels[tree.children[holder][-1]] == "..." else type_
            if any("inout" in tree.source(words) for words in tree.of_kind(holder, "parameter_modifiers")):
                self.context.inout.add(variable)
        elif tree.kinds[self.body.node] == "lambda_literal":
            type_ = (
                next(iter(target.parameters[len(self.parameters) :]), None) if isinstance(target, Signature) else None
            )
        else:
            type_ = self.declared_result()  # a setter's new value
        self.context.variable_types[variable] = type_
        super().on_param(step, "")

    # Bindings and assignments

    def on_declare(self, step: int, _: str) -> None:
        token, variable = self.walk.written[self.body, step]
        self.context.variable_types[variable] = self._annotated(token)
        super().on_declare(step, "")

    def on_assign(self, step: int, _: str) -> Operand | None:
        token, variable = self.walk.written[self.body, step]
        source = self.argument(self.operands[step][0])
        if self._is_destructured(token):
            part = self.part(step, source.value, self._part_named(token), None)
            source = source._replace(value=self.fetch(step, part), type=None)
        if isinstance(variable, str):
            storage = self.simple_name(step, declarations.plain(variable))._replace(accessors=())
        else:
            self.context.variable_types.setdefault(variable, self._annotated(token) or source.type)
            storage = self.local(step, token, variable)
            if source.step in self.storages and self._is_mutable(token):
                source = source._replace(value=self._copy(step, source.value, storage.type))
        self.expect(source.step, storage.type)
        if storage.place:
            self.statements.append(Store(self.code.location(token), storage.place, source.value))
        return source.value

    def _annotated(self, token: int) -> Type | None:
        tree = self.tree
        name = tree.parents[token] if tree.kinds[tree.parents[token]] == "pattern" else token
        siblings = tree.children[tree.parents[name]]
        following = next((node for node in siblings if tree.starts[node] >= tree.ends[name]), None)
        return self.written_type(following) if following and tree.kinds[following] == "type_annotation" else None

    def _is_destructured(self, token: int) -> bool:
        """Whether it gets a part of the value, as in `let (a, b)` and `case .some(let a)`."""
        tree, parent = self.tree, self.tree.parents[token]
        if tree.kinds[parent] == "pattern":
            return tree.kinds[tree.parents[parent]] == "pattern" or bool(
                tree.of_kind(parent, "(") or tree.of_kind(tree.parents[parent], "case")
            )
        return tree.kinds[parent] not in (*_CONDITIONS, "capture_list_item")

    def _part_named(self, token: int) -> Field | Element:
        """Only a tuple's parts are told apart, and only if it is the whole pattern."""
        tree = self.tree
        own = tree.parents[token]
        whole = tree.parents[own]
        is_tuple = tree.kinds[own] == tree.kinds[whole] == "pattern" and tree.labels[tree.children[whole][0]] == "("
        if not is_tuple or tree.kinds[tree.parents[whole]] == "pattern" or tree.of_kind(own, "("):
            return Element(None)
        return Field(str(tree.of_kind(whole, "pattern").index(own)))

    def _is_mutable(self, token: int) -> bool:
        words = self.tree.of_kind(self.tree.parents[self.tree.parents[token]], "value_binding_pattern")
        return any(self.tree.of_kind(word, "var") for word in words)

    def _copy(self, step: int, value: Operand, type_: Type | None) -> Operand:
        """A struct is held by reference, so a `var` gets a copy whose fields it can change."""
        if not isinstance(type_, Named) or self.module.kind(type_.name) != "struct":
            return value
        copy = self.assign(step, "new", type_=type_)
        for name, (written, is_static, accessors) in self.module.parts(type_.name)[0].properties.items():
            if not is_static and "get" not in accessors:
                field, held = Field(name, record=type_.name), self.module.resolve(written, type_.name, {})
                old = self.fetch(step, self.part(step, value, field, held))
                self.statements.append(Store(self.location(step), self.part(step, copy, field, held), old))
        return copy

    def on_store(self, step: int, operator: str) -> Operand | None:
        source, target = self.operands[step]
        if target is None or (storage := self.storages.get(target)) is None:
            return self.unknown(step)
        value = self.argument(source)
        self.expect(source, storage.type)
        if operator:
            value = value._replace(value=self.compound(step, operator, target, source))
        else:
            self.take_place(target)
        self.write(target, storage, value)
        return None

    def on_overwrite(self, step: int, _: str) -> None:
        """The `error` of a `catch` that has no pattern."""
        token, variable = self.walk.written[self.body, step]
        self.statements.append(
            Store(self.location(step), self.variable_place(token, variable), self.value(self.operands[step][0]))
        )

    def on_ret(self, step: int, _: str) -> None:
        result = next(iter(self.operands[step]), None)
        if result is not None and self.body.labels[result] == "closure":
            self.expect(result, self.declared_result())
        super().on_ret(step, "")

    # Patterns

    def on_match(self, step: int, _: str) -> Operand:
        if self.tree.kinds[self.nodes[step]] == "value_binding_pattern":
            return self.on_present(step, "")
        subject, pattern = self.operands[step]
        return self.matches(step, pattern, subject) if self.type_of(pattern) == RANGE else self.unknown(step)

    def case_condition(self, step: int, subject: int | None) -> Operand | None:
        """A value inside a tuple or an enum's case says nothing about the whole."""
        tree, pattern = self.tree, self.operands[step][0]
        if subject is None or pattern is None or any(tree.of_kind(one, "(") for one in tree.parts[self.nodes[step]]):
            return None
        is_plain = isinstance(self.values[pattern], Constant) or pattern in self.storages
        return self.matches(step, pattern, subject) if is_plain or self.type_of(pattern) == RANGE else None
