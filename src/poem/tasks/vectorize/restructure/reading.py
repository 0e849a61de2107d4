"""A `for` statement of Clang's syntax tree as a nest."""

import re
from collections import defaultdict
from itertools import pairwise

from poem.tasks.vectorize.restructure.effects import Effects, IsPure
from poem.tasks.vectorize.restructure.nest import Base, Copy, Header, Item, Loop, Nest, Statement, Unprovable, Variable
from poem.tasks.vectorize.restructure.polynomial import Polynomial
from poem.tasks.vectorize.restructure.syntax import Node
from poem.tasks.vectorize.restructure.text import IN_MACRO, Text
from poem.tasks.vectorize.restructure.values import Address, Values
from poem.tasks.vectorize.restructure.variables import Variables

_MAX_STATEMENTS, _MAX_LOOPS = 40, 8
_NOT_COUNTED = "it does not count by a constant step from one fixed value to another"
_DIRECTIVE = re.compile(rb"#|%:|\b_Pragma\b|\\[ \t]*\r?\n")
_STARS = re.compile(r"(?:[*\s]|\b(?:const|restrict|__restrict(?:__)?)\b)*\Z")


def read_nest(root: Node, variables: Variables, text: Text, is_pure: IsPure) -> Nest:
    """Raises Unprovable."""
    if _DIRECTIVE.search(text.code, *text.statement(root)) or re.search(r"\\\s*\n", text[text.statement(root)]):
        raise Unprovable("it holds a preprocessor directive or a continued line")
    _refuse_shadowing(root, variables)
    reader = _Reader(root, variables, text, is_pure)
    loop = reader.loop(root, reader.header(root))
    nest = Nest(loop, reader.values.parameters, reader.private, reader.values.obligations)
    written = {access.base.key for statement in nest.statements for access in statement.accesses if access.is_write}
    if changed := next((base for base in reader.fixed_memory() if base.key in written), None):
        raise Unprovable(f"it writes `{(changed.text or '').lstrip('&')}`, which a bound or an address may depend on")
    if len(nest.statements) > _MAX_STATEMENTS or len(nest.headers) > _MAX_LOOPS:
        raise Unprovable(f"it has over {_MAX_STATEMENTS} statements or over {_MAX_LOOPS} loops")
    return nest


def _refuse_shadowing(root: Node, variables: Variables) -> None:
    """Moving a statement or a header must not change what its names mean."""
    named: defaultdict[str, dict[str, Node | None]] = defaultdict(dict)
    for node in root.walk():
        if node.variable or node.kind == "DeclRefExpr":
            declaration = variables.declarations.get(node.variable or "")
            is_inside = declaration and root.holds(declaration)
            scope = list(declaration.ancestors())[1] if declaration and is_inside else None
            named[node.name][node.declaration["id"] if scope else ""] = scope
    for name, scopes in named.items():
        pairs = ((a, b) for first, a in scopes.items() for second, b in scopes.items() if first != second)
        if any(outer is None or (inner and outer.holds(inner)) for outer, inner in pairs):
            raise Unprovable(f"two of its variables are called `{name}`")


class _Reader:
    def __init__(self, root: Node, variables: Variables, text: Text, is_pure: IsPure) -> None:
        self._root, self._variables, self._text, self._is_pure = root, variables, text, is_pure
        self.values = Values(root, variables, text)
        self.private: dict[str, Variable] = {}
        self._bodies: list[Node] = []
        self._counters = 0
        self._of_headers = self._effects()

    def _effects(self) -> Effects:
        return Effects(self.values, self._variables, self._scalar, self._is_pure)

    def fixed_memory(self) -> list[Base]:
        effects, values = self._effects(), self.values
        for node in list(values.fixed_values):
            effects.visit(node)
        for node in list(values.fixed_addresses):
            effects.visit_address(node)
        return [access.base for access in effects.accesses]

    def loop(self, node: Node, counted: tuple[str, Header]) -> Loop:
        header, body = counted[1], node.children[-1]
        self.values.loops.append(counted)
        self._bodies.append(body)
        following, known = Polynomial.of(header.counter) + header.step, dict(self.values.definitions)
        if header.type.is_unsigned:
            self.values.must_fit(following, header.type)
        elif header.is_unsigned:
            self.values.obligations.append((following, self.values.headers))
        is_block = body.kind == "CompoundStmt" and not body.first.is_macro
        statements = body.children if is_block else [body]
        start, end = header.body
        edges = [(header.span[1], start + is_block), *map(self._text.statement, statements), (end - is_block, end)]
        if any(left > right or self._text.code[left:right].strip() for (_, left), (right, _) in pairwise(edges)):
            raise Unprovable(IN_MACRO)
        items = tuple(map(self._item, statements))
        self._bodies.pop()
        self.values.loops.pop()
        self.values.definitions = known
        return Loop(header, items)

    def _item(self, node: Node) -> Item:
        try:
            counted = self.header(node)
        except Unprovable:
            return Copy(self._statement(node))
        return self.loop(node, counted)

    def header(self, node: Node) -> tuple[str, Header]:
        if node.kind != "ForStmt" or node.first.is_macro:
            raise Unprovable(_NOT_COUNTED)
        start, _, test, advance, body = node.children
        counter, initial = _started(start.bare)
        variable, step, test = counter.variable or "", _step(advance.bare, counter.variable), test.bare
        if (
            not (self._variables.is_in_register(variable) and counter.type.is_integer and counter.type.size >= 4)
            or test.operator not in (("<", "<=") if step > 0 else (">", ">="))
            or test.children[0].uncast.variable != variable
            or not self._text.is_whole(test.children[1])
            or self._variables.writes(variable, body)
        ):
            raise Unprovable(_NOT_COUNTED)
        if not self._variables.is_private(variable, node):
            raise Unprovable(f"`{counter.name}` may be read after its loop")
        first, limit = self.values.exact(initial), self.values.exact(test.children[1])
        outer = [header.counter for header in self.values.headers]
        if first is None or limit is None or not (first.is_affine_in(outer) and limit.is_affine_in(outer)):
            raise Unprovable(_NOT_COUNTED)
        if is_unsigned := test.children[1].type.is_unsigned:
            self.values.obligations.append((first, self.values.headers))
        self._of_headers.visit(initial)
        self._of_headers.visit(test.children[1])
        opening = self._text.code.index(b"(", node.first.offset)
        second = self._text.after(opening + 1, b";")
        third, end = self._text.after(second, b";"), self._text.after(opening, b")")
        self._counters += 1
        return variable, Header(
            counter=f"c{self._counters}",
            name=counter.name,
            type=counter.type,
            first=first,
            last=limit - (0 if "=" in test.operator else 1 if step > 0 else -1),
            step=step,
            span=(node.first.offset, end),
            parts=((opening + 1, second - 1), (second, third - 1), (third, end - 1)),
            body=self._text.statement(body),
            comparison=test.operator,
            limit=self._text.operand(test.children[1]),
            declares=start.kind == "DeclStmt",
            names=_names(start) | _names(test),
            is_unsigned=is_unsigned,
        )

    def _statement(self, node: Node) -> Statement:
        effects, span = self._effects(), self._text.statement(node)
        effects.visit(node)
        declared = node.children if node.kind == "DeclStmt" else []
        targets = [(child, child.initializer) for child in declared]
        if node.bare.operator == "=":
            targets = [(node.bare.children[0].bare, node.bare.children[1])]
        defined = [value is not None and self._define(target, value) for target, value in targets]
        # Whatever a bound reads from memory, it reads again between any two statements.
        accesses = (*effects.accesses, *(a for a in self._of_headers.accesses if a.base.kind != "scalar"))
        return Statement(
            span,
            self.values.headers,
            accesses,
            self._mentions(node, span),
            effects.work,
            _names(node),
            declares=frozenset(child.name for child in declared),
            declared_keys=frozenset(self._key(part) for part in node.walk() if part.kind == "VarDecl"),
            is_definition=bool(declared) and all(defined),
            is_bare=bool(declared) and not any(child.initializer for child in declared),
        )

    def _define(self, target: Node, value: Node) -> bool:
        """Notes the value of a variable that gets only this one in each iteration."""
        variable, body = target.variable or "", self._bodies[-1]
        if not self._variables.is_in_register(variable) or len(self._variables.writes(variable, body)) > 1:
            return False
        if not self._variables.is_private(variable, body) or any(part.is_update for part in value.walk()):
            return False
        known = self.values.pointer(value) if target.type.is_pointer else self.values.exact(value)
        if known is None or (isinstance(known, Address) and known.subscripts is None):
            return False
        self.values.definitions[variable] = known
        return True

    def _key(self, node: Node) -> str:
        """A variable that several loops use in turn, each for itself, is another one in each."""
        variable = node.variable or ""
        if counted := dict(self.values.loops).get(variable):
            return counted.counter
        if not self._variables.is_in_register(variable) or not self._variables.writes(variable, self._root):
            return variable
        declaration = self._variables.declarations[variable]
        for body, header in zip(reversed(self._bodies), reversed(self.values.headers), strict=True):
            if self._root.holds(declaration) and not body.holds(declaration):
                continue
            if self._variables.is_private(variable, body):
                key = f"{variable} in {header.counter}"
                self.private[key] = Variable(node.name, header.counter, self._declaration(declaration))
                return key
        return variable

    def _scalar(self, node: Node) -> Address | None:
        key = self._key(node)
        counters = [header.counter for header in self.values.headers]
        if key in counters or not self._variables.writes(node.variable or "", self._root):
            return None
        depth = counters.index(self.private[key].owner) + 1 if key in self.private else 0
        return Address(Base(key, node.name, "scalar"), tuple(map(Polynomial.of, counters[:depth])))

    def _mentions(self, node: Node, span: tuple[int, int]) -> dict[str, frozenset[int]]:
        offsets: defaultdict[str, set[int]] = defaultdict(set)
        for part in node.walk():
            if part.variable:
                at = part.named_at.spelled_at
                is_here = span[0] <= at < span[1] and self._text.content.startswith(part.name, at)
                offsets[self._key(part)].add(at if is_here else -1)
        return {key: frozenset(found) for key, found in offsets.items()}

    def _declaration(self, declaration: Node) -> str | None:
        """In the file's own words, which may be a macro or a typedef."""
        assert declaration.parent
        first = declaration.parent.children[0] if declaration.parent.kind == "DeclStmt" else declaration
        if declaration.named_at.is_macro or first.named_at.is_macro:
            return None
        before_first, before_own = (
            self._text.on_one_line((first.first.offset, node.named_at.offset)) for node in (first, declaration)
        )
        words, stars = before_first.partition("*")[0].strip(), _STARS.findall(before_own)[0]
        if "(" in before_first or "(" in declaration.type:
            return None
        return f"{words} {stars[stars.index('*') :]}" + " " * stars[-1].isalpha() if "*" in stars else f"{words} "


def _names(node: Node) -> frozenset[str]:
    return frozenset(part.name for part in node.walk() if part.variable)


def _started(start: Node) -> tuple[Node, Node]:
    """The counter and its first value."""
    if start.kind == "DeclStmt" and len(start.children) == 1 and (initial := start.children[0].initializer):
        return start.children[0], initial
    if start.operator == "=":
        return start.children[0].bare, start.children[1]
    raise Unprovable(_NOT_COUNTED)


def _step(advance: Node, variable: str | None) -> int:
    if advance.is_update and advance.children[0].bare.variable == variable:
        if advance.operator in ("++", "--"):
            return 1 if advance.operator == "++" else -1
        amount = advance.children[1].uncast
        is_literal = amount.kind == "IntegerLiteral" and not amount.first.is_macro
        if advance.operator in ("+=", "-=") and is_literal and int(amount.fields["value"]):
            return int(amount.fields["value"]) * (1 if advance.operator == "+=" else -1)
    raise Unprovable(_NOT_COUNTED)
