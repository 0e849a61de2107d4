"""Qualified names and templates' names, such as `ns::Box<T>::get<0>`."""

from poem.frontend.c.language import declarator_chain
from poem.frontend.syntax.tree import Tree

_AROUND_A_NAME = ("qualified_identifier", "template_function", "template_method", "template_type", "dependent_name")


def unqualified(tree: Tree, node: int) -> int:
    """The `get` of that name."""
    while tree.kinds[node] in _AROUND_A_NAME and tree.parts[node]:
        name = tree.field(node, "name")
        node = tree.parts[node][-1] if name is None else name
    return node


def scope_of(tree: Tree, node: int) -> int | None:
    """Its `Box`."""
    scope = None
    while tree.kinds[node] == "qualified_identifier" and tree.parts[node]:
        scope, node = tree.field(node, "scope"), tree.parts[node][-1]
    return None if scope is None else unqualified(tree, scope)


def function_name(tree: Tree, node: int) -> int | None:
    """None for operators and destructors, whose names say what they do."""
    chain = declarator_chain(tree, tree.field(node, "declarator"))
    name = unqualified(tree, chain[-1]) if chain[1:] else None
    return name if name is not None and tree.kinds[name] in ("identifier", "field_identifier") else None
