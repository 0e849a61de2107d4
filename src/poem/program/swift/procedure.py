"""What the remaining steps of a Swift procedure mean: parameters, bindings, assignments and operators."""

from poem.program.places import Address, Constant, Element, Field, Operand
from poem.program.statements import Store
from poem.program.swift import declarations
from poem.program.swift.members import MemberLowering, Storage, element_type
from poem.program.swift.module import SCALARS, name_of
from poem.program.types import Array, Named, Signature, Type

_BOOL, _STRING = SCALARS["Bool"], Named("String")
_CONSTANT_TYPES: dict[str, Type] = {"int": SCALARS["Int"], "float": SCALARS["Double"], "bool": _BOOL, "string": _STRING}
_CONDITIONS = ("if_statement", "guard_statement", "while_statement")


class SwiftProcedureLowering(MemberLowering):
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

    def on_constant(self, step: int, label: str) -> Operand | None:
        if label == "this":
            return self.on_self(step)
        self.types[step] = _CONSTANT_TYPES.get(label.partition(" ")[0])
        return super().on_constant(step, label)

    # Bindings and assignments

    def on_declare(self, step: int, _: str) -> None:
        token, variable = self.walk.written[self.body, step]
        self.context.variable_types[variable] = self._annotated(token)
        super().on_declare(step, "")

    def on_assign(self, step: int, _: str) -> Operand | None:
        token, variable = self.walk.written[self.body, step]
        source = self.argument(self.operands[step][0])
        if self._is_destructured(token):
            source = source._replace(
                value=self.fetch(step, self.part(step, source.value, Element(None), None)), type=None
            )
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

    # Optionals

    def on_present(self, step: int, _: str) -> Operand:
        return self.assign(step, "!=", self.value(self.operands[step][0]), Constant(None), type_=_BOOL)

    def on_match(self, step: int, _: str) -> Operand:
        is_unwrapping = self.tree.kinds[self.nodes[step]] == "value_binding_pattern"
        return self.on_present(step, "") if is_unwrapping else self.unknown(step)

    def on_postfix(self, step: int, operator: str) -> Operand:
        if operator != "!" or not self.operands[step]:
            return self.unknown(step)
        self.types[step] = self.type_of(operand := self.operands[step][0])
        if operand in self.storages:
            self.storages[step] = self.storages[operand]
        return self.value(operand)

    def on_phi(self, step: int, operator: str) -> Operand | None:
        first = next(filter(None, map(self.type_of, self.operands[step])), None)
        self.types[step] = _BOOL if operator in ("&&", "||") else first
        return super().on_phi(step, operator)

    # Operators and collections

    def on_prefix(self, step: int, operator: str) -> Operand | None:
        self.types[step] = self.type_of(operand := next(iter(self.operands[step]), None))
        storage = self.storages.get(operand, Storage(None, None))
        if operator == "&" and operand is not None and storage.place:
            self.take_place(operand)
            return Address(storage.place)
        return self.on_unary(step, operator)

    def on_additive(self, step: int, operator: str) -> Operand | None:
        typed = [one for one in self.operands[step] if one is not None and not isinstance(self.values[one], Constant)]
        self.types[step] = self.type_of(next(iter((*typed, *self.operands[step])), None))
        operands = self.known(self.operands[step])
        return (
            self.assign(step, operator, *operands, type_=self.types[step]) if len(operands) == 2 else self.unknown(step)
        )

    on_multiplicative = on_bitwise_operation = on_additive
    on_comparison = on_equality = MemberLowering.on_binary
    on_dictionary_literal = on_tuple = MemberLowering.on_new

    def on_as(self, step: int, _: str) -> Operand | None:
        """`as?` may give nil, whatever its operand is."""
        node = self.nodes[step]
        self.types[step] = self.written_type(declarations.type_within(self.tree, node))
        may_fail = any("?" in self.tree.source(word) for word in self.tree.of_kind(node, "as_operator"))
        value = self.on_cast(step, "")
        return self.assign(step, "phi", value, Constant(None), type_=self.types[step]) if may_fail and value else value

    def on_interpolate(self, step: int, _: str) -> Operand:
        self.types[step] = _STRING
        return self.unknown(step)

    def on_array_literal(self, step: int, _: str) -> Operand:
        self.types[step] = Array(next(filter(None, map(self.type_of, self.operands[step])), None))
        return self.new_array(step, ((one, self.value(one)) for one in self.operands[step]), self.types[step])

    def on_next(self, step: int, _: str) -> Operand:
        collection = self.argument(self.operands[step][0])
        self.types[step] = None if name_of(collection.type) == "Dictionary" else element_type(collection.type)
        return self.fetch(step, self.part(step, collection.value, Element(None), self.types[step]))
