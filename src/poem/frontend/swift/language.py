"""Swift's declarations and expressions."""

from collections.abc import Sequence

from poem.frontend.swift import precedence, statements
from poem.frontend.swift.outline import ACCESSORS, FUNCTIONS, outline
from poem.frontend.swift.patterns import match
from poem.frontend.syntax import calls, control, expressions
from poem.frontend.syntax.grammar import Grammar, Visit, Work
from poem.frontend.syntax.jumps import may_throw
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import DEAD, Handler, Walk

_NUMBERED_PARAMETERS = 8
_IMPLICIT_PARAMETER = {"computed_setter": "newValue", "willset_clause": "newValue", "didset_clause": "oldValue"}


def _function_name(tree: Tree, node: int) -> int | None:
    name = tree.field(node, "name")
    return name if name is not None and tree.kinds[name] == "simple_identifier" else None


def _mend(tree: Tree) -> None:
    precedence.mend(tree)
    for token, label in enumerate(tree.labels):
        if label == "()":  # the parser was shown a name in its place
            tree.kinds[token] = "empty_tuple"
        elif label == "_":
            tree.kinds[token] = "wildcard"
    if any(label[0] == "`" for label in tree.labels):
        _unify_backticks(tree)


def _unify_backticks(tree: Tree) -> None:
    """A variable may be written both with and without them, as in init(default: T) { value = `default` }."""
    tokens = [
        token
        for token in tree.find({"simple_identifier"})
        if tree.labels[token - 1] != "."
        and tree.fields[token] != "external_name"
        and tree.kinds[tree.parents[token]] not in ("value_argument_label", "enum_entry")
    ]
    spellings = {tree.labels[token] for token in tokens}
    for token in tokens:
        if (plain := tree.labels[token].strip("`")) in spellings:
            tree.labels[token] = plain


def _parameters(tree: Tree, node: int, kind: str = "parameter") -> list[int]:
    """The inner names. An outer one is part of the function's interface, and is kept."""
    named = (tree.of_kind(parameter, "simple_identifier") for parameter in tree.of_kind(node, kind))
    return [tokens[-1] for tokens in named if tokens]


def _body(walk: Walk, node: int, parameters: Sequence[int], holder: int, *, returns: bool) -> Visit:
    """`holder` has the statements. If there is only one, its value is the result."""
    tree = walk.tree
    for token in parameters:
        walk.parameter(token)
    for part in tree.parts[node]:
        if tree.fields[part] == "default_value":
            yield part
    blocks = tree.of_kind(holder, "statements", "ERROR")
    value = yield control.statements(walk, blocks)
    if returns and len(blocks) == 1 and len(tree.parts[blocks[0]]) == 1 and walk.place.block != DEAD:
        walk.emit("ret", blocks[0], value)
        walk.jump(walk.place.exit)
    return None


def _function(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    name, body, parameters = _function_name(tree, node), tree.field(node, "body"), _parameters(tree, node)
    if body is None:
        walk.roles.update(dict.fromkeys(parameters, "param"))
    else:
        content = _body(walk, node, parameters, body, returns=bool(tree.of_kind(node, "->")))
        yield control.function(walk, node, None if name is None else tree.labels[name], content, len(parameters))
    return None


def _accessor(walk: Walk, node: int) -> Visit:
    tree, kind = walk.tree, walk.tree.kinds[node]
    if inner := tree.of_kind(node, *ACCESSORS):
        return (yield control.statements(walk, inner))
    owner = tree.parents[node]
    owner = tree.parents[owner] if tree.kinds[owner] == "computed_property" else owner
    own = tree.of_kind(node, "simple_identifier")

    def content() -> Visit:
        if kind in _IMPLICIT_PARAMETER and not own:
            walk.scopes.bind(_IMPLICIT_PARAMETER[kind], node, "param")
        returns = kind in ("computed_property", "computed_getter")
        return (yield _body(walk, node, _parameters(tree, owner) + own, node, returns=returns))

    return (yield control.function(walk, node, None, content()))


def _closure(walk: Walk, node: int) -> Visit:
    tree = walk.tree

    def content() -> Visit:
        for captures in tree.of_kind(node, "capture_list"):
            for item in tree.parts[captures]:
                name, source = tree.field(item, "name"), tree.field(item, "value")
                if name is not None and tree.labels[name] != "self":
                    yield name if source is None else expressions.initialise(walk, name, source)
        for number in range(_NUMBERED_PARAMETERS):
            walk.scopes.bind(f"${number}", (node, number), "param")
        for signature in tree.of_kind(node, "lambda_function_type"):
            for listed in tree.of_kind(signature, "lambda_function_type_parameters"):
                for token in _parameters(tree, listed, "lambda_parameter"):
                    walk.parameter(token)
        return (yield control.statements(walk, tree.of_kind(node, "statements", "ERROR")))

    return control.closure(walk, node, content())


def _property(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    parts = [part for part in tree.parts[node] if tree.kinds[part] not in ("type_annotation", "type_constraints")]
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        if tree.fields[part] == "name":
            inputs: list[int] = []
            source = following if following is not None and tree.fields[following] == "value" else None
            value = yield from expressions.right_side(walk, source, inputs)
            yield match(walk, [part], value, inputs, binding=True)
        elif tree.fields[part] != "value":
            yield part
    return None


def _call(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    callee, *suffixes = tree.children[node]
    arguments: list[Work] = []
    is_subscript = False
    for part in (part for suffix in suffixes for part in tree.parts[suffix]):
        if tree.kinds[part] == "value_arguments":
            is_subscript = tree.labels[tree.children[part][0]] == "["
            arguments += tree.parts[part]
        elif tree.kinds[part] != "simple_identifier":  # that is a trailing closure's label
            arguments.append(part)
    if is_subscript:
        operands = []
        for operand in (callee, *arguments):
            operands.append((yield operand))
        return walk.emit("subscript", node, *operands)
    name = tree.last_token(callee)
    if tree.kinds[callee] in ("navigation_expression", "prefix_expression"):  # `a.f(x)` and `.f(x)`
        return (yield calls.call(walk, node, name, tree.children[callee][0], arguments))
    if tree.kinds[node] == "constructor_expression":  # `Set<Int>(x)` and `[Int](x)`
        named = tree.of_kind(callee, "type_identifier")
        return (yield calls.call(walk, node, named[-1] if named else callee, None, arguments))
    return (yield calls.call_expression(walk, node, callee, arguments))


def _assignment(walk: Walk, node: int) -> Visit:
    tree, parts = walk.tree, walk.tree.parts[node]
    target = walk.unwrap(parts[0]) if parts else node
    if tree.kinds[target] not in ("tuple_expression", "wildcard"):
        return (yield expressions.assignment(walk, node))
    inputs: list[int] = []
    value = yield from expressions.right_side(walk, parts[-1], inputs)
    for element in tree.all_in_field(target, "value"):
        if plain := expressions.assigned_variable(walk, element):
            walk.write(*plain, walk.emit("assign", element, value))
            walk.computed_from[plain[0]] = inputs
        elif tree.kinds[element] != "wildcard":
            walk.emit("store", element, value, (yield element))
    return None


def _member(walk: Walk, node: int) -> Visit:
    if own := expressions.assigned_variable(walk, node):
        return walk.read(*own)
    tree = walk.tree
    return walk.emit(f"member {tree.labels[tree.last_token(node)]}", node, (yield tree.children[node][0]))


def _prefix(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    if tree.labels[tree.children[node][0]] == "." and not tree.children[tree.children[node][-1]]:
        return walk.constant(f"member {tree.labels[tree.last_token(node)]}", node)
    return (yield from expressions.operation(walk, node))


def _string(walk: Walk, node: int) -> Visit:
    operands = []
    for part in walk.tree.of_kind(node, "interpolated_expression"):
        operands.append((yield part))
    return walk.emit("interpolate", node, *operands) if operands else walk.constant("string", node)


def _try(walk: Walk, node: int) -> Visit:
    """`try` covers all that is to its right, though the grammar gives it only the first operand."""
    tree, whole = walk.tree, node
    if tree.labels[tree.last_token(tree.children[node][0])] != "try":  # `try?` and `try!` let nothing out
        return (yield tree.children[node][-1])
    while tree.kinds[tree.parents[whole]] in (*precedence.BINARY, "ternary_expression"):
        whole = tree.parents[whole]
    walk.place.tried = range(tree.starts[node], tree.ends[whole])
    block = walk.here()
    value = yield tree.children[node][-1]
    if walk.place.block == block:  # no call: a property or a subscript throws
        may_throw(walk)
    return value


def _tuple(walk: Walk, node: int) -> Visit:
    operands = []
    for part in walk.tree.all_in_field(node, "value"):
        operands.append((yield part))
    return operands[0] if len(operands) == 1 else walk.emit("tuple", node, *operands)


_OPERATIONS = ("postfix_expression", "as_expression", "check_expression", "array_literal", "dictionary_literal")
_HANDLERS: dict[str, Handler] = {
    "lambda_literal": _closure,
    "property_declaration": _property,
    "call_expression": _call,
    "constructor_expression": _call,
    "navigation_expression": _member,
    "prefix_expression": _prefix,
    "try_expression": _try,
    "tuple_expression": _tuple,
    "ternary_expression": control.conditional,
    "assignment": _assignment,
    **dict.fromkeys((*FUNCTIONS, "protocol_function_declaration"), _function),
    **dict.fromkeys((*ACCESSORS, "computed_property"), _accessor),
    **dict.fromkeys(("line_string_literal", "multi_line_string_literal"), _string),
    **dict.fromkeys((*precedence.BINARY, *_OPERATIONS), expressions.operation),
    **statements.HANDLERS,
}

GRAMMAR = Grammar(
    root="source_file",
    outline=outline,
    handlers=_HANDLERS,
    function_name=_function_name,
    never_return={"fatalError", "Swift.fatalError", "preconditionFailure", "exit", "abort"},
    functions={"function_declaration"},
    variables={"simple_identifier"},
    constants={
        **dict.fromkeys(("integer_literal", "hex_literal", "oct_literal", "bin_literal"), "int"),
        "real_literal": "float",
        "boolean_literal": "bool",
        "raw_string_literal": "string",
        "regex_literal": "string",
        "nil_literal": "null",
        "self_expression": "this",
        "empty_tuple": "tuple",
        "simple_identifier": "",  # one token, also where it is spelled like a keyword
    },
    wrappers={"directly_assignable_expression", "tuple_expression"},
    blocks={"statements", *ACCESSORS},
    opaque={
        *("import_declaration", "modifiers", "attribute", "directive", "availability_condition", "enum_entry"),
        *("value_argument_label", "type_annotation", "type_constraints", "type_parameters", "parameter"),
        *("typealias_declaration", "protocol_property_declaration", "operator_declaration", "user_type"),
        *("precedence_group_declaration", "macro_declaration"),
    },
    comments={"comment", "multiline_comment"},
    types={"class_declaration"},  # also structs, enums and extensions
    mend=_mend,
)
