"""Calls, and whether the graph holds their callee, for any language."""

from collections.abc import Iterable

from poem.frontend.syntax.grammar import Visit, Work
from poem.frontend.syntax.jumps import may_throw
from poem.frontend.syntax.walk import DEAD, Walk

_OWN = ("this", "self", "Self")


def call(
    walk: Walk, node: int, name: int | None, receiver: int | None, arguments: Iterable[Work], *, is_static: bool = False
) -> Visit:
    """`name` is the callee's token, if it has one. Without one, `receiver` is the value that is called.

    With `is_static`, the receiver names a type or a namespace, and is no operand.
    """
    tree = walk.tree
    operands = [] if receiver is None or is_static else [(yield receiver)]
    given = len(operands)
    for argument in arguments:
        operands.append((yield argument))
    text = "" if name is None else tree.labels[name]
    defined = name is not None and names_own_function(walk, name, receiver)
    step = walk.emit("call function" if defined else f"call {text}".rstrip(), node, *operands)
    if defined:
        walk.place.body.callees[step] = text, len(operands) - given, _type_of(walk, receiver)
    if tree.kinds[node] in walk.grammar.throwing or tree.ends[node] - 1 in walk.place.tried:
        may_throw(walk)
    full_name = text if receiver is None or defined else f"{tree.labels[receiver]}.{text}"
    if full_name in walk.never_return or (not defined and full_name in walk.grammar.never_return):
        walk.emit("unreachable", node)
        walk.place.block = DEAD
    return step


def call_expression(walk: Walk, node: int, callee: int | None, arguments: Iterable[Work]) -> Visit:
    """A call by name, unless the callee is a variable or an expression."""
    if callee is not None and walk.is_variable(callee) and walk.tree.labels[callee] not in walk.scopes.visible:
        return call(walk, node, callee, None, arguments)
    return call(walk, node, None, callee, arguments)


def names_own_function(walk: Walk, name: int, receiver: int | None) -> bool:
    """Whether the token means a function of this graph. If so, it gets that role."""
    labels = walk.tree.labels
    own = labels[name] in walk.functions and (
        receiver is None or labels[receiver] in _OWN or _type_of(walk, receiver) in walk.types
    )
    if own:
        walk.roles[name] = "function"
    return own


def _type_of(walk: Walk, receiver: int | None) -> str | None:
    """As far as the text says: the enclosing type, a type's name, or the type written beside a variable."""
    tree = walk.tree
    if receiver is None or tree.labels[receiver] in _OWN:
        return walk.place.body.owner
    binding = walk.scopes.visible.get(tree.labels[receiver])
    if binding is None or not isinstance(binding.variable, int):
        return tree.labels[receiver]
    declaration = tree.parents[binding.variable]
    if tree.kinds[declaration] == "pattern":
        declaration = tree.parents[declaration]
    while tree.kinds[declaration].endswith("_declarator"):
        declaration = tree.parents[declaration]
    written = tree.of_kind(declaration, "type_identifier", "user_type", "type_annotation")
    return tree.labels[tree.last_token(written[0])] if written else None
