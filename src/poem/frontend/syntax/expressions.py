"""Operators, assignments, declarations and calls, for any language."""

from collections.abc import Hashable, Sequence

from poem.frontend.syntax.control import branch_on
from poem.frontend.syntax.grammar import Value, Visit, Work
from poem.frontend.syntax.jumps import may_throw
from poem.frontend.syntax.tree import MASKED
from poem.frontend.syntax.walk import Walk

_PUNCTUATION = frozenset("()[]{},;:")


def operation(walk: Walk, node: int) -> Visit:
    """One instruction, labelled by the node's kind and by its tokens that are no operands: `binary +`."""
    tree = walk.tree
    children, labels, kind = tree.children[node], tree.labels, tree.kinds[node]
    if len(children) == 3 and labels[children[1]] in ("&&", "||", "??"):
        return (yield from _short_circuit(walk, node))
    words, operands = [kind.removesuffix("_expression")], []
    for child in children:
        if labels[child] in _PUNCTUATION or tree.kinds[child] == MASKED:
            continue
        value = yield child
        if value is not None:
            operands.append(value)
        elif not tree.children[child]:
            words.append(labels[child])
    step = walk.emit(" ".join(words), node, *operands)
    if len(children) == 2 and words[1:] == ["&"] and children[1] in walk.variable_of:
        walk.define(walk.variable_of[children[1]], step)  # whoever gets the address may write to it
    if kind in walk.grammar.throwing:
        may_throw(walk)
    return step


def _short_circuit(walk: Walk, node: int) -> Visit:
    left, token, right = walk.tree.children[node]
    operator = walk.tree.labels[token]
    second, end = walk.new_block(), walk.new_block()
    first = None
    if operator == "??":
        walk.emit("br", node, first := (yield left))
        walk.jump(second, end)
    else:
        yield branch_on(walk, left, *((second, end) if operator == "&&" else (end, second)), [])
    walk.enter(second)
    value = yield right
    walk.enter(end)
    return walk.emit(f"phi {operator}", node, first, value)


def right_side(walk: Walk, work: Work, tokens: list[int]) -> Visit:
    """Evaluate `work`, and add its variable tokens to `tokens`."""
    walk.place.right_sides.append(tokens)
    value = yield work
    walk.place.right_sides.pop()
    return value


def assigned_variable(walk: Walk, target: int) -> tuple[int, Hashable] | None:
    """The token and variable, if `target` is a plain variable. `this.x` is the field x, whatever shadows it."""
    tree = walk.tree
    if walk.is_variable(target):
        return target, walk.resolve(target)
    if len(tree.parts[target]) == 2 and tree.kinds[tree.parts[target][0]] in ("this", "self_expression"):
        member = tree.last_token(target)
        if walk.is_variable(member):
            return member, tree.labels[member]
    return None


def assignment(walk: Walk, node: int, *, target_first: bool = True) -> Visit:
    """`a = b`, `a += b` and `a++`."""
    tree = walk.tree
    parts = tree.parts[node]
    if not parts:
        return None
    marks = [child for child in tree.children[node] if child not in parts]
    operator = tree.labels[marks[0]] if marks else "="
    target, source = walk.unwrap(parts[0]), parts[-1] if len(parts) > 1 else None
    gives_old_value = source is None and parts[0] == tree.children[node][0]
    inputs: list[int] = []
    if plain := assigned_variable(walk, target):
        token, variable = plain
        value = yield from right_side(walk, source, inputs)
        walk.computed_from[token] = inputs
        if operator == "=":
            walk.write(token, variable, step := walk.emit("assign", node, value))
            return step
        old = walk.read(token, variable)
        walk.define(variable, step := walk.emit(f"assign {operator}", node, old, value))
        return old if gives_old_value else step
    value = None if target_first else (yield from right_side(walk, source, inputs))
    first = len(walk.tokens)
    address = yield target
    if first < len(walk.tokens):
        walk.computed_from[walk.tokens[first]] = inputs
    if target_first:
        value = yield from right_side(walk, source, inputs)
    step = walk.emit("store" if operator == "=" else f"store {operator}", node, value, address)
    return address if gives_old_value else step


def bind(walk: Walk, token: int, value: Value, inputs: Sequence[int] = ()) -> int:
    """Declare a local that starts with `value`, and give the step that does so."""
    step = walk.emit("declare" if value is None else "assign", token, value)
    walk.write(token, walk.declare(token, again=True), step, fresh=True)
    walk.computed_from[token] = list(inputs)
    return step


def declaration(walk: Walk, token: int, variable: Hashable, source: Work, size: Value = None) -> Visit:
    """For a variable that is in scope in its own initialiser."""
    inputs: list[int] = []
    value = yield from right_side(walk, source, inputs)
    walk.write(token, variable, walk.emit("declare" if source is None else "assign", token, value, size), fresh=True)
    walk.computed_from[token] = inputs
    return None


def initialise(walk: Walk, token: int, source: Work) -> Visit:
    inputs: list[int] = []
    bind(walk, token, (yield from right_side(walk, source, inputs)), inputs)
    return None
