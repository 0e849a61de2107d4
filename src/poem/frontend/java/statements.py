"""Java's statements."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial

from poem.frontend.syntax import control, expressions, jumps
from poem.frontend.syntax.grammar import Value, Visit, Work
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import DEAD, Frame, Handler, Walk

_PATTERNS = ("pattern", "type_pattern", "record_pattern", "record_pattern_body", "record_pattern_component")
_STATEMENT_HOLDERS = ("block", "constructor_body", "program", "switch_block_statement_group", "labeled_statement")
_BODY_FIELDS = ("body", "consequence", "alternative")
_JUMPS = tuple(f"{word}_statement" for word in ("return", "throw", "yield", "break", "continue"))


def bind_pattern(walk: Walk, node: int, value: Value, inputs: Sequence[int]) -> None:
    for token in _pattern_variables(walk.tree, node):
        expressions.bind(walk, token, value, inputs)


def _pattern_variables(tree: Tree, node: int) -> Iterator[int]:
    pending = [node]
    while pending:
        part = pending.pop()
        if tree.kinds[part] in _PATTERNS:
            pending += reversed(tree.parts[part])
        elif tree.kinds[part] == "identifier" and tree.kinds[tree.parents[part]] != "record_pattern":
            yield part


def _keep_matched(walk: Walk, test: int | None, outcome: bool) -> None:
    """After a statement that ends only if its test had this outcome, the variables that it matched are in scope."""
    tree, pending = walk.tree, [] if test is None else [(test, outcome)]
    while pending and walk.scopes.depth:
        node, holds = pending.pop()
        node = walk.unwrap(node)
        operator = tree.field(node, "operator")
        spelled = None if operator is None else tree.labels[operator]
        if spelled in ("!", "&&" if holds else "||"):
            pending += [(part, holds != (spelled == "!")) for part in tree.parts[node]]
        elif holds and tree.kinds[node] == "instanceof_expression":
            for token in (token for part in tree.parts[node][1:] for token in _pattern_variables(tree, part)):
                walk.scopes.bind(tree.labels[token], walk.variable_of.get(token, token), "local")


def _jumps_away(tree: Tree, statement: int | None) -> bool:
    if statement is None:
        return False
    while tree.kinds[statement] == "block" and tree.parts[statement]:
        statement = tree.parts[statement][-1]
    return tree.kinds[statement] in _JUMPS


def _if(walk: Walk, node: int) -> Visit:
    """A pattern's variables end with the statement, unless the test is negated: then they start after it."""
    tree, test = walk.tree, walk.tree.field(node, "condition")
    negated = test is not None and "!" in tree.labels[test : tree.last_token(test)]
    with nullcontext() if negated else walk.scopes.nested():
        yield from control.if_statement(walk, node)
    if not negated and _jumps_away(tree, tree.field(node, "alternative")):
        _keep_matched(walk, test, True)
    return None


def _for(walk: Walk, node: int) -> Visit:
    yield from control.for_statement(walk, node)
    _keep_matched(walk, walk.tree.field(node, "condition"), False)
    return None


def _for_each(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    token, collection = tree.field(node, "name"), tree.field(node, "value")

    def body(element: Value, inputs: list[int]) -> Visit:
        if token is not None:
            expressions.bind(walk, token, element, inputs)
        return (yield walk.statement(tree.field(node, "body")))

    return body(None, []) if collection is None else control.for_each(walk, node, collection, body)


def _is_statement(tree: Tree, switch: int) -> bool:
    """The grammar has one kind of node for a `switch` with a value and one without."""
    parent = tree.parents[switch]
    if tree.kinds[parent] == "expression_statement":  # a stray `;` follows it, unless it is a rule's value
        return tree.kinds[tree.parents[parent]] != "switch_rule"
    is_body = tree.kinds[parent].endswith("_statement") and tree.fields[switch] in _BODY_FIELDS
    return is_body or tree.kinds[parent] in _STATEMENT_HOLDERS


def _switch(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    block = tree.field(node, "body")
    has_value = not _is_statement(tree, node)

    def cases() -> Visit:
        frame = walk.place.frames[-1]
        frame.name = "yield" if has_value else None
        for case in [] if block is None else tree.parts[block]:
            with control.keeping_guards(walk):
                yield _case(walk, frame, case, has_value)
        return None

    with walk.scopes.nested():
        return (yield control.switch(walk, node, tree.field(node, "condition"), cases(), exhaustive=has_value))


def _case(walk: Walk, frame: Frame, node: int, has_value: bool) -> Visit:
    tree, value = walk.tree, None
    control.start_case(walk, frame)
    subject = walk.place.body.conditions[frame.again]
    for part in tree.parts[node]:
        if tree.kinds[part] != "switch_label":
            value = yield walk.statement(part)
            continue
        frame.exhaustive |= any(tree.labels[child] == "default" for child in tree.children[part])
        for choice in tree.parts[part]:
            if tree.kinds[choice] == "pattern":
                bind_pattern(walk, choice, frame.values[0], subject)
            elif tree.kinds[choice] == "guard" and tree.parts[choice]:
                yield control.case_guard(walk, frame, tree.parts[choice][0])
            elif tree.labels[choice] != "default":
                walk.emit("case", part, (yield choice))
    if tree.kinds[node] == "switch_rule":
        if has_value and walk.place.block != DEAD:
            frame.values.append(value)
        walk.jump(frame.end)
    return None


def _jump(walk: Walk, node: int) -> Visit:
    kind, operand = walk.tree.kinds[node], walk.tree.first_part(node)
    if kind == "return_statement":
        yield from jumps.return_from(walk, node, operand)
    elif kind == "throw_statement":
        yield from jumps.throw(walk, node, operand)
    elif kind == "yield_statement":
        value = yield operand
        if (index := jumps.innermost(walk, "switch", name="yield")) is not None:
            walk.place.frames[index].values.append(value)
        jumps.leave(walk, index)
    else:
        jumps.break_or_continue(walk, operand, again=kind == "continue_statement")
    return None


def _labelled(walk: Walk, node: int) -> Visit:
    label, *rest = walk.tree.parts[node]
    return jumps.labelled(walk, label, walk.tree.labels[label], rest[-1] if rest else None)


def _try(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    listed = tree.field(node, "resources")
    resources = [] if listed is None else tree.parts[listed]

    def protected() -> Visit:
        jumps.may_throw(walk)  # any statement can throw, so no handler is dead code
        with walk.scopes.nested():
            return (yield _with_resources(walk, resources, tree.field(node, "body")))

    work: Work = protected()
    if catches := tree.of_kind(node, "catch_clause"):
        caught = {tree.labels[token] for clause in catches for token in _caught_types(walk, clause)}
        handlers = [_catch(walk, clause) for clause in catches]
        work = jumps.try_catch(walk, work, handlers, catches_all="Throwable" in caught)
    for clause in tree.of_kind(node, "finally_clause"):
        work = jumps.with_cleanup(walk, work, partial(control.statements, walk, tree.parts[clause]))
    return (yield work)


def _caught_types(walk: Walk, clause: int) -> list[int]:
    tree = walk.tree
    parameters = tree.of_kind(clause, "catch_formal_parameter")
    unions = [union for parameter in parameters for union in tree.of_kind(parameter, "catch_type")]
    return [tree.last_token(one) for union in unions for one in tree.parts[union]]


def _catch(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    caught = walk.emit(" ".join(["catch", *(tree.labels[token] for token in _caught_types(walk, node))]), node)
    for parameter in tree.of_kind(node, "catch_formal_parameter"):
        if (token := tree.field(parameter, "name")) is not None:
            expressions.bind(walk, token, caught)
    return (yield tree.field(node, "body"))


def _with_resources(walk: Walk, resources: Sequence[int], body: int | None) -> Visit:
    if not resources:
        return (yield body)
    tree, resource = walk.tree, resources[0]
    token = tree.field(resource, "name")
    inputs: list[int] = []
    value = yield from expressions.right_side(
        walk, resource if token is None else tree.field(resource, "value"), inputs
    )
    if token is not None:
        value = expressions.bind(walk, token, value, inputs)

    def close() -> Visit:
        yield None
        walk.emit("call close", resource, value)
        jumps.may_throw(walk)
        return None

    return (yield jumps.with_cleanup(walk, _with_resources(walk, resources[1:], body), close))


def _assert(walk: Walk, node: int) -> Visit:
    parts = iter(walk.tree.parts[node])
    test, failure = next(parts, None), jumps.throw(walk, node, next(parts, None))
    return control.choose(walk, node, [(control.condition(walk, test), None), (None, failure)])


def _synchronized(walk: Walk, node: int) -> Visit:
    lock = yield walk.tree.first_of_kind(node, "parenthesized_expression")
    walk.emit("lock", node, lock)

    def unlock() -> Visit:
        yield None
        return walk.emit("unlock", node, lock)

    return (yield jumps.with_cleanup(walk, walk.tree.field(node, "body"), unlock))


HANDLERS: dict[str, Handler] = {
    "block": control.block,
    "constructor_body": control.block,
    "if_statement": _if,
    "while_statement": control.while_statement,
    "do_statement": control.while_statement,
    "for_statement": _for,
    "enhanced_for_statement": _for_each,
    "switch_expression": _switch,
    "labeled_statement": _labelled,
    "try_statement": _try,
    "try_with_resources_statement": _try,
    "assert_statement": _assert,
    "synchronized_statement": _synchronized,
    **dict.fromkeys(_JUMPS, _jump),
}
