"""C++'s functions, lambdas and variables."""

from collections.abc import Sequence

from poem.frontend.c import language as c
from poem.frontend.cpp import effects
from poem.frontend.cpp.names import function_name, scope_of, unqualified
from poem.frontend.syntax import control, expressions, jumps
from poem.frontend.syntax.grammar import Value, Visit
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import Walk, each_part


def _own_declarator(tree: Tree, node: int) -> int | None:
    """The one that holds a function's parameters."""
    chain = c.declarator_chain(tree, tree.field(node, "declarator"))
    if chain and tree.kinds[name := unqualified(tree, chain[-1])] == "operator_cast":
        chain = c.declarator_chain(tree, name)
    return next((link for link in reversed(chain) if tree.kinds[link].endswith("function_declarator")), None)


def _signature(walk: Walk, declarator: int | None) -> Visit:
    """Declare the parameters. Their types, and what follows them, may name the earlier ones."""
    tree = walk.tree
    if declarator is None:
        return None
    for token, chain in c.named_parameters(tree, declarator):
        yield tree.field(tree.parents[chain[0]], "type")
        yield c.sizes_and_prototypes(walk, chain)
        walk.parameter(token)
    for part in tree.of_kind(declarator, "trailing_return_type", "noexcept", "requires_clause"):  # noqa: UP028
        yield part
    return None


def function_definition(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    declarator = _own_declarator(tree, node)
    if declarator is None:  # a class or a namespace, misread after a macro
        return (yield from control.statements(walk, tree.parts[tree.parts[node][-1]]))
    if not tree.of_kind(node, "compound_statement", "try_statement"):  # `= default`
        return (yield c.sizes_and_prototypes(walk, [declarator]))
    name = function_name(tree, node)

    def content() -> Visit:
        written = tree.field(declarator, "declarator")
        if written is not None and (scope := scope_of(tree, written)) is not None:
            walk.types.add(tree.labels[scope])
            walk.place.body.owner = tree.labels[scope]
        yield _signature(walk, declarator)
        yield tree.first_of_kind(node, "field_initializer_list")
        return (yield tree.parts[node][-1])

    arity = len(list(c.named_parameters(tree, declarator)))
    return (yield control.function(walk, node, None if name is None else tree.labels[name], content(), arity))


def lambda_expression(walk: Walk, node: int) -> Visit:
    tree = walk.tree

    def content() -> Visit:
        yield tree.field(node, "captures")
        yield _signature(walk, tree.field(node, "declarator"))
        yield tree.field(node, "body")
        return None

    return control.closure(walk, node, content())


def capture_initialiser(walk: Walk, node: int) -> Visit:
    parts = walk.tree.parts[node]
    return expressions.initialise(walk, parts[0], parts[-1])


def member_initialiser(walk: Walk, node: int) -> Visit:
    """In `size(size)`, the first is the member."""
    tree = walk.tree
    name, arguments = tree.parts[node][0], tree.parts[node][-1]
    if not walk.is_variable(name):  # a base class
        return (yield from each_part(walk, node))
    return (yield from expressions.declaration(walk, name, tree.labels[name], arguments))


def member(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    name = function_name(tree, node)
    if name is not None and _own_declarator(tree, node) is not None and tree.labels[name] in walk.functions:
        walk.roles[name] = "function"
    return c.GRAMMAR.handlers["field_declaration"](walk, node)


def declaration(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    declarator = tree.field(node, "declarator")
    chain = c.declarator_chain(tree, declarator)
    source = tree.field(node, "value")  # in a condition
    if declarator is not None and tree.kinds[chain[-1]] == "structured_binding_declarator":
        source = tree.field(declarator, "value")
    elif source is None:
        yield from c.GRAMMAR.handlers["declaration"](walk, node)
        effects.bind_references(walk, node)
        return None
    inputs: list[int] = []
    yield tree.field(node, "type")
    return _bind(walk, declarator, (yield from expressions.right_side(walk, source, inputs)), inputs)


def _bind(walk: Walk, declarator: int | None, value: Value, inputs: Sequence[int] = ()) -> Value:
    """Declare a name, or each one in `[key, value]`."""
    tree = walk.tree
    chain = c.declarator_chain(tree, declarator)
    if (name := c.declared_name(tree, chain)) is not None:
        return expressions.bind(walk, name, value, inputs)
    if chain and tree.kinds[chain[-1]] == "structured_binding_declarator":
        for position, name in enumerate(tree.parts[chain[-1]]):
            expressions.bind(walk, name, walk.emit(f"element {position}", name, value), inputs)
    return value


def range_for(walk: Walk, node: int) -> Visit:
    tree = walk.tree

    def body(element: Value, inputs: list[int]) -> Visit:
        yield tree.field(node, "type")
        _bind(walk, tree.field(node, "declarator"), element, inputs)
        return (yield walk.statement(tree.field(node, "body")))

    collection = tree.field(node, "right")
    with walk.scopes.nested():
        yield tree.field(node, "initializer")
        return (yield body(None, []) if collection is None else control.for_each(walk, node, collection, body))


def try_statement(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    clauses = tree.of_kind(node, "catch_clause")

    def handle(clause: int) -> Visit:
        exception = walk.emit("catch", clause)
        for token, _ in c.named_parameters(tree, clause):
            expressions.bind(walk, token, exception)
        return (yield tree.field(clause, "body"))

    protected = control.statements(walk, [part for part in tree.parts[node] if part not in clauses])
    catches_all = any(not tree.parts[tree.parts[clause][0]] for clause in clauses)
    return jumps.try_catch(walk, protected, map(handle, clauses), catches_all=catches_all)
