"""The grammar reads `a >= 0 && a < n` as `a >= (0 && (a < n))`. This groups operators as the language does."""

from poem.frontend.swift.precedence import BINARY
from poem.frontend.syntax.tree import Tree

_CASTS = ("as_expression", "check_expression")  # they have no right operand
_PREFIXES = ("prefix_expression", "await_expression")
_TERNARY = "ternary_expression"
_OPERATIONS = frozenset((*BINARY, *_CASTS, _TERNARY))
_LEVELS = (  # from loosest to tightest
    "?",
    "custom",
    "||",
    "&&",
    "< <= > >= == != === !== ~=",
    "??",
    "as",
    "..< ...",
    "+ - &+ &- | ^",
    "* / % &* &",
    "<< >> &<< &>>",
)
_PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS) for operator in operators.split()}
_GROUPS_RIGHT = (_PRECEDENCE["?"], _PRECEDENCE["??"])


def regroup(tree: Tree) -> None:
    """Each operation keeps its node and its operator, and gets other operands."""
    for node in reversed(list(tree.find(_PREFIXES))):
        while tree.children[node] and _is_operation(tree, tree.children[node][-1]):
            _sink(tree, node)
    inside: set[int] = set()
    for node in sorted(tree.find(_OPERATIONS), key=lambda one: (tree.starts[one], -tree.ends[one])):
        if node not in inside and _is_operation(tree, node):
            run = _run(tree, node)
            inside.update(one for one, is_operator in run if is_operator)
            if len(run) > 3:
                _rebuild(tree, node, _with_generic_types(tree, run))


def _is_operation(tree: Tree, node: int) -> bool:
    """One with a syntax error is left as it is."""
    kind, children, parts = tree.kinds[node], tree.children[node], tree.parts[node]
    return (
        kind in _OPERATIONS
        and len(children) == (5 if kind == _TERNARY else 3)
        and (parts[:1], parts[-1:]) == (children[:1], children[-1:])
    )


def _sink(tree: Tree, prefixed: int) -> None:
    """`-(a + b)`, if it was written without parentheses, becomes `(-a) + b`."""
    operation = tree.children[prefixed][-1]
    left = tree.children[operation][0]
    tree.fields[operation], tree.fields[prefixed] = tree.fields[prefixed], None
    moves = (tree.parents[prefixed], prefixed, operation), (prefixed, operation, left), (operation, left, prefixed)
    for parent, old, new in moves:
        _replace(tree, parent, old, new)
    tree.starts[operation], tree.ends[prefixed] = tree.starts[prefixed], tree.ends[left]


def _replace(tree: Tree, parent: int, old: int, new: int) -> None:
    tree.parents[new] = parent
    for listing in (tree.children[parent], tree.parts[parent]):
        listing[listing.index(old)] = new


def _run(tree: Tree, top: int) -> list[tuple[int, bool]]:
    """Operands and operations in the order of the text, each with whether it is an operation."""
    run, pending = [], [(top, False)]
    while pending:
        node, is_operator = pending.pop()
        if is_operator or not _is_operation(tree, node):
            run.append((node, is_operator))
        else:
            right = [] if tree.kinds[node] in _CASTS else [(tree.children[node][-1], False)]
            pending += [*right, (node, True), (tree.children[node][0], False)]
    return run


def _with_generic_types(tree: Tree, run: list[tuple[int, bool]]) -> list[tuple[int, bool]]:
    """`Box<Int>.make()` may have been read as two comparisons. It becomes `Box.make()`."""
    kept: list[tuple[int, bool]] = []
    for node, is_operator in run:
        marks = [tree.labels[tree.children[one][1]] for one, is_mark in kept[-3::2] if is_mark]
        follows_type = not is_operator and marks == ["<", ">"] and not kept[-4][1]
        if follows_type and tree.children[node] and tree.source(node).startswith("."):
            member, (type_, _) = node, kept[-4]
            del kept[-4:]
            while tree.children[tree.children[member][0]]:
                tree.starts[member], member = tree.starts[type_], tree.children[member][0]
            tree.kinds[member], tree.starts[member], tree.parents[type_] = (
                "navigation_expression",
                tree.starts[type_],
                member,
            )
            tree.children[member].insert(0, type_)
            tree.parts[member].insert(0, type_)
        kept.append((node, is_operator))
    return kept


def _precedence(tree: Tree, node: int) -> int:
    operator = "as" if tree.kinds[node] in _CASTS else tree.labels[tree.children[node][1]]
    return _PRECEDENCE.get(operator, _PRECEDENCE["custom"])


def _rebuild(tree: Tree, top: int, run: list[tuple[int, bool]]) -> None:
    """The shunting-yard algorithm."""
    parent, field = tree.parents[top], tree.fields[top]
    operands, waiting = list[int](), list[int]()

    def apply(node: int) -> None:
        for side in (0,) if tree.kinds[node] in _CASTS else (-1, 0):
            operand = tree.children[node][side] = tree.parts[node][side] = operands.pop()
            tree.parents[operand] = node
        tree.starts[node], tree.ends[node] = tree.starts[tree.children[node][0]], tree.ends[tree.children[node][-1]]
        tree.fields[node] = None
        operands.append(node)

    for node, is_operator in run:
        if not is_operator:
            operands.append(node)
            continue
        level = _precedence(tree, node)
        while waiting and _precedence(tree, waiting[-1]) >= level + (level in _GROUPS_RIGHT):
            apply(waiting.pop())
        (apply if tree.kinds[node] in _CASTS else waiting.append)(node)
    while waiting:
        apply(waiting.pop())
    (root,) = operands
    tree.fields[root] = field
    _replace(tree, parent, top, root)
