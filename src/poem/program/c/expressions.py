"""The types of C's expressions, and the values of constant ones."""

from collections.abc import Callable

from poem.frontend.syntax.tree import Tree
from poem.program.c import scalars
from poem.program.c.declarations import Declarations
from poem.program.c.declarators import TypeReader
from poem.program.c.initialisers import STRINGS
from poem.program.c.records import Records
from poem.program.c.scalars import CHAR, INT, SCALARS, SIZE, VOID, Number, decayed, target_of
from poem.program.literals import string_value
from poem.program.types import Array, Pointer, Scalar, Signature, Type

_TRANSPARENT = frozenset(
    (
        "parenthesized_expression",
        "comma_expression",
        "extension_expression",
        "compound_statement",
        "expression_statement",
    )
)
_FIXED_TYPES: dict[str, Type] = {
    **dict.fromkeys(("char_literal", "true", "false"), INT),
    **dict.fromkeys(("sizeof_expression", "alignof_expression", "offsetof_expression"), SIZE),
    "null": Pointer(VOID),
}
_BUILT_IN_RESULTS = {"__builtin_offsetof": SIZE, "__builtin_expect": scalars.LONG}
_CHARACTER_TYPES = {"L": INT, "u": SCALARS["unsigned short"], "U": SCALARS["unsigned int"]}


class ExpressionReader(TypeReader):
    def __init__(
        self, tree: Tree, file: Declarations, records: Records, reader_of: Callable[[Tree], TypeReader]
    ) -> None:
        super().__init__(tree, file, records, reader_of)
        self._types: dict[int, Type | None] = {}

    def type_of(self, node: int | None) -> Type | None:
        """An array or a function has not decayed."""
        if node is None:
            return None
        if node not in self._types:
            self._types[node] = self._type(node)
        return self._types[node]

    def _type(self, node: int) -> Type | None:
        tree = self.tree
        kind, parts = tree.kinds[node], tree.parts[node]
        if kind == "identifier":
            return self.variable_type(self.variables.get(node) or tree.labels[node])
        if kind == "number_literal":
            return scalars.number_literal(tree.labels[node])[1]
        if kind in _FIXED_TYPES:
            return _FIXED_TYPES[kind]
        if kind in STRINGS:
            return self._string_type(node)
        if not parts:
            return None
        if kind in _TRANSPARENT:
            return self.type_of(parts[-1])
        if kind == "cast_expression":
            return self.descriptor_type(tree.field(node, "type"))
        if kind == "compound_literal_expression":
            return self.completed(self.descriptor_type(tree.field(node, "type")), tree.field(node, "value"))
        return self._operation_type(node, kind, self.type_of(parts[0]))

    def _operation_type(self, node: int, kind: str, first: Type | None) -> Type | None:
        tree, parts = self.tree, self.tree.parts[node]
        if kind == "field_expression":
            owner = first if self.operator(node) == "." else target_of(first)
            return self.records.member(owner, tree.labels[parts[-1]])[1]
        if kind == "binary_expression":
            return scalars.binary_type(self.operator(node), first, self.type_of(parts[-1]))
        if kind == "call_expression":
            called = target_of(first)
            return called.result if isinstance(called, Signature) else _BUILT_IN_RESULTS.get(tree.labels[parts[0]])
        if kind == "subscript_expression":
            return target_of(self.type_of(parts[-1]) if isinstance(first, Scalar) else first)
        if kind == "pointer_expression":
            return target_of(first) if self.operator(node) == "*" else Pointer(first)
        if kind == "unary_expression":
            return INT if self.operator(node) == "!" else scalars.promoted(first)
        if kind == "conditional_expression":
            yes, no = decayed(self.type_of(parts[-2:][0])), decayed(self.type_of(parts[-1]))
            if isinstance(no, Pointer) and (not isinstance(yes, Pointer) or yes.target is VOID):
                return no
            return scalars.common(yes, no) if isinstance(yes, Scalar) else yes
        return first if kind in ("assignment_expression", "update_expression") else None

    def operator(self, node: int) -> str:
        token = self.tree.field(node, "operator")
        return "" if token is None else self.tree.labels[token]

    def _string_type(self, node: int) -> Type:
        tree = self.tree
        pieces = tree.parts[node] or [node]
        prefix = tree.labels[pieces[0]].partition('"')[0]
        element = _CHARACTER_TYPES.get(prefix, CHAR)
        if any(tree.kinds[piece] != "string_literal" for piece in pieces):  # a macro
            return Array(element)
        encoding = "latin-1" if element is CHAR else "utf-8"  # so that each character is one element
        texts = (tree.text[tree.starts[piece] : tree.ends[piece]].decode(encoding, "replace") for piece in pieces)
        return Array(element, sum(len(string_value(text)) for text in texts) + 1)

    # Constants

    def integer(self, node: int | None) -> int | None:
        value = self.constant(node)
        return value if isinstance(value, int) else None

    def constant(self, node: int | None) -> Number | None:
        if node is None:
            return None
        tree = self.tree
        kind, parts, label = tree.kinds[node], tree.parts[node], tree.labels[node]
        if kind == "number_literal":
            return scalars.number_literal(label)[0]
        if kind == "char_literal" and len(character := string_value(label)) == 1:
            return scalars.converted(ord(character), CHAR if label[0] == "'" else INT)
        if kind in ("true", "false"):
            return int(kind == "true")
        if kind == "identifier" and not isinstance(self.variables.get(node), int):
            declared = self.find(label)
            return self.enumerator_value(declared) if declared and declared.kind == "enumerator" else None
        if kind in ("sizeof_expression", "alignof_expression") and parts:
            is_type = tree.fields[parts[0]] == "type"
            layout = self.records.layout(self.descriptor_type(parts[0]) if is_type else self.type_of(parts[0]))
            return layout and (layout.size if kind == "sizeof_expression" else layout.alignment)
        return self._folded(node, kind, parts) if parts else None

    def _folded(self, node: int, kind: str, parts: list[int]) -> Number | None:
        first = self.constant(parts[-1] if kind == "cast_expression" else parts[0])
        if first is None:
            return None
        if kind == "parenthesized_expression":
            return first
        if kind == "cast_expression":
            return scalars.converted(first, self.type_of(node))
        if kind == "unary_expression":
            return scalars.fold_unary(self.operator(node), first, self.type_of(node))
        if kind == "conditional_expression":
            return self.constant(parts[-2:][0] if first else parts[-1])
        if kind == "binary_expression" and (second := self.constant(parts[-1])) is not None:
            mark = self.operator(node)
            type_ = scalars.operand_type(mark, self.type_of(parts[0]), self.type_of(parts[-1]))
            return scalars.fold_binary(mark, first, second, type_)
        return None
