"""Where the walk differs from that for graphs: receivers, implicit members and initialisers get steps and bodies."""

from collections.abc import Iterable, Sequence

from poem.frontend.java.language import GRAMMAR
from poem.frontend.java.outline import FUNCTIONS
from poem.frontend.syntax import control, expressions, jumps
from poem.frontend.syntax.grammar import Visit, Work
from poem.frontend.syntax.walk import Handler, Walk
from poem.program.java import declarations
from poem.program.java.declarations import CLASSES, CONSTRUCTOR, CONSTRUCTORS, FIELDS, members_of, parameter_tokens
from poem.program.lowering.file import INITIALISER
from poem.program.lowering.methods import INSTANCE_INITIALISER
from poem.program.lowering.walk import StepWalk, in_turn, member_body


def _class(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    members = list(members_of(tree, node))
    if not walk.scopes.depth:
        return (yield _members(walk, node, members))
    with walk.scopes.nested():  # its fields hide the locals around it
        for member in members:
            for declarator in tree.all_in_field(member, "declarator"):
                walk.scopes.bind(name := declarations.name_of(tree, declarator), name, "field")
        return (yield _members(walk, node, members))


def _members(walk: Walk, node: int, members: Sequence[int]) -> Visit:
    tree, of_class, of_objects = walk.tree, list[Work](), list[Work]()
    kind, name = CLASSES.get(tree.kinds[node], "class"), tree.field(node, "name")
    for member in members:
        if tree.kinds[member] in FIELDS:
            works = of_class if declarations.is_static_field(tree, member) else of_objects
            works += _field_initialisers(walk, member)
        elif tree.kinds[member] == "block":
            of_objects.append(member)
        elif tree.kinds[member] not in (*declarations.METHODS, *CLASSES, *GRAMMAR.opaque) and tree.children[member]:
            of_class.append(member)
    anchor = node if name is None else name
    if of_class:
        yield member_body(walk, anchor, INITIALISER, in_turn(walk, None, of_class))
    if of_objects:
        yield member_body(walk, anchor, INSTANCE_INITIALISER, in_turn(walk, anchor, of_objects))
    candidates = [
        member for member in members if tree.kinds[member] in (FUNCTIONS if kind == "record" else CONSTRUCTORS)
    ]
    declared = [declarations.read_method(tree, member, kind) for member in candidates]
    for token, method in declarations.implicit_methods(tree, node, declared).items():
        is_constructor = method.name == CONSTRUCTOR
        content = _constructor(walk, token, node, None) if is_constructor else _accessor(walk, token)
        yield member_body(walk, token, tree.labels[token], content)
    for member in members:
        if tree.kinds[member] in (*FUNCTIONS, *CLASSES):
            yield member
    return None


def _field_initialisers(walk: Walk, node: int) -> Iterable[Visit]:
    tree = walk.tree
    for declarator in tree.all_in_field(node, "declarator"):
        token, source = tree.field(declarator, "name"), tree.field(declarator, "value")
        if token is not None and source is not None:
            yield expressions.declaration(walk, token, tree.labels[token], source)


def _accessor(walk: Walk, component: int) -> Visit:
    walk.emit("receiver", component)
    return (yield jumps.return_from(walk, component, _field(walk, component)))


def _field(walk: Walk, token: int) -> Visit:
    yield None
    return walk.emit(f"member {walk.tree.labels[token]}", token, walk.constant("this", token))


def _method(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    name, body = tree.field(node, "name") or node, tree.field(node, "body")

    def content() -> Visit:
        if "static" not in declarations.modifiers_of(tree, node):
            walk.emit("receiver", name)
        for token in parameter_tokens(tree, node):
            walk.parameter(token)
        return (yield body)

    if body is not None:
        work = _constructor(walk, name, node, body) if tree.kinds[node] in CONSTRUCTORS else content()
        yield member_body(walk, node, tree.labels[name], work)
    return None


def _constructor(walk: Walk, name: int, node: int, body: int | None) -> Visit:
    """For an implicit one, `node` is its class."""
    tree, parameters = walk.tree, parameter_tokens(walk.tree, node)
    walk.emit("receiver", name)
    for token in parameters:
        walk.parameter(token)
    if body is None or not tree.of_kind(body, "explicit_constructor_invocation"):
        walk.emit("super", name)
    yield body
    if tree.kinds[node] != "constructor_declaration":  # a record's components become its fields
        for token in parameters:
            walk.emit("component", token)
    return None


def _lambda(walk: Walk, node: int) -> Visit:
    tree, body = walk.tree, walk.tree.field(node, "body")

    def content() -> Visit:
        walk.emit("function", node)
        for token in parameter_tokens(tree, node):
            walk.parameter(token)
        value = yield body
        return None if body is None or tree.kinds[body] == "block" else value

    return control.closure(walk, node, content())


def _method_reference(walk: Walk, node: int) -> Visit:
    """It is a lambda that calls the method."""
    assert isinstance(walk, StepWalk)
    step, outer = walk.emit("reference", node, (yield walk.tree.children[node][0])), walk.place
    walk.start_closure(node, step)
    walk.emit("function", node)
    walk.emit("ret", node, walk.emit("forward", node))
    walk.jump(walk.place.exit)
    walk.place = outer
    return step


def _creation(walk: Walk, node: int) -> Visit:
    """Its operands are the enclosing instance, if one is given, and the arguments."""
    tree, arguments = walk.tree, walk.tree.field(node, "arguments")
    first = tree.children[node][0]
    operands = [(yield first) if tree.kinds[node] == "object_creation_expression" else None]
    for argument in [] if arguments is None else tree.parts[arguments]:
        operands.append((yield argument))
    step = walk.emit("create", node, *operands)
    jumps.may_throw(walk)
    yield tree.first_of_kind(node, "class_body")
    if tree.kinds[node] == "enum_constant" and (name := tree.field(node, "name")) is not None:
        walk.write(name, tree.labels[name], walk.emit("assign", name, step))
    return step


def _field_access(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    step = walk.emit(f"member {tree.labels[tree.last_token(node)]}", node, (yield tree.children[node][0]))
    if tree.kinds[tree.children[node][0]] != "this":
        jumps.may_throw(walk)
    return step


def _class_literal(walk: Walk, node: int) -> Visit:
    yield None
    return walk.emit("class", node)


HANDLERS: dict[str, Handler] = {
    **GRAMMAR.handlers,
    **dict.fromkeys(("program", "class_body", *CLASSES), _class),
    **dict.fromkeys(FUNCTIONS, _method),
    **dict.fromkeys(("object_creation_expression", "enum_constant"), _creation),
    "lambda_expression": _lambda,
    "method_reference": _method_reference,
    "field_access": _field_access,
    "class_literal": _class_literal,
}
