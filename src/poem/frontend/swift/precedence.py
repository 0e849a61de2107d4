"""The grammar reads `a + f(x)` as `(a + f)(x)`, and `!a.b` as `(!a).b`. This moves such suffixes inwards."""

from bisect import bisect_left

from poem.frontend.syntax.tree import Tree

BINARY = (
    *("additive_expression", "multiplicative_expression", "comparison_expression", "equality_expression"),
    *("conjunction_expression", "disjunction_expression", "nil_coalescing_expression", "bitwise_operation"),
    *("range_expression", "infix_expression"),
)
_PREFIXED = ("prefix_expression", "try_expression", "await_expression", "value_pack_expansion")
_LOOSER = frozenset((*BINARY, *_PREFIXED, "ternary_expression"))
_SUFFIXED = frozenset(("call_expression", "navigation_expression", "postfix_expression"))


def mend(tree: Tree) -> None:
    for node in reversed(range(len(tree.kinds))):
        if tree.kinds[node] in _SUFFIXED:
            while tree.children[node] and _binds_loosely(tree, tree.children[node][0]):
                _sink(tree, node)


def _binds_loosely(tree: Tree, node: int) -> bool:
    children = tree.children[node]
    return (
        tree.kinds[node] in _LOOSER
        and tree.parts[node][-1:] == children[-1:] != []
        and tree.labels[children[0]] != "."  # `.member(x)` is a call of `.member`
    )


def _sink(tree: Tree, suffixed: int) -> None:
    """suffixed(operation(..., last), suffix) becomes operation(..., suffixed(last, suffix))."""
    operation = tree.children[suffixed][0]
    last, parent = tree.children[operation][-1], tree.parents[suffixed]
    fields = tree.fields
    fields[operation], fields[suffixed], fields[last] = fields[suffixed], fields[last], fields[operation]
    for owner, old, new in ((parent, suffixed, operation), (operation, last, suffixed), (suffixed, operation, last)):
        tree.parents[new] = owner
        for listing in (tree.children[owner], tree.parts[owner]):
            # Siblings are in source order, so a long block need not be searched.
            listing[bisect_left(listing, tree.starts[old], key=tree.starts.__getitem__)] = new
    tree.starts[suffixed], tree.ends[operation] = tree.starts[last], tree.ends[suffixed]
