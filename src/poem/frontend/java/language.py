"""Java's declarations and expressions."""

from poem.frontend.java import statements
from poem.frontend.java.outline import FUNCTIONS, outline
from poem.frontend.syntax import calls, control, expressions
from poem.frontend.syntax.grammar import Grammar, Visit
from poem.frontend.syntax.jumps import may_throw
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import Handler, Walk


def _parameters(tree: Tree, node: int) -> list[int]:
    listed = tree.field(node, "parameters")
    if listed is None:
        return []
    tokens = []
    for parameter in [listed] if tree.kinds[listed] == "identifier" else tree.parts[listed]:
        declarator = next(iter(tree.of_kind(parameter, "variable_declarator")), parameter)
        token = parameter if tree.kinds[parameter] == "identifier" else tree.field(declarator, "name")
        if token is not None and tree.labels[token] != "this":
            tokens.append(token)
    return tokens


def _body(walk: Walk, node: int, parameters: list[int]) -> Visit:
    for token in parameters:
        walk.parameter(token)
    return (yield walk.tree.field(node, "body"))


def _method(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    name, body, parameters = tree.field(node, "name"), tree.field(node, "body"), _parameters(tree, node)
    if body is None:
        walk.roles.update(dict.fromkeys(parameters, "param"))
    else:
        content = _body(walk, node, parameters)
        yield control.function(walk, node, None if name is None else tree.labels[name], content, len(parameters))
    return None


def _lambda(walk: Walk, node: int) -> Visit:
    return control.closure(walk, node, _body(walk, node, _parameters(walk.tree, node)))


def _class_body(walk: Walk, node: int) -> Visit:
    for member in walk.tree.parts[node]:
        if walk.tree.kinds[member] in ("block", "static_initializer"):
            yield control.function(walk, member, None, member)
        else:
            yield member
    return None


def _declaration(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    for declarator in tree.all_in_field(node, "declarator"):
        token, source = tree.field(declarator, "name"), tree.field(declarator, "value")
        if token is None:
            yield source
        elif tree.kinds[node] == "local_variable_declaration":
            yield expressions.initialise(walk, token, source)
        else:  # a field, which is known by its name wherever its class is
            yield from expressions.declaration(walk, token, tree.labels[token], source)
    return None


def _field_access(walk: Walk, node: int) -> Visit:
    if own := expressions.assigned_variable(walk, node):
        return walk.read(*own)
    return (yield from expressions.operation(walk, node))


def _arguments(tree: Tree, node: int) -> list[int]:
    arguments = tree.field(node, "arguments")
    return [] if arguments is None else tree.parts[arguments]


def _invocation(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    receiver, name = tree.field(node, "object"), tree.field(node, "name")
    name = tree.field(node, "constructor") if name is None else name
    return calls.call(walk, node, name, receiver, _arguments(tree, node))


def _creation(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    created, operands = tree.field(node, "type"), []
    for part in tree.parts[node]:
        if tree.fields[part] != "type":
            for operand in tree.parts[part] if tree.fields[part] == "arguments" else [part]:
                operands.append((yield operand))
    while created is not None and tree.parts[created]:  # the plain name in `a.B<C>`
        created = tree.parts[created][-1 if tree.kinds[created] == "scoped_type_identifier" else 0]
    name = "" if created is None else tree.labels[tree.last_token(created)]
    suffix = "[]" if tree.kinds[node] == "array_creation_expression" else ""
    step = walk.emit(f"new {name}{suffix}", node, *(operand for operand in operands if operand is not None))
    may_throw(walk)
    return step


def _method_reference(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    owner, name = tree.children[node][0], tree.children[node][-1]
    own = calls.names_own_function(walk, name, owner)
    return walk.emit(f"reference {'function' if own else tree.labels[name]}", node, (yield owner))


def _instanceof(walk: Walk, node: int) -> Visit:
    tree, inputs = walk.tree, list[int]()
    value = yield from expressions.right_side(walk, tree.field(node, "left"), inputs)
    step = walk.emit("instanceof", node, value)
    for part in tree.parts[node][1:]:
        statements.bind_pattern(walk, part, value, inputs)
    return step


_OPERATIONS = ("binary_expression", "unary_expression", "cast_expression", "array_access", "array_initializer")
_HANDLERS: dict[str, Handler] = {
    "program": control.top_level,
    "class_body": _class_body,
    "enum_body_declarations": _class_body,
    "lambda_expression": _lambda,
    "field_access": _field_access,
    "method_reference": _method_reference,
    "instanceof_expression": _instanceof,
    "ternary_expression": control.conditional,
    **dict.fromkeys(FUNCTIONS, _method),
    **dict.fromkeys(("local_variable_declaration", "field_declaration", "constant_declaration"), _declaration),
    **dict.fromkeys(("method_invocation", "explicit_constructor_invocation"), _invocation),
    **dict.fromkeys(("object_creation_expression", "array_creation_expression"), _creation),
    **dict.fromkeys(("assignment_expression", "update_expression"), expressions.assignment),
    **dict.fromkeys(_OPERATIONS, expressions.operation),
    **statements.HANDLERS,
}

GRAMMAR = Grammar(
    root="program",
    outline=outline,
    handlers=_HANDLERS,
    function_name=lambda tree, node: tree.field(node, "name"),
    never_return={"System.exit"},
    functions=FUNCTIONS,
    variables={"identifier"},
    constants={
        **{f"{base}_integer_literal": "int" for base in ("decimal", "hex", "octal", "binary")},
        **{f"{base}_floating_point_literal": "float" for base in ("decimal", "hex")},
        "string_literal": "string",
        "character_literal": "char",
        "true": "bool",
        "false": "bool",
        "null_literal": "null",
        "this": "this",
    },
    wrappers={"parenthesized_expression"},
    blocks={"block", "constructor_body"},
    opaque={
        "package_declaration",
        "import_declaration",
        "module_declaration",
        "modifiers",
        "annotation",
        "marker_annotation",
    },
    comments={"line_comment", "block_comment"},
    throwing={
        "method_invocation",
        "explicit_constructor_invocation",
        "array_access",
        "field_access",
        "cast_expression",
    },
    types={f"{word}_declaration" for word in ("class", "interface", "enum", "record")},
    member_fields={"field", "name"},
    functions_are_values=False,
)
