"""Swift's patterns and condition lists, which the grammar leaves as flat runs of nodes."""

from collections.abc import Sequence

from poem.frontend.syntax import control, expressions
from poem.frontend.syntax.grammar import Value, Visit
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import Walk

_NESTED = ("pattern", "switch_pattern")


def match(walk: Walk, nodes: Sequence[int], value: Value, inputs: Sequence[int], *, binding: bool = False) -> Visit:
    """Bind the names that follow `let` or `var` to `value`, and evaluate the rest. Gives what it is compared to."""
    tree, compared = walk.tree, None
    labels = ["", *(tree.labels[node] for node in nodes), ""]
    for index, node in enumerate(nodes):
        kind = tree.kinds[node]
        if kind == "value_binding_pattern":
            binding = True
        elif kind in _NESTED:
            compared = yield match(walk, tree.children[node], value, inputs, binding=binding)
        elif kind != "simple_identifier":
            compared = (yield node) or compared
        elif labels[index] == "." or labels[index + 2] in (":", ".", "("):  # a case, a type or a tuple's label
            continue
        elif binding:
            expressions.bind(walk, node, value, inputs)
        else:
            compared = yield node
    return compared


def conditions(walk: Walk, node: int) -> control.Test:
    """The test of an `if`, `guard` or `while`: each clause must hold in turn."""
    clauses = _clauses(walk.tree, node)

    def run(yes: int, no: int, variables: list[int]) -> Visit:
        for clause in clauses:
            held = walk.new_block()
            if len(clause) == 1:
                yield control.branch_on(walk, clause[0], held, no, variables)
            else:
                control.branch(walk, clause[0], (yield _binding_clause(walk, clause)), held, no, variables)
            walk.enter(held)
        walk.jump(yes)
        return None

    return control.Test([walk.unwrap(clause[-1]) for clause in clauses], run)


def _binding_clause(walk: Walk, clause: Sequence[int]) -> Visit:
    equals = next((index for index, node in enumerate(clause) if walk.tree.labels[node] == "="), len(clause))
    inputs: list[int] = []
    source = clause[-1] if equals < len(clause) else clause[1]  # `if let x` means `if let x = x`
    value = yield from expressions.right_side(walk, source, inputs)
    compared = yield match(walk, clause[:equals], value, [token for token in inputs if token not in clause[:equals]])
    return walk.emit("match", clause[0], value, compared)


def _clauses(tree: Tree, node: int) -> list[list[int]]:
    clauses: list[list[int]] = [[]]
    depth = 0
    for child in tree.children[node][1:]:
        label = tree.labels[child]
        if tree.kinds[child] in ("{", "else"):
            break
        depth += (label == "(") - (label == ")")
        if label == "," and depth == 0:
            clauses.append([])
        else:
            clauses[-1].append(child)
    return [clause for clause in clauses if clause]
