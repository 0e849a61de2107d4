"""Blocks, branches, loops, switches and functions, for any language."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from poem.frontend.syntax.body import Body
from poem.frontend.syntax.grammar import Value, Visit, Work
from poem.frontend.syntax.walk import DEAD, Cursor, Frame, Walk

CONDITION_VARIABLES = 16
_TRUTH = {"0": False, "false": False, "1": True, "true": True}


class Test(NamedTuple):
    """`run(yes, no, variables)` branches to one of two blocks, and files `variables` under each branch."""

    roots: Sequence[int]
    run: Callable[[int, int, list[int]], Visit]


def condition(walk: Walk, node: int | None) -> Test | None:
    if node is None:
        return None
    return Test([walk.unwrap(node)], lambda yes, no, variables: branch_on(walk, node, yes, no, variables))


def unknown_outcome(walk: Walk, node: int, label: str, value: Value, *roots: int) -> Test:
    """A test that is no expression, such as whether an iterator has more, or an `#if` holds."""

    def run(yes: int, no: int, variables: list[int]) -> Visit:
        yield None
        branch(walk, node, walk.emit(label, node, value), yes, no, variables)
        return None

    return Test(roots, run)


def branch(walk: Walk, node: int, value: Value, yes: int, no: int, variables: list[int]) -> None:
    walk.emit("br", node, value)
    walk.place.body.conditions[walk.here()] = variables
    walk.jump(yes, no)


def _operator(walk: Walk, node: int) -> str | None:
    children, labels = walk.tree.children[node], walk.tree.labels
    if len(children) == 3 and labels[children[1]] in ("&&", "||"):
        return labels[children[1]]
    return "!" if len(children) == 2 and labels[children[0]] == "!" else None


def branch_on(walk: Walk, node: int, yes: int, no: int, variables: list[int]) -> Visit:
    node = walk.unwrap(node)
    children, operator = walk.tree.children[node], _operator(walk, node)
    truth = _TRUTH.get(walk.tree.labels[node])
    if truth is not None:
        walk.jump(yes if truth else no)
    elif operator in ("&&", "||"):
        second = walk.new_block()
        first_targets = (second, no) if operator == "&&" else (yes, second)
        yield branch_on(walk, children[0], *first_targets, variables)
        walk.enter(second)
        yield branch_on(walk, children[2], yes, no, variables)
    elif operator == "!" and _operator(walk, walk.unwrap(children[1])):
        yield branch_on(walk, children[1], no, yes, variables)
    else:
        branch(walk, node, (yield node), yes, no, variables)
    return None


def decide(walk: Walk, test: Test, yes: int, no: int, variables: Sequence[int] = ()) -> Visit:
    first, found = len(walk.tokens), list(variables)
    yield test.run(yes, no, found)
    found += walk.tokens[first : first + CONDITION_VARIABLES - len(found)]
    for root in test.roots:
        walk.guard_by(root)
    return None


class keeping_guards:
    """A context that drops the guards added within it. A class, as `contextmanager` costs several times as much."""

    def __init__(self, walk: Walk) -> None:
        self._walk = walk

    def __enter__(self) -> None:
        self._guards = self._walk.guards

    def __exit__(self, *_: object) -> None:
        self._walk.guards = self._guards


def statements(walk: Walk, nodes: Iterable[int]) -> Visit:
    value = None
    for node in nodes:
        value = yield walk.statement(node)
    return value


def block(walk: Walk, node: int) -> Visit:
    value = None
    with walk.scopes.nested():
        for part in walk.tree.parts[node]:
            value = yield walk.statement(part)
    return value


def choose(
    walk: Walk, node: int, arms: Iterable[tuple[Test | None, Work]], *, has_value: bool = False, scoped: bool = False
) -> Visit:
    """A whole `if` / `else if` / `else` chain, with one join, so that its cost is linear."""
    end, values = walk.new_block(), []
    with keeping_guards(walk):
        for test, work in arms:
            with walk.scopes.nested() if scoped else nullcontext():
                if test is None:
                    values.append((yield work))
                    break
                yes, no = walk.new_block(), walk.new_block()
                yield from decide(walk, test, yes, no)
                walk.enter(yes)
                values.append((yield work))
            walk.jump(end)
            walk.enter(no)
    walk.enter(end)
    return walk.emit("phi", node, *values) if has_value else None


def if_statement(walk: Walk, node: int) -> Visit:
    """For grammars with the fields condition, consequence and alternative."""
    tree = walk.tree

    def arms() -> Iterator[tuple[Test | None, Work]]:
        arm: int | None = node
        while arm is not None and tree.kinds[arm] == "if_statement":
            yield (condition(walk, tree.field(arm, "condition")), statement(walk, tree.field(arm, "consequence")))
            arm = tree.field(arm, "alternative")
            if arm is not None and tree.kinds[arm] == "else_clause":
                arm = tree.first_part(arm)
            walk.statement(arm)
        yield None, arm

    return choose(walk, node, arms())


def statement(walk: Walk, node: int | None) -> Visit:
    return (yield walk.statement(node))


def conditional(walk: Walk, node: int) -> Visit:
    """`a ? b : c`, and `a ?: c`."""
    first, rest = walk.tree.first_part(node), walk.tree.parts[node][1:]
    if first is None or len(rest) > 1:
        arms = zip((condition(walk, first), None), rest[:1] + rest[-1:], strict=False)
        return (yield choose(walk, node, arms, has_value=True))
    known = len(walk.tokens)
    value = yield first
    variables = walk.tokens[known : known + CONDITION_VARIABLES]

    def run(yes: int, no: int, _: list[int]) -> Visit:
        yield None
        branch(walk, node, value, yes, no, variables)
        return None

    def itself() -> Visit:
        yield None
        return value

    test = Test([walk.unwrap(first)], run)
    return (yield choose(walk, node, [(test, itself()), (None, rest[0] if rest else None)], has_value=True))


def loop(
    walk: Walk,
    test: Test | None,
    body: Work,
    updates: Iterable[int] = (),
    *,
    body_first: bool = False,
    variables: Sequence[int] = (),
) -> Visit:
    head, inside, again, end = walk.new_block(), walk.new_block(), walk.new_block(), walk.new_block()
    outer_guards = walk.guards
    if body_first:
        for root in test.roots if test else ():
            walk.guard_by(root)
    else:
        walk.here()
        walk.enter(head)
        if test:
            yield from decide(walk, test, inside, end, variables)
    walk.jump(inside)
    walk.place.block = inside
    walk.place.frames.append(Frame("loop", end, again))
    yield body
    walk.place.frames.pop()
    walk.enter(again)
    for update in updates:  # noqa: UP028 (`yield from` cannot send values into a list)
        yield update
    walk.guards = outer_guards
    if body_first and test:
        yield from decide(walk, test, inside, end)
        walk.guards = outer_guards
    walk.jump(inside if body_first else head)
    walk.enter(end)
    return None


def while_statement(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    test, body = condition(walk, tree.field(node, "condition")), statement(walk, tree.field(node, "body"))
    return loop(walk, test, body, body_first=tree.kinds[node] == "do_statement")


def for_statement(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    with walk.scopes.nested():
        for part in tree.parts[node]:
            if tree.fields[part] in ("initializer", "init"):
                yield part
        test, body = condition(walk, tree.field(node, "condition")), statement(walk, tree.field(node, "body"))
        return (yield from loop(walk, test, body, tree.all_in_field(node, "update")))


def for_each(walk: Walk, node: int, collection: int, body: Callable[[Value, list[int]], Visit]) -> Visit:
    """`body` gets the element and the variable tokens that it is computed from."""
    first = len(walk.tokens)
    iterator = yield collection
    variables = walk.tokens[first : first + CONDITION_VARIABLES]

    def round_() -> Visit:
        return (yield body(walk.emit("next", node, iterator), variables))

    test = unknown_outcome(walk, node, "has next", iterator, walk.unwrap(collection))
    with walk.scopes.nested():
        return (yield from loop(walk, test, round_(), variables=variables))


def switch(walk: Walk, node: int, subject: int | None, cases: Work, *, exhaustive: bool = False) -> Visit:
    """`cases` calls `start_case` for each. Its frame's `values` begin with the subject's."""
    first = len(walk.tokens)
    value = yield subject
    walk.emit("switch", node, value)
    frame = Frame("switch", walk.new_block(), walk.here(), values=[value], exhaustive=exhaustive)
    walk.place.body.conditions[frame.again] = walk.tokens[first : first + CONDITION_VARIABLES]
    walk.place.block = DEAD
    walk.place.frames.append(frame)
    with keeping_guards(walk):
        if subject is not None:
            walk.guard_by(walk.unwrap(subject))
        yield cases
    walk.place.frames.pop()
    if not frame.exhaustive:
        walk.link(frame.again, frame.end)
    walk.enter(frame.end)
    return walk.emit("phi", node, *frame.values[1:]) if frame.values[1:] else None


def start_case(walk: Walk, frame: Frame) -> None:
    """Begin a block that both the switch and the case above lead to."""
    walk.link(frame.again, start := walk.new_block())
    walk.place.body.switches[frame.again] = frame.values[0]
    walk.enter(start)


def case_guard(walk: Walk, frame: Frame, node: int) -> Visit:
    """A `where` or `when` clause. If it fails, the later cases are tried."""
    yes, later = walk.new_block(), walk.new_block()
    conditions = walk.place.body.conditions
    walk.link(frame.again, later)
    conditions[later] = conditions[frame.again]
    frame.again = later
    test = condition(walk, node)
    assert test
    yield from decide(walk, test, yes, later)
    walk.enter(yes)
    return None


def function(walk: Walk, node: int, name: str | None, content: Work, arity: int = 0) -> Visit:
    if walk.scopes.depth:  # inside another function, whose variables it can use
        yield closure(walk, node, content)
        return None
    outer = walk.place
    walk.bodies.append(Body(name, node, arity, walk.enclosing_type(node)))
    walk.place = Cursor(walk.bodies[-1])
    with walk.scopes.nested(), keeping_guards(walk):
        yield content
    finish(walk, node)
    walk.place = outer
    return None


def finish(walk: Walk, node: int) -> None:
    if walk.place.block != DEAD:
        walk.emit("ret", walk.tree.last_token(node))
        walk.jump(walk.place.exit)


def closure(walk: Walk, node: int, content: Work) -> Visit:
    value = walk.emit("closure", node)
    outer = walk.place
    walk.start_closure(node, value)
    with walk.scopes.nested(), keeping_guards(walk):
        result = yield content
    if walk.place.block != DEAD:
        walk.emit("ret", node, result)
        walk.jump(walk.place.exit)
    inner, walk.place = walk.place, outer
    if inner.body is outer.body:
        walk.enter(inner.exit)
    return value


def top_level(walk: Walk, node: int) -> Visit:
    """Declarations here are global, and keep their names."""
    return statements(walk, walk.tree.parts[node])
