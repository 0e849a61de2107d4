"""A nest's integer expressions as polynomials, and its addresses as a base with subscripts."""

import operator
import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from poem.tasks.vectorize.restructure.nest import Base, Header, Parameter
from poem.tasks.vectorize.restructure.polynomial import Polynomial
from poem.tasks.vectorize.restructure.syntax import Node, Type
from poem.tasks.vectorize.restructure.text import Text
from poem.tasks.vectorize.restructure.variables import Variables

ANYWHERE = Base("anywhere", None, "pointer")
_ARITHMETIC: dict[str, Callable[[Polynomial, Polynomial], Polynomial]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}
_WITHOUT_EFFECT = re.compile(
    r"(?:Integer|Floating|Character)Literal|(?:Binary|Unary|Conditional)Operator|\w+CastExpr"
    r"|(?:Paren|Constant|DeclRef|Member|ArraySubscript|UnaryExprOrTypeTrait|CXXThis)Expr"
)
_CONTAINER = re.compile(r"(?:const )?std::(?:vector|array)<(?!bool)")
_LENGTH = re.compile(r"[^(\[]*\[(\d+)\]")
_ZERO = Polynomial()


class Address(NamedTuple):
    base: Base
    subscripts: tuple[Polynomial, ...] | None
    is_field: bool = False  # of the element that the subscripts name

    def moved(self, amount: Polynomial | None) -> "Address":
        if self.is_field:
            return self
        if self.subscripts is None or amount is None:
            return self._replace(subscripts=None)
        return self._replace(subscripts=(*self.subscripts[:-1], self.subscripts[-1] + amount))


class Values:
    """`loops` are those around the expression that is being read."""

    def __init__(self, root: Node, variables: Variables, text: Text) -> None:
        self._root, self._variables, self._text = root, variables, text
        self.loops: list[tuple[str, Header]] = []  # with their counters' ids
        self.parameters: dict[str, Parameter] = {}
        self.obligations: list[tuple[Polynomial, tuple[Header, ...]]] = []
        self.definitions: dict[str, Polynomial | Address] = {}
        self.fixed_values: set[Node] = set()  # taken to be the same throughout the nest
        self.fixed_addresses: set[Node] = set()

    @property
    def headers(self) -> tuple[Header, ...]:
        return tuple(header for _, header in self.loops)

    def is_invariant(self, node: Node) -> bool:
        """But for what it reads from memory, which the checks for overlap cover."""
        if container_of(node, "size") or container_of(node, "data"):
            return self.is_invariant(node.children[0].children[0])
        if not _WITHOUT_EFFECT.fullmatch(node.kind) or node.is_update or "volatile" in node.type:
            return False
        if node.variable:
            return not self._variables.writes(node.variable, self._root)
        return all(map(self.is_invariant, node.children))

    def exact(self, node: Node) -> Polynomial | None:
        """With the obligation that it does not wrap around."""
        value = self.modular(node)
        is_plain = node.uncast.kind == "DeclRefExpr" and node.uncast.type.is_unsigned and node.uncast is node.bare
        if value is not None and node.type.is_unsigned and not (is_plain and self._is_name(value)):
            self.must_fit(value, node.type)
        return value

    def must_fit(self, value: Polynomial, type_: Type) -> None:
        self.obligations.append((value, self.headers))
        if type_.size < 8:
            most = 2 ** (8 * type_.size - (not type_.is_unsigned)) - 1
            self.obligations.append((Polynomial.of(most) - value, self.headers))

    def modular(self, node: Node) -> Polynomial | None:
        """If its type is unsigned, its value may differ from this by a multiple of that type's range."""
        if not node.type.is_integer:
            return None
        is_one_macro = node.first.is_macro and node.first.offset == node.last.offset
        if is_one_macro and node.kind != "ImplicitCastExpr" and (parameter := self._parameter(node)):
            return parameter
        if node.bare is not node:
            return self.modular(node.children[0])
        value = self._computed(node)
        return self._parameter(node) if value is None else value

    def _is_name(self, value: Polynomial) -> bool:
        return len(value.names) == 1 and value == Polynomial.of(*value.names)

    def _computed(self, node: Node) -> Polynomial | None:
        if node.kind == "IntegerLiteral":
            return Polynomial.of(int(node.fields["value"]))
        if node.variable:
            known = {variable: Polynomial.of(header.counter) for variable, header in self.loops} | self.definitions
            return value if isinstance(value := known.get(node.variable), Polynomial) else None
        if node.operator == "IntegralCast":
            return self._converted(node.children[0], node.type)
        if node.operator == "NoOp":
            return self.modular(node.children[0])
        if node.kind in ("BinaryOperator", "UnaryOperator") and node.operator in _ARITHMETIC:
            if node.kind == "UnaryOperator" and node.operator == "*":
                return None
            left, right = [_ZERO, *map(self.modular, node.children)][-2:]
            return None if left is None or right is None else _ARITHMETIC[node.operator](left, right)
        if node.operator == "<<" and node.children[1].kind == "IntegerLiteral" and not node.children[1].first.is_macro:
            left = self.modular(node.children[0])
            return None if left is None else left * 2 ** min(64, int(node.children[1].fields["value"]))
        return None

    def _converted(self, operand: Node, type_: Type) -> Polynomial | None:
        if type_.size > operand.type.size:
            return self.exact(operand)
        if type_.size < max(4, operand.type.size):
            return None
        value = self.modular(operand)
        if value is not None and not type_.is_unsigned and type_.size < 8:
            self.must_fit(value, type_)
        return value

    def _parameter(self, node: Node) -> Polynomial | None:
        if not (text := self._operand(node)):
            return None
        value = _folded(node)
        parameter = Parameter(text, node.type, value, may_trap(node))
        name = next((name for name, known in self.parameters.items() if known.text == text), None)
        self.parameters[name := name or f"p{len(self.parameters)}"] = parameter
        return Polynomial.of(name)

    def _operand(self, node: Node, *, is_address: bool = False) -> str | None:
        if not self.is_invariant(node):
            return None
        if not (text := self._text.operand(node) if self._text.is_whole(node) else _in_argument(node)):
            return None
        (self.fixed_addresses if is_address else self.fixed_values).add(node)
        return text

    def pointer(self, node: Node) -> Address:
        """Where an expression of pointer type points."""
        node = node.bare
        if node.operator == "ArrayToPointerDecay":
            return self._array(node.children[0].bare)
        if node.kind == "BinaryOperator" and node.operator in ("+", "-"):
            start, amount = sorted(node.children, key=lambda child: child.type.is_integer)
            index = self._index(amount)
            return self.pointer(start).moved(None if index is None else index * (1 if node.operator == "+" else -1))
        if node.kind == "UnaryOperator" and node.operator == "&":
            return self.place(node.children[0])
        if isinstance(defined := self.definitions.get(node.variable or ""), Address):
            return defined
        if node.kind == "ImplicitCastExpr" or not (text := self._operand(node)):
            return Address(ANYWHERE, None)
        base = Base(text, text, "pointer", may_trap=may_trap(node))
        is_argument = node.declaration.get("kind") == "ParmVarDecl" and self._variables.is_in_register(node.variable)
        if is_argument and not self._variables.writes(node.variable or ""):
            base = replace(base, kind="restrict" if "restrict" in node.declared_type else "argument")
        return Address(base, (_ZERO,))

    def place(self, node: Node) -> Address:
        """Where an lvalue is."""
        node = node.bare
        if node.kind == "ArraySubscriptExpr":
            start, amount = sorted(node.children, key=lambda child: child.type.is_integer)
            return self.pointer(start).moved(self._index(amount))
        if container := container_of(node, "operator[]"):
            if not (text := self._operand(container)):
                return Address(ANYWHERE, None)
            base = Base(f"{text}.data()", f"{text}.data()", "pointer", may_trap=may_trap(container))
            return Address(base, (_ZERO,)).moved(self._index(node.children[2]))
        if node.kind == "UnaryOperator" and node.operator == "*":
            return self.pointer(node.children[0])
        if text := self._operand(node, is_address=True):
            return Address(replace(self._storage(node, text), text=f"&{text}", length=1), (_ZERO,))
        if node.kind == "MemberExpr":
            whole = self.pointer if node.fields["isArrow"] else self.place
            return whole(node.children[0])._replace(is_field=True)
        if node.variable and not node.declared_type.endswith("&"):
            return Address(replace(self._storage(node, node.name), text=None), None)
        return Address(ANYWHERE, None)

    def _array(self, node: Node) -> Address:
        if node.kind in ("DeclRefExpr", "MemberExpr") and (text := self._operand(node, is_address=True)):
            length = _LENGTH.match(node.type) if node.variable else None  # a struct's last array may be longer
            return Address(replace(self._storage(node, text), length=int(length[1]) if length else None), (_ZERO,))
        row = self.place(node)
        return row if row.is_field or row.subscripts is None else row._replace(subscripts=(*row.subscripts, _ZERO))

    def _storage(self, node: Node, text: str) -> Base:
        if not node.variable or node.declared_type.endswith("&"):
            return Base(f"&{text}", text, "pointer", may_trap=may_trap(node))
        return Base(node.variable, text, "local" if node.variable in self._variables.declarations else "object")

    def _index(self, node: Node) -> Polynomial | None:
        """Addresses wrap around just as 64 bits do."""
        value = self.modular(node) if node.type.size == 8 else self.exact(node)
        return value if value is not None and value.is_linear_in([h.counter for h in self.headers]) else None


def container_of(call: Node, method: str) -> Node | None:
    """The std::vector or std::array whose method this calls."""
    if call.kind not in ("CXXOperatorCallExpr", "CXXMemberCallExpr") or call.children[0].uncast.name != method:
        return None
    owner = (call.children[1] if call.kind == "CXXOperatorCallExpr" else call.children[0].children[0]).bare
    return owner if _CONTAINER.match(owner.type) and not owner.type.is_pointer else None


def _in_argument(node: Node) -> str | None:
    """The text of a variable or its field, in a macro's arguments."""
    if node.kind == "ImplicitCastExpr":
        return _in_argument(node.children[0])
    if node.last.spelled_at <= node.last.offset:
        return None
    if node.kind == "MemberExpr" and (owner := _in_argument(node.children[0])):
        return f"{owner}{'->' if node.fields['isArrow'] else '.'}{node.name}"
    return node.name if node.variable else None


def may_trap(node: Node) -> bool:
    return any(
        part.operator in ("/", "%")
        or part.kind == "ArraySubscriptExpr"
        or (part.fields.get("isArrow") and part.children[0].uncast.kind != "CXXThisExpr")
        or (part.kind == "UnaryOperator" and part.operator == "*")
        for part in node.walk()
    )


def _folded(node: Node) -> int | None:
    node = node.uncast
    if node.kind == "IntegerLiteral":
        return int(node.fields["value"])
    if node.kind != "BinaryOperator" or node.operator not in _ARITHMETIC:
        return None
    left, right = map(_folded, node.children)
    if left is None or right is None:
        return None
    return _ARITHMETIC[node.operator](Polynomial.of(left), Polynomial.of(right)).constant
