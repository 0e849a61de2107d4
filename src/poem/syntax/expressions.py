"""Operators, assignments, declarations and calls, for any language."""

from collections.abc import Hashable, Iterable, Sequence

from poem.syntax.control import branch_on
from poem.syntax.grammar import Task, Value, Work
from poem.syntax.jumps import may_throw
from poem.syntax.tree import MASKED
from poem.syntax.walk import DEAD, Walk

_PUNCTUATION = frozenset("()[]{},;:")


def operation(walk: Walk, node: int) -> Task:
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
    if words[1:] == ["&"] and len(children) == 2 and children[1] in walk.variable_of:
        walk.define(walk.variable_of[children[1]], step)  # whoever gets the address may write to it
    if kind in walk.grammar.throwing:
        may_throw(walk)
    return step


def _short_circuit(walk: Walk, node: int) -> Task:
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


def right_side(walk: Walk, work: Work, tokens: list[int]) -> Task:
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


def assignment(walk: Walk, node: int, *, target_first: bool = True) -> Task:
    """`a = b`, `a += b` and `a++`."""
    tree = walk.tree
    parts = tree.parts[node]
    if not parts:
        return None
    operator = next((tree.labels[child] for child in tree.children[node] if child not in parts), "=")
    target, source = walk.unwrap(parts[0]), parts[-1] if len(parts) > 1 else None
    inputs: list[int] = []
    if plain := assigned_variable(walk, target):
        token, variable = plain
        value = yield from right_side(walk, source, inputs)
        if operator == "=":
            walk.write(token, variable, step := walk.emit("assign", node, value))
        else:
            walk.define(variable, step := walk.emit(f"assign {operator}", node, walk.read(token, variable), value))
        walk.computed_from[token] = inputs
        return step
    value = None if target_first else (yield from right_side(walk, source, inputs))
    first = len(walk.tokens)
    address = yield target
    if first < len(walk.tokens):
        walk.computed_from[walk.tokens[first]] = inputs
    if target_first:
        value = yield from right_side(walk, source, inputs)
    return walk.emit("store" if operator == "=" else f"store {operator}", node, value, address)


def bind(walk: Walk, token: int, value: Value, inputs: Sequence[int] = ()) -> int:
    """Declare a local that starts with `value`, and give the step that does so."""
    step = walk.emit("declare" if value is None else "assign", token, value)
    walk.write(token, walk.declare(token), step, fresh=True)
    walk.computed_from[token] = list(inputs)
    return step


def initialise(walk: Walk, token: int, source: Work) -> Task:
    inputs: list[int] = []
    bind(walk, token, (yield from right_side(walk, source, inputs)), inputs)
    return None


def call(
    walk: Walk, node: int, name: int | None, receiver: Work, arguments: Iterable[Work], *, qualifier: str = ""
) -> Task:
    """`name` is the callee's token, if it has one. `qualifier` is the receiver's text, or empty for `this`."""
    text = "" if name is None else walk.tree.labels[name]
    operands = [] if receiver is None else [(yield receiver)]
    given = len(operands)
    for argument in arguments:
        operands.append((yield argument))
    defined = name is not None and not qualifier and text in walk.functions
    step = walk.emit("call function" if defined else f"call {text}".rstrip(), node, *operands)
    if name is not None and defined:
        walk.roles[name] = "function"
        walk.place.body.callees[step] = text, len(operands) - given
    if walk.tree.kinds[node] in walk.grammar.throwing:
        may_throw(walk)
    full_name = f"{qualifier}.{text}" if qualifier else text
    if full_name in walk.never_return or (not defined and full_name in walk.grammar.never_return):
        walk.emit("unreachable", node)
        walk.place.block = DEAD
    return step


def call_expression(walk: Walk, node: int, callee: int | None, arguments: Iterable[Work]) -> Task:
    """A call by name, unless the callee is a variable or an expression."""
    if callee is not None and walk.is_variable(callee) and walk.tree.labels[callee] not in walk.scopes.visible:
        return call(walk, node, callee, None, arguments)
    return call(walk, node, None, callee, arguments)
