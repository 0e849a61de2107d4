"""C++'s grammar: C's, with its own expressions and statements."""

from dataclasses import replace

from poem.frontend.c import language as c
from poem.frontend.cpp import declarations, effects, forms
from poem.frontend.cpp.names import function_name, scope_of, unqualified
from poem.frontend.cpp.outline import outline
from poem.frontend.syntax import calls, control, expressions, jumps
from poem.frontend.syntax.grammar import Visit
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import Handler, Walk


def _template_arguments(walk: Walk, node: int) -> Visit:
    """Those anywhere in a name. They may be local constants."""
    for part in walk.tree.parts[node]:
        if walk.tree.kinds[part] in ("template_argument_list", "decltype"):
            yield part
        elif walk.tree.children[part]:
            yield _template_arguments(walk, part)
    return None


def _qualified(walk: Walk, node: int) -> Visit:
    """`std::cin` is the variable `cin`, whatever shadows it."""
    yield _template_arguments(walk, node)
    name = unqualified(walk.tree, node)
    if not walk.is_variable(name):
        return None
    if calls.names_own_function(walk, name, scope_of(walk.tree, node)):
        return walk.constant("function", name)
    return walk.read(name, walk.tree.labels[name])


def _member_access(walk: Walk, node: int) -> Visit:
    if own := expressions.assigned_variable(walk, node):  # `this->x`
        return walk.read(*own)
    return (yield from expressions.operation(walk, node))


def _call(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    callee, given = tree.field(node, "function"), tree.field(node, "arguments")
    if callee is None or given is None:
        return (yield from expressions.operation(walk, node))
    arguments, is_method = tree.parts[given], tree.kinds[callee] == "field_expression"
    written = tree.parts[callee][-1] if is_method else callee
    name = unqualified(tree, written)
    if tree.children[name] or (name == callee and walk.is_variable(name)):
        step = yield from c.GRAMMAR.handlers["call_expression"](walk, node)
    elif is_method and tree.labels[tree.children[callee][1]] == ".*":
        step = yield from calls.call(walk, node, None, callee, arguments)
    else:
        yield _template_arguments(walk, written)
        receiver = tree.parts[callee][0] if is_method else scope_of(tree, callee)
        step = yield from calls.call(walk, node, name, receiver, arguments, is_static=not is_method)
    if step is not None and (name != callee or tree.labels[name] not in walk.scopes.visible):
        effects.write_arguments(walk, name, arguments, step)
    return step


def _arguments(walk: Walk, node: int) -> Visit:
    """Those of a constructor."""
    values = []
    for part in walk.tree.parts[node]:
        values.append((yield part))
    return values[0] if len(values) == 1 else walk.emit("arguments", node, *values)


def _with_own_scope(walk: Walk, node: int) -> Visit:
    """A condition may declare variables."""
    with walk.scopes.nested():
        return (yield from c.GRAMMAR.handlers[walk.tree.kinds[node]](walk, node))


def _mend(tree: Tree) -> None:
    c.GRAMMAR.mend(tree)
    forms.restore(tree)


_OPERATIONS = ("new_expression", "delete_expression", "co_await_expression", "co_yield_statement", "fold_expression")
_HANDLERS: dict[str, Handler] = {
    **c.GRAMMAR.handlers,
    "function_definition": declarations.function_definition,
    "lambda_expression": declarations.lambda_expression,
    "lambda_capture_initializer": declarations.capture_initialiser,
    "field_initializer": declarations.member_initialiser,
    "field_declaration": declarations.member,
    "declaration": declarations.declaration,
    "for_range_loop": declarations.range_for,
    "try_statement": declarations.try_statement,
    "throw_statement": lambda walk, node: jumps.throw(walk, node, walk.tree.first_part(node)),
    "co_return_statement": lambda walk, node: jumps.return_from(walk, node, walk.tree.first_part(node)),
    "declaration_list": control.top_level,
    "binary_expression": effects.binary_expression,
    "qualified_identifier": _qualified,
    "template_function": _qualified,
    "field_expression": _member_access,
    "call_expression": _call,
    "argument_list": _arguments,
    **dict.fromkeys(("if_statement", "while_statement", "switch_statement"), _with_own_scope),
    **dict.fromkeys(_OPERATIONS, expressions.operation),
}
_NEVER_RETURN = {*c.GRAMMAR.never_return, "terminate", "unreachable", "rethrow_exception"}

GRAMMAR = replace(
    c.GRAMMAR,
    outline=outline,
    handlers=_HANDLERS,
    function_name=function_name,
    never_return={*c.GRAMMAR.never_return, *(f"std.{name}" for name in _NEVER_RETURN)},
    constants={**c.GRAMMAR.constants, "raw_string_literal": "string", "this": "this"},
    wrappers={*c.GRAMMAR.wrappers, "condition_clause"},
    opaque={*c.GRAMMAR.opaque, "template_parameter_list", "using_declaration", "base_class_clause"},
    types={"class_specifier", "struct_specifier", "union_specifier", "namespace_definition"},
    throwing={"call_expression", "new_expression"},
    mend=_mend,
)
