"""What Swift's operators and literals mean."""

from poem.program.lowering.methods import MOST_ELEMENTS
from poem.program.places import Address, Constant, Element, Field, Operand
from poem.program.statements import Store
from poem.program.swift import declarations, strings
from poem.program.swift.callees import CalleeLowering
from poem.program.swift.members import Storage
from poem.program.swift.module import SCALARS, name_of, with_labels
from poem.program.swift.standard import RANGE, STRING, element_type
from poem.program.types import Array, Named, Type

_BOOL = SCALARS["Bool"]
_CONSTANT_TYPES: dict[str, Type] = {"int": SCALARS["Int"], "float": SCALARS["Double"], "bool": _BOOL, "string": STRING}
_COMPARISONS = {"<=": "<=", ">=": ">=", "!=": "!=", "==": "==", "===": "==", "!==": "!="}
_ARITHMETIC = ("&+", "&-", "&*", "&<<", "&>>", "<<", ">>")


class ExpressionLowering(CalleeLowering):
    def on_constant(self, step: int, label: str) -> Operand | None:
        kind, _, name = label.partition(" ")
        if kind == "this":
            return self.on_self(step)
        if kind == "member":
            return self.implicit_member(step, declarations.plain(name))
        self.types[step], node = _CONSTANT_TYPES.get(kind), self.nodes[step]
        if self.tree.kinds[node] in strings.STRINGS:
            return Constant(strings.texts_of(self.tree, node)[0])
        if self.tree.kinds[node] == "regex_literal":
            self.types[step] = Named("Regex")
            return Constant(self.tree.source(node).strip("#")[1:-1])
        return super().on_constant(step, label)

    # Optionals. What traps if it fails is marked by a statement whose value nothing uses.

    def on_present(self, step: int, _: str) -> Operand:
        return self.assign(step, "!=", self.value(self.operands[step][0]), Constant(None), type_=_BOOL)

    def on_postfix(self, step: int, operator: str) -> Operand:
        if operator != "!" or not self.operands[step]:
            return self.unknown(step)
        self.types[step] = self.type_of(operand := self.operands[step][0])
        if operand in self.storages:
            self.storages[step] = self.storages[operand]
        return self._forced(step, "unwrap", self.value(operand))

    def on_try(self, step: int, mark: str) -> Operand:
        self.types[step] = self.type_of(operand := self.operands[step][0])
        return self._marked(step, "try", mark, self.value(operand))

    def on_as(self, step: int, _: str) -> Operand:
        node = self.nodes[step]
        self.types[step] = self.written_type(declarations.type_within(self.tree, node))
        mark = "".join(self.tree.source(word)[-1] for word in self.tree.of_kind(node, "as_operator"))
        return self._marked(step, "as", mark, self.on_cast(step, "") or self.unknown(step))

    def _marked(self, step: int, word: str, mark: str, value: Operand) -> Operand:
        """`try?` and `as?` may give nil, whatever their operand is."""
        if mark == "?":
            return self.assign(step, "phi", value, Constant(None), type_=self.types[step])
        return self._forced(step, f"{word}!", value) if mark == "!" else value

    def _forced(self, step: int, operator: str, value: Operand) -> Operand:
        self.assign(step, operator, value)
        return value

    def on_phi(self, step: int, operator: str) -> Operand | None:
        first = next(filter(None, map(self.type_of, self.operands[step])), None)
        self.types[step] = _BOOL if operator in ("&&", "||") else first
        return super().on_phi(step, operator)

    # Operators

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

    def on_comparison(self, step: int, operator: str) -> Operand | None:
        self.types[step] = _BOOL
        return self.on_binary(step, _COMPARISONS.get(operator, operator))

    on_multiplicative = on_bitwise_operation = on_additive
    on_equality = on_comparison

    def on_infix(self, step: int, operator: str) -> Operand | None:
        """The grammar takes many of the language's operators for ones that a program defines."""
        if operator in _COMPARISONS:
            return self.on_comparison(step, operator)
        if operator in _ARITHMETIC:
            return self.on_additive(step, operator)
        if operator == "~=" and len(self.operands[step]) == 2:
            return self.matches(step, *self.operands[step])
        return self.unknown(step)

    def matches(self, step: int, pattern: int | None, subject: int | None) -> Operand:
        if self.type_of(pattern) != RANGE:
            return self.assign(step, "==", self.value(subject), self.value(pattern), type_=_BOOL)
        call = self.emit(step, "Range.contains(_:)", [self.argument(pattern), self.argument(subject)], _BOOL)
        call.is_library = call.has_receiver = True
        return call.target

    def on_range(self, step: int, _: str) -> Operand:
        self.types[step] = RANGE
        return self.assign(step, "new", *self.known(self.operands[step]), type_=RANGE)

    on_open_start_range = on_open_end_range = on_range

    # Literals

    def on_interpolate(self, step: int, _: str) -> Operand:
        self.types[step] = STRING
        first, *texts = strings.texts_of(self.tree, self.nodes[step])
        whole: Operand = Constant(first)
        for piece, text in zip(self.operands[step], texts, strict=True):
            whole = self.assign(step, "+", whole, self.value(piece), type_=STRING)
            if text:
                whole = self.assign(step, "+", whole, Constant(text), type_=STRING)
        return whole

    def on_interpolation(self, step: int, _: str) -> Operand:
        tree, first = self.tree, self.nodes[step]
        nodes = next(one.arguments for one in strings.interpolations_in(tree, tree.parents[first]) if first in one[2])
        labels = [tree.first_of_kind(node, "value_argument_label") for node in nodes]
        name = with_labels("appendInterpolation", ["_" if label is None else tree.source(label) for label in labels])
        call = self.emit(step, name, [*map(self.argument, self.operands[step])], STRING)
        call.is_library = True
        return call.target

    def on_array_literal(self, step: int, _: str) -> Operand:
        self.types[step] = Array(next(filter(None, map(self.type_of, self.operands[step])), None))
        return self.new_array(step, ((one, self.value(one)) for one in self.operands[step]), self.types[step])

    def on_dictionary_literal(self, step: int, _: str) -> Operand:
        keys, values = self.operands[step][::2], self.operands[step][1::2]
        self.types[step] = type_ = Named("Dictionary")
        dictionary = self.assign(step, "new", *self.known(values[MOST_ELEMENTS:]), type_=type_)
        for key, value in zip(keys[:MOST_ELEMENTS], values, strict=False):
            self._fill(value or step, dictionary, Element(self.value(key)), self.value(value))
        return dictionary

    def on_tuple(self, step: int, _: str) -> Operand | None:
        """Its parts are told apart only if all their names are known."""
        labels, parts = self._tuple_labels(self.nodes[step]), self.operands[step]
        if len(labels) != len(parts):
            return self.on_new(step, "")
        return self._new_tuple(step, list(zip(labels, map(self.value, parts), strict=True)))

    def _tuple_labels(self, node: int) -> list[str]:
        tree = self.tree
        declared = declarations.type_within(tree, self.declaration) if self.is_result(node) else None
        while declared is not None and tree.kinds[declared] == "optional_type":
            declared = tree.first_part(declared)
        if declared is not None and tree.kinds[declared] == "tuple_type":
            return ["".join(map(tree.source, tree.of_kind(item, "simple_identifier"))) for item in tree.parts[declared]]
        return [tree.labels[name] for name in tree.all_in_field(node, "name")]

    def _new_tuple(self, step: int, parts: list[tuple[str, Operand]]) -> Operand:
        made = self.assign(step, "new")
        for position, (label, value) in enumerate(parts):
            for name in filter(None, (str(position), declarations.plain(label))):
                self._fill(step, made, Field(name), value)
        return made

    def _fill(self, step: int, whole: Operand, part: Field | Element, value: Operand) -> None:
        self.statements.append(Store(self.location(step), self.part(step, whole, part, None), value))

    def on_next(self, step: int, _: str) -> Operand:
        collection = self.argument(self.operands[step][0])
        type_ = element_type(collection.type)
        element = self.fetch(step, self.part(step, collection.value, Element(None), type_))
        if name_of(collection.type) != "Dictionary":
            self.types[step] = type_
            return element
        keys = self.fetch(step, self.part(step, collection.value, Field("keys"), None))
        return self._new_tuple(step, [("key", keys), ("value", element)])
