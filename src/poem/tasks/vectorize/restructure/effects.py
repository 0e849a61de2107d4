"""What a statement reads, writes and computes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from poem.tasks.vectorize.restructure.nest import Access, Base, Unprovable, Work
from poem.tasks.vectorize.restructure.polynomial import Polynomial
from poem.tasks.vectorize.restructure.syntax import Node, Type
from poem.tasks.vectorize.restructure.values import Address, Values, container_of
from poem.tasks.vectorize.restructure.variables import Variables

_INSTRUCTION = re.compile(r"(?:__builtin_)?(?:(?:fabs|fm(?:in|ax|a)|floor|ceil|trunc|rint|copysign)f?|l{0,2}abs)")
_MATH = re.compile(
    r"(?:__builtin_)?(?:sqrt|cbrt|exp2?|expm1|log(?:2|10|1p)?|pow|a?(?:sin|cos|tan)h?|atan2|hypot|erfc?|fmod|l?round"
    r"|lrint)f?"
)
_PLAIN = re.compile(
    r"\w+Literal(?:Expr)?|(?:Binary|Unary|CompoundAssign)Operator|(?:Implicit|CStyle|CXXStatic|CXXFunctional)CastExpr"
    r"|(?:Paren|Constant|CXXThis|MaterializeTemporary)Expr|ExprWithCleanups|(?:Compound|Decl|Null)Stmt|"
)
_LOOPS = ("ForStmt", "WhileStmt", "DoStmt")
_COMPARISONS = {"<": (-1, 1), "<=": (-1, 0), ">": (1, 1), ">=": (1, 0)}
_JUMPS = {"BreakStmt": "break", "ContinueStmt": "continue", "ReturnStmt": "return", "GotoStmt": "goto"}
IsPure = Callable[[str], bool]


class Effects:
    """`scalar` gives the address of a local scalar, or None if the nest does not change it."""

    def __init__(
        self, values: Values, variables: Variables, scalar: Callable[[Node], Address | None], is_pure: IsPure
    ) -> None:
        self._values, self._variables, self._scalar, self._is_pure = values, variables, scalar, is_pure
        self.accesses: list[Access] = []
        self._counts = Counter[str]()
        self._conditions: list[list[Polynomial]] = []
        self._loops = 0

    @property
    def work(self) -> Work:
        return Work(**self._counts)

    def visit(self, node: Node) -> None:
        if "volatile" in node.type or "_Atomic" in node.type:
            raise Unprovable("it touches volatile or atomic memory")
        if node.is_update:
            self._count(node)
            self._touch(node.children[0].bare, is_write=True, is_read=node.operator != "=")
            self._visit_all(node.children[1:])
        elif node.operator == "ArrayToPointerDecay" or (node.kind == "UnaryOperator" and node.operator == "&"):
            self.visit_address(node.children[0].bare)
        elif _is_place(node):
            self._touch(node, is_write=False, is_read=True)
        elif node.kind in ("IfStmt", "ConditionalOperator") or node.operator in ("&&", "||"):
            self._visit_branches(node)
        elif node.kind in _LOOPS:
            self._counts["calls"] += 1
            self._loops += 1
            with self._under([]):
                self._visit_all(node.children)
            self._loops -= 1
        elif node.kind == "VarDecl":
            self._visit_declaration(node)
        elif owner := container_of(node, "size") or container_of(node, "data"):
            self._touch_container(owner)
        elif node.kind.endswith("CallExpr"):
            self._visit_call(node)
        elif _PLAIN.fullmatch(node.kind):
            self._count(node)
            self._visit_all(node.children)
        elif node.kind in _JUMPS:
            if not self._loops or node.kind in ("ReturnStmt", "GotoStmt"):
                raise Unprovable(f"it has a `{_JUMPS[node.kind]}`")
        elif node.kind not in ("DeclRefExpr", "UnaryExprOrTypeTraitExpr"):
            raise Unprovable(f"it holds code that poem does not analyse ({node.kind})")

    def _visit_all(self, nodes: list[Node]) -> None:
        for node in nodes:
            self.visit(node)

    def _count(self, node: Node) -> None:
        if node.operator.rstrip("=") in ("/", "%"):
            self._counts["divisions"] += 1
        elif node.kind.endswith("Operator") and node.operator != "=" and not self._values.is_invariant(node):
            self._counts["operations"] += 1

    def _visit_declaration(self, node: Node) -> None:
        if not self._variables.is_in_register(node.variable):
            raise Unprovable(f"it declares `{node.name}`, which is not a plain number or pointer")
        if node.initializer:
            self.visit(node.initializer)
            self._touch(node, is_write=True, is_read=False)

    def _visit_call(self, node: Node) -> None:
        name, arguments = node.children[0].uncast.name, node.children[1:]
        is_function = node.kind == "CallExpr" and node.children[0].uncast.declaration.get("kind") == "FunctionDecl"
        takes_numbers = all(argument.type.is_integer or argument.type.is_float for argument in arguments)
        is_known = _INSTRUCTION.fullmatch(name) or _MATH.fullmatch(name)
        if not (is_function and takes_numbers and (is_known or self._is_pure(name))):
            raise Unprovable(f"it calls `{name}`, which may have side effects" if name else "it makes a call")
        self._counts["calls" if _MATH.fullmatch(name) else "operations"] += 1
        self._visit_all(arguments)

    def _visit_branches(self, node: Node) -> None:
        if node.fields.get("hasInit") or node.fields.get("hasVar"):
            raise Unprovable("it declares a variable in an `if`")
        condition, taken, *otherwise = node.children
        self.visit(condition)
        with self._under([] if node.operator == "||" else self._constraints(condition)):
            self.visit(taken)
        with self._under([]):
            self._visit_all(otherwise)

    def _constraints(self, condition: Node) -> list[Polynomial]:
        """Some that hold if the condition does."""
        node = condition.bare
        if node.operator == "&&":
            return [constraint for child in node.children for constraint in self._constraints(child)]
        if node.operator not in _COMPARISONS or node.children[0].type.is_unsigned:
            return []
        left, right = map(self._values.exact, node.children)
        if left is None or right is None:
            return []
        sign, gap = _COMPARISONS[node.operator]
        constraint = (left - right) * sign - gap
        return [constraint] if constraint.is_affine_in([header.counter for header in self._values.headers]) else []

    @contextmanager
    def _under(self, constraints: list[Polynomial]) -> Iterator[None]:
        self._conditions.append(constraints)
        yield
        self._conditions.pop()

    def _touch(self, node: Node, *, is_write: bool, is_read: bool) -> None:
        if not (_is_place(node) or node.kind == "VarDecl"):
            raise Unprovable("it assigns to something that poem does not analyse")
        if self._variables.is_in_register(node.variable):
            address = self._scalar(node)
        else:
            address = self._values.place(node)
            self.visit_address(node)
        if address:
            for writes in (False,) * is_read + (True,) * is_write:
                self._add(address.base, address.subscripts, _accessed_type(node), writes)

    def _add(self, base: Base, subscripts: tuple[Polynomial, ...] | None, type_: Type, is_write: bool) -> None:
        conditions = tuple(constraint for constraints in self._conditions for constraint in constraints)
        self.accesses.append(Access(base, subscripts, type_, is_write, conditions, bool(self._conditions)))

    def _touch_container(self, owner: Node) -> None:
        """A vector holds pointers to its elements."""
        address = self._values.place(owner)
        self._add(address.base, address.subscripts, Type("void *"), False)
        self.visit_address(owner)

    def visit_address(self, node: Node) -> None:
        """What is read to find where an lvalue is. That arithmetic costs next to nothing."""
        counts = self._counts.copy()
        if owner := container_of(node, "operator[]"):
            self._touch_container(owner)
            self.visit(node.children[2])
        elif node.kind == "MemberExpr" and not node.fields["isArrow"]:
            self.visit_address(node.children[0].bare)
        elif _is_place(node):
            self._visit_all(node.children)
        else:
            self.visit(node)
        self._counts = counts


def _is_place(node: Node) -> bool:
    is_dereference = node.kind == "UnaryOperator" and node.operator == "*"
    is_variable = node.kind == "DeclRefExpr" and bool(node.variable)
    is_part = node.kind in ("ArraySubscriptExpr", "MemberExpr") or bool(container_of(node, "operator[]"))
    return is_dereference or is_variable or is_part


def _accessed_type(node: Node) -> Type:
    """Through a union, any type may be read as another."""
    in_union = any(part.kind == "MemberExpr" and "union" in part.children[0].type for part in node.walk())
    return Type("union") if in_union else node.type


def is_pure(function: Node, is_pure_callee: IsPure) -> bool:
    """Whether it only computes a number from the numbers that it is given."""
    variables = Variables(function)
    for node in function.walk():
        if node.kind == "ParmVarDecl":
            is_fine = variables.is_in_register(node.variable) or bool(re.fullmatch(r"const [\w ]+ &", node.type))
        elif node.variable:
            is_fine = node.variable in variables.declarations and not node.type.is_pointer
        elif node.kind == "CallExpr":
            name = node.children[0].uncast.name
            is_fine = bool(_INSTRUCTION.fullmatch(name) or _MATH.fullmatch(name)) or is_pure_callee(name)
        else:
            harmless = ("IfStmt", "ReturnStmt", "ConditionalOperator", "DeclRefExpr", function.kind)
            is_fine = bool(_PLAIN.fullmatch(node.kind)) or node.kind in harmless or node.kind.endswith("Attr")
            is_fine &= not _is_place(node)
        if not is_fine:
            return False
    return True
