"""Swift's statements."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from poem.frontend.swift.patterns import conditions, match
from poem.frontend.syntax import control, jumps
from poem.frontend.syntax.grammar import Value, Visit, Work
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import DEAD, Frame, Handler, Walk

_MOST_DEFERS = 16  # in one block; each adds to the cost of every exit
_DEEPEST_IF = 32  # of `#if` within `#if`; each reads all that it holds
_Branch = tuple[control.Test | None, Sequence[int]]


def sequence(walk: Walk, nodes: Sequence[int], defers: int = 0, depth: int = 0) -> Visit:
    """The grammar makes labels, `defer` and `#if` siblings of the statements that they govern."""
    tree, value, index = walk.tree, None, 0
    while index < len(nodes):
        node, index = nodes[index], index + 1
        if tree.kinds[node] == "statement_label" and index < len(nodes):
            yield jumps.labelled(walk, node, tree.labels[node].rstrip(": \t"), nodes[index])
            index += 1
        elif tree.labels[node] == "fallthrough":
            _fall_through(walk)
        elif depth < _DEEPEST_IF and _directive(tree, node) == "#if":
            branches, index = _branches(walk, nodes, index - 1)
            arms = [(test, sequence(walk, inside, depth=depth + 1)) for test, inside in branches]
            value = yield control.choose(walk, node, arms)
        elif defers < _MOST_DEFERS and (deferred := _deferred(tree, node)) is not None:
            walk.statement(node)
            walk.emit("defer", node)
            cleanup = partial(control.statements, walk, tree.of_kind(deferred, "statements"))
            return (yield jumps.with_cleanup(walk, sequence(walk, nodes[index:], defers + 1, depth), cleanup))
        else:
            value = yield walk.statement(node)
    return value


def _directive(tree: Tree, node: int) -> str | None:
    return tree.labels[(tree.children[node] or [node])[0]] if tree.kinds[node] == "directive" else None


def _branches(walk: Walk, nodes: Sequence[int], start: int) -> tuple[list[_Branch], int]:
    """The arms of the `#if` at `start`, and the place after its `#endif`."""
    marks, depth = [], 0
    for index in range(start, len(nodes)):
        word = _directive(walk.tree, nodes[index])
        depth += word == "#if"
        if word and depth == 1:
            marks.append(index)
        depth -= word == "#endif"
        if depth == 0:
            break
    else:
        marks.append(len(nodes))
    arms: list[_Branch] = []
    for first, last in pairwise(marks):
        is_else = _directive(walk.tree, nodes[first]) == "#else"
        test = None if is_else else control.unknown_outcome(walk, nodes[first], "#if", None)
        arms.append((test, nodes[first + 1 : last]))
    return arms, marks[-1] + 1


def _deferred(tree: Tree, node: int) -> int | None:
    parts = tree.parts[node]
    if tree.kinds[node] == "call_expression" and len(parts) == 2 and tree.labels[parts[0]] == "defer":
        return tree.first_of_kind(parts[1], "lambda_literal")
    return None


def _statements(walk: Walk, node: int) -> Visit:
    with walk.scopes.nested(), control.keeping_guards(walk):
        return (yield from sequence(walk, walk.tree.parts[node]))


def _has_value(tree: Tree, node: int) -> bool:
    """An `if` or `switch` has one if it is assigned or thrown, or is all there is of a body that gives a result."""
    while tree.fields[node] not in ("value", "result"):
        parent = tree.parents[node]
        if tree.kinds[parent] == "function_body":
            return bool(tree.of_kind(tree.parents[parent], "->"))
        is_alone = tree.kinds[parent] == "statements" and len(tree.parts[parent]) == 1
        if not is_alone and tree.kinds[parent] not in ("if_statement", "switch_entry", "switch_statement"):
            return tree.kinds[parent] in ("computed_property", "computed_getter", "control_transfer_statement")
        node = parent
    return True


def _if(walk: Walk, node: int) -> Visit:
    tree = walk.tree

    def arms() -> Iterator[tuple[control.Test | None, Work]]:
        arm: int | None = node
        while arm is not None and tree.kinds[arm] == "if_statement":
            otherwise = tree.first_of_kind(arm, "else")
            split = tree.ends[arm] if otherwise is None else tree.starts[otherwise]
            bodies = tree.of_kind(arm, "statements", "if_statement")
            yield conditions(walk, arm), next((body for body in bodies if tree.starts[body] < split), None)
            arm = walk.statement(next((body for body in bodies if tree.starts[body] > split), None))
        yield None, arm

    return control.choose(walk, node, arms(), has_value=_has_value(tree, node), scoped=True)


def _guard(walk: Walk, node: int) -> Visit:
    """Its condition guards, and its names live in, the rest of the enclosing block."""
    yes, no, mark = walk.new_block(), walk.new_block(), walk.scopes.mark()
    yield from control.decide(walk, conditions(walk, node), yes, no)
    walk.enter(no)
    with walk.scopes.as_before(mark):
        yield walk.tree.first_of_kind(node, "statements")
    if walk.place.block != DEAD:  # the compiler insists that it cannot fall through
        walk.emit("unreachable", node)
        walk.jump()
    walk.enter(yes)
    return None


def _while(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    body_first = tree.kinds[node] == "repeat_while_statement"
    test = control.condition(walk, tree.field(node, "condition")) if body_first else conditions(walk, node)
    with walk.scopes.nested():
        return (yield from control.loop(walk, test, tree.first_of_kind(node, "statements"), body_first=body_first))


def _where(tree: Tree, node: int) -> int | None:
    clause = tree.first_of_kind(node, "where_clause")
    return None if clause is None else tree.parts[clause][-1]


def _for(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    item, collection = tree.field(node, "item"), tree.field(node, "collection")

    def body(element: Value, inputs: list[int]) -> Visit:
        if tree.of_kind(node, "try_operator"):
            jumps.may_throw(walk)
        if item is not None:
            yield match(walk, [item], element, inputs, binding=not tree.of_kind(item, "case"))
        arm = control.condition(walk, _where(tree, node)), tree.first_of_kind(node, "statements")
        return (yield control.choose(walk, node, [arm]))

    return body(None, []) if collection is None else control.for_each(walk, node, collection, body)


def _switch(walk: Walk, node: int) -> Visit:
    def cases() -> Visit:
        frame, has_value = walk.place.frames[-1], _has_value(walk.tree, node)
        for entry in walk.tree.of_kind(node, "switch_entry", "ERROR"):
            with walk.scopes.nested(), control.keeping_guards(walk):
                yield _case(walk, frame, entry, has_value)
        return None

    return control.switch(walk, node, walk.tree.field(node, "expr"), cases(), exhaustive=True)


def _case(walk: Walk, frame: Frame, node: int, has_value: bool) -> Visit:
    tree, value = walk.tree, None
    start = walk.new_block() if frame.next_case == DEAD else frame.next_case  # after this case's tests
    frame.next_case = DEAD
    control.start_case(walk, frame)
    subject, previous = walk.place.body.conditions[frame.again], ""
    for part in tree.parts[node]:
        if tree.kinds[part] == "switch_pattern":
            walk.emit("case", part, (yield match(walk, [part], frame.values[0], subject)))
        elif previous == "where_keyword":
            yield control.case_guard(walk, frame, part)
        previous = tree.kinds[part]
    walk.enter(start)
    for body in tree.parts[node] if tree.kinds[node] == "ERROR" else tree.of_kind(node, "statements"):
        value = yield body
    if tree.of_kind(node, "fallthrough"):
        _fall_through(walk)
    if has_value and walk.place.block != DEAD:
        frame.values.append(value)
    walk.jump(frame.end)
    return None


def _fall_through(walk: Walk) -> None:
    if (index := jumps.innermost(walk, "switch")) is not None:
        frame = walk.place.frames[index]
        if frame.next_case == DEAD:
            frame.next_case = walk.new_block()
        walk.jump(frame.next_case)


def _jump(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    word, *rest = tree.children[node]
    operand = rest[-1] if rest else None
    if tree.labels[word] == "return":
        yield from jumps.return_from(walk, node, operand)
    elif tree.labels[word] == "throw":
        yield from jumps.throw(walk, node, operand)
    elif tree.labels[word] in ("break", "continue"):
        # The grammar takes the next line's statement for a label.
        is_label = operand is not None and jumps.innermost(walk, "label", name=tree.labels[operand]) is not None
        jumps.break_or_continue(walk, operand if is_label else None, again=tree.labels[word] == "continue")
        yield None if is_label else operand
    else:
        walk.emit(tree.labels[word], node, (yield operand))
    return None


def _do(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    body, catches = tree.first_of_kind(node, "statements"), tree.of_kind(node, "catch_block")
    if not catches:
        return (yield body)
    catches_all = tree.field(catches[-1], "error") is None and _where(tree, catches[-1]) is None
    return (yield jumps.try_catch(walk, body, [_catch(walk, one) for one in catches], catches_all=catches_all))


def _catch(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    caught, patterns = walk.emit("catch", node), tree.all_in_field(node, "error")
    if patterns:
        yield match(walk, patterns, caught, ())
    else:
        walk.scopes.bind("error", node, "local")
        walk.define(node, caught)
    arm = control.condition(walk, _where(tree, node)), tree.first_of_kind(node, "statements")
    return (yield control.choose(walk, node, [arm]))


HANDLERS: dict[str, Handler] = {
    "source_file": lambda walk, node: sequence(walk, walk.tree.parts[node]),
    "statements": _statements,
    "if_statement": _if,
    "guard_statement": _guard,
    "while_statement": _while,
    "repeat_while_statement": _while,
    "for_statement": _for,
    "switch_statement": _switch,
    "control_transfer_statement": _jump,
    "do_statement": _do,
}
