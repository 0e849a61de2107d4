"""Where the walk for lowering differs from the walk for graphs, which needs less."""

from functools import partial

from poem.frontend.c.language import declarator_chain, if_or_loop_macro
from poem.frontend.syntax import control
from poem.frontend.syntax.grammar import Grammar, Visit
from poem.frontend.syntax.walk import Handler, Walk
from poem.program.c.declarations import has_storage
from poem.program.c.initialisers import listed_value
from poem.program.lowering.file import INITIALISER
from poem.program.lowering.walk import StepWalk


def _resolve_names(walk: Walk, node: int | None) -> None:
    """For code that is not evaluated, but has a type."""
    tree = walk.tree
    for token in range(node, tree.last_token(node) + 1) if node is not None else ():
        if tree.kinds[token] in ("identifier", "type_identifier") and tree.labels[token] in walk.scopes.visible:
            walk.variable_of[token] = walk.resolve(token)


def _unevaluated(walk: Walk, node: int) -> Visit:
    yield None
    _resolve_names(walk, node)
    return walk.emit("sizeof", node)


def _cast(walk: Walk, node: int) -> Visit:
    _resolve_names(walk, walk.tree.field(node, "type"))
    label = walk.tree.kinds[node].removesuffix("_expression")
    return walk.emit(label, node, (yield walk.tree.field(node, "value")))


def _list(walk: Walk, node: int) -> Visit:
    """One operand for each item, also where it has no value."""
    operands = []
    for item in walk.tree.parts[node]:
        operands.append((yield listed_value(walk.tree, item)))
    return walk.emit("list", node, *operands)


def _strings(walk: Walk, node: int) -> Visit:
    yield None
    return walk.emit("strings", node)


def _move_cursors(walk: Walk, head: int) -> None:
    """Each round of an unknown loop macro may give a new value to any variable that it names."""
    tree = walk.tree
    for token in range(head, tree.last_token(head) + 1):
        is_argument = tree.kinds[tree.parents[token]] == "comma_expression"
        if is_argument and walk.is_variable(token) and tree.labels[token] in walk.scopes.visible:
            walk.write(token, walk.resolve(token), walk.emit("assign", token, walk.emit("cursor", token)))


def _declaration(handler: Handler, walk: Walk, node: int) -> Visit:
    """A static local is a global, with an initialiser of its own."""
    declare = handler(walk, node)
    is_static_local = walk.scopes.depth and has_storage(walk.tree, node, "static")
    return _static_local(walk, node, declare) if is_static_local and isinstance(walk, StepWalk) else declare


def _static_local(walk: StepWalk, node: int, declare: Visit) -> Visit:
    tree, outer = walk.tree, walk.place
    walk.captured.update(declarator_chain(tree, part)[-1] for part in tree.all_in_field(node, "declarator"))
    walk.start_body(node, INITIALISER)
    yield declare
    control.finish(walk, node)
    walk.place = outer
    return None


def lowering_handlers(grammar: Grammar[Walk]) -> dict[str, Handler]:
    return {
        **grammar.handlers,
        **dict.fromkeys(("sizeof_expression", "alignof_expression", "offsetof_expression"), _unevaluated),
        **dict.fromkeys(("cast_expression", "compound_literal_expression"), _cast),
        "if_statement": partial(if_or_loop_macro, each_round=_move_cursors),
        "initializer_list": _list,
        "concatenated_string": _strings,
        "declaration": partial(_declaration, grammar.handlers["declaration"]),
    }
