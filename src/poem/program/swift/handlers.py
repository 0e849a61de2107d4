"""Where the walk differs from that for graphs: receivers, initial values and optional chains get steps of their own."""

from collections.abc import Iterable, Iterator, Sequence

from poem.frontend.swift.language import GRAMMAR
from poem.frontend.swift.outline import ACCESSORS, FUNCTIONS
from poem.frontend.syntax import control, expressions, jumps
from poem.frontend.syntax.grammar import Visit, Work
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import DEAD, Frame, Handler, Walk
from poem.program.lowering.file import INITIALISER
from poem.program.lowering.methods import INSTANCE_INITIALISER
from poem.program.lowering.walk import in_turn, member_body
from poem.program.swift import declarations
from poem.program.swift.declarations import PROPERTIES, TYPES
from poem.program.swift.overloads import TRAILING
from poem.program.swift.strings import STRINGS, string_literal

_POSTFIX = ("navigation_expression", "call_expression", "postfix_expression", "directly_assignable_expression")
_IMPLICIT_PARAMETER = {"computed_setter": "newValue", "willset_clause": "newValue", "didset_clause": "oldValue"}
_MOST_NUMBERED = 16


def declaration_of(tree: Tree, node: int) -> int:
    """The function, property or subscript that a body's node belongs to."""
    while tree.kinds[node] in (*ACCESSORS, "computed_property", "willset_didset_block"):
        node = tree.parents[node]
    return node


def is_member(tree: Tree, declaration: int) -> bool:
    outer = (tree.kinds[node] for node in declarations.ancestors(tree, declaration))
    return next((kind in TYPES for kind in outer if kind == "statements" or kind in TYPES), False)


# Declarations


def _type(walk: Walk, node: int) -> Visit:
    tree, of_type, of_objects, others = walk.tree, list[Work](), list[Work](), list[int]()
    for member in declarations.members_of(tree, node):
        if tree.kinds[member] in PROPERTIES:
            works = of_type if declarations.is_static(tree, member) else of_objects
            for token, _, value in declarations.bindings_of(tree, member):
                if value is not None:
                    works.append(expressions.declaration(walk, token, tree.labels[token], value))
            others += declarations.accessors_of(tree, member)
        else:
            others.append(member)
    name = tree.field(node, "name") or node
    if of_type:
        yield member_body(walk, name, INITIALISER, in_turn(walk, None, of_type))
    if of_objects:
        yield member_body(walk, name, INSTANCE_INITIALISER, in_turn(walk, name, of_objects))
    return (yield in_turn(walk, None, others))


def _function(walk: Walk, node: int) -> Visit:
    """Or an accessor."""
    tree, kind = walk.tree, walk.tree.kinds[node]
    if inner := tree.of_kind(node, *ACCESSORS):
        return (yield in_turn(walk, None, inner))
    declaration = declaration_of(tree, node)
    holder = tree.field(node, "body") if kind in FUNCTIONS else node

    def content(holder: int) -> Visit:
        if is_member(tree, declaration) and not declarations.is_static(tree, declaration):
            walk.emit("receiver", tree.field(node, "name") or tree.children[node][0])
        _parameters(walk, tree.of_kind(declaration, "parameter"), None if node == declaration else node)
        if kind in _IMPLICIT_PARAMETER and tree.of_kind(node, "simple_identifier"):
            _parameters(walk, [node])
        elif kind in _IMPLICIT_PARAMETER:
            _implicit_parameter(walk, _IMPLICIT_PARAMETER[kind], tree.children[node][0])
        if kind == "init_declaration":
            walk.emit("initialise", tree.children[node][0])
        blocks = tree.of_kind(holder, "statements", "ERROR")
        value = yield control.statements(walk, blocks)
        has_result = kind in ("computed_property", "computed_getter") or tree.of_kind(node, "->")
        if has_result and len(blocks) == 1 and len(tree.parts[blocks[0]]) == 1 and walk.place.block != DEAD:
            walk.emit("ret", blocks[0], value)
            walk.jump(walk.place.exit)
        return None

    if holder is not None:
        is_property = tree.kinds[declaration] in PROPERTIES
        name = "" if is_property else declarations.read_function(tree, declaration).name
        yield member_body(walk, node, name or ACCESSORS.get(kind, "get"), content(holder))
    return None


def _parameters(walk: Walk, nodes: Iterable[int], accessor: int | None = None) -> None:
    """Each accessor of a subscript has its own variables for the same tokens."""
    for node in nodes:
        names = walk.tree.of_kind(node, "simple_identifier", "wildcard")
        if not names or walk.tree.kinds[names[-1]] == "wildcard":
            walk.emit("unused", node)
        elif accessor is None:
            walk.parameter(names[-1])
        else:
            _implicit_parameter(walk, walk.tree.labels[names[-1]], names[-1], accessor)


def _implicit_parameter(walk: Walk, name: str, node: int, owner: int = 0) -> None:
    walk.scopes.bind(name, variable := (owner or node, name), "param")
    walk.write(node, variable, walk.emit("param", node))


def _closure(walk: Walk, node: int) -> Visit:
    tree = walk.tree

    def content() -> Visit:
        for name in _numbered_parameters(tree, node):
            _implicit_parameter(walk, name, tree.children[node][0])
        for signature in tree.of_kind(node, "lambda_function_type"):
            for listed in tree.of_kind(signature, "lambda_function_type_parameters"):
                _parameters(walk, tree.of_kind(listed, "lambda_parameter"))
        return (yield control.statements(walk, tree.of_kind(node, "statements", "ERROR")))

    with walk.scopes.nested():  # what a capture list names is copied where the closure is made
        for item in (item for captures in tree.of_kind(node, "capture_list") for item in tree.parts[captures]):
            name, source = tree.field(item, "name"), tree.field(item, "value")
            if name is not None and source is not None:
                yield expressions.initialise(walk, name, source)
        return (yield control.closure(walk, node, content()))


def _numbered_parameters(tree: Tree, closure: int) -> list[str]:
    count, pending = 0, list(tree.parts[closure])
    while pending:
        label = tree.labels[node := pending.pop()]
        if label[0] == "$" and label[1:3].isdecimal():
            count = max(count, int(label[1:3]) + 1)
        elif label != "lambda_literal":
            pending += tree.parts[node]
    return [f"${number}" for number in range(min(count, _MOST_NUMBERED))]


# Optional chains


def _chain(walk: Walk, node: int, work: Visit) -> Visit:
    """If the node ends a chain with `?` in it, each of those may skip the rest."""
    tree, parent, link = walk.tree, walk.tree.parents[node], node
    if tree.kinds[parent] in (*_POSTFIX, "assignment") and tree.children[parent][0] == node:
        return (yield work)
    while tree.kinds[link] in (*_POSTFIX, "assignment") and tree.children[link] and not tree.of_kind(link, "?"):
        link = tree.children[link][0]
    if tree.kinds[link] not in _POSTFIX or not tree.of_kind(link, "?"):
        return (yield work)
    skipped, end = walk.new_block(), walk.new_block()
    walk.place.frames.append(Frame("chain", skipped))
    value = yield work
    walk.place.frames.pop()
    walk.jump(end)
    walk.enter(skipped)
    nothing = walk.constant("null", node)
    walk.enter(end)
    return None if tree.kinds[node] == "assignment" else walk.emit("phi", node, value, nothing)


def _operand(walk: Walk, node: int) -> Visit:
    """The first child of a postfix expression."""
    first = walk.tree.children[node][0]
    value = walk.emit("type", first) if walk.tree.kinds[first].endswith("_type") else (yield first)
    if walk.tree.of_kind(node, "?") and (chain := jumps.innermost(walk, "chain")) is not None:
        present = walk.new_block()
        control.branch(walk, first, walk.emit("present", first, value), present, walk.place.frames[chain].end, [])
        walk.enter(present)
    return value


# Expressions


def _member(walk: Walk, node: int) -> Visit:
    name = declarations.plain(walk.tree.labels[walk.tree.last_token(node)])
    return walk.emit(f"member {name}", node, (yield _operand(walk, node)))


def arguments_of(tree: Tree, call: int) -> Iterator[tuple[str, int]]:
    """Each with its label."""
    label = TRAILING
    for part in (part for suffix in tree.children[call][1:] for part in tree.parts[suffix]):
        if tree.kinds[part] == "value_arguments":
            for argument in tree.parts[part]:
                name = tree.first_of_kind(argument, "value_argument_label")
                yield "_" if name is None else declarations.plain(tree.labels[tree.last_token(name)]), argument
        elif tree.kinds[part] == "simple_identifier":
            label = tree.labels[part]
        else:
            yield label, part


def _call(walk: Walk, node: int) -> Visit:
    """Its first operand is the receiver of `method`, the collection of `subscript`, or the value that `apply` calls."""
    tree, (callee, *suffixes) = walk.tree, walk.tree.children[node]
    kind, name = tree.kinds[callee], declarations.plain(tree.labels[tree.last_token(callee)])
    if tree.labels[callee] == "deinit":  # outside a class, the grammar takes it for a call
        blocks = [block for _, closure in arguments_of(tree, node) for block in tree.of_kind(closure, "statements")]
        return (yield member_body(walk, node, "deinit", control.statements(walk, blocks)))
    if _is_subscript(tree, suffixes):
        label, first = "subscript", (yield _operand(walk, node))
    elif tree.kinds[node] == "constructor_expression" or declarations.collection_type(tree, callee):
        label, first = "construct", None
    elif tree.of_kind(node, "?"):
        label, first = "apply", (yield _operand(walk, node))
    elif kind in ("navigation_expression", "prefix_expression"):
        label, first = f"method {name}", (yield _operand(walk, callee))
    elif kind == "simple_identifier" and tree.labels[callee] not in walk.scopes.visible:
        label, first = f"call {name}", None
    else:
        label, first = "apply", (yield callee)
    operands = [first]
    for _, argument in arguments_of(tree, node):
        operands.append((yield argument))
    step = walk.emit(label, node, *operands)
    if tree.ends[node] - 1 in walk.place.tried:
        jumps.may_throw(walk)
    return step


def _is_subscript(tree: Tree, suffixes: Sequence[int]) -> bool:
    listed = [part for suffix in suffixes for part in tree.of_kind(suffix, "value_arguments")]
    return bool(listed) and tree.labels[tree.children[listed[0]][0]] == "["


def _assignment(walk: Walk, node: int) -> Visit:
    """Any target may have a setter, so none is taken for a plain variable."""
    tree, parts = walk.tree, walk.tree.parts[node]
    operator = tree.field(node, "operator")
    if len(parts) < 2 or operator is None or tree.kinds[walk.unwrap(parts[0])] in ("tuple_expression", "wildcard"):
        return (yield GRAMMAR.handlers["assignment"](walk, node))
    target = yield parts[0]
    walk.emit(f"store {tree.labels[operator]}".removesuffix(" ="), node, (yield parts[-1]), target)
    return None


def _try(walk: Walk, node: int) -> Visit:
    value = yield GRAMMAR.handlers["try_expression"](walk, node)
    mark = walk.tree.source(walk.tree.children[node][0])[-1]
    return walk.emit(f"try {mark}", node, value) if mark in "?!" else value


def _super(walk: Walk, node: int) -> Visit:
    yield None
    return walk.emit("super", node)


def _chained(handler: Handler) -> Handler:
    return lambda walk, node: _chain(walk, node, handler(walk, node))


HANDLERS: dict[str, Handler] = {
    **GRAMMAR.handlers,
    **dict.fromkeys(TYPES, _type),
    **dict.fromkeys((*FUNCTIONS, *ACCESSORS, "computed_property"), _function),
    **dict.fromkeys(("call_expression", "constructor_expression"), _chained(_call)),
    "navigation_expression": _chained(_member),
    "postfix_expression": _chained(expressions.operation),
    "assignment": _chained(_assignment),
    **dict.fromkeys(("open_start_range_expression", "open_end_range_expression"), expressions.operation),
    **dict.fromkeys(STRINGS, string_literal),
    "try_expression": _try,
    "lambda_literal": _closure,
    "super_expression": _super,
}
